//! Finds the markup whose resources a current browser never loads.

use std::sync::LazyLock;

use linkproof_extract::Span;
use regex::bytes::Regex;

/// The markup that only loads without scripting or without modules, in order.
pub(crate) fn skipped_by_current_browsers(html: &str) -> Vec<Span> {
    static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?is-u)<noscript\b.*?(?:</noscript|$)|<script\s[^<>]*\bnomodule\b[^<>]*>";
        Regex::new(pattern).expect("the expression is valid")
    });
    SKIPPED.find_iter(html.as_bytes()).map(|found| Span::new(found.range())).collect()
}

/// The `video` and `audio` elements, in order. An object inside one is never loaded (HTML §4.8.7).
pub(crate) fn media_elements(html: &str) -> Vec<Span> {
    static MEDIA: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?is-u)<(?:video|audio)[\s>].*?(?:</video|</audio|$)";
        Regex::new(pattern).expect("the expression is valid")
    });
    MEDIA.find_iter(html.as_bytes()).map(|found| Span::new(found.range())).collect()
}

/// Whether `offset` is in one of `spans`, which are in order.
pub(crate) fn covers(spans: &[Span], offset: u32) -> bool {
    let next = spans.get(spans.partition_point(|span| span.end <= offset));
    next.is_some_and(|span| span.start <= offset)
}
