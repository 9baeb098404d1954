//! How messages name files and URLs.

use linkproof_site::{FileId, Graph};

/// A file's path. That of a crawl's root is empty.
pub(crate) fn name_of(graph: &Graph, file: FileId) -> String {
    let path = graph.source().path(file);
    if path.is_empty() { "the root page".to_owned() } else { path.into_owned() }
}

/// `text` before the first of `ends`.
pub(crate) fn up_to<'a>(text: &'a str, ends: &[char]) -> &'a str {
    &text[..text.find(ends).unwrap_or(text.len())]
}
