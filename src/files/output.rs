//! Writes to a stream, or replaces a file whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;

use super::destination::{Destination, Target};
use crate::Error;

const BUFFER_BYTES: usize = 64 << 10;

/// An open output. Open it before the work, so that a bad path fails at once. A file is replaced
/// whole or left as it was.
pub struct Output {
    path: PathBuf,
    writer: Writer,
}

enum Writer {
    Stdout,
    Stream(Box<dyn Write>),
    File(AtomicWriteFile),
}

impl Output {
    /// The process's standard output.
    pub fn stdout() -> Self {
        Self { path: "to standard output".into(), writer: Writer::Stdout }
    }

    pub(crate) fn open(destination: &Destination) -> Result<Self, Error> {
        let writer = match &destination.target {
            Target::Stdout => return Ok(Self::stdout()),
            Target::Stderr => Ok(Writer::Stream(Box::new(io::stderr()))),
            Target::Stream(path) => {
                File::options().append(true).open(path).map(|file| Writer::Stream(Box::new(file)))
            }
            Target::File(path) => AtomicWriteFile::open(path).map(Writer::File),
        };
        let path = destination.path.clone();
        match writer {
            Ok(writer) => Ok(Self { path, writer }),
            Err(cause) => Err(Error::Write { path, cause }),
        }
    }

    /// Whether this is the process's standard output.
    pub fn is_stdout(&self) -> bool {
        matches!(self.writer, Writer::Stdout)
    }

    /// Calls `content` with a buffered writer, and then finishes the output.
    ///
    /// # Errors
    ///
    /// If writing fails. A closed pipe is not an error: its reader has what it wanted.
    pub fn write(
        self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let write_to = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
            content(&mut out)?;
            out.flush()
        };
        let written = match self.writer {
            Writer::Stdout => write_to(&mut io::stdout().lock()),
            Writer::Stream(mut stream) => write_to(&mut stream),
            Writer::File(mut file) => write_to(&mut file).and_then(|()| file.commit()),
        };
        match written {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::Write { path: self.path, cause })
            }
            _ => Ok(()),
        }
    }
}
