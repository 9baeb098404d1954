//! Finds an item in a list to which all threads add, so that equal items are added once.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

/// Many small hash tables of indices. The caller picks the table, so the links of a run to one page
/// find it in the processor's cache, and two threads seldom want the same lock. With a `DashMap` for
/// the links, the large manuals take 6 to 14% longer to check, and a tenth more memory.
pub(super) struct SharedIndex {
    tables: Vec<Mutex<HashTable<Slot>>>,
}

struct Slot {
    /// Kept so that a table can grow without reading the list.
    hash: u32,
    index: u32,
}

/// Where an item belongs. Equal items must have equal places.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) table: usize,
    pub(super) hash: u32,
}

impl SharedIndex {
    pub(super) fn new(tables: usize) -> Self {
        Self { tables: (0..tables).map(|_| Mutex::default()).collect() }
    }

    /// The index that `is_item` accepts, or else the one at which `add` puts the item.
    pub(super) fn find_or_add(
        &self,
        Place { table, hash }: Place,
        is_item: impl Fn(usize) -> bool,
        add: impl FnOnce() -> usize,
    ) -> usize {
        // A table reads both the highest and the lowest bits of a hash.
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let table = &self.tables[table % self.tables.len()];
        let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
        let is_slot = |slot: &Slot| slot.hash == hash && is_item(slot.index as usize);
        let entry = table.entry(widened(hash), is_slot, |slot| widened(slot.hash));
        entry.or_insert_with(|| Slot { hash, index: add() as u32 }).get().index as usize
    }
}
