//! Finds the equal items of a long list.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rayon::prelude::*;

/// A number for each item, the same for equal keys, counting up from 0 in the order of first use.
///
/// The table holds only numbers and never grows, so a million items still stay in the cache.
pub(crate) fn numbered<'a, T: Sync, K: Hash + Eq>(
    items: &'a [T],
    key: impl Fn(&'a T) -> K + Sync,
) -> Vec<u32> {
    let hasher = RandomState::default();
    let hashes: Vec<u64> = items.par_iter().map(|item| hasher.hash_one(key(item))).collect();
    let mut firsts = HashTable::<u32>::with_capacity(items.len());
    let mut numbers = Vec::with_capacity(items.len());
    for (index, (item, &hash)) in items.iter().zip(&hashes).enumerate() {
        let is_equal = |&first: &u32| {
            hashes[first as usize] == hash && key(&items[first as usize]) == key(item)
        };
        numbers.push(match firsts.find(hash, is_equal) {
            Some(&first) => numbers[first as usize],
            None => {
                firsts.insert_unique(hash, index as u32, |&first| hashes[first as usize]);
                firsts.len() as u32 - 1
            }
        });
    }
    numbers
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_keys_share_a_number() {
        let numbers = super::numbered(&["b", "a", "B", "c", "A"], |item| item.to_lowercase());
        assert_eq!(numbers, [0, 1, 0, 2, 1]);
    }
}
