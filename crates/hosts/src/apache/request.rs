//! A request and its outcome, as the rules of mod_alias and mod_rewrite see them.

use linkproof_extract::Span;
use linkproof_files::{FileId, split_name};
use url::Url;

use super::paths::{DOCUMENT_ROOT, path_in_site};
use crate::static_files::StaticFiles;

/// How Apache answers a request.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ending {
    File(FileId),
    Redirect(String),
    NotFound,
    /// Any other error: forbidden, gone, a bad request or an endless rewrite.
    Refused,
    /// The answer comes from a listing, a script or another part of the origin.
    Unknown,
}

/// The kind of file that a path names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    File(FileId),
    Directory,
    Nothing,
}

/// A request once it is mapped to the disk.
#[derive(Clone)]
pub(super) struct Request {
    /// The decoded path, from the origin's root.
    pub(super) path: String,
    pub(super) query: String,
    /// The end of the first segment of `path` that is not a directory. The rest is "path info".
    pub(super) file_end: usize,
    pub(super) entry: Entry,
    /// How many subrequests deep it is.
    pub(super) depth: usize,
    /// The path, not yet decoded, that a rule serves in its place.
    pub(super) rewritten_to: Option<String>,
}

impl Request {
    /// A request for a file that is not there.
    pub(super) fn for_missing(path: String) -> Self {
        let (file_end, query) = (path.len(), String::new());
        Self { path, query, file_end, entry: Entry::Nothing, depth: 0, rewritten_to: None }
    }

    pub(super) fn path_on_disk(&self) -> String {
        [DOCUMENT_ROOT, &self.path[..self.file_end]].concat()
    }

    pub(super) fn path_info(&self) -> &str {
        &self.path[self.file_end..]
    }

    pub(super) fn file_name(&self) -> &str {
        split_name(&self.path[..self.file_end]).1
    }
}

/// A rule is conditional if it depends on something unknown, such as a request header.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visitor {
    /// No conditional rule applies.
    Ordinary,
    /// Each conditional rule applies, unless it denies access or redirects a whole directory.
    Special,
}

/// A browser's request, with the state that lasts across internal redirects.
pub(super) struct Visit<'a> {
    pub(super) files: &'a StaticFiles,
    pub(super) url: &'a Url,
    pub(super) visitor: Visitor,
    /// Whether a rule with the `END` flag has matched.
    pub(super) is_rewriting_over: bool,
    pub(super) is_internally_redirected: bool,
}

impl<'a> Visit<'a> {
    pub(super) fn new(files: &'a StaticFiles, url: &'a Url, visitor: Visitor) -> Self {
        Self { files, url, visitor, is_rewriting_over: false, is_internally_redirected: false }
    }

    /// Looks up a decoded URL path on disk, or gives `None` if it is outside the site.
    pub(super) fn entry_at(&self, path: &str) -> Option<Entry> {
        let path = path_in_site(&self.files.site_url, path)?;
        if let Some(file) = self.files.index.get(path.as_bytes()) {
            return Some(Entry::File(file));
        }
        let name = path.trim_end_matches('/');
        // A symbolic link to a directory above it is not listed, but its index is found.
        let is_directory = name.is_empty()
            || self.files.index.has_directory([name, "/"].concat().as_bytes())
            || self.files.index_of(name.as_bytes()).is_some();
        Some(if is_directory { Entry::Directory } else { Entry::Nothing })
    }
}

/// A decoded URL path that a rule matches. See [`RuleSource`](crate::RuleSource).
pub(super) struct SourcePath {
    pub(super) path: String,
    pub(super) is_fixed: bool,
}

/// A rule's target that is the same for every request. It is checked as a link.
pub(super) struct FixedTarget {
    pub(super) href: String,
    pub(super) span: Span,
    pub(super) kind: TargetKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TargetKind {
    Redirect,
    /// A redirect that appends the rest of the requested path to its target.
    Prefix,
    Rewrite,
    ErrorPage,
}
