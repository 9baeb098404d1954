//! The files and directories that a forge shows, at one moment of a repository's history.

use std::io;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use linkproof_extract::{AnchorSet, Format, Options, decode, extract};
use linkproof_files::{
    FileId, FileIndex, OpenError, ReadBuffer, Root, extension, split_name, walk,
};
use rayon::prelude::*;

use super::checkout::{self, DeletedFiles};
use super::forges::ForgeRules;
use super::git::{self, Content, Entry, ObjectReader, os_path};

const MARKDOWN_EXTENSIONS: [&str; 4] = ["md", "markdown", "mdown", "mkdn"];

/// A repository's files. A directory without a README is listed among them, as `dir/`.
pub(super) struct Tree {
    pub(super) rules: &'static ForgeRules,
    pub(super) files: FileIndex,
    /// By file.
    contents: Vec<Content>,
    /// The file that stands for each directory. The paths have no trailing slash.
    directories: HashMap<Vec<u8>, FileId>,
    /// Present for a revision.
    objects: Option<Mutex<ObjectReader>>,
    /// By file, once they are asked for.
    line_counts: Vec<OnceLock<Option<usize>>>,
    anchors: Vec<OnceLock<Option<Box<AnchorSet>>>>,
}

/// Whether a forge renders the file at `path` as Markdown.
pub fn is_markdown(path: &[u8]) -> bool {
    extension(path).is_some_and(|extension| {
        MARKDOWN_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
    })
}

impl Tree {
    /// The checkout at the real path `root`.
    pub(super) fn of_checkout(
        root: &Path,
        rules: &'static ForgeRules,
        deleted: DeletedFiles,
    ) -> Result<Self, OpenError> {
        let entries = checkout::list(root, deleted);
        let entries =
            entries.map_err(|cause| OpenError::Unreadable { path: root.into(), cause })?;
        Self::new(root, rules, entries)
    }

    /// The repository at the real path `root`, as it was at `revision`.
    pub(super) fn of_revision(
        root: &Path,
        rules: &'static ForgeRules,
        revision: &str,
    ) -> io::Result<Self> {
        let tree = Self::new(root, rules, git::list_revision(root, revision)?);
        let objects = Some(Mutex::new(ObjectReader::start(root)?));
        Ok(Self { objects, ..tree.map_err(io::Error::other)? })
    }

    /// All files under the real path `root`, which is in no repository.
    pub(super) fn of_directory(root: &Path, rules: &'static ForgeRules) -> Result<Self, OpenError> {
        let listing = walk(&Root::open_site(root, root)?, &[])?;
        if let Some(first) = listing.unreadable.into_iter().next() {
            let (path, cause) = (root.join(first.path), io::Error::other(first.cause));
            return Err(OpenError::Unreadable { path, cause });
        }
        let entries = listing.files.par_iter().map(|path| {
            // The walk follows links to directories, which may lie outside the root.
            let is_linked = |path: &Path| {
                path.is_symlink() || path.canonicalize().is_ok_and(|real| !real.starts_with(root))
            };
            let is_link = listing.has_links && is_linked(&root.join(&**path));
            let content = if is_link { Content::None } else { Content::OnDisk };
            Entry { path: path.as_encoded_bytes().to_vec(), content }
        });
        Self::new(root, rules, entries.collect())
    }

    fn new(
        root: &Path,
        rules: &'static ForgeRules,
        mut entries: Vec<Entry>,
    ) -> Result<Self, OpenError> {
        let shown = shown_in_directories(&entries, rules);
        let bare = shown.values().filter(|path| path.ends_with(b"/"));
        entries.extend(bare.map(|path| Entry { path: path.clone(), content: Content::None }));
        entries.sort_by(|left, right| left.path.cmp(&right.path));
        entries.dedup_by(|next, previous| next.path == previous.path);

        let paths = entries.iter().map(|entry| os_path(&entry.path).into()).collect();
        let files = FileIndex::new(Root::open_site(root, root)?, paths);
        let directories =
            shown.into_iter().filter_map(|(directory, path)| Some((directory, files.get(&path)?)));
        Ok(Self {
            rules,
            directories: directories.collect(),
            files,
            objects: None,
            line_counts: entries.iter().map(|_| OnceLock::new()).collect(),
            anchors: entries.iter().map(|_| OnceLock::new()).collect(),
            contents: entries.into_iter().map(|entry| entry.content).collect(),
        })
    }

