//! The files that a run writes, and the settings files that it reads.

pub(crate) mod destination;
pub(crate) mod output;
pub(crate) mod settings_file;
