//! Redirect and header rules, whichever host and file they come from.

pub(super) mod file;
pub(super) mod headers;
pub(super) mod headers_file;
mod index;
pub(super) mod pattern;
pub(super) mod redirect;
pub(super) mod redirects_file;
pub(super) mod router;
