//! A built site on disk, as its host will serve it.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use linkproof_extract::{Document, Format};
use url::Url;

use super::deployment::build_directory::site_around;
use super::deployment::guess::{ClueSource, Guess, Setting};
use super::deployment::project::Project;
use super::deployment::{github_root_site, host, read_the_docs, site_url};
use super::notice::{self, DirectoryNotice};
use super::{MountedPath, Source, other_deploys};
use crate::answer::{Answer, RuleSource};
use crate::files::file_index::FileIndex;
use crate::files::mount::Mount;
use crate::files::names::{extension, format_by_name, relative_path};
use crate::files::open_error::OpenError;
use crate::files::read_buffer::ReadBuffer;
use crate::files::root::Root;
use crate::files::walk::walk;
use crate::files::{FileId, Skipped, Unreadable};
use crate::headers::Headers;
use crate::host::{Host, Server, ServerOptions};
use crate::includes::Includes;
use crate::url::path_prefix::PathPrefix;
use crate::url::site_url::SiteUrl;

/// How a directory is published.
#[derive(Clone, Debug)]
pub struct DirectoryOptions {
    /// Where it is published. Without it, that is inferred from the site.
    pub site_url: Option<SiteUrl>,
    /// The hosting platform. Without it, that is inferred from the site and its project.
    pub host: Option<Host>,
    /// The directory index file names, in the order that they are tried. Empty for the host's own.
    pub index_files: Vec<String>,
    /// Response headers that every page is served with.
    pub headers: Headers,
    /// Other builds that are served on the same origin.
    pub mounts: Vec<Mount>,
    /// Paths of the origin that other deploys own.
    pub external_prefixes: Vec<PathPrefix>,
    /// The real paths of files that are no part of the site, such as an earlier report.
    pub leave_out: Vec<PathBuf>,
    /// The working directory, where a host's config is looked for last.
    pub project: PathBuf,
}

impl Default for DirectoryOptions {
    fn default() -> Self {
        Self {
            site_url: None,
            host: None,
            index_files: Vec::new(),
            headers: Headers::default(),
            mounts: Vec::new(),
            external_prefixes: Vec::new(),
            leave_out: Vec::new(),
            project: ".".into(),
        }
    }
}

/// A directory, with its mounts, as a [`Source`].
pub struct Directory {
    path: PathBuf,
    options: DirectoryOptions,
    server: Server,
    host: Host,
    is_on_read_the_docs: bool,
    is_github_root_site: bool,
    no_headers: Headers,
    not_listed: NotListed,
    notices: Vec<DirectoryNotice>,
}

/// What the walks met besides files.
struct NotListed {
    skipped: Vec<Skipped>,
    unreadable: Vec<Unreadable>,
}

