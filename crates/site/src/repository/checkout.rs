//! Lists the files of a checkout: those in git's index, as the disk has them now, and those that git
//! would add.

use std::fs::{self, FileType};
use std::io;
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

    // Git still lists the files of a directory that a symbolic link has replaced.
    let links: HashSet<_> = directories.iter().copied().filter(|path| disk.is_link(path)).collect();
    let of_tracked = tracked.par_iter().filter_map(|file| {
        let is_behind_link =
            !links.is_empty() && ancestors(&file.path).any(|directory| links.contains(directory));
        let kind = if file.is_left_out { None } else { disk.kind_of(&file.path) };
        let is_gone = is_behind_link || (kind.is_none() && !file.is_left_out);
        let content = match kind {
            _ if is_gone && deleted == DeletedFiles::AreGone => return None,
            _ if is_behind_link => Content::NotCheckedOut,
            _ if !file.is_regular_file => Content::None,
            Some(kind) if kind.is_symlink() => Content::None,
            Some(_) => Content::OnDisk,
            None => Content::NotCheckedOut,
        };
        Some(Entry { path: file.path.clone(), content })
    });
    let of_untracked = untracked.into_par_iter().map(|mut path| {
        // A checkout inside this one would be added as a submodule.
        let is_checkout = path.pop_if(|last| *last == b'/').is_some();
        let has_content = !is_checkout && !disk.is_link(&path);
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
    /// Whether every directory could be listed.
    is_complete: bool,
}

impl<'a> Disk<'a> {
    fn read(root: &'a Path, directories: &HashSet<&[u8]>) -> Self {
        let list = |directory: &[u8]| -> io::Result<Vec<_>> {
            let slash: &[u8] = if directory.is_empty() { b"" } else { b"/" };
            let entries = fs::read_dir(root.join(os_path(directory)))?.map(|entry| {
                let entry = entry?;
                let path = [directory, slash, entry.file_name().as_encoded_bytes()].concat();
                Ok((path, entry.file_type()?))
            });
            entries.collect()
        };
        let with_root = directories.par_iter().copied().chain([&b""[..]]);
        let listings: Vec<_> = with_root.map(list).collect();
        let is_complete = listings.iter().all(Result::is_ok);
        let entries: Vec<_> = listings.into_iter().flatten().flatten().collect();
        Self { root, kinds: entries.into_iter().collect(), is_complete }
    }

    /// The kind of the entry at `path`, without following a symbolic link.
    fn kind_of(&self, path: &[u8]) -> Option<FileType> {
        // A file system may list a name in another letter case or Unicode form than git has.
        let ask = || Some(fs::symlink_metadata(self.root.join(os_path(path))).ok()?.file_type());
        self.kinds.get(path).copied().or_else(ask)
    }

    fn is_link(&self, path: &[u8]) -> bool {
        self.kind_of(path).is_some_and(|kind| kind.is_symlink())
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
