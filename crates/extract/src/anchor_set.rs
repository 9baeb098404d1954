//! The names that a fragment can land on.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::{HashTable, hash_table::Entry};

use crate::Span;

/// A set of anchor names in two allocations, as one is kept for every page of a site.
#[derive(Clone, Debug, Default)]
pub struct AnchorSet {
    names: String,
    spans: HashTable<Span>,
    hasher: RandomState,
}

impl AnchorSet {
    pub(crate) fn with_capacity(names: usize, bytes: usize) -> Self {
        Self {
            names: String::with_capacity(bytes),
            spans: HashTable::with_capacity(names),
            hasher: RandomState::default(),
        }
    }

    /// Adds `name`, and says whether it was new.
    #[inline]
    pub(crate) fn insert(&mut self, name: &str) -> bool {
        let Self { names, spans, hasher } = self;
        let entry = spans.entry(
            hasher.hash_one(name),
            |span| &names.as_bytes()[span.range()] == name.as_bytes(),
            |span| hasher.hash_one(&names[span.range()]),
        );
        let Entry::Vacant(vacant) = entry else { return false };
        vacant.insert(Span::new(names.len()..names.len() + name.len()));
        names.push_str(name);
        true
    }

    /// The names in the order that they were added, with nothing between them.
    pub(crate) fn joined(&self) -> &str {
        &self.names
    }

    /// Whether the set holds exactly `name`.
    #[inline]
    pub fn contains(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The set's own copy of `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name).map(|span| &self.names[span.range()])
    }

    #[inline]
    fn find(&self, name: &str) -> Option<&Span> {
        let is_name = |span: &Span| &self.names.as_bytes()[span.range()] == name.as_bytes();
        self.spans.find(self.hasher.hash_one(name), is_name)
    }

    /// The names, in no fixed order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.spans.iter().map(|span| &self.names[span.range()])
    }
}
