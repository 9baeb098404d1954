//! Finds a file's id by its path.

use std::ffi::OsStr;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rayon::prelude::*;

use crate::FileId;

const FILES_PER_SHARD: usize = 64;

/// The files of one directory share a shard. A page links into few directories, so on a huge site
/// the part of the table that is in use still fits the processor's cache.
pub(super) struct PathTable {
    paths: Vec<Box<OsStr>>,
    shards: Vec<HashTable<FileId>>,
    hasher: RandomState,
}

impl PathTable {
    pub(super) fn new(paths: Vec<Box<OsStr>>) -> Self {
        let count = (paths.len() / FILES_PER_SHARD).next_power_of_two();
        let mut shards = vec![HashTable::new(); count];
        let table = Self { paths, shards: Vec::new(), hasher: RandomState::default() };
        let places: Vec<_> =
            table.paths.par_iter().map(|path| table.hashes(path.as_encoded_bytes())).collect();
        for (file, &(shard, hash)) in (0..).map(FileId).zip(&places) {
            shards[shard & (count - 1)].insert_unique(hash, file, |file| places[file.index()].1);
        }
        Self { shards, ..table }
    }

    /// By id.
    pub(super) fn paths(&self) -> &[Box<OsStr>] {
        &self.paths
    }

    pub(super) fn get(&self, path: &[u8]) -> Option<FileId> {
        let (shard, hash) = self.hashes(path);
        let is_path = |file: &FileId| self.paths[file.index()].as_encoded_bytes() == path;
        self.shards[shard & (self.shards.len() - 1)].find(hash, is_path).copied()
    }

    /// That of the directory, and that of the whole.
    fn hashes(&self, path: &[u8]) -> (usize, u64) {
        let (directory, name) = path.split_at(memchr::memrchr(b'/', path).unwrap_or(0));
        let directory = self.hasher.hash_one(directory);
        (directory as usize, self.hasher.hash_one((directory, name)))
    }
}
