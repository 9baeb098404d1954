//! Lists the regular files under a directory. Each level of the tree is read in parallel.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use foldhash::HashMap;
use rayon::prelude::*;

use super::limits::{
    MAX_DEPTH, MAX_FILES, MAX_LINKED_DIRECTORIES, MAX_LINKS_IN_PATH, MAX_PATH_BYTES,
};
use super::names::relative_path;
use super::open_error::OpenError;
use super::root::Root;
use super::{SkipReason, Skipped, Unreadable};

/// The result of a walk. Paths are relative to the root, with `/`.
#[derive(Default)]
pub struct Listing {
    /// The files, sorted by the bytes of their paths.
    pub files: Vec<Box<OsStr>>,
    /// Each link to a directory that contains it, with that directory.
    pub loops: Vec<(OsString, OsString)>,
    /// Whether any entry is a symbolic link.
    pub has_links: bool,
    /// The entries that do not count as files.
    pub skipped: Vec<Skipped>,
    /// The entries that could not be listed.
    pub unreadable: Vec<Unreadable>,
}

impl Listing {
    fn note_skipped(&mut self, path: &OsStr, reason: SkipReason) {
        self.skipped.push(Skipped { path: path.to_string_lossy().into_owned(), reason });
    }

    fn note_unreadable(&mut self, path: &OsStr, error: &io::Error) {
        let path = path.to_string_lossy().into_owned();
        self.unreadable.push(Unreadable { path, cause: error.to_string() });
    }
}

/// Lists the files under `root`, except for those whose real paths are in `leave_out`.
pub fn walk(root: &Root, leave_out: &[PathBuf]) -> Result<Listing, OpenError> {
    let real_path = root.real_path().to_owned();
    let mut walk =
        Walk { folders: vec![Folder { real_path, ..Folder::default() }], ..Walk::default() };
    let top_directory =
        |folder: &Folder| root.path_of(Path::new(&folder.path).iter().next().unwrap_or_default());
    let mut whole = Listing::default();
    let mut level = 0..1;
    // A breadth-first walk hits the limit on symbolic links while paths are still short, and hits
    // the same limit in every run.
    for _ in 0..=MAX_DEPTH {
        let listed: Result<Vec<_>, _> =
            level.clone().into_par_iter().with_max_len(1).map(|folder| walk.list(folder)).collect();
        for (own, children) in listed? {
            walk.folders.extend(children);
            whole.files.extend(own.files);
            whole.loops.extend(own.loops);
            whole.has_links |= own.has_links;
            whole.skipped.extend(own.skipped);
            whole.unreadable.extend(own.unreadable);
        }
        level = level.end..walk.folders.len();
        let mut next = walk.folders[level.clone()].iter();
        if let Some(folder) = next.find(|folder| folder.links > MAX_LINKS_IN_PATH) {
            return Err(OpenError::LinkChainTooLong { under: top_directory(folder) });
        }
        if level.is_empty() {
            let left_out: Vec<_> =
                leave_out.iter().map(|file| relative_path(root.real_path(), file)).collect();
            whole.files.retain(|path| !left_out.iter().any(|other| **other == **path));
            whole.files.par_sort_unstable_by(|left, right| by_bytes(left, right));
            whole.skipped.sort_unstable();
            return Ok(whole);
        }
    }
    Err(OpenError::TooDeep { under: top_directory(&walk.folders[level.start]) })
}

/// A directory, as it is reached by one path.
#[derive(Default)]
struct Folder {
    /// Empty, or ending in `/`.
    path: OsString,
    real_path: PathBuf,
    /// How many symbolic links `path` leads through.
    links: usize,
    parent: Option<usize>,
}

