//! Where a site's files come from.

pub(crate) mod deployment;
pub(crate) mod directory;
pub(crate) mod lone_document;
pub(crate) mod notice;
mod other_deploys;

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

use linkproof_extract::{Document, Format};
use url::Url;

use self::deployment::guess::Setting;
use crate::answer::{Answer, RuleSource};
use crate::files::read_buffer::ReadBuffer;
use crate::files::{FileId, Skipped, Unreadable};
use crate::headers::Headers;
use crate::host::Host;
use crate::includes::Includes;
use crate::url::site_url::SiteUrl;

/// Where a file of a mounted build lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MountedPath {
    /// Its path from the mount's directory as that was given.
    pub on_disk: PathBuf,
    /// Its path from the site's directory, with `/`.
    pub from_site: String,
}

/// A directory or a served site.
pub trait Source: Send + Sync {
    /// Where the site is published.
    fn site_url(&self) -> &SiteUrl;
    /// How many files it has.
    fn file_count(&self) -> u32;
    /// A file's path from the site's root, with `/`.
    fn path(&self, file: FileId) -> &str;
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

    /// Whether a URL on the site's origin belongs to another deploy, and so is external.
    fn is_other_deploy(&self, url: &Url) -> bool {
        self.site_url().is_external_path(url.path())
    }

    /// On a root site of GitHub Pages, the other repository that may serve `url`. It excuses
    /// an absolute link to which [`Self::answer`] has nothing.
    fn sibling_repository<'a>(&self, _url: &'a Url) -> Option<&'a str> {
        None
    }

    /// The file with exactly this path, if that is also its URL from the site's root, with no parsing
    /// or decoding. `None` only means that [`Self::answer`] must be asked.
    fn served_as_named(&self, _path: &str) -> Option<FileId> {
        None
    }

    /// Whether a file's bytes are at hand. A crawl only asks whether most files exist.
    fn has_content(&self, _file: FileId) -> bool {
        true
    }

    /// The number of a file's bytes, if they are at hand.
    fn size(&self, file: FileId) -> Option<u64> {
        self.read(file, &mut ReadBuffer::default()).ok().map(|bytes| bytes.len() as u64)
    }

    /// A file's bytes. They are put in `buffer`, unless the source holds them already.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is too large.
    fn read<'a>(&'a self, file: FileId, buffer: &'a mut ReadBuffer) -> io::Result<&'a [u8]>;

    /// Asks whether `file` may be read as `format`.
    ///
    /// # Errors
    ///
    /// If it could be a secret: it is not published, and its name does not fit the format.
    fn allow_format(&self, _file: FileId, _format: Format) -> io::Result<()> {
        Ok(())
    }

    /// The links and faults of a file of host rules, which only the source can read.
    fn rule_document(&self, _file: FileId) -> Option<&Document<'static>> {
        None
    }

    /// The source of each of the host's redirect and rewrite rules.
    fn rule_sources(&self) -> Vec<RuleSource> {
        Vec::new()
    }

    /// The server-side includes, if the host runs any.
    fn includes(&self) -> Option<&Includes> {
        None
    }

    /// The hosting platform that is emulated. A served site has none: it answers for itself.
    fn host(&self) -> Option<Host> {
        None
    }

    /// The same files as they would be served under another site URL or host. No page is read.
    fn under(&self, _setting: &Setting) -> Option<Box<dyn Source>> {
        None
    }

    /// The directory index file names, in the order that they are tried.
    fn index_files(&self) -> &[String] {
        &[]
    }

    /// How a rule of the host that narrowly misses `url` could be mended.
    fn rule_hint(&self, _url: &Url) -> Option<&str> {
        None
    }

    /// Whether the host shows `file`, a `404.html` at any depth, for some missing URL.
    fn serves_as_error_page(&self, _file: FileId) -> bool {
        true
    }

    /// What was found unreadable while the files were listed.
    fn unreadable(&self) -> &[Unreadable] {
        &[]
    }

    /// The entries of a directory that count as no files, in the order of their paths.
    fn skipped(&self) -> &[Skipped] {
        &[]
    }

    /// Where a file of a directory lies, from the working directory.
    fn path_on_disk(&self, _file: FileId) -> Option<PathBuf> {
        None
    }

    /// Where the file with this path from the site's root lies, if it belongs to a mount.
    fn mounted_path(&self, _path: &str) -> Option<MountedPath> {
        None
    }
}
