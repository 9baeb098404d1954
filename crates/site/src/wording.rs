//! How messages name files, URLs and numbers.

use linkproof_files::FileId;

use crate::graph::Graph;

/// A file's path. That of a crawl's root is empty.
pub fn name_of(graph: &Graph, file: FileId) -> String {
    let path = graph.site().path(file);
    if path.is_empty() { "the root page" } else { path }.to_owned()
}

/// `text` before the first of `ends`, which are ASCII.
pub fn up_to<const N: usize>(text: &str, ends: [u8; N]) -> &str {
    &text[..text.bytes().position(|byte| ends.contains(&byte)).unwrap_or(text.len())]
}

/// `1 link`, `1,204 links`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1,204`.
pub fn grouped(count: usize) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", grouped(count / 1000), count % 1000)
    }
}
