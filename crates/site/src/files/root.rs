//! Opens the files under a directory. On Unix the directory stays open, so that the kernel does
//! not walk the path to it again for each of them.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
pub(crate) struct Root(File);

#[cfg(unix)]
impl Root {
    pub(crate) fn open(directory: &Path) -> io::Result<Self> {
        File::open(directory).map(Self)
    }

    pub(crate) fn open_file(&self, path: &OsStr) -> io::Result<File> {
        use rustix::fs::{Mode, OFlags, openat};
        // A file that has become a FIFO since it was listed must not block.
        Ok(openat(
            &self.0,
            path,
            OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK,
            Mode::empty(),
        )?
        .into())
    }
}

#[cfg(not(unix))]
pub(crate) struct Root(std::path::PathBuf);

#[cfg(not(unix))]
impl Root {
    pub(crate) fn open(directory: &Path) -> io::Result<Self> {
        std::path::absolute(directory).map(Self)
    }

    pub(crate) fn open_file(&self, path: &OsStr) -> io::Result<File> {
        File::open(self.0.join(path))
    }
}
