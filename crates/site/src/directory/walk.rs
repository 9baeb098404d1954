//! Lists the regular files under a directory, in parallel.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fs, io};

use rayon::prelude::*;

use super::OpenError;
use crate::Unreadable;

/// The most files and directories in a site.
pub const MAX_FILES: usize = 4_000_000;
/// Links that lead to more links multiply, so what they reach has a limit of its own.
pub(super) const MAX_LINKED_DIRECTORIES: usize = 200_000;

/// Paths are relative to the root, with `/`.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: Vec<Box<OsStr>>,
    /// Each link to a directory that contains it, with that directory.
    pub(super) loops: Vec<(OsString, OsString)>,
    pub(super) unreadable: Vec<Unreadable>,
}

pub(super) fn walk(root: &Path) -> Result<Listing, OpenError> {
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
        for listing in
            children.par_iter().map(|child| self.list(child)).collect::<Result<Vec<_>, _>>()?
        {
            own.files.extend(listing.files);
            own.loops.extend(listing.loops);
            own.unreadable.extend(listing.unreadable);
        }
        Ok(own)
    }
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
