//! The targets of the links that one thread met last. Neighbouring pages share most of their links,
//! and this answers for them from the processor's cache, without a lock.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::TargetId;

const MAX_SLOTS: usize = 2048;
const LONGEST_TEXT: usize = 87;

pub(crate) struct RecentLinks(Vec<Slot>);

#[derive(Clone, Copy)]
struct Slot {
    directory: u32,
    target: TargetId,
    length: u8,
    text: [u8; LONGEST_TEXT],
}

impl RecentLinks {
    pub(crate) fn new(files: usize) -> Self {
        let empty =
            Slot { directory: 0, target: TargetId(0), length: u8::MAX, text: [0; LONGEST_TEXT] };
        Self(vec![empty; (8 * files).min(MAX_SLOTS).next_power_of_two()])
    }

    /// The target of `text` from a numbered directory, which `resolve` gives if it is not known.
    #[inline]
    pub(crate) fn target(
        &mut self,
        directory: u32,
        text: &str,
        resolve: impl FnOnce() -> TargetId,
    ) -> TargetId {
        let text = text.as_bytes();
        if text.len() > LONGEST_TEXT {
            return resolve();
        }
        // A collision only costs a miss, so the seed need not be secret.
        let index = FixedState::default().hash_one((directory, text)) as usize & (self.0.len() - 1);
        let slot = &mut self.0[index];
        if slot.directory != directory
            || usize::from(slot.length) != text.len()
            || slot.text[..text.len()] != *text
        {
            (slot.directory, slot.target, slot.length) = (directory, resolve(), text.len() as u8);
            slot.text[..text.len()].copy_from_slice(text);
        }
        slot.target
    }
}
