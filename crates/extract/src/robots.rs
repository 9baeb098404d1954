//! The sitemaps that a `robots.txt` names.

use crate::{Document, Link, Options, Role, Span, trimmed_lines};

pub(crate) fn read<'a>(text: &'a str, options: &Options<'_>) -> Document<'a> {
    let links = trimmed_lines(text).filter_map(|line| {
        let (field, value) = line.split('#').next()?.split_once(':')?;
        let url = value.trim();
        (field.trim_end().eq_ignore_ascii_case("sitemap") && !url.is_empty()).then(|| {
            Link::new(url, Span::of(url, text), Role::Sitemap).held_by(
                "sitemap",
                None,
                options.details,
            )
        })
    });
    Document { links: links.collect(), ..Document::default() }
}
