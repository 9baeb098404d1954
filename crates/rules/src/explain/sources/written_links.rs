//! The URLs that a source file writes, each with its offset.

use std::ops::Range;

use linkproof_extract::{Format, Span, extract};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

/// A link by reference is placed at its definition, once for each use.
pub(super) fn in_markdown(text: &str) -> Vec<(String, u32)> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut events = Parser::new_ext(text, options).into_offset_iter();
    let offset_in =
        |range: Range<usize>, url: &str| (range.start + text[range].rfind(url).unwrap_or(0)) as u32;
    let mut links = Vec::new();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. }
                | Tag::Image { link_type, dest_url, id, .. },
            ) => {
                let definition = events
                    .reference_definitions()
                    .get(&id)
                    .filter(|_| link_type != LinkType::Inline);
                links.push((
                    dest_url.to_string(),
                    offset_in(
                        definition.map_or(range, |definition| definition.span.clone()),
                        &dest_url,
                    ),
                ));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let html = extract(&text[range.clone()], Format::Html, &Default::default())
                    .unwrap_or_default();
                links.extend(html.links.into_iter().filter_map(|link| {
                    Some((link.href.into_owned(), range.start as u32 + link.span?.start))
                }));
            }
            _ => {}
        }
    }
    links
}

/// `` `text <url>`_ ``, `.. _name: url`, `.. image:: url` and bare URLs.
pub(super) fn in_rst(text: &str) -> Vec<(String, u32)> {
    const OPENERS: [&str; 4] = [".. image::", ".. figure::", ":target:", ".. _"];
    let mut urls = Vec::new();
    for line in text.lines().map(str::trim) {
        if OPENERS.iter().any(|opener| line.starts_with(opener)) {
            urls.extend(line.rsplit_once(": ").map(|(_, url)| url.trim()));
            continue;
        }
        for word in line.split_whitespace() {
            match word.split_once(">`_").and_then(|(start, _)| start.rsplit_once('<')) {
                Some((_, url)) => urls.push(url),
                None if word.starts_with("http://") || word.starts_with("https://") => {
                    urls.push(word.trim_end_matches(['.', ',', ';', ':', ')']))
                }
                None => {}
            }
        }
    }
    urls.into_iter().map(|url| (url.to_owned(), Span::of(url, text).start)).collect()
}
