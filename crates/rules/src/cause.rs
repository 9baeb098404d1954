//! What findings have in common, kept once however many they are.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use linkproof_site::Fault;

use crate::Rule;

const SHARDS: usize = 64;

/// What findings have in common when one fault shows in many places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    /// The rule that fired.
    pub rule: Rule,
    /// What is wrong. Findings with the same rule and message are one group.
    pub message: String,
    /// The link's URL, as users see it.
    pub url: Option<String>,
    /// What it is about, in words that outlast edits and a change of site URL.
    pub subject: String,
    pub(crate) fault: Option<Fault>,
}

impl Cause {
    pub(crate) fn new(rule: Rule, message: impl Into<String>, subject: impl Into<String>) -> Self {
        Self { rule, message: message.into(), url: None, subject: subject.into(), fault: None }
    }

    fn group(&self) -> (Rule, &str) {
        (self.rule, &self.message)
    }
}

/// The one copy of a cause. Its numbers depend on which thread came first, so they order nothing.
#[derive(Clone)]
pub(crate) struct SharedCause {
    pub(crate) cause: Arc<Cause>,
    pub(crate) number: u32,
    pub(crate) group_number: u32,
}

/// The distinct causes of a run, which all threads add to.
#[derive(Default)]
pub(crate) struct Causes {
    /// The first cause of each group. Few groups have another.
    firsts: Table,
    others: Table,
    count: AtomicU32,
}

impl Causes {
    pub(crate) fn share(&self, cause: Cause) -> SharedCause {
        let cause = Arc::new(cause);
        let numbered = |group: Option<u32>| {
            let number = self.count.fetch_add(1, Ordering::Relaxed);
            SharedCause { cause: Arc::clone(&cause), number, group_number: group.unwrap_or(number) }
        };
        let is_of_group = |known: &Cause| known.group() == cause.group();
        let first = self.firsts.find_or_add(cause.group(), is_of_group, || numbered(None));
        if first.cause == cause {
            return first;
        }
        self.others.find_or_add(&cause, |known| *known == *cause, || numbered(Some(first.number)))
    }
}

struct Table {
    /// With its hash beside each cause, a shard grows without reading them.
    shards: [Mutex<HashTable<(u64, SharedCause)>>; SHARDS],
    hasher: RandomState,
}

impl Default for Table {
    fn default() -> Self {
        Self { shards: std::array::from_fn(|_| Mutex::default()), hasher: RandomState::default() }
    }
}

impl Table {
    fn find_or_add(
        &self,
        key: impl Hash,
        has_key: impl Fn(&Cause) -> bool,
        make: impl FnOnce() -> SharedCause,
    ) -> SharedCause {
        let hash = self.hasher.hash_one(key);
        let shard = &self.shards[(hash >> 32) as usize % SHARDS];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = shard.entry(
            hash,
            |(known, shared)| *known == hash && has_key(&shared.cause),
            |&(hash, _)| hash,
        );
        entry.or_insert_with(|| (hash, make())).get().1.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_causes_share_a_number_and_equal_messages_a_group() {
        let causes = Causes::default();
        let shared = [("a", "x"), ("b", "x"), ("a", "y"), ("a", "x"), ("a", "y")]
            .map(|(message, subject)| causes.share(Cause::new(Rule::LateBase, message, subject)));
        let numbers = shared.each_ref().map(|shared| (shared.number, shared.group_number));
        assert_eq!(numbers, [(0, 0), (1, 1), (2, 0), (0, 0), (2, 0)]);
    }
}
