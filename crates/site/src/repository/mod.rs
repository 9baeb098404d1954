//! A repository's Markdown as a site, whose host is its forge.
//!
//! A file's URL is its path from the repository's root, on an origin that is not known. So `/` is
//! the root, as on a forge, and findings read the same in a fork and on every branch.

mod checkout;
mod forges;
mod fragment;
mod git;
mod links;
pub(crate) mod own_links;
pub(crate) mod selection;
mod tree;

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use linkproof_extract::{AnchorSet, Format};
use linkproof_files::{
    FileId, FileIndex, Headers, OpenError, ParsedPage, ReadBuffer, SiteUrl, encoded_path,
    file_path, is_plain_path, relative_path,
};
use linkproof_hosts::Answer;
use linkproof_project::{Forge, GeneratorName, Remote, Repository};
use url::Url;

use self::checkout::DeletedFiles;
use self::forges::ForgeRules;
use self::fragment::Landing;
pub use self::fragment::last_line;
use self::own_links::OwnRepository;
use self::selection::{RepositoryNotice, Selection};
use self::tree::Tree;
pub use self::tree::is_markdown;
use crate::judge::verdict::{Fault, UncheckedReason, Verdict};
use crate::reader::SiteReader;

/// Which Markdown to check, and how it is shown.
#[derive(Clone, Debug, Default)]
pub struct RepositoryOptions {
    /// The files and directories to check. If there are none, all Markdown is checked.
    pub paths: Vec<PathBuf>,
    /// The forge. Without it, that is the one of git's `origin`, or else GitHub.
    pub forge: Option<Forge>,
    /// The generator whose sources are not checked. Without it, that is inferred.
    pub generator: Option<GeneratorName>,
    /// Whether to read the Markdown files that are not checked too, as finding moves requires.
    pub reads_every_page: bool,
    /// Whether a hyperlink to this machine, such as `http://localhost:3000`, is checked.
    pub checks_local_links: bool,
}

/// The Markdown files of a repository, and all else that they can link to.
pub struct RepositorySite {
    /// From the working directory.
    root: PathBuf,
    real_root: PathBuf,
    working_directory: PathBuf,
    tree: Arc<Tree>,
    checkout: Option<Repository>,
    origin: Option<Remote>,
    forge: Forge,
    selection: Selection,
    reads_every_page: bool,
    checks_local_links: bool,
    site_url: SiteUrl,
    no_headers: Headers,
}

impl RepositorySite {
    /// Lists the repository that holds the first of the paths, or else the working directory.
    /// Outside a repository, the working directory stands in for one.
    ///
    /// # Errors
    ///
    /// If git fails, or a path names no Markdown of the repository.
    pub fn open(options: &RepositoryOptions) -> Result<Self, OpenError> {
        let working_directory = selection::real_path(Path::new("."))?;
        let first = options.paths.first().map(|path| selection::real_path(path)).transpose()?;
        let start = match &first {
            Some(file) if !file.is_dir() => file.parent().unwrap_or(file),
            first => first.as_ref().unwrap_or(&working_directory),
        };
        let checkout = Repository::around(start);
        let real_root = match &checkout {
            Some(checkout) => checkout.root(),
            None if start.starts_with(&working_directory) => &working_directory,
            None => start,
        };
        let origin = checkout.as_ref().and_then(Repository::origin);
        let forge = options.forge.or(origin.as_ref().and_then(Remote::forge));
        let forge = forge.unwrap_or(Forge::GitHub);
        let tree = match &checkout {
            Some(_) => Tree::of_checkout(real_root, ForgeRules::of(forge), DeletedFiles::AreGone)?,
            None => Tree::of_directory(real_root, ForgeRules::of(forge))?,
        };
        Ok(Self {
            root: Path::new(".").join(relative_path(&working_directory, real_root)),
            real_root: real_root.to_owned(),
            selection: Selection::new(&tree, options)?,
            working_directory,
            tree: Arc::new(tree),
            checkout,
            origin,
            forge,
            reads_every_page: options.reads_every_page,
            checks_local_links: options.checks_local_links,
            site_url: SiteUrl::default(),
            no_headers: Headers::default(),
        })
    }

    /// All of the repository's Markdown as it was at `revision`, under the same URLs.
    ///
    /// # Errors
    ///
    /// If this is no git checkout, or it lacks the revision. The message says what to do.
    pub fn at_revision(&self, revision: &str) -> io::Result<Self> {
        let checkout = self.checkout.as_ref();
        let checkout = checkout.ok_or_else(|| io::Error::other("this is not a git repository"))?;
        let tree = Tree::of_revision(checkout.root(), self.tree.rules, revision)?;
        Ok(Self {
            root: self.root.clone(),
            real_root: self.real_root.clone(),
            working_directory: self.working_directory.clone(),
            selection: Selection::everything(&tree),
            tree: Arc::new(tree),
            checkout: self.checkout.clone(),
            origin: self.origin.clone(),
            site_url: SiteUrl::default(),
            no_headers: Headers::default(),
            ..*self
        })
    }

