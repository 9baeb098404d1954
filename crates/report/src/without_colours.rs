//! Takes the colours out of a report for a terminal.

use std::io::{self, Write};

const ESCAPE: u8 = 0x1B;

/// Drops each `ESC [ … m`. A report has no other escape, since [`crate::plain`] disarms a site's.
pub(crate) struct WithoutColours<'a> {
    out: &'a mut dyn Write,
    is_in_escape: bool,
}

impl<'a> WithoutColours<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self { out, is_in_escape: false }
    }
}

impl Write for WithoutColours<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = memchr::memchr(if self.is_in_escape { b'm' } else { ESCAPE }, bytes);
        if !self.is_in_escape {
            self.out.write_all(&bytes[..end.unwrap_or(bytes.len())])?;
        }
        let Some(end) = end else { return Ok(bytes.len()) };
        self.is_in_escape = !self.is_in_escape;
        Ok(end + 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
