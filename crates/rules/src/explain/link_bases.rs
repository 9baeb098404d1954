//! What a dead relative link may have been meant to start from, other than its page's URL.

use linkproof_site::{FileId, Graph, decoded_path, page_name};

use super::file_search::split_name;
use super::sources::{is_index_name, without_markup_extension};
use crate::wording::up_to;

/// The path from the site's root that a link names, if it starts from some directory.
pub(super) struct Reading {
    pub(super) path: String,
    /// Whether the link's source file is known to be in that directory.
    pub(super) is_certain: bool,
}

/// The readings of a link to a source file, such as `../setup.md`, the likeliest first. A generator
/// that cannot find the file leaves the link as it is, and so relative to the source, not the page.
///
/// `is_in_index` is whether the source is its directory's index, if the source is known.
pub(super) fn source_link_readings(
    graph: &Graph,
    page: FileId,
    href: &str,
    is_in_index: Option<bool>,
) -> Vec<Reading> {
    let written = decoded_path(up_to(href, &['?', '#']));
    let Some(stem) = without_markup_extension(&written) else { return Vec::new() };
    if written.starts_with('/') || written.contains(':') {
        return Vec::new();
    }
    let source = graph.source();
    let path = source.path(page);
    let name = page_name(&path, source.index_files());
    let (own_directory, parent) = (split_name(&path).0, split_name(name).0);
    let directories = match is_in_index {
        _ if own_directory == parent => vec![(parent, true)],
        Some(true) => vec![(own_directory, true), (parent, false)],
        Some(false) => vec![(parent, true), (own_directory, false)],
        None => vec![(parent, false), (own_directory, false)],
    };
    let reading = |(directory, is_certain)| {
        Some(Reading { path: joined(directory, page_of_source(stem))?, is_certain })
    };
    directories.into_iter().filter_map(reading).collect()
}

/// `a/` for `a/README`, which is a source's path without its extension.
pub(super) fn page_of_source(stem: &str) -> &str {
    let (directory, name) = split_name(stem);
    if is_index_name(&name.to_lowercase()) { directory } else { stem }
}

/// Where `relative` leads from `directory`, unless that is above the site's root.
fn joined(directory: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in directory.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}