    /// The repository's top directory, from the working directory.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The shortest path from the working directory to `path`, which starts at the repository's top.
    /// That of a directory is empty or ends in a slash, as `path` does.
    pub fn shown_path(&self, path: &str) -> String {
        let shortest = relative_path(&self.working_directory, &self.real_root.join(path));
        let is_directory = path.is_empty() || path.ends_with('/');
        let slash = if is_directory && !shortest.is_empty() { "/" } else { "" };
        format!("{}{slash}", shortest.display())
    }

    /// The forge whose rules apply.
    pub fn forge(&self) -> Forge {
        self.forge
    }

    /// The notes on Markdown files that are not checked.
    pub fn notices(&self) -> &[RepositoryNotice] {
        &self.selection.notices
    }

    /// Whether the links of `file` are checked. Other Markdown files are only link targets.
    pub fn checks(&self, file: FileId) -> bool {
        self.selection.is_checked[file.index()]
    }

    /// Whether there is any Markdown to check.
    pub fn has_checked_files(&self) -> bool {
        self.selection.is_checked.contains(&true)
    }

    /// Whether this run covers the file at `path`, which may have been deleted.
    pub fn covers(&self, path: &str) -> bool {
        match self.file_at(path) {
            Some(file) => self.checks(file),
            None => is_markdown(path.as_bytes()) && self.selection.has_path(path),
        }
    }

    /// The format of `file`, if it is Markdown that has anchors to look up.
    pub(crate) fn markdown_format(&self, file: FileId) -> Option<Format> {
        self.tree.format(file)
    }

    pub(crate) fn own_repository(&self) -> Option<OwnRepository> {
        let own = OwnRepository::of(self.checkout.as_ref()?, Some(self.forge))?;
        Some(own.with_tree(Arc::clone(&self.tree)))
    }

    /// Makes the links of `page` lead where the forge sends them.
    pub(crate) fn adjust_links(&self, file: FileId, page: &mut ParsedPage<'_>) {
        if self.checks(file) {
            links::adjust(page, self.tree.files.path(file), &self.tree, self.origin.as_ref());
            if !self.checks_local_links {
                links::skip_tutorial_addresses(&mut page.document.links);
            }
        } else {
            page.document.links.clear();
            page.document.remarks.clear();
        }
    }

    /// Calls `find` with each anchor name that the decoded fragment `name` can lead to, until one is
    /// found.
    pub fn find_anchor<T>(&self, name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        fragment::find_by_any_spelling(self.tree.rules, name, find)
    }

    /// The verdict on a link that leads to `file`. `url` is the link's URL without its `fragment`, and
    /// `anchors` are those of the file, if it was read.
    pub(crate) fn land(
        &self,
        file: FileId,
        url: &str,
        fragment: Option<&str>,
        anchors: Option<&AnchorSet>,
    ) -> Verdict {
        let Some(fragment) = fragment else { return Verdict::Lands(file, None) };
        let is_plain_view = fragment::is_plain_view(url.split_once('?').map(|(_, query)| query));
        match fragment::look_up(&self.tree, file, fragment, is_plain_view, || anchors) {
            Landing::Anchor(anchor) => Verdict::Lands(file, Some(anchor)),
            Landing::File => Verdict::Lands(file, None),
            Landing::Unknown => Verdict::Unchecked(Some(file), UncheckedReason::ScriptFragment),
            Landing::Missing(name) => Verdict::Fault(Fault::MissingAnchor(file, name)),
        }
    }
}

impl SiteReader for RepositorySite {
    fn site_url(&self) -> &SiteUrl {
        &self.site_url
    }

    fn file_count(&self) -> u32 {
        self.tree.files.file_count()
    }

    fn path(&self, file: FileId) -> &str {
        self.tree.files.path_text(file)
    }

    fn file_at(&self, path: &str) -> Option<FileId> {
        self.tree.files.get(path.as_bytes())
    }

    fn format(&self, file: FileId) -> Option<Format> {
        (self.checks(file) || self.reads_every_page).then(|| self.tree.format(file))?
    }

    fn url(&self, file: FileId) -> Option<Url> {
        let mut url = self.site_url.root().clone();
        url.set_path(&encoded_path(self.tree.files.path(file)));
        Some(url)
    }

    fn headers(&self, _: FileId, _: Option<&Url>) -> Cow<'_, Headers> {
        Cow::Borrowed(&self.no_headers)
    }

    fn answer(&self, url: &Url) -> Answer {
        match self.tree.find(&file_path(url.path())) {
            Some(file) => Answer::File(file),
            // The front page exists, though no README stands for it.
            None if url.path() == "/" => Answer::NoVerdict,
            None => Answer::Missing,
        }
    }

    fn served_as_named(&self, path: &str) -> Option<FileId> {
        self.file_at(path).filter(|_| is_plain_path(path))
    }

    fn read<'a>(&'a self, file: FileId, buffer: &'a mut ReadBuffer) -> io::Result<&'a [u8]> {
        self.tree.read(file, buffer)
    }

    fn has_content(&self, file: FileId) -> bool {
        self.tree.has_content(file)
    }

    fn disk(&self) -> Option<&FileIndex> {
        self.tree.is_on_disk().then_some(&self.tree.files)
    }

    fn repository(&self) -> Option<&RepositorySite> {
        Some(self)
    }
}
