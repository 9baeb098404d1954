//! Where a site's files come from.

pub(crate) mod directory;
mod inference;
pub(crate) mod lone_document;

use std::borrow::Cow;
use std::io;

use linkproof_extract::{Document, Format};
use url::Url;

use crate::{Answer, FileId, Headers, Host, ReadBuffer, SiteUrl, Unreadable};

/// A directory or a served site.
pub trait Source: Send + Sync {
    /// Where the site is published.
    fn site_url(&self) -> &SiteUrl;
    /// How many files it has.
    fn file_count(&self) -> u32;
    /// A file's path from the site's root, with `/`.
    fn path(&self, file: FileId) -> Cow<'_, str>;
    /// The file with exactly this path.
    fn file_at(&self, path: &str) -> Option<FileId>;
    /// The format of a file that is read whether or not a link names it.
    fn format(&self, file: FileId) -> Option<Format>;
    /// The URL that the host settles on for a file, if it has one.
    fn url(&self, file: FileId) -> Option<Url>;
    /// The response headers of `file`, whose URL is `url`.
    fn headers(&self, file: FileId, url: Option<&Url>) -> Cow<'_, Headers>;
    /// The host's answer to a URL on the site's origin.
    fn answer(&self, url: &Url) -> Answer;

    /// The file with exactly this path, if that is also its URL from the site's root. The path needs
    /// no parsing or decoding. `None` only means that [`Self::answer`] must be asked.
    fn served_as_named(&self, _path: &str) -> Option<FileId> {
        None
    }

    /// Whether a file's bytes are at hand. A crawl only asks whether most files exist.
    fn has_content(&self, _file: FileId) -> bool {
        true
    }

    /// A file's bytes. They are put in `buffer`, unless the source holds them already.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is too large.
    fn read<'a>(&'a self, file: FileId, buffer: &'a mut ReadBuffer<'_>) -> io::Result<&'a [u8]>;

    /// The links and faults of a file of host rules, which only the source can read.
    fn rule_document(&self, _file: FileId) -> Option<&Document<'static>> {
        None
    }

    /// The host whose ways it follows. A served site has none: it answers for itself.
    fn host(&self) -> Option<Host> {
        None
    }

    /// The directory index file names, in the order that they are tried.
    fn index_files(&self) -> &[String] {
        &[]
    }

    /// Whether the host shows `file`, a `404.html` at any depth, for some missing URL.
    fn serves_as_error_page(&self, _file: FileId) -> bool {
        true
    }

    /// What was found unreadable while the files were listed.
    fn unreadable(&self) -> &[Unreadable] {
        &[]
    }

    /// What the user should be told of how the site was taken.
    fn notices(&self) -> &[String] {
        &[]
    }
}
