//! The files of a directory by their exact paths, whatever the operating system would match.

use std::io::{self, Read};
use std::sync::OnceLock;

use foldhash::HashMap;
use linkproof_extract::{LimitExceeded, MAX_FILE_BYTES};

use super::path_table::PathTable;
use super::root::Root;
use super::walk::Listing;
use crate::{FileId, ReadBuffer};

/// As many links as Linux follows in one path.
const MAX_LOOPS: usize = 40;

pub(crate) struct FileIndex {
    root: Root,
    table: PathTable,
    loops: HashMap<Vec<u8>, Vec<u8>>,
    by_lower_case: OnceLock<HashMap<String, FileId>>,
}

impl FileIndex {
    pub(crate) fn new(root: Root, Listing { files, loops, .. }: Listing) -> Self {
        let loops = loops
            .into_iter()
            .map(|(link, target)| (link.into_encoded_bytes(), target.into_encoded_bytes()))
            .collect();
        Self { root, table: PathTable::new(files), loops, by_lower_case: OnceLock::new() }
    }

    pub(crate) fn len(&self) -> u32 {
        self.table.paths().len() as u32
    }

    pub(crate) fn path(&self, file: FileId) -> &[u8] {
        self.table.paths()[file.index()].as_encoded_bytes()
    }

    pub(crate) fn get(&self, path: &[u8]) -> Option<FileId> {
        self.table.get(path).or_else(|| self.get_through_loops(path))
    }

    /// The walk does not follow `latest -> .`, but a server does.
    fn get_through_loops(&self, path: &[u8]) -> Option<FileId> {
        let shorten = |path: &Vec<u8>| {
            memchr::memchr_iter(b'/', path).find_map(|slash| {
                Some([self.loops.get(&path[..=slash])?, &path[slash + 1..]].concat())
            })
        };
        let first = (!self.loops.is_empty()).then(|| path.to_vec());
        std::iter::successors(first, shorten).take(MAX_LOOPS).find_map(|path| self.table.get(&path))
    }

    pub(crate) fn get_in_any_case(&self, path: &[u8]) -> Option<FileId> {
        let lower_case = |path| String::from_utf8_lossy(path).to_lowercase();
        let all = || {
            (0..self.len())
                .rev()
                .map(FileId)
                .map(|file| (lower_case(self.path(file)), file))
                .collect()
        };
        self.get(path)
            .or_else(|| self.by_lower_case.get_or_init(all).get(&lower_case(path)).copied())
    }

    /// Whether any file lies under `directory`, which ends in `/`.
    pub(crate) fn has_directory(&self, directory: &[u8]) -> bool {
        let next = self.table.paths().partition_point(|path| path.as_encoded_bytes() < directory);
        self.table
            .paths()
            .get(next)
            .is_some_and(|path| path.as_encoded_bytes().starts_with(directory))
    }

    pub(crate) fn read<'a>(
        &self,
        file: FileId,
        buffer: &'a mut ReadBuffer<'_>,
    ) -> io::Result<&'a [u8]> {
        self.read_start(file, usize::MAX, buffer)
    }

    /// Reads at most `most` bytes.
    pub(crate) fn read_start<'a>(
        &self,
        file: FileId,
        most: usize,
        buffer: &'a mut ReadBuffer<'_>,
    ) -> io::Result<&'a [u8]> {
        let mut opened = self.root.open_file(&self.table.paths()[file.index()])?;
        let size =
            usize::try_from(opened.metadata()?.len()).ok().filter(|&size| size <= MAX_FILE_BYTES);
        let size = size.ok_or_else(|| io::Error::other(LimitExceeded::FileSize))?.min(most);
        let content = buffer.room(size);
        opened.read_exact(content).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("it shrank while it was being read"),
            _ => error,
        })?;
        Ok(content)
    }
}
