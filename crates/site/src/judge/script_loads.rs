//! Finds the files that scripts load, by searching the scripts for their paths. No script is run.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Input, packed};
use foldhash::{HashMap, HashSet};
use linkproof_extract::ScriptHints;
use linkproof_files::{FileId, split_name};
use memchr::memmem::Finder;
use rayon::prelude::*;
use regex::bytes::Regex;

use crate::graph::Graph;

const SCRIPT_ENDINGS: [&str; 3] = [".js", ".mjs", ".cjs"];
/// Service workers and search indexes list a site's files, but load none of them for a page.
const LISTING_SCRIPTS: [&str; 4] =
    ["search_index.js", "searchindex.js", "service-worker.js", "sw.js"];

/// Maps each of `files` that a script loads to the pages that run the script, in order.
pub fn loaded_by_scripts(graph: &Graph, files: &[FileId]) -> HashMap<FileId, Vec<FileId>> {
    // Walks backwards from the files, since a script may itself be loaded by a script.
    let mut loaders: HashMap<FileId, Vec<FileId>> = HashMap::default();
    let mut seen: HashSet<_> = files.iter().copied().collect();
    let mut wanted = files.to_vec();
    while !wanted.is_empty() {
        let found = mentions(graph, &std::mem::take(&mut wanted));
        for (holder, file) in found {
            loaders.entry(file).or_default().push(holder);
            if seen.insert(holder) && !graph.is_page(holder) && !graph.is_linked(holder) {
                wanted.push(holder);
            }
        }
    }
    if loaders.is_empty() {
        return loaders;
    }
    let script_of = |link| {
        let file = graph.file_reached_by(&graph.link(link))?;
        (seen.contains(&file) && graph.node(file).is_none()).then_some(file)
    };
    for (page, used) in graph.uses_of(|link| script_of(link).is_some()) {
        if let Some(script) = script_of(used.link) {
            loaders.entry(script).or_default().push(page);
        }
    }
    let pages_of = |file: FileId| {
        let (mut pending, mut reached) = (vec![file], HashSet::default());
        while let Some(next) = pending.pop() {
            let new = loaders.get(&next).into_iter().flatten().filter(|&&own| reached.insert(own));
            pending.extend(new);
        }
        let is_loader = |&page: &FileId| graph.is_page(page) && !files.contains(&page);
        let mut pages: Vec<_> = reached.into_iter().filter(is_loader).collect();
        pages.sort_unstable();
        (!pages.is_empty()).then_some((file, pages))
    };
    files.par_iter().filter_map(|&file| pages_of(file)).collect()
}

/// Each script or page whose code names one of `files`, with that file.
fn mentions(graph: &Graph, files: &[FileId]) -> Vec<(FileId, FileId)> {
    let site = graph.site();
    // Reading every page again would nearly double the time of a check.
    let wants_only_css = files.iter().all(|&file| site.path(file).ends_with(".css"));
    let may_name = |hints: ScriptHints| {
        if wants_only_css { hints.names_style_sheet } else { hints.has_script }
    };
    let mut by_name: HashMap<&str, Vec<FileId>> = HashMap::default();
    for &file in files {
        let (_, name) = split_name(site.path(file));
        for name in hashes_in(name).chain([name]) {
            by_name.entry(name).or_default().push(file);
        }
    }
    let (names, files): (Vec<_>, Vec<_>) = by_name.into_iter().unzip();
    let Ok(search) = AhoCorasick::new(&names) else { return Vec::new() };
    // The SIMD searcher is several times faster, but takes few names and finds no overlaps.
    let simd_search = packed::Searcher::new(&names);
    let end_of_a_name = |code: &[u8]| match &simd_search {
        Some(simd_search) => simd_search.find(code).map(|found| found.end()),
        None => search.find(code).map(|found| found.end()),
    };
    let named_in = |code: &str| -> Vec<FileId> {
        let Some(end) = end_of_a_name(code.as_bytes()) else { return Vec::new() };
        let start = end.saturating_sub(search.max_pattern_len());
        let found =
            search.find_overlapping_iter(Input::new(code).range(start..)).flat_map(|found| {
                let is_hash = !names[found.pattern()].contains('.');
                let is_named =
                    move |&file: &FileId| is_hash || is_path_of(graph, file, code, found.end());
                files[found.pattern()].iter().copied().filter(is_named)
            });
        found.collect()
    };
    let holders = (0..site.file_count()).into_par_iter().map(FileId);
    let pairs = holders.flat_map_iter(|holder| {
        let (_, name) = split_name(site.path(holder));
        let is_script = SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending))
            && !LISTING_SCRIPTS.contains(&name);
        let named = match graph.node(holder) {
            Some(node) if may_name(node.scripts) => graph.read_text_again(holder, |html| {
                // Few tags hold one of the names, and a search for attributes is slower.
                let attributes = tags_around(html, end_of_a_name).flat_map(script_attributes);
                inline_scripts(html).chain(attributes).flat_map(named_in).collect()
            }),
            None if is_script && site.has_content(holder) => {
                graph.with_bytes(holder, |bytes| match end_of_a_name(bytes) {
                    Some(_) => named_in(&String::from_utf8_lossy(bytes)),
                    None => Vec::new(),
                })
            }
            _ => None,
        };
        let named: HashSet<_> = named.into_iter().flatten().collect();
        named.into_iter().map(move |file| (holder, file))
    });
    pairs.collect()
}

