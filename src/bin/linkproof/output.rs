//! Where results go: standard output, or a file that is replaced whole or left as it was.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice, StripStream};
use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;
use linkproof::report::{Layout, Report};

const BUFFER: usize = 64 << 10;

/// It is opened before the work, so that a bad path fails at once.
pub(crate) struct Output {
    name: String,
    destination: Destination,
}

enum Destination {
    Stdout,
    Replaced(AtomicWriteFile),
    /// A device or a pipe, such as `/dev/null`, which must not be replaced.
    Stream(File),
}

impl Output {
    pub(crate) fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|path| *path != "-") else {
            return Ok(Self {
                name: "to standard output".to_owned(),
                destination: Destination::Stdout,
            });
        };
        let destination = if is_stream(path) {
            File::options().write(true).open(path).map(Destination::Stream)
        } else {
            // A symbolic link stays one.
            AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))
                .map(Destination::Replaced)
        };
        let name = path.display().to_string();
        Ok(Self { destination: destination.with_context(|| format!("cannot write {name}"))?, name })
    }

    /// Fails if two of a run's files are one, which would lose the first.
    pub(crate) fn refuse_shared(paths: &[&PathBuf]) -> anyhow::Result<()> {
        let mut seen = HashSet::new();
        for path in paths.iter().filter(|path| !is_stream(path)) {
            let is_new = seen.insert(path.canonicalize().or_else(|_| std::path::absolute(path))?);
            ensure!(is_new, "{} is named for two different things", path.display());
        }
        Ok(())
    }

    pub(crate) fn write_report(self, layout: Layout, report: &Report<'_>) -> anyhow::Result<()> {
        let keeps_colours = matches!(self.destination, Destination::Stdout)
            && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        self.write(|out| {
            if layout.is_coloured() && !keeps_colours {
                return layout.write(report, &mut StripStream::new(out));
            }
            layout.write(report, out)
        })
    }

    /// A closed pipe is no error: the reader has what it wanted.
    pub(crate) fn write(
        self,
        content: impl FnOnce(&mut (dyn Write + 'static)) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let written = match self.destination {
            Destination::Stdout => buffered(io::stdout().lock(), content).map(drop),
            Destination::Stream(file) => buffered(file, content).map(drop),
            Destination::Replaced(file) => {
                buffered(file, content).and_then(AtomicWriteFile::commit)
            }
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.with_context(|| format!("cannot write {}", self.name)),
        }
    }
}

fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

fn buffered<W: Write + 'static>(
    out: W,
    content: impl FnOnce(&mut (dyn Write + 'static)) -> io::Result<()>,
) -> io::Result<W> {
    let mut out = BufWriter::with_capacity(BUFFER, out);
    content(&mut out)?;
    out.flush()?;
    Ok(out.into_parts().0)
}
