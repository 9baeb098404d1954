//! A table that all threads share, so that a repeated link is resolved once.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const SHARDS: usize = 64;

/// Values by text key. Entries never move or change, so most look-ups take no lock.
pub(crate) struct Memo<V> {
    entries: boxcar::Vec<(Box<str>, V)>,
    shards: [Mutex<HashTable<u32>>; SHARDS],
    /// The entry that each slot was last asked for: half of its hash, then its index.
    recent: Box<[AtomicU64]>,
    hasher: RandomState,
}

impl<V> Memo<V> {
    pub(crate) fn new(expected_entries: usize) -> Self {
        let slots = (expected_entries * 2).clamp(1 << 10, 1 << 18).next_power_of_two();
        Self {
            entries: boxcar::Vec::new(),
            shards: std::array::from_fn(|_| Mutex::default()),
            recent: (0..slots).map(|_| AtomicU64::new(0)).collect(),
            hasher: RandomState::default(),
        }
    }

    pub(crate) fn get(&self, index: u32) -> (&str, &V) {
        let (key, value) = &self.entries[index as usize];
        (key, value)
    }

    /// The index of `key`, whose value `make` gives if it is new.
    #[inline]
    pub(crate) fn index_of(&self, key: &str, make: impl FnOnce() -> V) -> u32 {
        let hash = self.hasher.hash_one(key);
        let slot = &self.recent[hash as usize & (self.recent.len() - 1)];
        let recent = slot.load(Ordering::Acquire);
        if recent >> 32 == hash >> 32
            && self.entries.get(recent as u32 as usize).is_some_and(|(known, _)| **known == *key)
        {
            return recent as u32;
        }
        let index = self.find_or_insert(key, hash, make);
        slot.store(hash >> 32 << 32 | u64::from(index), Ordering::Release);
        index
    }

    fn find_or_insert(&self, key: &str, hash: u64, make: impl FnOnce() -> V) -> u32 {
        let mut shard = self.shards[(hash >> 32) as usize % SHARDS]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let entry = shard.entry(
            hash,
            |&index| self.get(index).0 == key,
            |&index| self.hasher.hash_one(self.get(index).0),
        );
        *entry.or_insert_with(|| self.entries.push((key.into(), make())) as u32).get()
    }
}
