//! Parses, joins and compares URLs and their paths, without any access to files.

pub(crate) mod credentials;
pub mod fragment;
pub(crate) mod joiner;
pub(crate) mod link_form;
pub(crate) mod path;
pub(crate) mod path_prefix;
mod plain_url;
pub(crate) mod site_path;
pub(crate) mod site_url;
