//! JSON that is also safe in a terminal or a CI log. serde_json leaves C1 controls and `##[` as they
//! are, which is valid, but terminals and runners obey them.

use std::io::{self, Write};
use std::sync::LazyLock;

use memchr::memmem::Finder;

static COMMAND: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("##"));

/// Takes JSON text. Neither sequence is ever split between writes, as serde_json writes each run
/// of unescaped characters at once.
pub(crate) struct InertJson<'a>(pub(crate) &'a mut dyn Write);

impl Write for InertJson<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Both can only stand inside a string.
        let controls = memchr::memchr_iter(0xC2, bytes)
            .filter(|&at| matches!(bytes.get(at + 1), Some(0x80..=0x9F)));
        let mut escapes: Vec<_> = controls.chain(COMMAND.find_iter(bytes)).collect();
        escapes.sort_unstable();
        let mut written = 0;
        for at in escapes {
            self.0.write_all(&bytes[written..at])?;
            match bytes[at + 1] {
                b'#' => self.0.write_all(b"\\u0023\\u0023")?,
                control => write!(self.0, "\\u{control:04x}")?,
            }
            written = at + 2;
        }
        self.0.write_all(&bytes[written..])?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
