//! Why a directory cannot be checked at all.

use std::io;
use std::path::PathBuf;

use super::walk::{self, MAX_FILES};

/// Why a directory cannot be checked at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The directory, or the host's configuration, cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// The host's configuration is malformed, so the host would not deploy the site.
    #[error("{path}: {cause}")]
    BadConfiguration {
        /// Which file.
        path: &'static str,
        /// What is wrong, and where.
        cause: String,
    },
    /// See [`MAX_FILES`].
    #[error("the site is over the limit of {MAX_FILES} files and directories")]
    TooManyFiles,
    /// Symbolic links multiply its directories.
    #[error(
        "the site is over the limit of {} directories reached through symbolic links",
        walk::MAX_LINKED_DIRECTORIES
    )]
    TooManyLinkedDirectories,
}
