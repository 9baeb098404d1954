//! The sitemaps that a `robots.txt` names.

use crate::limits::MAX_ENTRIES;
use crate::xml::sitemap::{invalid, is_absolute};
use crate::{Document, LimitExceeded, Link, Options, Role, Span, trimmed_lines};

pub(crate) fn read<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    let mut document = Document::default();
    for url in trimmed_lines(text).filter_map(sitemap_url) {
        if document.links.len() == MAX_ENTRIES {
            return Err(LimitExceeded::Entries);
        }
        let span = Span::of(url, text);
        if !is_absolute(url) {
            document.remarks.push(invalid("a Sitemap line needs an absolute URL", span));
        }
        let link = Link::new(url, span, Role::Sitemap);
        document.links.push(link.held_by("sitemap", None, options.details));
    }
    Ok(document)
}

fn sitemap_url(line: &str) -> Option<&str> {
    let (field, value) = line.split('#').next()?.split_once(':')?;
    let url = value.trim();
    (field.trim_end().eq_ignore_ascii_case("sitemap") && !url.is_empty()).then_some(url)
}
