//! Lists the regular files under a directory. Each level of the tree is read in parallel, and the
//! paths come out sorted without a sort of the whole.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fs, io};

use foldhash::HashMap;
use rayon::prelude::*;

use super::limits::{
    MAX_DEPTH, MAX_FILES, MAX_LINKED_DIRECTORIES, MAX_LINKS_IN_PATH, MAX_PATH_BYTES,
};
use super::names::relative_path;
use super::open_error::OpenError;
use super::path_list::PathList;
use super::root::Root;
use super::{SkipReason, Skipped, Unreadable};

/// What a walk found. Paths are relative to the root, with `/`.
#[derive(Default)]
pub(crate) struct Listing {
    /// In the order of their bytes.
    pub(crate) files: PathList,
    /// Each link to a directory that contains it, with that directory.
    pub(crate) loops: Vec<(OsString, OsString)>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) unreadable: Vec<Unreadable>,
}

/// Lists the files under `root`, but for those whose real paths are in `leave_out`.
pub(crate) fn walk(root: &Root, leave_out: &[PathBuf]) -> Result<Listing, OpenError> {
    let top = Folder { real_path: root.real_path().to_owned(), ..Folder::default() };
    let walk = Walk {
        root,
        entries: AtomicUsize::new(0),
        path_bytes: AtomicUsize::new(0),
        linked_directories: AtomicUsize::new(0),
        link_targets: Mutex::default(),
        listing: Mutex::default(),
    };
    walk.list_levels(&top)?;
    let mut listing = walk.listing.into_inner().unwrap_or_else(PoisonError::into_inner);
    let left_out: Vec<_> =
        leave_out.iter().map(|file| relative_path(root.real_path(), file)).collect();
    top.for_each_file(&mut |path| {
        if !left_out.iter().any(|other| other == path) {
            listing.files.push(path);
        }
    });
    listing.skipped.sort_unstable();
    listing.unreadable.sort_unstable();
    Ok(listing)
}

/// A directory, as it is reached by one path.
#[derive(Default)]
struct Folder<'a> {
    /// Empty, or ending in `/`.
    path: OsString,
    real_path: PathBuf,
    /// How many symbolic links `path` leads through.
    links: usize,
    parent: Option<&'a Folder<'a>>,
    contents: OnceLock<Contents<'a>>,
}

/// What lies right in a folder. Both lists are sorted.
struct Contents<'a> {
    file_names: PathList,
    children: Vec<Folder<'a>>,
}

/// What an entry of a folder counts as.
enum Entry<'a> {
    File,
    Folder(Folder<'a>),
    /// A link to the folder with this path, which contains it.
    Loop(&'a OsStr),
    Skipped(SkipReason),
}

impl<'a> Folder<'a> {
    fn child(&'a self, name: &OsStr, real_path: PathBuf) -> Self {
        let path = OsString::from_iter([&*self.path, name, "/".as_ref()]);
        Self { path, real_path, links: self.links, parent: Some(self), ..Self::default() }
    }

    fn text_of(&self, name: &OsStr) -> String {
        [self.path.to_string_lossy(), name.to_string_lossy()].concat()
    }

    /// Calls `take` with the path of each file here or below, in order.
    fn for_each_file(&self, take: &mut dyn FnMut(&OsStr)) {
        let Some(Contents { file_names, children }) = self.contents.get() else { return };
        let mut path = OsString::new();
        let mut take_own = |files: Range<usize>, take: &mut dyn FnMut(&OsStr)| {
            for index in files {
                path.clear();
                path.extend([&*self.path, file_names.get(index)]);
                take(&path);
            }
        };
        let mut done = 0;
        for child in children {
            let before = file_names.count_before(&child.path.as_encoded_bytes()[self.path.len()..]);
            take_own(done..before, take);
            child.for_each_file(take);
            done = before;
        }
        take_own(done..file_names.len(), take);
    }
}

struct Walk<'r> {
    root: &'r Root,
    entries: AtomicUsize,
    path_bytes: AtomicUsize,
    linked_directories: AtomicUsize,
    /// The real path behind each link to a directory. Links to links meet the same ones often.
    link_targets: Mutex<HashMap<PathBuf, PathBuf>>,
    /// All but the files.
    listing: Mutex<Listing>,
}

