//! Memory that one file after another is read into. On Rust's manual, a fresh `Vec` for each file
//! takes 4% longer to read the pages, and raises a check's peak memory by 8 MB.

use std::cell::Cell;

/// The most that each thread keeps from one file to the next.
const LARGEST_KEPT: usize = 2 << 20;

thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Where a [`Source`](crate::Source) puts a file's bytes. Its thread's next buffer gets its memory.
#[derive(Default)]
pub struct ReadBuffer(Vec<u8>);

impl ReadBuffer {
    /// Room for `size` bytes, which holds whatever was read before.
    pub fn room(&mut self, size: usize) -> &mut [u8] {
        // Some AMD processors copy at less than half speed to 16 bytes past the start of a page,
        // which is just where the allocator puts a large buffer.
        const ALIGNMENT: usize = 64;
        let (bytes, needed) = (&mut self.0, size + ALIGNMENT);
        if bytes.is_empty() {
            *bytes = SPARE.take();
        }
        if bytes.len() < needed {
            bytes.reserve_exact(needed - bytes.len());
            bytes.resize(needed, 0);
        }
        let padding = bytes.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        &mut bytes[padding..padding + size]
    }
}

impl Drop for ReadBuffer {
    fn drop(&mut self) {
        let mut bytes = std::mem::take(&mut self.0);
        if !bytes.is_empty() {
            bytes.truncate(LARGEST_KEPT);
            bytes.shrink_to_fit();
            SPARE.set(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_used_again_up_to_the_limit() {
        ReadBuffer::default().room(2 * LARGEST_KEPT).fill(1);
        let mut buffer = ReadBuffer::default();
        let room = buffer.room(2 * LARGEST_KEPT);
        assert_eq!((room[LARGEST_KEPT / 2], room[LARGEST_KEPT]), (1, 0));
    }
}
