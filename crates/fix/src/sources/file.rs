//! One source file and its links.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use foldhash::quality::FixedState;
use linkproof_extract::{LineCounter, Position, Span, decode};
use linkproof_files::{FileId, read_bounded, split_name, with_slashes};
use linkproof_site::Graph;

use crate::syntax::{LinkKind, Presence, SourceLink, Syntax};
use crate::written_link::join;

const MAX_SOURCE_BYTES: u64 = 32 << 20;

/// Archives and some file systems keep whole seconds only.
const TIME_RESOLUTION: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct SourceFile {
    /// The absolute path by which it was found.
    pub(super) path: PathBuf,
    /// See [`key_of`].
    pub(crate) key: String,
    /// The path from the working directory, with `/`.
    pub(crate) display_path: String,
    /// The absolute path without symbolic links.
    pub(crate) real_path: PathBuf,
    /// The path from the site's root, if the file is itself one of the site's pages.
    pub(super) path_in_site: Option<String>,
    /// The places of the only links that the run needs, if they are known without parsing the file.
    pub(super) wanted_urls: Option<Vec<Span>>,
    /// Whether it is a symbolic link to a file outside its source directory.
    pub(crate) is_link_out_of_sources: bool,
    pub(super) modified: Option<SystemTime>,
    pub(crate) syntax: Syntax,
    /// The indices of the files that it includes.
    pub(super) includes: Vec<usize>,
    /// The pages that it builds or is included in.
    pub(crate) pages: Vec<FileId>,
    pub(super) url_attributes: Arc<[String]>,
    pub(super) content: OnceLock<Content>,
}

#[derive(Debug, Default)]
pub(crate) struct Content {
    pub(crate) text: String,
    /// The links, or only the [`SourceFile::wanted_urls`]. A reference link is listed once for each
    /// use.
    pub(crate) links: Vec<SourceLink>,
    /// The position at which each of `links` starts.
    pub(crate) positions: Vec<Position>,
    /// Whether characters beyond ASCII can be written to the file as they are.
    pub(crate) takes_unicode: bool,
    pub(crate) checksum: u64,
}

impl SourceFile {
    /// The key of the file's directory, with a final slash.
    pub(crate) fn directory_key(&self) -> &str {
        split_name(&self.key).0
    }

    /// Whether the file is served as it is, with no generator in between.
    pub(crate) fn is_own_page(&self) -> bool {
        self.path_in_site.is_some()
    }

    pub(crate) fn is_newer_than(&self, page: FileId, graph: &Graph) -> bool {
        let lead = || {
            let built =
                fs::metadata(graph.site().disk()?.path_on_disk(page)).ok()?.modified().ok()?;
            self.modified?.duration_since(built).ok()
        };
        !self.is_own_page() && lead().is_some_and(|lead| lead > TIME_RESOLUTION)
    }

    pub(crate) fn read_bytes(&self) -> io::Result<Vec<u8>> {
        read_bounded(File::open(&self.real_path)?, MAX_SOURCE_BYTES)
    }

    pub(super) fn read_text(&self) -> io::Result<String> {
        Ok(decode(&self.read_bytes()?, self.syntax.format(), None).text.into_owned())
    }

    /// Reads and parses the file on the first call.
    pub(crate) fn content(&self) -> &Content {
        self.content
            .get_or_init(|| self.read_bytes().map(|bytes| self.parse(&bytes)).unwrap_or_default())
    }

    fn parse(&self, bytes: &[u8]) -> Content {
        let decoded = decode(bytes, self.syntax.format(), None);
        let text = decoded.text.into_owned();
        let links = match &self.wanted_urls {
            Some(spans) => {
                let urls = spans.iter().filter_map(|span| text.get(span.range()));
                let link = |url| SourceLink::plain(url, &text, LinkKind::Url, Presence::Once);
                urls.map(link).collect()
            }
            None if self.is_own_page() => self.syntax.links_in_page(&text, &self.url_attributes),
            None => self.syntax.links_in_source(&text, &self.url_attributes),
        };
        let is_unicode = decoded.encoding.name().starts_with("UTF-")
            && !text.contains(char::REPLACEMENT_CHARACTER);
        // A page of ASCII alone may declare no encoding, and a browser then assumes a legacy one.
        let may_be_undeclared = self.syntax == Syntax::Html && text.is_ascii();
        Content {
            positions: start_positions(&links, &text),
            takes_unicode: is_unicode && !may_be_undeclared,
            checksum: checksum(bytes),
            links,
            text,
        }
    }
}

fn start_positions(links: &[SourceLink], text: &str) -> Vec<Position> {
    // Lines are counted in one pass, and a reference's definition can be anywhere.
    let mut order = Vec::from_iter(0..links.len());
    order.sort_by_key(|&index| links[index].span);
    let mut lines = LineCounter::new(text);
    let mut positions = vec![lines.position(0); links.len()];
    for index in order {
        positions[index] = lines.position(links[index].span.start);
    }
    positions
}

/// An absolute path as text, with `/` and without `.` or `..`, so that links can be joined to it.
pub(super) fn key_of(path: &Path) -> String {
    let path = with_slashes(path);
    // Windows writes a real path as `\\?\C:\a`.
    let key = join("", path.trim_start_matches("//?/")).unwrap_or_default();
    key.trim_end_matches('/').to_owned()
}

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    FixedState::default().hash_one(bytes)
}
