//! Where a fragment leads in a file that a forge shows.

use linkproof_extract::{AnchorId, AnchorSet};
use linkproof_files::FileId;
use linkproof_files::fragment::{as_parsed, decoded, without_directive};

use super::forges::ForgeRules;
use super::tree::{Tree, is_markdown};

/// A forge puts this before each anchor's name. Its script also finds the name without it.
const ANCHOR_PREFIX: &str = "user-content-";

pub(super) enum Landing {
    Anchor(AnchorId),
    /// It works without naming an anchor, as a line number does.
    File,
    Unknown,
    /// The file lacks this name, which is percent-decoded.
    Missing(Box<str>),
}

/// Whether a URL with this query shows the source of a Markdown file, which has line numbers.
pub(super) fn is_plain_view(query: Option<&str>) -> bool {
    query.is_some_and(|query| query.split('&').any(|pair| pair == "plain=1"))
}

/// Looks up the fragment `written` in `file`. `anchors` is called only for rendered Markdown.
pub(super) fn look_up<'a>(
    tree: &Tree,
    file: FileId,
    written: &str,
    is_plain_view: bool,
    anchors: impl FnOnce() -> Option<&'a AnchorSet>,
) -> Landing {
    let parsed = as_parsed(written);
    let name = &*decoded(without_directive(&parsed));
    if name.is_empty() {
        return Landing::File;
    }
    if is_plain_view || !is_markdown(tree.files.path(file)) {
        // The forge renders other languages too, such as reStructuredText, whose anchors are not read.
        return match last_line(name).and_then(|line| Some(line <= tree.line_count(file)?)) {
            Some(true) => Landing::File,
            Some(false) => Landing::Missing(name.into()),
            None => Landing::Unknown,
        };
    }
    let Some(anchors) = anchors() else { return Landing::Unknown };
    match find_by_any_spelling(tree.rules, name, |name| anchors.find(name)) {
        Some(anchor) => Landing::Anchor(anchor),
        None if name.eq_ignore_ascii_case("top") || name.eq_ignore_ascii_case("readme") => {
            Landing::File
        }
        None if (tree.rules.is_own_fragment)(name) => Landing::Unknown,
        None => Landing::Missing(name.into()),
    }
}

/// Calls `find` with each anchor name that the decoded fragment `name` can lead to, until one is found.
pub(super) fn find_by_any_spelling<T>(
    rules: &ForgeRules,
    name: &str,
    find: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let find = |name: &str| find(name).or_else(|| find(name.strip_prefix(ANCHOR_PREFIX)?));
    find(name).or_else(|| find(&name.to_lowercase()).filter(|_| rules.ignores_fragment_case))
}

/// The highest line that `name` refers to, if it is like `L14`, `L2-L9`, `L2-9` or `L2C4-L2C16`.
pub fn last_line(name: &str) -> Option<usize> {
    let line = |place: &str| place.split('C').next()?.parse::<usize>().ok();
    let lines = name.strip_prefix('L')?;
    match lines.split_once('-') {
        Some((first, last)) => Some(line(first)?.max(line(last.trim_start_matches('L'))?)),
        None => line(lines),
    }
}
