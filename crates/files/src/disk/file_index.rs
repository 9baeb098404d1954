//! Looks up a site's files by their exact paths, even on a file system that ignores case.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use linkproof_extract::{Format, LimitExceeded, MAX_FILE_BYTES};

use super::FileId;
use super::limits::{MAX_FILES, MAX_LINKS_IN_PATH};
use super::names::relative_path;
use super::open_error::OpenError;
use super::read_buffer::ReadBuffer;
use super::root::Root;
use super::walk::by_bytes;

/// The sorted files of a site, with lookup by path.
pub struct FileIndex {
    root: Arc<Root>,
    /// The paths by id. One that starts with `../` is a file of the project, or is mounted beside
    /// the site.
    paths: Vec<StoredPath>,
    by_path: HashTable<FileId>,
    hasher: RandomState,
    mounted: HashMap<FileId, MountedFile>,
    /// Each link to a directory that contains it, with that directory.
    loops: HashMap<Vec<u8>, Vec<u8>>,
    by_lower_case: OnceLock<HashMap<String, FileId>>,
}

/// A path that is known to be Unicode, or known not to be.
enum StoredPath {
    Unicode(Box<str>),
    /// The path, and its text with U+FFFD in place of the invalid bytes.
    Other(Box<(OsString, String)>),
}

impl StoredPath {
    fn new(path: Box<OsStr>) -> Self {
        match path.into_os_string().into_string() {
            Ok(text) => Self::Unicode(text.into()),
            Err(path) => Self::Other(Box::new((path.clone(), path.to_string_lossy().into()))),
        }
    }

    fn exact(&self) -> &OsStr {
        match self {
            Self::Unicode(text) => OsStr::new(&**text),
            Self::Other(both) => &both.0,
        }
    }
}

/// The location of a file that belongs to a mounted build.
pub struct MountedFile {
    pub(crate) root: Arc<Root>,
    pub(crate) path: Box<OsStr>,
}

/// The location of a file of a mounted build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MountedPath {
    /// Its path, starting with the mount's directory as that was given.
    pub on_disk: PathBuf,
    /// Its path from the site's directory, with `/`.
    pub from_site: String,
}

impl FileIndex {
    /// The index of the files under `root`, whose `paths` are sorted.
    pub fn new(root: impl Into<Arc<Root>>, paths: Vec<Box<OsStr>>) -> Self {
        let root = root.into();
        let hasher = RandomState::default();
        let hash = |file: &FileId| hasher.hash_one(paths[file.index()].as_encoded_bytes());
        let mut by_path = HashTable::with_capacity(paths.len());
        for file in (0..paths.len() as u32).map(FileId) {
            by_path.insert_unique(hash(&file), file, hash);
        }
        let (mounted, loops, by_lower_case) = Default::default();
        let paths = paths.into_iter().map(StoredPath::new).collect();
        Self { root, paths, by_path, hasher, mounted, loops, by_lower_case }
    }

    /// Adds symbolic links to an ancestor directory, such as `latest -> .`, as aliases.
    pub fn add_loops(&mut self, loops: Vec<(OsString, OsString)>) {
        for (link, target) in loops {
            self.loops.insert(link.into_encoded_bytes(), target.into_encoded_bytes());
        }
    }

    /// Adds files to the index, which changes the ids. A file with no mount is found at its path
    /// from the site's directory.
    pub fn with_files(
        mut self,
        added: Vec<(Box<OsStr>, Option<MountedFile>)>,
    ) -> Result<Self, OpenError> {
        if added.is_empty() {
            return Ok(self);
        }
        let own = self.paths.iter().map(|path| path.exact().into()).zip((0..).map(FileId));
        let own = own.map(|(path, file)| (path, self.mounted.remove(&file)));
        let mut all: Vec<(Box<OsStr>, _)> = own.chain(added).collect();
        if all.len() > MAX_FILES {
            return Err(OpenError::TooManyFiles);
        }
        all.sort_by(|left, right| by_bytes(&left.0, &right.0));
        if let Some(pair) = all.array_windows().find(|[left, right]| left.0 == right.0) {
            let files = pair.each_ref().map(|(path, mounted)| match mounted {
                Some(mounted) => mounted.root.path_of(&mounted.path),
                None => self.root.path_of(path),
            });
            return Err(OpenError::MountsCollide { files });
        }
        let paths = all.iter().map(|(path, _)| path.clone()).collect();
        let places = (0..).map(FileId).zip(all);
        let mounted = places.filter_map(|(file, (_, place))| Some((file, place?))).collect();
        Ok(Self { mounted, loops: self.loops, ..Self::new(self.root, paths) })
    }

    /// Every file with `prefix` before its path, for [`Self::with_files`] of another index.
    pub fn mounted_under(&self, prefix: &str) -> Vec<(Box<OsStr>, Option<MountedFile>)> {
        let mount = |file: FileId| {
            let path = OsString::from_iter([prefix.as_ref(), self.paths[file.index()].exact()]);
            let (root, on_disk) = self.location(file);
            (path.into(), Some(MountedFile { root: Arc::clone(root), path: on_disk.into() }))
        };
        (0..self.file_count()).map(FileId).map(mount).collect()
    }

    /// The number of files.
    pub fn file_count(&self) -> u32 {
        self.paths.len() as u32
    }

    /// A file's path from the site's root, with `/`.
    pub fn path(&self, file: FileId) -> &[u8] {
        self.paths[file.index()].exact().as_encoded_bytes()
    }