impl Directory {
    /// Lists the files under `path`, infers the settings that are absent and reads the host's rules.
    ///
    /// # Errors
    ///
    /// See [`OpenError`].
    pub fn open(path: &Path, options: DirectoryOptions) -> Result<Self, OpenError> {
        if path.is_file() {
            let site = site_around(path, &options.index_files);
            return Err(OpenError::NotADirectory { path: path.to_owned(), site });
        }
        let project = Project::around(path, &options.project)?;
        let root = Root::open_site(path, &project.working_directory)?;
        let listing = walk(&root, &options.leave_out)?;
        let mut not_listed = NotListed { skipped: listing.skipped, unreadable: listing.unreadable };
        let mut files = FileIndex::new(root, listing.files);
        files.add_loops(listing.loops);

        let (site_url, url_guess) = match &options.site_url {
            Some(site_url) => (site_url.clone(), None),
            None => site_url::infer(&files, &options.index_files, &project)?,
        };
        let mut notices = Vec::from_iter(url_guess.map(DirectoryNotice::Inferred));
        if options.site_url.is_none() && !site_url.has_origin() {
            notices.push(DirectoryNotice::UnknownOrigin);
        }
        let mount_paths = options.mounts.iter().map(|mount| mount.path.clone()).collect();
        let site_url = site_url.sharing_origin(mount_paths, &options.external_prefixes)?;
        let files = add_mounts(files, &options, &site_url, &mut not_listed)?;

        let mut choice = host::choose(options.host, &site_url, &files, &project);
        let files = add_project_files(files, choice.config.iter().chain(&choice.companions))?;
        let id_of = |path: &PathBuf| {
            files.get(relative_path(files.real_directory(), path).as_encoded_bytes())
        };
        let config_directory = choice.config.as_deref().and_then(Path::parent);
        let is_on_read_the_docs = read_the_docs::serves(&site_url, &project);
        let is_github_root_site =
            github_root_site::serves(&site_url, choice.host, files.real_directory());
        let server_options = ServerOptions {
            host: choice.host,
            site_url,
            index_files: options.index_files.clone(),
            config: choice.config.as_ref().and_then(id_of),
            companions: choice.companions.iter().filter_map(id_of).collect(),
            project: config_directory.unwrap_or(&options.project).to_owned(),
            has_exact_case: choice.has_exact_case,
        };
        let server = Server::new(files, server_options)?;
        if let Some(guess) = &mut choice.guess {
            forget_files_that_are_read(guess, &server, &project);
        }
        notices.extend(choice.guess.map(DirectoryNotice::Inferred));
        notices.extend(notice::left_out(&not_listed.skipped));
        notices.extend(server.notices().iter().cloned().map(DirectoryNotice::Host));
        Ok(Self {
            path: path.to_owned(),
            options,
            server,
            host: choice.host,
            is_on_read_the_docs,
            is_github_root_site,
            no_headers: Headers::default(),
            not_listed,
            notices,
        })
    }

    /// What the user should be told of how the site was taken.
    pub fn notices(&self) -> &[DirectoryNotice] {
        &self.notices
    }
}

fn add_mounts(
    mut files: FileIndex,
    options: &DirectoryOptions,
    site_url: &SiteUrl,
    not_listed: &mut NotListed,
) -> Result<FileIndex, OpenError> {
    let mut mounted = Vec::new();
    for mount in &options.mounts {
        let (listing, places) = mount.list(site_url.root().path(), &options.leave_out)?;
        mounted.extend(listing.files.iter().map(Box::from).zip(places.into_iter().map(Some)));
        files.add_loops(listing.loops);
        not_listed.skipped.extend(listing.skipped);
        for Unreadable { path, cause } in listing.unreadable {
            let real_path = mount.directory.canonicalize().unwrap_or_default().join(path);
            let path = relative_path(files.real_directory(), &real_path);
            not_listed.unreadable.push(Unreadable { path: path.to_string_lossy().into(), cause });
        }
    }
    not_listed.skipped.sort_unstable();
    files.with_files(mounted)
}

/// Lists the host's config files with the site's, so that findings can point into them.
fn add_project_files<'a>(
    files: FileIndex,
    paths: impl Iterator<Item = &'a PathBuf>,
) -> Result<FileIndex, OpenError> {
    let paths = paths.map(|path| relative_path(files.real_directory(), path));
    let new = paths.filter(|path| files.get(path.as_encoded_bytes()).is_none());
    let new = new.map(|path| (path.as_os_str().into(), None)).collect();
    files.with_files(new)
}

/// `_redirects` points to Netlify, yet it is not passed over by another host that reads it.
fn forget_files_that_are_read(guess: &mut Guess, server: &Server, project: &Project) {
    let files = server.files();
    let is_read = |name: &&&str| {
        files.get(name.as_bytes()).is_some_and(|file| server.rule_document(file).is_some())
    };
    let names = Host::ALL.into_iter().flat_map(|host| host.evidence().rule_files).filter(is_read);
    let read: Vec<ClueSource> =
        names.map(|name| project.clue_in(&files.real_directory().join(name))).collect();
    guess.passed_over.retain(|clue| !read.contains(&clue.source));
}

