//! A table that all threads share, so that a repeated link is resolved once.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const SHARDS: usize = 64;

/// Values by text key, numbered as they are added. Entries never move, so reading one takes no lock.
pub(crate) struct Memo<V> {
    entries: boxcar::Vec<(Box<str>, V)>,
    /// Each entry's index, and enough of its hash to grow the table without reading its key.
    shards: [Mutex<HashTable<(u32, u32)>>; SHARDS],
    hasher: RandomState,
}

impl<V> Memo<V> {
    pub(crate) fn new() -> Self {
        Self {
            entries: boxcar::Vec::new(),
            shards: std::array::from_fn(|_| Mutex::default()),
            hasher: RandomState::default(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> (&str, &V) {
        let (key, value) = &self.entries[index as usize];
        (key, value)
    }

    /// The index of `key`, whose value `make` gives if it is new.
    pub(crate) fn index_of(&self, key: &str, make: impl FnOnce() -> V) -> u32 {
        let full_hash = self.hasher.hash_one(key);
        let hash = full_hash as u32;
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let mut shard = self.shards[(full_hash >> 32) as usize % SHARDS]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let entry = shard.entry(
            widened(hash),
            |&(index, known)| known == hash && self.get(index).0 == key,
            |&(_, hash)| widened(hash),
        );
        entry.or_insert_with(|| (self.entries.push((key.into(), make())) as u32, hash)).get().0
    }
}