    /// A file's path as text, for reports.
    pub fn path_text(&self, file: FileId) -> &str {
        match &self.paths[file.index()] {
            StoredPath::Unicode(text) => text,
            StoredPath::Other(both) => &both.1,
        }
    }

    /// The file with this path, which may pass through an alias.
    pub fn get(&self, path: &[u8]) -> Option<FileId> {
        self.get_listed(path).or_else(|| self.get_through_loops(path))
    }

    /// The file with exactly this path, without following symbolic links to ancestors.
    pub fn get_listed(&self, path: &[u8]) -> Option<FileId> {
        self.by_path.find(self.hasher.hash_one(path), |&file| self.path(file) == path).copied()
    }

    /// The walk does not follow `latest -> .`, but a server does.
    fn get_through_loops(&self, path: &[u8]) -> Option<FileId> {
        if self.loops.is_empty() {
            return None;
        }
        let without_first_loop = |path: &Vec<u8>| {
            memchr::memchr_iter(b'/', path).find_map(|slash| {
                let (directory, rest) = path.split_at(slash + 1);
                Some([self.loops.get(directory)?, rest].concat())
            })
        };
        std::iter::successors(Some(path.to_vec()), without_first_loop)
            .take(MAX_LINKS_IN_PATH)
            .find_map(|path| self.get_listed(&path))
    }

    /// The file with this path, ignoring letter case.
    pub fn get_in_any_case(&self, path: &[u8]) -> Option<FileId> {
        let index_all = || {
            let last_first = (0..self.file_count()).rev().map(FileId);
            last_first.map(|file| (self.path_text(file).to_lowercase(), file)).collect()
        };
        self.get(path).or_else(|| {
            let lower_case = String::from_utf8_lossy(path).to_lowercase();
            self.by_lower_case.get_or_init(index_all).get(&lower_case).copied()
        })
    }

    /// Whether any file lies under `directory`, which ends in `/`.
    pub fn has_directory(&self, directory: &[u8]) -> bool {
        self.starting_with(directory).next().is_some()
    }

    /// The files whose paths start with `start`, in order.
    pub fn starting_with(&self, start: &[u8]) -> impl Iterator<Item = FileId> {
        let first =
            self.paths.partition_point(|path| path.exact().as_encoded_bytes() < start) as u32;
        (first..self.file_count())
            .map(FileId)
            .take_while(move |&file| self.path(file).starts_with(start))
    }

    /// Whether the file belongs to a mounted build.
    pub fn is_mounted(&self, file: FileId) -> bool {
        self.mounted.contains_key(&file)
    }

    /// The real path of the site's own directory.
    pub fn real_directory(&self) -> &Path {
        self.root.real_path()
    }

    /// The directory that holds a file, and its path from there.
    pub(crate) fn location(&self, file: FileId) -> (&Arc<Root>, &OsStr) {
        match self.mounted.get(&file) {
            Some(mounted) => (&mounted.root, &mounted.path),
            None => (&self.root, self.paths[file.index()].exact()),
        }
    }

    /// A file's path from the working directory.
    pub fn path_on_disk(&self, file: FileId) -> PathBuf {
        let (root, path) = self.location(file);
        root.path_of(path)
    }

    /// The size of a file in bytes.
    pub fn size(&self, file: FileId) -> Option<u64> {
        let (root, path) = self.location(file);
        root.size_of(path)
    }

    /// The location of the file with this path from the site's root, if it belongs to a mount.
    pub fn mounted_path(&self, path: &str) -> Option<MountedPath> {
        if self.mounted.is_empty() {
            return None;
        }
        let file = self.get(path.as_bytes()).filter(|&file| self.is_mounted(file))?;
        let (root, path) = self.location(file);
        let from_site = relative_path(self.real_directory(), &root.real_path().join(path));
        Some(MountedPath {
            on_disk: root.path_of(path),
            from_site: from_site.to_string_lossy().into(),
        })
    }

    /// Checks that `file` may be parsed as `format`.
    ///
    /// # Errors
    ///
    /// If it could be a secret: it is not published, and its name does not fit the format.
    pub fn allow_format(&self, file: FileId, format: Format) -> io::Result<()> {
        let (root, path) = self.location(file);
        root.allow_format(path, format)
    }

    /// Reads a file into `buffer`. It fails for a file over the size limit.
    pub fn read<'a>(&self, file: FileId, buffer: &'a mut ReadBuffer) -> io::Result<&'a [u8]> {
        self.read_start(file, usize::MAX, buffer)
    }

    /// Reads at most `most` bytes.
    pub fn read_start<'a>(
        &self,
        file: FileId,
        most: usize,
        buffer: &'a mut ReadBuffer,
    ) -> io::Result<&'a [u8]> {
        let (root, path) = self.location(file);
        let mut opened = root.open_file(path)?;
        // Getting the size from the metadata instead makes reading a manual 5 to 9% slower.
        let size = usize::try_from(opened.seek(SeekFrom::End(0))?).ok();
        let size = size.filter(|&size| size <= MAX_FILE_BYTES);
        let size = size.ok_or_else(|| io::Error::other(LimitExceeded::FileSize))?.min(most);
        let content = buffer.room(size);
        read_from_start(&opened, content).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("it shrank while it was being read"),
            _ => error,
        })?;
        Ok(content)
    }
}

#[cfg(unix)]
fn read_from_start(file: &File, content: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, content, 0)
}

#[cfg(not(unix))]
fn read_from_start(mut file: &File, content: &mut [u8]) -> io::Result<()> {
    file.rewind()?;
    io::Read::read_exact(&mut file, content)
}
