//! Lists the regular files under a directory, in parallel.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fs, io};

use rayon::prelude::*;

use super::open_error::OpenError;
use crate::Unreadable;

/// The most files and directories in a site.
pub const MAX_FILES: usize = 4_000_000;
/// Links that lead to more links multiply, so what they reach has a limit of its own.
pub(crate) const MAX_LINKED_DIRECTORIES: usize = 200_000;

/// Paths are relative to the root, with `/`.
#[derive(Default)]
pub(crate) struct Listing {
    /// In the order of their bytes.
    pub(crate) files: Vec<Box<OsStr>>,
    /// Each link to a directory that contains it, with that directory.
    pub(crate) loops: Vec<(OsString, OsString)>,
    pub(crate) unreadable: Vec<Unreadable>,
}

pub(crate) fn walk(root: &Path) -> Result<Listing, OpenError> {
    let unreadable = |cause| OpenError::Unreadable { path: root.to_owned(), cause };
    let real_path = fs::canonicalize(root).map_err(unreadable)?;
    fs::read_dir(&real_path).map_err(unreadable)?;
    Counts::default().list(&Visit {
        path: OsString::new(),
        real_path,
        is_linked: false,
        parent: None,
    })
}

struct Visit<'a> {
    /// Empty, or ending in `/`.
    path: OsString,
    real_path: PathBuf,
    is_linked: bool,
    parent: Option<&'a Visit<'a>>,
}

#[derive(Default)]
struct Counts {
    entries: AtomicUsize,
    linked_directories: AtomicUsize,
}

impl Counts {
    fn list(&self, directory: &Visit<'_>) -> Result<Listing, OpenError> {
        if directory.is_linked
            && self.linked_directories.fetch_add(1, Relaxed) >= MAX_LINKED_DIRECTORIES
        {
            return Err(OpenError::TooManyLinkedDirectories);
        }
        let (mut own, mut children) = (Listing::default(), Vec::new());
        let listed = fs::read_dir(&directory.real_path).and_then(|entries| {
            entries
                .take(MAX_FILES + 1)
                .try_for_each(|entry| directory.take(&entry?, &mut own, &mut children))
        });
        if let Err(error) = listed {
            own.unreadable.push(Unreadable {
                path: directory.path.to_string_lossy().into_owned(),
                cause: error.to_string(),
            });
        }
        let found = own.files.len() + children.len();
        if self.entries.fetch_add(found, Relaxed) + found > MAX_FILES {
            return Err(OpenError::TooManyFiles);
        }
        own.files.par_sort_unstable_by(|left, right| by_bytes(left, right));
        children.sort_unstable_by(|left, right| by_bytes(&left.path, &right.path));
        let listings: Vec<_> =
            children.par_iter().map(|child| self.list(child)).collect::<Result<_, _>>()?;
        let total =
            own.files.len() + listings.iter().map(|listing| listing.files.len()).sum::<usize>();
        let mut own_files =
            std::mem::replace(&mut own.files, Vec::with_capacity(total)).into_iter();
        for (child, listing) in children.iter().zip(listings) {
            let before =
                own_files.as_slice().partition_point(|file| by_bytes(file, &child.path).is_lt());
            own.files.extend(own_files.by_ref().take(before).chain(listing.files));
            own.loops.extend(listing.loops);
            own.unreadable.extend(listing.unreadable);
        }
        own.files.extend(own_files);
        Ok(own)
    }
}

impl Listing {
    pub(crate) fn insert(&mut self, path: &OsStr) {
        if let Err(place) = self.files.binary_search_by(|file| by_bytes(file, path)) {
            self.files.insert(place, path.into());
        }
    }
}

fn by_bytes(left: &OsStr, right: &OsStr) -> Ordering {
    left.as_encoded_bytes().cmp(right.as_encoded_bytes())
}

impl<'a> Visit<'a> {
    fn take(
        &'a self,
        entry: &fs::DirEntry,
        listing: &mut Listing,
        children: &mut Vec<Visit<'a>>,
    ) -> io::Result<()> {
        let name = entry.file_name();
        let mut path = OsString::with_capacity(self.path.len() + name.len());
        path.push(&self.path);
        path.push(name);
        let mut file_type = entry.file_type()?;
        let is_link = file_type.is_symlink();
        if is_link {
            match fs::metadata(entry.path()) {
                Ok(target) => file_type = target.file_type(),
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    listing.unreadable.push(Unreadable {
                        path: path.to_string_lossy().into_owned(),
                        cause: error.to_string(),
                    });
                }
                // A link to nothing is a file that the host does not have.
                Err(_) => {}
            }
        }
        if file_type.is_file() {
            listing.files.push(path.into());
        } else if file_type.is_dir() {
            path.push("/");
            let real_path = if is_link { fs::canonicalize(entry.path())? } else { entry.path() };
            let ancestors =
                || std::iter::successors(Some(self), |visit| visit.parent).filter(|_| is_link);
            if let Some(ancestor) = ancestors().find(|visit| visit.real_path == real_path) {
                listing.loops.push((path, ancestor.path.clone()));
            } else if !ancestors().any(|visit| visit.real_path.starts_with(&real_path)) {
                children.push(Visit {
                    path,
                    real_path,
                    is_linked: self.is_linked || is_link,
                    parent: Some(self),
                });
            }
        }
        Ok(())
    }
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
        let files = super::walk(site.path()).unwrap().files;
        assert_eq!(files.iter().map(|file| file.to_str().unwrap()).collect::<Vec<_>>(), paths);
    }
}
