//! The files under a directory: listing them, finding one by its path, and reading it.

pub(crate) mod file_index;
pub(crate) mod names;
pub(crate) mod open_error;
mod path_table;
pub(crate) mod read_buffer;
pub(crate) mod root;
pub(crate) mod walk;

/// A file of a site. Ids count up from 0 in the order of the files' paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A part of the site that could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, thiserror::Error)]
#[error("cannot read {path}: {cause}")]
pub struct Unreadable {
    /// Its path from the site's root.
    pub path: String,
    /// Why.
    pub cause: String,
}
