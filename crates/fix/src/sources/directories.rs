//! Decides which directories hold the sources, and which part of the site each one builds.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use foldhash::HashMap;
use linkproof_files::{decoded_path, split_name};
use linkproof_project::{Generator, Project, SourceDirectory};
use linkproof_rules::Findings;
use linkproof_site::Graph;

use super::file::key_of;
use super::walk::Walk;
use crate::syntax::without_markup_extension;

/// A name that more pages share says too little about where its source belongs.
const MAX_PAGES_OF_ONE_NAME: usize = 64;

/// Where to look for the sources of a site.
#[derive(Clone, Debug)]
pub struct SourceOptions<'a> {
    /// The directories that the user named. If there are none, the generator's are taken.
    pub named: Vec<NamedSources>,
    /// The site's project. No file outside it is read, unless it is in a named directory.
    pub project: &'a Project,
    /// The site's directory. It is left out of the sources, unless a source directory is inside it.
    pub site: Option<&'a Path>,
    /// The further attributes that the site's links were read from.
    pub url_attributes: &'a [String],
    /// The findings, if only their places are needed. Only a repository's Markdown can make use of
    /// this: elsewhere, every source must be read to learn which page it builds.
    pub findings: Option<&'a Findings>,
}

/// One value of `--sources`, written `DIR` or `PATH=DIR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSources {
    /// The URL path that the directory builds. If it is `None`, it is inferred.
    pub url_path: Option<String>,
    /// The directory.
    pub directory: PathBuf,
}

impl FromStr for NamedSources {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        // A directory's own name can hold a `=`.
        Ok(match text.split_once('=').filter(|_| !Path::new(text).is_dir()) {
            Some((path, directory)) => {
                Self { url_path: Some(path.into()), directory: directory.into() }
            }
            None => Self { url_path: None, directory: text.into() },
        })
    }
}

/// A source directory, with the rules that turn its files into pages.
#[derive(Debug)]
pub(crate) struct SourceTree {
    pub(crate) rules: SourceDirectory,
    /// The [key](key_of) of the directory, with a final slash.
    pub(crate) key: String,
    /// The key of the directory where a link such as `/a.md` starts, with a final slash.
    pub(crate) root_key: String,
    /// Whether the generator turns a relative link to a source file or an image into its URL.
    pub(crate) resolves_file_links: bool,
}

impl SourceTree {
    fn new(rules: SourceDirectory, resolves_file_links: bool) -> Self {
        let (key, root_key) = (directory_key(&rules.directory), directory_key(&rules.link_root));
        Self { rules, key, root_key, resolves_file_links }
    }

    /// The path in the site that a file with this key would get, going by its name alone.
    pub(crate) fn path_in_site(&self, key: &str) -> Option<String> {
        let path = key.strip_prefix(&self.key)?;
        match without_markup_extension(path) {
            Some(_) => self.rules.pages(path, "").into_iter().next(),
            None => Some([&self.rules.url_path, path].concat()),
        }
    }

    /// The key of the file or directory that would be copied to `path` in the site.
    pub(crate) fn key_for(&self, path: &str) -> Option<String> {
        Some([&self.key, path.strip_prefix(&self.rules.url_path)?].concat())
    }
}

fn directory_key(directory: &Path) -> String {
    format!("{}/", key_of(directory))
}

/// Chooses the source directories, and adds their files to `walk`.
pub(super) fn source_trees(
    options: &SourceOptions<'_>,
    graph: &Graph,
    walk: &mut Walk,
) -> Vec<SourceTree> {
    let of_generator = options.project.sources();
    // Without a known generator, a link to a source file shows that its author expects this.
    let resolves_file_links =
        options.project.generator().is_none_or(Generator::resolves_file_links);
    let mut chosen = if options.named.is_empty() { of_generator.clone() } else { Vec::new() };
    for NamedSources { url_path, directory } in &options.named {
        let directory = walk.working_directory.join(directory);
        let key = directory_key(&directory);
        let inside =
            of_generator.iter().filter(|rules| directory_key(&rules.directory).starts_with(&key));
        let mut inside = inside.cloned().peekable();
        if let Some(url_path) = url_path {
            let url_path = from_site_root(url_path, graph);
            let same = inside.find(|rules| directory_key(&rules.directory) == key);
            let mut rules = same.unwrap_or_else(|| SourceDirectory::plain("", &directory));
            rules.url_path = url_path;
            chosen.push(rules);
        } else if inside.peek().is_some() {
            chosen.extend(inside);
        } else {
            walk.add_directory(&directory);
            let whole =
                SourceTree::new(SourceDirectory::plain("", &directory), resolves_file_links);
            chosen.extend(infer_root(&whole, walk, graph));
            chosen.push(whole.rules);
        }
    }
    for rules in &chosen {
        walk.add_directory(&rules.directory);
    }
    chosen.into_iter().map(|rules| SourceTree::new(rules, resolves_file_links)).collect()
}

/// Turns a URL path into a directory from the site's root. The site's own path may be left out.
fn from_site_root(url_path: &str, graph: &Graph) -> String {
    let path = format!("{}/", url_path.trim_end_matches('/'));
    let relative = graph.site_url().relative_path(&path).unwrap_or(path.trim_start_matches('/'));
    decoded_path(relative).into_owned()
}

/// Finds the subdirectory of `whole` and the URL path under which most sources have a page, as
/// when `docs/` builds `/en/`. Gives `None` if that is `whole` itself, or if there is a tie.
fn infer_root(whole: &SourceTree, walk: &Walk, graph: &Graph) -> Option<SourceDirectory> {
    let name_of = |path: &str| graph.site_path(path).page_name().to_owned();
    let mut pages: HashMap<String, Vec<String>> = HashMap::default();
    for page in graph.files().filter(|&page| graph.is_page(page) && !graph.is_redirect_page(page)) {
        let name = name_of(graph.site().path(page));
        pages.entry(split_name(&name).1.to_owned()).or_default().push(name);
    }
    let markup = walk.files.iter().filter(|file| without_markup_extension(&file.key).is_some());
    let sources: Vec<_> =
        markup.filter_map(|file| Some(name_of(&whole.path_in_site(&file.key)?))).collect();
    let mut votes: HashMap<(&str, &str), usize> = HashMap::default();
    for source in &sources {
        let same_name = pages.get(split_name(source).1);
        for page in
            same_name.filter(|pages| pages.len() <= MAX_PAGES_OF_ONE_NAME).into_iter().flatten()
        {
            let pairs = source.rsplit('/').zip(page.rsplit('/'));
            let shared =
                pairs.take_while(|(left, right)| left == right).map(|(name, _)| name.len() + 1);
            let shared = shared.sum::<usize>() - 1;
            let roots = (&source[..source.len() - shared], &page[..page.len() - shared]);
            *votes.entry(roots).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = votes.into_iter().collect();
    let rank = |&((directory, url_path), votes): &((&str, &str), usize)| {
        (Reverse(votes), directory.matches('/').count() + url_path.matches('/').count())
    };
    ranked.sort_by_key(rank);
    let ((directory, url_path), votes) = *ranked.first()?;
    let is_tie = ranked.get(1).is_some_and(|second| rank(second) == rank(&ranked[0]));
    // One file deep in a project can have a page's name by chance.
    let has_index = || sources.iter().any(|source| source == directory.trim_end_matches('/'));
    let is_supported = directory.is_empty() || votes > 1 || has_index();
    (!is_tie && is_supported && (directory, url_path) != ("", ""))
        .then(|| SourceDirectory::plain(url_path, &whole.rules.directory.join(directory)))
}
