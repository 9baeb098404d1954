//! What one thread knows of the links that it met last. Neighbouring pages share most of their
//! links, and this answers for them from the processor's cache, without a lock.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use crate::TargetId;

const SLOTS: usize = 8192;
const MOST_LINKS: usize = 4096;
const LONGEST_TEXT: usize = 256;

/// Links lie in the order in which they were met, so a repeated menu is read in one sweep.
pub(crate) struct RecentLinks {
    /// By hash, the index of the latest link that had it.
    slots: Box<[u16; SLOTS]>,
    links: Vec<Recent>,
    texts: Vec<u8>,
}

/// A link as it is the same from every page: a numbered directory, and a URL relative to that.
#[derive(Clone, Copy)]
pub(crate) struct LinkKey<'a> {
    directory: u32,
    text: &'a [u8],
    slot: u16,
}

/// What is known of a link.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub(crate) target: TargetId,
    /// Whether it has been proved good, with its fragment.
    pub(crate) is_good: bool,
}

struct Recent {
    directory: u32,
    text_start: u32,
    text_end: u32,
    known: Known,
}

impl<'a> LinkKey<'a> {
    #[inline(always)]
    pub(crate) fn new(directory: u32, text: &'a str) -> Self {
        // A collision only costs a miss, so the seed need not be secret.
        let mut hasher = FixedState::with_seed(directory.into()).build_hasher();
        hasher.write(text.as_bytes());
        Self { directory, text: text.as_bytes(), slot: hasher.finish() as u16 }
    }

    #[inline(always)]
    fn slot(self) -> usize {
        usize::from(self.slot) % SLOTS
    }
}

impl RecentLinks {
    pub(crate) fn new() -> Self {
        Self { slots: Box::new([0; SLOTS]), links: Vec::new(), texts: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, key: LinkKey<'_>) -> Option<&mut Known> {
        let link = self.links.get_mut(usize::from(self.slots[key.slot()]))?;
        let is_key = link.directory == key.directory
            && self.texts[link.text_start as usize..link.text_end as usize] == *key.text;
        is_key.then_some(&mut link.known)
    }

    /// When there is no more room, all the others are forgotten.
    pub(crate) fn insert(&mut self, key: LinkKey<'_>, known: Known) {
        if let Some(old) = self.get(key) {
            *old = known;
        } else if key.text.len() <= LONGEST_TEXT {
            if self.links.len() == MOST_LINKS {
                self.links.clear();
                self.texts.clear();
            }
            self.slots[key.slot()] = self.links.len() as u16;
            let text_start = self.texts.len() as u32;
            self.texts.extend_from_slice(key.text);
            let text_end = self.texts.len() as u32;
            self.links.push(Recent { directory: key.directory, text_start, text_end, known });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_known_as_it_was_told_or_not_at_all() {
        let mut recent = RecentLinks::new();
        let texts: Vec<_> = (0..3 * MOST_LINKS).map(|number| (number / 2).to_string()).collect();
        let key = |index: usize| LinkKey::new(index as u32 % 2, &texts[index]);
        for index in 0..texts.len() {
            recent.insert(key(index), Known { target: TargetId(index as u32), is_good: false });
            assert!(recent.get(key(index)).is_some());
            for other in [0, index / 2, index, texts.len() - 1] {
                assert!(recent.get(key(other)).is_none_or(|known| known.target.0 == other as u32));
            }
        }
        assert!(recent.links.len() <= MOST_LINKS);
    }
}
