//! Memory that one file after another is read into. On Rust's manual, a fresh `Vec` for each file
//! takes 4% longer to read the pages, and raises a check's peak memory by 8 MB.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most that each thread keeps for itself.
const LARGEST_OWN: usize = 256 << 10;

thread_local! {
    static OWN: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Buffers for the few large files. Threads share them, so that each does not grow to the largest.
#[derive(Default)]
pub(crate) struct LargeBuffers(Mutex<Vec<Vec<u8>>>);

/// Where a [`Source`](crate::Source) puts a file's bytes.
#[derive(Default)]
pub struct ReadBuffer<'a> {
    bytes: Vec<u8>,
    large: Option<&'a LargeBuffers>,
}

impl LargeBuffers {
    pub(crate) fn lend(&self) -> ReadBuffer<'_> {
        ReadBuffer { bytes: OWN.take(), large: Some(self) }
    }

    /// The smallest first.
    fn lock(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_back(&self, buffer: Vec<u8>) {
        let mut spares = self.lock();
        let place = spares.partition_point(|spare| spare.len() < buffer.len());
        spares.insert(place, buffer);
        let is_full = spares.len() > rayon::current_num_threads().div_ceil(2);
        let _smallest = is_full.then(|| spares.remove(0));
        // Freeing it takes a system call, which the other threads need not wait for.
        drop(spares);
    }
}

impl ReadBuffer<'_> {
    /// Room for `size` bytes, which holds whatever was read before.
    pub fn room(&mut self, size: usize) -> &mut [u8] {
        // Some AMD processors copy at less than half speed to 16 bytes past the start of a page,
        // which is just where the allocator puts a large buffer.
        const ALIGNMENT: usize = 64;
        let needed = size + ALIGNMENT;
        if let Some(large) = self.large.filter(|_| needed > LARGEST_OWN && !self.is_large()) {
            OWN.set(std::mem::replace(&mut self.bytes, large.lock().pop().unwrap_or_default()));
        }
        if self.bytes.len() < needed {
            self.bytes.reserve_exact(needed - self.bytes.len());
            self.bytes.resize(needed, 0);
        }
        let padding = self.bytes.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        &mut self.bytes[padding..padding + size]
    }

    fn is_large(&self) -> bool {
        self.bytes.len() > LARGEST_OWN
    }
}

impl Drop for ReadBuffer<'_> {
    fn drop(&mut self) {
        match self.large {
            Some(large) if self.is_large() => large.take_back(std::mem::take(&mut self.bytes)),
            Some(_) => OWN.set(std::mem::take(&mut self.bytes)),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_memory_is_used_again() {
        let buffers = LargeBuffers::default();
        buffers.lend().room(100).fill(1);
        buffers.lend().room(2 * LARGEST_OWN).fill(2);
        assert_eq!(buffers.lend().room(10), [1; 10]);
        assert_eq!(buffers.lend().room(LARGEST_OWN), vec![2; LARGEST_OWN]);
    }
}
