//! One module for each format.

pub(crate) mod dot;
pub(crate) mod github;
pub(crate) mod gitlab;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod jsonl;
pub(crate) mod junit;
pub(crate) mod link_list;
pub(crate) mod markdown;
pub(crate) mod sarif;
pub(crate) mod text;
