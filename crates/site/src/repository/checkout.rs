//! Lists the files of a checkout: those in git's index, as the disk has them now, and those that git
//! would add.

use std::fs::{self, FileType};
use std::io::{self, ErrorKind::NotADirectory, ErrorKind::NotFound};
use std::path::Path;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::git::{self, Content, Entry, Tracked, os_path};

/// Whether a tracked file still counts once it is gone from the disk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DeletedFiles {
    Count,
    AreGone,
}

/// The files under `root` that git tracks or would track, in no order. A path can repeat.
pub(super) fn list(root: &Path, deleted: DeletedFiles) -> io::Result<Vec<Entry>> {
    let tracked = git::list_tracked(root)?;
    let directories = directories_of(&tracked);
    let disk = Disk::read(root, &directories);
    // Asking git is slow, and a fresh checkout has nothing that it could add.
    let is_clean = disk.has_only(&tracked, &directories);
    let untracked = if is_clean { Vec::new() } else { git::list_untracked(root)? };

    let of_tracked = tracked.par_iter().filter_map(|file| {
        Some(Entry { content: disk.content_of(file, deleted)?, path: file.path.clone() })
    });
    let of_untracked = untracked.into_par_iter().map(|mut path| {
        // A checkout inside this one would be added as a submodule.
        let is_checkout = path.pop_if(|last| *last == b'/').is_some();
        let has_content = !is_checkout && !disk.kind_of(&path).is_ok_and(|kind| kind.is_symlink());
        Entry { path, content: if has_content { Content::OnDisk } else { Content::None } }
    });
    Ok(of_tracked.chain(of_untracked).collect())
}

/// The directories that hold `path`, from the innermost outwards, apart from the root.
fn ancestors(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memrchr_iter(b'/', path).map(|slash| &path[..slash])
}

fn directories_of(tracked: &[Tracked]) -> HashSet<&[u8]> {
    let mut directories = HashSet::default();
    for file in tracked {
        for directory in ancestors(&file.path) {
            if !directories.insert(directory) {
                break;
            }
        }
    }
    directories
}

/// The entries of a checkout's tracked directories. Listing those is several times faster than
/// asking for each file.
struct Disk<'a> {
    root: &'a Path,
    /// By path from the root.
    kinds: HashMap<Vec<u8>, FileType>,
    /// The directories that a symbolic link has replaced. Git still lists their files.
    links: HashSet<&'a [u8]>,
    /// Whether every directory that exists could be listed.
    is_complete: bool,
}

impl<'a> Disk<'a> {
    /// Lists one level after another, so that no symbolic link is followed.
    fn read(root: &'a Path, directories: &HashSet<&'a [u8]>) -> Self {
        let (kinds, links) = Default::default();
        let mut disk = Self { root, kinds, links, is_complete: true };
        disk.add_entries_of(&[b""]);
        let mut by_depth =
            Vec::from_iter(directories.iter().map(|&path| (ancestors(path).count(), path)));
        by_depth.sort_unstable();
        for level in by_depth.chunk_by(|left, right| left.0 == right.0) {
            let mut real = Vec::new();
            for &(_, path) in level {
                match (!disk.is_behind_link(path)).then(|| disk.kind_of(path)) {
                    Some(Ok(kind)) if kind.is_dir() => real.push(path),
                    Some(Ok(kind)) if kind.is_symlink() => drop(disk.links.insert(path)),
                    _ => {}
                }
            }
            disk.add_entries_of(&real);
        }
        disk
    }

    fn add_entries_of(&mut self, directories: &[&[u8]]) {
        let list = |&directory: &&[u8]| -> io::Result<Vec<_>> {
            let slash: &[u8] = if directory.is_empty() { b"" } else { b"/" };
            let entries = fs::read_dir(self.root.join(os_path(directory)))?.map(|entry| {
                let entry = entry?;
                let path = [directory, slash, entry.file_name().as_encoded_bytes()].concat();
                Ok((path, entry.file_type()?))
            });
            entries.collect()
        };
        let listings: Vec<_> = directories.par_iter().map(list).collect();
        self.is_complete &= listings.iter().all(Result::is_ok);
        self.kinds.reserve(listings.iter().flatten().map(Vec::len).sum());
        self.kinds.extend(listings.into_iter().flatten().flatten());
    }

    /// The kind of the entry at `path`, without following a symbolic link at its end.
    fn kind_of(&self, path: &[u8]) -> io::Result<FileType> {
        match self.kinds.get(path) {
            Some(&kind) => Ok(kind),
            // A file system may list a name in another letter case or Unicode form than git has.
            None => Ok(fs::symlink_metadata(self.root.join(os_path(path)))?.file_type()),
        }
    }

    fn is_behind_link(&self, path: &[u8]) -> bool {
        !self.links.is_empty() && ancestors(path).any(|directory| self.links.contains(directory))
    }

    /// Where the bytes of `file` are, or `None` if it no longer counts.
    fn content_of(&self, file: &Tracked, deleted: DeletedFiles) -> Option<Content> {
        let gone = (deleted == DeletedFiles::Count).then_some(Content::NotCheckedOut);
        if self.is_behind_link(&file.path) {
            return gone;
        }
        let is_left_out = file.may_be_left_out && !self.kinds.contains_key(&file.path);
        let content = match (!is_left_out).then(|| self.kind_of(&file.path)) {
            None => Content::NotCheckedOut,
            Some(Err(error)) if matches!(error.kind(), NotFound | NotADirectory) => gone?,
            Some(Ok(kind)) if kind.is_dir() && !file.is_submodule => gone?,
            Some(Ok(kind)) if kind.is_symlink() => Content::None,
            // If the file is out of reach, reading it will say why.
            Some(_) => Content::OnDisk,
        };
        // The index decides, since git checks a symbolic link out as a file on some systems.
        Some(if file.is_regular_file { content } else { Content::None })
    }

    /// Whether each entry is one of the `tracked` files or their `directories`.
    fn has_only(&self, tracked: &[Tracked], directories: &HashSet<&[u8]>) -> bool {
        let is_submodule: HashMap<_, _> =
            tracked.iter().map(|file| (&file.path[..], file.is_submodule)).collect();
        let is_known = |(path, kind): (&Vec<u8>, &FileType)| match is_submodule.get(&path[..]) {
            Some(&is_submodule) => is_submodule || !kind.is_dir(),
            None => path == b".git" || (kind.is_dir() && directories.contains(&path[..])),
        };
        self.is_complete && self.kinds.iter().all(is_known)
    }
}

#[cfg(test)]
mod tests {
    #[cfg(unix)]
    #[test]
    fn a_directory_that_became_a_symbolic_link_is_not_listed() {
        let (checkout, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        std::fs::create_dir_all(outside.path().join("deep/deeper")).unwrap();
        std::os::unix::fs::symlink(outside.path(), checkout.path().join("docs")).unwrap();
        let directories = ["docs", "docs/deep"].map(str::as_bytes).into_iter().collect();
        let disk = super::Disk::read(checkout.path(), &directories);
        assert_eq!(Vec::from_iter(disk.kinds.keys()), [b"docs"]);
        assert!(disk.is_behind_link(b"docs/deep/a.md"));
    }
}
