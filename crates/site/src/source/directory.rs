//! A built site on disk, as its host will serve it.

use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};

use linkproof_extract::{Document, Format};
use url::Url;

use super::inference;
use crate::files::file_index::FileIndex;
use crate::files::names::{extension, format_by_name};
use crate::files::open_error::OpenError;
use crate::files::{root, walk};
use crate::host::{Server, ServerOptions};
use crate::{Answer, FileId, Headers, Host, ReadBuffer, SiteUrl, Source, Unreadable};

/// How a directory is published.
#[derive(Clone, Debug)]
pub struct DirectoryOptions {
    /// Where. Without it, the site's own word is taken.
    pub site_url: Option<SiteUrl>,
    /// By which host.
    pub host: Host,
    /// The files that answer for a directory, the first one first.
    pub index_files: Vec<String>,
    /// Response headers that every page is served with.
    pub headers: Headers,
    /// The directory that holds `netlify.toml` or `vercel.json`.
    pub project: PathBuf,
}

impl Default for DirectoryOptions {
    fn default() -> Self {
        Self {
            site_url: None,
            host: Host::Plain,
            index_files: vec!["index.html".to_owned()],
            headers: Headers::default(),
            project: ".".into(),
        }
    }
}

/// A directory as a [`Source`].
pub struct Directory {
    server: Server,
    host: Host,
    headers: Headers,
    no_headers: Headers,
    unreadable: Vec<Unreadable>,
    notices: Vec<String>,
}

impl Directory {
    /// Lists the files under `root`, settles the site URL and reads the host's rules.
    ///
    /// # Errors
    ///
    /// See [`OpenError`].
    pub fn open(root: &Path, options: DirectoryOptions) -> Result<Self, OpenError> {
        let mut listing = walk::walk(root)?;
        let unreadable = std::mem::take(&mut listing.unreadable);
        let names = options.host.evidence().config_files.iter();
        let configuration =
            names.map(|name| options.project.join(name)).find(|path| path.is_file());
        let configuration = configuration
            .map(|path| {
                relative_to(root, &path).map_err(|cause| OpenError::Unreadable { path, cause })
            })
            .transpose()?;
        configuration.iter().for_each(|path| listing.insert(path.as_ref()));
        let opened = root::Root::open(root)
            .map_err(|cause| OpenError::Unreadable { path: root.to_owned(), cause })?;
        let files = FileIndex::new(opened, listing);

        let mut notices = Vec::new();
        let site_url = options.site_url.clone().unwrap_or_else(|| {
            let inferred = inference::infer(&files, &options.index_files);
            notices.extend(inferred.iter().map(|(site, source)| format!("took the site URL {site} from {source}; --site-url overrides it")));
            let site = inferred.map(|(site, _)| site).unwrap_or_default();
            if !site.has_origin() {
                notices.push("the site's origin is not known, so every absolute link counts as external; --site-url gives it".to_owned());
            }
            site
        });
        let config = configuration.and_then(|path| files.get(path.as_bytes()));
        let DirectoryOptions { host, headers, index_files, project, .. } = options;
        let options =
            ServerOptions { host, site_url, index_files, config, project, has_exact_case: false };
        let server = Server::new(files, options)?;
        notices.extend(server.notices().iter().map(ToString::to_string));
        Ok(Self { server, host, headers, no_headers: Headers::default(), unreadable, notices })
    }
}

/// The path of `file` from `directory`, with `/`.
fn relative_to(directory: &Path, file: &Path) -> io::Result<String> {
    let (directory, file) = (directory.canonicalize()?, file.canonicalize()?);
    let shared = directory
        .components()
        .zip(file.components())
        .take_while(|(left, right)| left == right)
        .count();
    let up = directory.components().skip(shared).map(|_| Component::ParentDir);
    let steps: Vec<_> = up
        .chain(file.components().skip(shared))
        .map(|step| step.as_os_str().to_string_lossy())
        .collect();
    Ok(steps.join("/"))
}

impl Source for Directory {
    fn site_url(&self) -> &SiteUrl {
        self.server.site_url()
    }

    fn file_count(&self) -> u32 {
        self.server.files().len()
    }

    fn path(&self, file: FileId) -> Cow<'_, str> {
        let path = self.server.files().path(file);
        // The lossy way is several times slower, even on a valid name.
        str::from_utf8(path).map_or_else(|_| String::from_utf8_lossy(path), Cow::Borrowed)
    }

    fn file_at(&self, path: &str) -> Option<FileId> {
        self.server.files().get(path.as_bytes())
    }

    fn format(&self, file: FileId) -> Option<Format> {
        if self.rule_document(file).is_some() {
            return Some(Format::Text);
        }
        let path = self.server.files().path(file);
        let by_name = format_by_name(path);
        if !self.server.publishes(path) {
            return None;
        }
        // A rule for `/*` also gives images its type, and that makes none of them a page.
        let may_be_page = by_name.map_or(extension(path).is_none(), Format::is_page);
        if !may_be_page
            || !(self.server.has_header_rules() || self.headers.get("content-type").is_some())
        {
            return by_name;
        }
        let headers = self.headers(file, self.url(file).as_ref());
        headers.get("content-type").map_or(by_name, |_| headers.format())
    }

    fn url(&self, file: FileId) -> Option<Url> {
        if self.rule_document(file).is_some() {
            return Some(self.site_url().root().clone());
        }
        self.server.url_of(file)
    }

    fn headers(&self, file: FileId, url: Option<&Url>) -> Cow<'_, Headers> {
        let is_page = format_by_name(self.server.files().path(file)).is_some_and(Format::is_page);
        let mut headers = Cow::Borrowed(if is_page { &self.headers } else { &self.no_headers });
        if let Some(url) =
            url.filter(|_| self.server.has_header_rules() && self.rule_document(file).is_none())
        {
            self.server.apply_header_rules(url, headers.to_mut());
        }
        headers
    }

    fn answer(&self, url: &Url) -> Answer {
        self.server.answer(url)
    }

    fn served_as_named(&self, path: &str) -> Option<FileId> {
        self.server.served_as_named(path.as_bytes())
    }

    fn read<'a>(&'a self, file: FileId, buffer: &'a mut ReadBuffer<'_>) -> io::Result<&'a [u8]> {
        self.server.files().read(file, buffer)
    }

    fn rule_document(&self, file: FileId) -> Option<&Document<'static>> {
        self.server.rule_document(file)
    }

    fn host(&self) -> Option<Host> {
        Some(self.host)
    }

    fn index_files(&self) -> &[String] {
        self.server.index_files()
    }

    fn serves_as_error_page(&self, file: FileId) -> bool {
        self.server.serves_as_error_page(file)
    }

    fn unreadable(&self) -> &[Unreadable] {
        &self.unreadable
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }
}
