//! The names that a fragment can land on.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::{HashTable, hash_table::Entry};

/// Ends each name. A document's own NULs become U+FFFD before they get here.
const END: char = '\0';

/// A set of anchor names in two small allocations, as one is kept for every page of a site.
#[derive(Clone, Debug, Default)]
pub struct AnchorSet {
    names: String,
    starts: HashTable<u32>,
    hasher: RandomState,
}

impl AnchorSet {
    pub(crate) fn with_capacity(names: usize, bytes: usize) -> Self {
        Self {
            names: String::with_capacity(bytes + names),
            starts: HashTable::with_capacity(names),
            hasher: RandomState::default(),
        }
    }

    /// Adds `name`, and says whether it was new.
    #[inline]
    pub(crate) fn insert(&mut self, name: &str) -> bool {
        debug_assert!(!name.contains(END));
        let Self { names, starts, hasher } = self;
        let entry = starts.entry(
            hasher.hash_one(name),
            |&start| is_at(names, start, name),
            |&start| hasher.hash_one(names[start as usize..].split(END).next().unwrap_or_default()),
        );
        let Entry::Vacant(vacant) = entry else { return false };
        vacant.insert(names.len() as u32);
        names.push_str(name);
        names.push(END);
        true
    }

    /// The names in the order that they were added, each followed by one byte.
    pub(crate) fn joined(&self) -> &str {
        &self.names
    }

    /// Whether the set holds exactly `name`.
    #[inline]
    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The set's own copy of `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        let is_name = |&start: &u32| is_at(&self.names, start, name);
        let start = *self.starts.find(self.hasher.hash_one(name), is_name)? as usize;
        let is_one_name = memchr::memchr(END as u8, name.as_bytes()).is_none();
        is_one_name.then(|| &self.names[start..start + name.len()])
    }

    /// How many names it has.
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether it has no name.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// The names, in the order of the document.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        let ends = memchr::memchr_iter(END as u8, self.names.as_bytes());
        ends.map(move |end| &self.names[std::mem::replace(&mut start, end + 1)..end])
    }
}

#[inline]
fn is_at(names: &str, start: u32, name: &str) -> bool {
    let rest = names.as_bytes()[start as usize..].strip_prefix(name.as_bytes());
    rest.is_some_and(|rest| rest.first() == Some(&(END as u8)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_whole_names_only() {
        let names: Vec<_> = (0..2000).map(|number| format!("é{number}")).collect();
        let mut set = AnchorSet::default();
        assert!(names.iter().all(|name| set.insert(name)));
        assert!(set.iter().eq(&names));
        for name in &names {
            assert_eq!(set.get(name), Some(&**name));
            assert!(!set.insert(name));
        }
        // A small table compares unlike names whenever seven bits of their hashes agree.
        for pair in names.windows(2) {
            let mut set = AnchorSet::default();
            assert!(set.insert(&pair[0]) && set.insert(&pair[1]));
            assert!(!set.contains("é") && !set.contains(&pair.join("\0")));
        }
    }
}