/// The content hashes in a file name. A bundler keeps only a table of these for its chunks.
pub fn hashes_in(name: &str) -> impl Iterator<Item = &str> {
    const SHORTEST_HASH: usize = 8;
    let parts = name.split(['.', '-']);
    parts.filter(|part| {
        part.len() >= SHORTEST_HASH && part.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Whether the path that ends at `end` in `code` can mean `file`. Its start is often computed.
fn is_path_of(graph: &Graph, file: FileId, code: &str, end: usize) -> bool {
    const MAX_PATH_BYTES: usize = 512;
    let is_in_path = |next: char| next.is_alphanumeric() || "/._-@~+%".contains(next);
    let before = &code[code.ceil_char_boundary(end.saturating_sub(MAX_PATH_BYTES))..end];
    let written = &before[before.trim_end_matches(is_in_path).len()..];
    let site_url = graph.site_url();
    let without_host =
        written.strip_prefix("//").and_then(|rest| rest.strip_prefix(site_url.root().authority()));
    let written = without_host.unwrap_or(written);
    let written = site_url.relative_path(written).unwrap_or(written);
    let written = written.trim_start_matches(['.', '/']);
    let directory = graph.site().path(file).strip_suffix(written);
    directory.is_some_and(|directory| directory.is_empty() || directory.ends_with('/'))
        && !code[end..].starts_with(is_in_path)
}

/// The parts of a page in which a script can find a file name: inline scripts, and attributes such
/// as `data-main`, `onclick` and `hx-get`. This is a text search, so it may give a little more.
pub fn script_texts(html: &str) -> impl Iterator<Item = &str> {
    inline_scripts(html).chain(script_attributes(html))
}

fn inline_scripts(mut html: &str) -> impl Iterator<Item = &str> {
    static START: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("<script"));
    static END: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("</script"));
    std::iter::from_fn(move || {
        let (_, content) = html[START.find(html.as_bytes())?..].split_once('>')?;
        let script;
        (script, html) = content.split_at(END.find(content.as_bytes()).unwrap_or(content.len()));
        Some(script)
    })
}

fn script_attributes(html: &str) -> impl Iterator<Item = &str> {
    /// Matches from the first such attribute to the end of its tag.
    static ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?-u)[ \t\n](?:data-|on|content=|hx-|(?:w3-|ng-)?include)[^<>]*>";
        Regex::new(pattern).expect("the expression is valid")
    });
    let bytes = html.as_bytes();
    let is_in_tag =
        |at| memchr::memrchr2(b'<', b'>', &bytes[..at]).is_some_and(|last| bytes[last] == b'<');
    let tags = ATTRIBUTES.find_iter(bytes).filter(move |found| is_in_tag(found.start()));
    tags.map(|found| &html[found.start() + " ".len()..found.end() - ">".len()])
}

/// For each offset that `find` gives, the text from the `<` before it to the `>` after it.
fn tags_around(
    mut html: &str,
    find: impl Fn(&[u8]) -> Option<usize>,
) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (before, after) = html.as_bytes().split_at(find(html.as_bytes())?);
        let tag;
        (tag, html) = html.split_at(before.len() + memchr::memchr(b'>', after)? + 1);
        Some(&tag[memchr::memrchr(b'<', before).unwrap_or(0)..])
    })
}