    /// The file that the forge shows for `path`, which is decoded and starts at the root.
    pub(super) fn find(&self, path: &[u8]) -> Option<FileId> {
        let path = path.strip_prefix(b"/").unwrap_or(path);
        let path = path.strip_suffix(b"/").unwrap_or(path);
        self.files.get(path).or_else(|| self.directories.get(path).copied())
    }

    pub(super) fn is_on_disk(&self) -> bool {
        self.objects.is_none()
    }

    pub(super) fn content(&self, file: FileId) -> &Content {
        &self.contents[file.index()]
    }

    pub(super) fn has_content(&self, file: FileId) -> bool {
        matches!(self.content(file), Content::OnDisk | Content::Blob(_))
    }

    /// The format of `file`, if it is Markdown that can be read.
    pub(super) fn format(&self, file: FileId) -> Option<Format> {
        let is_page = is_markdown(self.files.path(file)) && self.has_content(file);
        is_page.then_some(Format::Markdown(self.rules.flavor))
    }

    pub(super) fn read<'a>(
        &self,
        file: FileId,
        buffer: &'a mut ReadBuffer,
    ) -> io::Result<&'a [u8]> {
        match (self.content(file), &self.objects) {
            (Content::OnDisk, _) => self.files.read(file, buffer),
            (Content::Blob(id), Some(objects)) => {
                objects.lock().unwrap_or_else(PoisonError::into_inner).read(id, buffer)
            }
            _ => Err(io::Error::other("it is not a regular file of the checkout")),
        }
    }

    /// The number of lines in `file`, if it can be read.
    pub(super) fn line_count(&self, file: FileId) -> Option<usize> {
        *self.line_counts[file.index()]
            .get_or_init(|| self.with_text(file, |text| Some(text.lines().count())))
    }

    /// The anchors of `file`, if it is Markdown that can be read. The graph has those of its pages.
    pub(super) fn anchors(&self, file: FileId) -> Option<&AnchorSet> {
        let parse = || {
            let format = self.format(file)?;
            self.with_text(file, |text| {
                Some(Box::new(extract(text, format, &Options::default()).ok()?.targets))
            })
        };
        self.anchors[file.index()].get_or_init(parse).as_deref()
    }

    pub(super) fn with_text<T>(
        &self,
        file: FileId,
        look: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        look(&decode(self.read(file, &mut ReadBuffer::default()).ok()?, Format::Text, None).text)
    }
}

/// Each directory, with the path of its README or else its own path with a slash. The root is left
/// out if it has no README.
fn shown_in_directories(entries: &[Entry], rules: &ForgeRules) -> HashMap<Vec<u8>, Vec<u8>> {
    let mut readmes: HashMap<&[u8], Option<_>> = HashMap::default();
    for Entry { path, .. } in entries {
        let mut ancestors = memchr::memrchr_iter(b'/', path).map(|slash| &path[..slash]);
        let best = readmes.entry(ancestors.next().unwrap_or_default()).or_default();
        let own = readme_rank(path, rules).map(|rank| (rank, path));
        *best = best.iter().copied().chain(own).min();
        for ancestor in ancestors {
            if readmes.contains_key(ancestor) {
                break;
            }
            readmes.insert(ancestor, None);
        }
    }
    let mut front_pages = rules.front_page_directories.iter();
    let front_page = front_pages.find_map(|directory| *readmes.get(directory.as_bytes())?);
    readmes.insert(b"", front_page);
    let shown = readmes.into_iter().filter_map(|(directory, readme)| match readme {
        Some((_, path)) => Some((directory.to_vec(), path.clone())),
        None if directory.is_empty() => None,
        None => Some((directory.to_vec(), [directory, b"/"].concat())),
    });
    shown.collect()
}

/// If `path` is a README, its rank among those of its directory. The lowest one is shown.
fn readme_rank(path: &[u8], rules: &ForgeRules) -> Option<(usize, bool)> {
    let (_, name) = split_name(str::from_utf8(path).ok()?);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let rank = rules.readme_names.iter().position(|known| stem.eq_ignore_ascii_case(known))?;
    // `index.js` is no README.
    (rank == 0 || is_markdown(path)).then(|| (rank, !is_markdown(path)))
}
