//! The URLs in Markdown. The parser gives the range of a whole link, and this finds the URL in it.

use std::ops::Range;

use foldhash::HashSet;
use linkproof_extract::Span;
use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::markdown_dialects::CommonMark;
use super::{Syntax, WrittenUrl, urls_in_html, without_markup_extension};
use crate::wording::up_to;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS);

/// A link or an image whose text is still being read.
struct OpenLink<'a> {
    link_type: LinkType,
    href: CowStr<'a>,
    label: CowStr<'a>,
}

/// A link by reference is placed at its definition, once for each use.
pub(super) fn urls_in(source: &str, syntax: Syntax, url_attributes: &[String]) -> Vec<WrittenUrl> {
    let common = CommonMark::of(source, syntax);
    let text = common.text();
    let mut events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    let mut urls = Vec::new();
    let mut open_links = Vec::new();
    // The end of what has been read of the innermost link's text.
    let mut text_end = 0;
    while let Some((event, range)) = events.next() {
        let is_start = matches!(event, Event::Start(_));
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. }
                | Tag::Image { link_type, dest_url, id, .. },
            ) => open_links.push(OpenLink { link_type, href: dest_url, label: id }),
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let Some(link) = open_links.pop() else { continue };
                let raw = match link.link_type {
                    LinkType::Inline => destination_after("](", text.get(text_end..range.end)),
                    LinkType::Autolink => text.get(range.start + 1..range.end - 1),
                    _ => events.reference_definitions().get(&link.label).and_then(|definition| {
                        destination_after("]:", text.get(definition.span.clone()))
                    }),
                };
                if let Some(raw) =
                    raw.filter(|raw| *raw == &*link.href || raw.contains(['\\', '&']))
                {
                    let span = common.source_span(Span::of(raw, text).range());
                    urls.push(WrittenUrl { href: link.href.into_string(), span });
                }
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                for WrittenUrl { href, span } in urls_in_html(&text[range.clone()], url_attributes)
                {
                    let Range { start, end } = span.range();
                    let span = common.source_span(range.start + start..range.start + end);
                    urls.push(WrittenUrl { href, span });
                }
            }
            _ => {}
        }
        text_end = if is_start { range.start } else { range.end };
    }
    // A plugin may use a reference where no link is seen, and no theme links to a source file.
    let used: HashSet<_> = urls.iter().map(|url| url.href.clone()).collect();
    let mut unused: Vec<_> = (events.reference_definitions().iter())
        .filter_map(|(_, definition)| {
            let href = &*definition.dest;
            without_markup_extension(up_to(href, &['#']))?;
            let raw = destination_after("]:", text.get(definition.span.clone()))?;
            let span = common.source_span(Span::of(raw, text).range());
            (raw == href && !used.contains(href))
                .then(|| WrittenUrl { href: href.to_owned(), span })
        })
        .collect();
    unused.sort_by_key(|url| url.span);
    urls.extend(unused);
    urls
}

/// The link destination (CommonMark §6.3) after the first `opener` in `text`, without angle brackets.
fn destination_after<'a>(opener: &str, text: Option<&'a str>) -> Option<&'a str> {
    let (_, rest) = text?.split_once(opener)?;
    // It may be on the next line of a block quote.
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '>');
    let in_brackets = rest.strip_prefix('<');
    let destination = in_brackets.unwrap_or(rest);
    let mut depth = 0;
    let mut bytes = destination.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next_if(|(_, next)| next.is_ascii_punctuation())),
            b'>' if in_brackets.is_some() => return Some(&destination[..at]),
            _ if in_brackets.is_some() => {}
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' | 0..=b' ' => return Some(&destination[..at]),
            _ => {}
        }
    }
    Some(destination)
}