impl Source for Directory {
    fn site_url(&self) -> &SiteUrl {
        self.server.site_url()
    }

    fn file_count(&self) -> u32 {
        self.server.files().len()
    }

    fn path(&self, file: FileId) -> &str {
        self.server.files().path_text(file)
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
        if !self.server.publishes(file) {
            return None;
        }
        // A rule for `/*` also gives images its type, and that makes none of them a page.
        let may_be_page = by_name.map_or(extension(path).is_none(), Format::is_page);
        if !may_be_page
            || !(self.server.has_header_rules()
                || self.options.headers.get("content-type").is_some())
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
        let mut headers =
            Cow::Borrowed(if is_page { &self.options.headers } else { &self.no_headers });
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

    fn is_other_deploy(&self, url: &Url) -> bool {
        let (site_url, files) = (self.site_url(), self.server.files());
        site_url.is_external_path(url.path())
            || (self.is_on_read_the_docs && other_deploys::is_other_version(site_url, files, url))
    }

    fn sibling_repository<'a>(&self, url: &'a Url) -> Option<&'a str> {
        if !self.is_github_root_site {
            return None;
        }
        other_deploys::sibling_repository(self.server.files(), url)
    }

    fn served_as_named(&self, path: &str) -> Option<FileId> {
        let site_url = self.site_url();
        if site_url.has_external_paths()
            && site_url.is_external_path(&[site_url.root().path(), path].concat())
        {
            return None;
        }
        self.server.served_as_named(path)
    }

    fn read<'a>(&'a self, file: FileId, buffer: &'a mut ReadBuffer) -> io::Result<&'a [u8]> {
        self.server.files().read(file, buffer)
    }

    fn size(&self, file: FileId) -> Option<u64> {
        let (root, path) = self.server.files().location(file);
        root.size_of(path)
    }

    fn allow_format(&self, file: FileId, format: Format) -> io::Result<()> {
        self.server.files().allow_format(file, format)
    }

    fn rule_document(&self, file: FileId) -> Option<&Document<'static>> {
        self.server.rule_document(file)
    }

    fn rule_sources(&self) -> Vec<RuleSource> {
        self.server.rule_sources()
    }

    fn includes(&self) -> Option<&Includes> {
        self.server.includes()
    }

    fn host(&self) -> Option<Host> {
        Some(self.host)
    }

    fn under(&self, setting: &Setting) -> Option<Box<dyn Source>> {
        let mut options = self.options.clone();
        options.site_url = Some(self.site_url().clone());
        match setting {
            Setting::Host(host) => options.host = Some(*host),
            Setting::SiteUrl(site_url) => options.site_url = Some(site_url.clone()),
            Setting::Directory(_) => return None,
        }
        Some(Box::new(Self::open(&self.path, options).ok()?))
    }

    fn index_files(&self) -> &[String] {
        self.server.index_files()
    }

    fn rule_hint(&self, url: &Url) -> Option<&str> {
        self.server.hint(url)
    }

    fn serves_as_error_page(&self, file: FileId) -> bool {
        self.server.serves_as_error_page(file)
    }

    fn unreadable(&self) -> &[Unreadable] {
        &self.not_listed.unreadable
    }

    fn skipped(&self) -> &[Skipped] {
        &self.not_listed.skipped
    }

    fn path_on_disk(&self, file: FileId) -> Option<PathBuf> {
        Some(self.server.files().path_on_disk(file))
    }

    fn mounted_path(&self, path: &str) -> Option<MountedPath> {
        let files = self.server.files();
        let file = files.get(path.as_bytes()).filter(|&file| files.is_mounted(file))?;
        let (root, path) = files.location(file);
        let from_site = relative_path(files.real_directory(), &root.real_path().join(path));
        Some(MountedPath {
            on_disk: root.path_of(path),
            from_site: from_site.to_string_lossy().into(),
        })
    }
}