#[derive(Default)]
struct Walk {
    /// The root, then each level in turn.
    folders: Vec<Folder>,
    entries: AtomicUsize,
    path_bytes: AtomicUsize,
    linked_directories: AtomicUsize,
    /// A cache of the real path of each symbolic link to a directory.
    link_targets: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl Walk {
    /// Lists one folder, and returns its entries and its sorted subfolders.
    fn list(&self, index: usize) -> Result<(Listing, Vec<Folder>), OpenError> {
        let folder = &self.folders[index];
        let (mut own, mut children) = (Listing::default(), Vec::new());
        let entries = entries_of(&folder.real_path).unwrap_or_else(|error| {
            own.note_unreadable(&folder.path, &error);
            Vec::new()
        });
        self.count(folder, &entries)?;
        for (name, file_type) in entries {
            let mut path = OsString::with_capacity(folder.path.len() + name.len());
            path.extend([&*folder.path, &name]);
            if file_type.is_file() {
                own.files.push(path.into());
            } else if file_type.is_dir() {
                path.push("/");
                let (real_path, links) = (folder.real_path.join(name), folder.links);
                let parent = Some(index);
                children.push(Folder { path, real_path, links, parent });
            } else if file_type.is_symlink() {
                own.has_links = true;
                match self.follow_link(index, &folder.real_path.join(name), &path, &mut own) {
                    Ok(child) => children.extend(child),
                    Err(error) => own.note_unreadable(&path, &error),
                }
            } else {
                own.note_skipped(&path, SkipReason::NotRegular);
            }
        }
        let linked = children.iter().filter(|child| child.links > 0).count();
        if self.linked_directories.fetch_add(linked, Relaxed) + linked > MAX_LINKED_DIRECTORIES {
            return Err(OpenError::TooManyLinkedDirectories);
        }
        children.sort_unstable_by(|left, right| by_bytes(&left.path, &right.path));
        Ok((own, children))
    }

    /// Checks a folder's entries against the limits, before their paths are allocated.
    fn count(
        &self,
        folder: &Folder,
        entries: &[(OsString, fs::FileType)],
    ) -> Result<(), OpenError> {
        let path_length = |(name, file_type): &(OsString, fs::FileType)| {
            let real_path = if file_type.is_dir() { folder.real_path.as_os_str().len() } else { 0 };
            folder.path.len() + name.len() + real_path
        };
        let bytes: usize = entries.iter().map(path_length).sum();
        if self.entries.fetch_add(entries.len(), Relaxed) + entries.len() > MAX_FILES {
            return Err(OpenError::TooManyFiles);
        }
        if self.path_bytes.fetch_add(bytes, Relaxed) + bytes > MAX_PATH_BYTES {
            return Err(OpenError::PathsTooLong);
        }
        Ok(())
    }

    /// Adds the symbolic link at `link` to `own`, unless it gives a further folder to walk.
    fn follow_link(
        &self,
        parent: usize,
        link: &Path,
        path: &OsStr,
        own: &mut Listing,
    ) -> io::Result<Option<Folder>> {
        let link_targets = || self.link_targets.lock().unwrap_or_else(PoisonError::into_inner);
        let known = link_targets().get(link).cloned();
        if let Some(real_path) = known {
            return Ok(self.linked_folder(parent, real_path, path, own));
        }
        match fs::metadata(link) {
            Ok(target) if target.is_dir() => {
                let real_path = fs::canonicalize(link)?;
                link_targets().insert(link.to_owned(), real_path.clone());
                return Ok(self.linked_folder(parent, real_path, path, own));
            }
            Ok(target) if target.is_file() => own.files.push(path.into()),
            Ok(_) => own.note_skipped(path, SkipReason::NotRegular),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error),
            Err(_) => own.note_skipped(path, SkipReason::DanglingLink(fs::read_link(link)?)),
        }
        Ok(None)
    }

    /// The folder behind a link to `real_path`, unless the link leads back up.
    fn linked_folder(
        &self,
        parent: usize,
        real_path: PathBuf,
        path: &OsStr,
        own: &mut Listing,
    ) -> Option<Folder> {
        let folder_path = OsString::from_iter([path, "/".as_ref()]);
        let ancestors = std::iter::successors(Some(parent), |&index| self.folders[index].parent);
        let mut ancestors = ancestors.map(|index| &self.folders[index]);
        if let Some(ancestor) = ancestors.find(|folder| folder.real_path == real_path) {
            own.loops.push((folder_path, ancestor.path.clone()));
            return None;
        }
        if self.folders[0].real_path.starts_with(&real_path) {
            own.note_skipped(path, SkipReason::LinkAboveSite);
            return None;
        }
        let (links, parent) = (self.folders[parent].links + 1, Some(parent));
        Some(Folder { path: folder_path, real_path, links, parent })
    }
}

fn entries_of(directory: &Path) -> io::Result<Vec<(OsString, fs::FileType)>> {
    let describe = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?));
    fs::read_dir(directory)?.take(MAX_FILES + 1).map(|entry| describe(entry?)).collect()
}

pub(super) fn by_bytes(left: &OsStr, right: &OsStr) -> Ordering {
    left.as_encoded_bytes().cmp(right.as_encoded_bytes())
}

#[cfg(test)]
mod tests {
    #[test]
    fn files_are_listed_in_the_order_of_their_paths() {
        let paths = ["C", "a-b/c", "a.html", "a/b.html", "a/b/c", "a/c", "a0", "b/a", "é"];
        let site = tempfile::tempdir().unwrap();
        for path in paths.map(|path| site.path().join(path)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let files = super::walk(&super::Root::open(site.path()).unwrap(), &[]).unwrap().files;
        assert_eq!(files.iter().map(|file| file.to_str().unwrap()).collect::<Vec<_>>(), paths);
    }
}