impl Walk<'_> {
    /// Going by levels meets links that multiply while their paths are short, and names the same
    /// limit in every run.
    fn list_levels<'a>(&self, top: &'a Folder<'a>) -> Result<(), OpenError> {
        let top_directory = |folder: &Folder<'_>| {
            self.root.path_of(Path::new(&folder.path).iter().next().unwrap_or_default())
        };
        let mut level = vec![top];
        for _ in 0..=MAX_DEPTH {
            let list = |folder: &'a Folder<'a>| {
                let contents = self.list(folder)?;
                Ok(&folder.contents.get_or_init(|| contents).children)
            };
            let children: Result<Vec<_>, OpenError> =
                level.into_par_iter().with_max_len(1).map(list).collect();
            level = children?.into_iter().flatten().collect();
            if let Some(folder) = level.iter().find(|folder| folder.links > MAX_LINKS_IN_PATH) {
                return Err(OpenError::LinkChainTooLong { under: top_directory(folder) });
            }
            if level.is_empty() {
                return Ok(());
            }
        }
        Err(OpenError::TooDeep { under: top_directory(level[0]) })
    }

    fn list<'a>(&self, folder: &'a Folder<'a>) -> Result<Contents<'a>, OpenError> {
        let entries = entries_of(&folder.real_path).unwrap_or_else(|error| {
            self.note_unreadable(folder.text_of("".as_ref()), &error);
            Vec::new()
        });
        self.count(folder, &entries)?;
        let (mut file_names, mut children) = (Vec::new(), Vec::new());
        for (name, file_type) in entries {
            match self.classify(folder, &name, file_type) {
                Ok(Entry::File) => file_names.push(name),
                Ok(Entry::Folder(child)) => children.push(child),
                Ok(Entry::Loop(ancestor)) => {
                    let link = OsString::from_iter([&*folder.path, &name, "/".as_ref()]);
                    self.listing().loops.push((link, ancestor.to_owned()));
                }
                Ok(Entry::Skipped(reason)) => {
                    self.listing().skipped.push(Skipped { path: folder.text_of(&name), reason });
                }
                Err(error) => self.note_unreadable(folder.text_of(&name), &error),
            }
        }
        let linked = children.iter().filter(|child| child.links > 0).count();
        if self.linked_directories.fetch_add(linked, Relaxed) + linked > MAX_LINKED_DIRECTORIES {
            return Err(OpenError::TooManyLinkedDirectories);
        }
        file_names.par_sort_unstable_by(|left, right| by_bytes(left, right));
        children.sort_unstable_by(|left, right| by_bytes(&left.path, &right.path));
        Ok(Contents { file_names: file_names.into_iter().collect(), children })
    }

    /// Holds a folder's entries against the limits, before their paths take any memory.
    fn count(
        &self,
        folder: &Folder<'_>,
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

    fn classify<'a>(
        &self,
        folder: &'a Folder<'a>,
        name: &OsStr,
        file_type: fs::FileType,
    ) -> io::Result<Entry<'a>> {
        if file_type.is_file() {
            return Ok(Entry::File);
        }
        let on_disk = folder.real_path.join(name);
        if file_type.is_dir() {
            return Ok(Entry::Folder(folder.child(name, on_disk)));
        }
        if !file_type.is_symlink() {
            return Ok(Entry::Skipped(SkipReason::NotRegular));
        }
        let link_targets = || self.link_targets.lock().unwrap_or_else(PoisonError::into_inner);
        let known = link_targets().get(&on_disk).cloned();
        if let Some(real_path) = known {
            return Ok(self.linked_folder(folder, name, real_path));
        }
        Ok(match fs::metadata(&on_disk) {
            Ok(target) if target.is_dir() => {
                let real_path = fs::canonicalize(&on_disk)?;
                link_targets().insert(on_disk, real_path.clone());
                self.linked_folder(folder, name, real_path)
            }
            Ok(target) if target.is_file() => Entry::File,
            Ok(_) => Entry::Skipped(SkipReason::NotRegular),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error),
            Err(_) => Entry::Skipped(SkipReason::DanglingLink(fs::read_link(&on_disk)?)),
        })
    }

    /// The link `name` in `parent`, which leads to the directory at `real_path`.
    fn linked_folder<'a>(
        &self,
        parent: &'a Folder<'a>,
        name: &OsStr,
        real_path: PathBuf,
    ) -> Entry<'a> {
        let mut ancestors = std::iter::successors(Some(parent), |folder| folder.parent);
        if let Some(ancestor) = ancestors.find(|folder| folder.real_path == real_path) {
            Entry::Loop(&ancestor.path)
        } else if self.root.real_path().starts_with(&real_path) {
            Entry::Skipped(SkipReason::LinkAboveSite)
        } else {
            Entry::Folder(Folder { links: parent.links + 1, ..parent.child(name, real_path) })
        }
    }

    fn listing(&self) -> MutexGuard<'_, Listing> {
        self.listing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note_unreadable(&self, path: String, error: &io::Error) {
        self.listing().unreadable.push(Unreadable { path, cause: error.to_string() });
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
