//! Lists the source files in a directory, and keeps to the project while doing so.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use foldhash::{HashMap, HashSet};
use linkproof_files::{relative_path, with_slashes};
use linkproof_rules::{Finding, Findings};
use linkproof_site::Graph;
use walkdir::{DirEntry, WalkDir};

use super::directories::SourceOptions;
use super::file::{SourceFile, key_of};
use crate::syntax::{Syntax, without_markup_extension};

/// A note about the source files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SourceNotice {
    #[error("the source {path} is not read: {reason}")]
    Skipped { path: String, reason: String },
    #[error(
        "{path} is newer than its page{}; build the site again",
        match others {
            0 => String::new(),
            1 => ", and so is 1 other source".to_owned(),
            _ => format!(", and so are {others} other sources"),
        }
    )]
    NewerThanPage { path: String, others: usize },
}

/// The files that were found so far. All paths here are absolute.
pub(super) struct Walk {
    pub(super) files: Vec<SourceFile>,
    pub(super) notices: Vec<SourceNotice>,
    pub(super) working_directory: PathBuf,
    /// The real paths of the directories in which files may be read.
    allowed: Vec<PathBuf>,
    real_site: Option<PathBuf>,
    url_attributes: Arc<[String]>,
    /// The index of each file by its key, or `None` if it was skipped.
    by_key: HashMap<String, Option<usize>>,
    walked: HashSet<String>,
}

impl Walk {
    pub(super) fn new(options: &SourceOptions<'_>) -> Self {
        let working_directory = options.project.working_directory.clone();
        let own = [options.project.root().to_owned(), working_directory.clone()];
        // A user can name a directory outside the project. A symbolic link cannot lead to one.
        let is_own =
            |path: &Path| own.iter().any(|root| Path::new(&key_of(path)).starts_with(key_of(root)));
        let named = options.named.iter().map(|named| working_directory.join(&named.directory));
        let outside =
            named.filter(|path| !is_own(path)).filter_map(|path| path.canonicalize().ok());
        let allowed = outside.chain(own.clone());
        Self {
            files: Vec::new(),
            notices: Vec::new(),
            allowed: allowed.collect(),
            real_site: options.site.and_then(|site| site.canonicalize().ok()),
            url_attributes: options.url_attributes.into(),
            by_key: HashMap::default(),
            walked: HashSet::default(),
            working_directory,
        }
    }

    /// Adds the pages of a site that consists of Markdown files. Each is its own source.
    pub(super) fn add_markdown_pages(&mut self, graph: &Graph, findings: Option<&Findings>) {
        let site = graph.site();
        let Some(disk) = site.disk() else { return };
        for (page, node) in graph.documents().filter(|(_, node)| node.format.is_page()) {
            let own = findings.map(|findings| findings.in_file(page));
            if own.is_none_or(|own| !own.is_empty())
                && without_markup_extension(site.path(page)).is_some()
                && let Some(index) =
                    self.add_file(&self.working_directory.join(disk.path_on_disk(page)))
            {
                let uses = own.map(|own| own.iter().filter_map(Finding::link));
                let file = &mut self.files[index];
                file.path_in_site = Some(site.path(page).to_owned());
                file.wanted_urls =
                    uses.and_then(|uses| uses.map(|used| node.verbatim_url(used)).collect());
            }
        }
    }

    /// Adds the sources under `directory`, apart from hidden directories, `node_modules` and the site.
    pub(super) fn add_directory(&mut self, directory: &Path) {
        let Ok(real_directory) = directory.canonicalize() else { return };
        if !self.walked.insert(key_of(directory)) {
            return;
        }
        if let Err(error) = self.check_allowed(&real_directory) {
            return self.skip(self.display_path(directory), &error);
        }
        let real_site = self.real_site.clone();
        let in_real_directory = |entry: &DirEntry| {
            real_directory.join(entry.path().strip_prefix(directory).unwrap_or(entry.path()))
        };
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_left_out = || {
                name.starts_with('.')
                    || name == "node_modules"
                    || real_site == Some(in_real_directory(entry))
            };
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_left_out()
        };
        for entry in WalkDir::new(directory).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let Some(index) = self.add_file(entry.path()) else { continue };
                    let (file, path) = (&mut self.files[index], in_real_directory(&entry));
                    file.is_link_out_of_sources = !file.real_path.starts_with(&real_directory);
                    if let (Some(site), Syntax::Html) = (&real_site, file.syntax) {
                        file.path_in_site = path.strip_prefix(site).ok().map(with_slashes);
                    }
                }
                Err(error) => {
                    let path = self.display_path(error.path().unwrap_or(directory));
                    self.skip(path, &error.into_io_error().unwrap_or(io::ErrorKind::Other.into()));
                }
            }
        }
    }

    /// Adds the file at `path` if it is a source that is safe to read, and gives its index.
    pub(super) fn add_file(&mut self, path: &Path) -> Option<usize> {
        let syntax = Syntax::of(&path.file_name()?.to_string_lossy())?;
        let key = key_of(path);
        if let Some(&index) = self.by_key.get(&key) {
            return index;
        }
        let display_path = self.display_path(path);
        let index = match self.inspect(path) {
            Ok((real_path, metadata)) => {
                self.files.push(SourceFile {
                    path: path.to_owned(),
                    key: key.clone(),
                    display_path,
                    real_path,
                    path_in_site: None,
                    wanted_urls: None,
                    is_link_out_of_sources: false,
                    modified: metadata.modified().ok(),
                    syntax,
                    includes: Vec::new(),
                    pages: Vec::new(),
                    url_attributes: Arc::clone(&self.url_attributes),
                    content: Default::default(),
                });
                Some(self.files.len() - 1)
            }
            Err(error) => {
                self.skip(display_path, &error);
                None
            }
        };
        self.by_key.insert(key, index);
        index
    }

    pub(super) fn skip(&mut self, path: String, reason: &io::Error) {
        self.notices.push(SourceNotice::Skipped { path, reason: reason.to_string() });
    }

    /// The real path and the metadata of a file that is safe to read.
    fn inspect(&self, path: &Path) -> io::Result<(PathBuf, fs::Metadata)> {
        let real_path = path.canonicalize()?;
        self.check_allowed(&real_path)?;
        let metadata = fs::metadata(&real_path)?;
        if Syntax::of(&real_path.to_string_lossy()).is_none() {
            return Err(io::Error::other("it is a symbolic link to another kind of file"));
        }
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok((real_path, metadata))
    }

    fn check_allowed(&self, real_path: &Path) -> io::Result<()> {
        let mut inside = self.allowed.iter().filter_map(|root| real_path.strip_prefix(root).ok());
        if inside.any(|path| path.iter().all(|name| name != ".git")) {
            return Ok(());
        }
        Err(io::Error::other("it leads out of the project"))
    }

    fn display_path(&self, path: &Path) -> String {
        let (from, to) = (key_of(&self.working_directory), key_of(path));
        relative_path(Path::new(&from), Path::new(&to)).to_string_lossy().into_owned()
    }
}
