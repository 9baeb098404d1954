//! What makes a finding easy to act on: its line, its excerpt, its source, help and advice.

pub(crate) mod advice;
pub(crate) mod description;
pub(crate) mod excerpt;
mod file_search;
mod forgotten_scheme;
mod help;
mod link_bases;
pub(crate) mod mistakes;
mod moved;
mod patterns;
pub(crate) mod sources;
pub(crate) mod suggestion;
mod trial;
