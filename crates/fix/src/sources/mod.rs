//! The files that a site was built from, and the page that each one builds.
//!
//! A page's source follows from the rules of a [source directory](directories). It is never
//! chosen by a resemblance.

pub(crate) mod directories;
pub(crate) mod file;
pub(crate) mod walk;

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use linkproof_files::{FileId, split_name};
use linkproof_project::SourceDirectory;
use linkproof_rules::{difference, folded};
use linkproof_site::Graph;
use rayon::prelude::*;

use self::directories::{SourceOptions, SourceTree, source_trees};
use self::file::{SourceFile, key_of};
use self::walk::{SourceNotice, Walk};
use crate::syntax::includes::included_paths;
use crate::syntax::{Syntax, without_markup_extension};

/// The source files of a site.
#[derive(Debug)]
pub struct SourceFiles {
    pub(crate) files: Vec<SourceFile>,
    /// For one page, an earlier tree wins over a later one.
    trees: Vec<SourceTree>,
    /// The index of each page's source, and of the tree that builds the page from it.
    by_page: HashMap<FileId, (usize, Option<usize>)>,
    /// The index of each Markdown or similar file, by its key without the extension.
    by_stem: HashMap<String, usize>,
    /// The keys of `by_stem` by their [`folded`] spelling, or `None` if several fold alike.
    by_folded_stem: HashMap<String, Option<String>>,
    /// The real path of the project's directory.
    pub(crate) project_root: PathBuf,
    notices: Vec<SourceNotice>,
}

/// The source of one page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageSource<'a> {
    pub(crate) file: &'a SourceFile,
    /// The tree that builds the page, or `None` if the file is itself the page.
    pub(crate) tree: Option<&'a SourceTree>,
}

/// The facts that one reading of a source gives, before any of its links is needed.
#[derive(Default)]
struct FirstReading {
    /// Each page that the file would build, with the index of the tree that says so.
    pages: Vec<(usize, FileId)>,
    includes: Vec<PathBuf>,
    is_draft: bool,
}

impl SourceFiles {
    /// Finds the source of each page of `graph`. Links are parsed later, file by file, as findings
    /// need them. A file that cannot be read is left out, and named in [`Self::notices`].
    ///
    /// Gives `None` if no directory of sources is known.
    pub fn read(options: &SourceOptions<'_>, graph: &Graph) -> Option<Self> {
        let mut walk = Walk::new(options);
        walk.add_markdown_pages(graph, options.findings);
        let is_built = walk.files.is_empty();
        let trees = if is_built { source_trees(options, graph, &mut walk) } else { Vec::new() };
        if is_built && trees.is_empty() {
            return None;
        }
        let project_root = options.project.root().to_owned();
        let mut readings = Vec::new();
        // An included file can lie outside the trees, and can include further files.
        while readings.len() < walk.files.len() {
            let unread = walk.files[readings.len()..].par_iter();
            let read = |file| FirstReading::of(file, &trees, &project_root, graph);
            for reading in unread.map(read).collect::<Vec<_>>() {
                let index = readings.len();
                let reading = reading.unwrap_or_else(|error| {
                    walk.skip(walk.files[index].display_path.clone(), &error);
                    FirstReading::default()
                });
                let includes = reading.includes.iter().filter_map(|path| walk.add_file(path));
                walk.files[index].includes = includes.collect();
                readings.push(reading);
            }
        }
        let by_page = assign_pages(&walk.files, &readings, graph);
        let stem_of = |(index, file): (usize, &SourceFile)| {
            Some((without_markup_extension(&file.key)?.to_owned(), index))
        };
        let by_stem: HashMap<_, _> = walk.files.iter().enumerate().filter_map(stem_of).collect();
        let mut by_folded_stem = HashMap::default();
        for stem in by_stem.keys() {
            by_folded_stem
                .entry(folded(stem))
                .and_modify(|only| *only = None)
                .or_insert(Some(stem.clone()));
        }
        let Walk { files, notices, .. } = walk;
        let mut sources =
            Self { files, trees, by_page, by_stem, by_folded_stem, project_root, notices };
        for page in graph.files() {
            let Some(&(source, _)) = sources.by_page.get(&page) else { continue };
            for index in sources.with_includes(source) {
                sources.files[index].pages.push(page);
            }
        }
        sources.note_outdated_pages(graph);
        Some(sources)
    }

    /// The absolute path of each source file.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// The files that were not read, and the sources that are newer than their pages.
    pub fn notices(&self) -> &[SourceNotice] {
        &self.notices
    }

    /// The path of the source of `page`, from the working directory and with `/`.
    pub fn path_of_source(&self, page: FileId) -> Option<&str> {
        Some(&self.source_of(page)?.file.display_path)
    }

    /// The page that the source at `path` builds. If there are several, as in a site with
    /// translations, it is the one with the shortest path.
    pub fn page_built_from(&self, path: &Path, graph: &Graph) -> Option<FileId> {
        let real_path = path.canonicalize().ok()?;
        let pages =
            self.by_page.iter().filter(|(_, (file, _))| self.files[*file].real_path == real_path);
        pages.map(|(&page, _)| page).min_by_key(|&page| (graph.site().path(page).len(), page))
    }

    pub(crate) fn source_of(&self, page: FileId) -> Option<PageSource<'_>> {
        let &(file, tree) = self.by_page.get(&page)?;
        Some(PageSource { file: &self.files[file], tree: tree.map(|tree| &self.trees[tree]) })
    }

    /// The files that the source of `page` includes, directly or not.
    pub(crate) fn included_in(&self, page: FileId) -> impl Iterator<Item = &SourceFile> {
        let indices = self.by_page.get(&page).map(|&(source, _)| self.with_includes(source));
        indices.into_iter().flatten().skip(1).map(|index| &self.files[index])
    }

    /// The path in the site that the file with this key has, or would have if it existed. `tree`
    /// is that of the linking page, and decides between the translations of a page.
    pub(crate) fn path_in_site(
        &self,
        key: &str,
        tree: &SourceTree,
        graph: &Graph,
    ) -> Option<String> {
        if let Some(&index) = self.by_stem.get(without_markup_extension(key).unwrap_or(key)) {
            let pages = self.files[index].pages.iter().copied();
            let own = pages.filter(|page| self.by_page[page].0 == index);
            let is_in_other_tree = |page: &FileId| {
                self.by_page[page].1.is_none_or(|other| !std::ptr::eq(&self.trees[other], tree))
            };
            if let Some(page) = own.min_by_key(is_in_other_tree) {
                return Some(graph.site().path(page).to_owned());
            }
        }
        std::iter::once(tree).chain(&self.trees).find_map(|tree| tree.path_in_site(key))
    }

    /// The key of the one source that differs from `key` only in letter case or Unicode form, and
    /// a description of the difference.
    pub(crate) fn respelled(&self, key: &str) -> Option<(&str, String)> {
        let wanted = without_markup_extension(key).unwrap_or(key);
        let stem =
            self.by_folded_stem.get(&folded(wanted))?.as_ref().filter(|stem| *stem != wanted)?;
        Some((&self.files[self.by_stem[stem]].key, difference(wanted, stem)))
    }

    /// Whether one tree holds the files with both keys.
    pub(crate) fn share_a_tree(&self, key: &str, other: &str) -> bool {
        self.trees.iter().any(|tree| key.starts_with(&tree.key) && other.starts_with(&tree.key))
    }

    /// `source`, followed by each file that it includes.
    fn with_includes(&self, source: usize) -> Vec<usize> {
        let (mut found, mut seen) = (vec![source], HashSet::from_iter([source]));
        let mut next = 0;
        while let Some(&index) = found.get(next) {
            found.extend(self.files[index].includes.iter().filter(|&&other| seen.insert(other)));
            next += 1;
        }
        found
    }

    fn note_outdated_pages(&mut self, graph: &Graph) {
        let is_newer =
            |file: &&SourceFile| file.pages.iter().any(|&page| file.is_newer_than(page, graph));
        let newer: Vec<_> = self.files.par_iter().filter(is_newer).collect();
        if let [first, others @ ..] = &newer[..] {
            let (path, others) = (first.display_path.clone(), others.len());
            self.notices.push(SourceNotice::NewerThanPage { path, others });
        }
    }
}

impl FirstReading {
    fn of(
        file: &SourceFile,
        trees: &[SourceTree],
        project_root: &Path,
        graph: &Graph,
    ) -> std::io::Result<Self> {
        if file.is_own_page() {
            return Ok(Self::default());
        }
        let text = file.read_text()?;
        let holders =
            || trees.iter().enumerate().filter(|(_, tree)| file.key.starts_with(&tree.key));
        let pages = holders().filter_map(|(index, tree)| {
            let paths = tree.rules.pages(&file.key[tree.key.len()..], &text);
            let mut built = paths.iter().filter_map(|path| graph.site().file_at(path));
            Some((index, built.find(|&page| graph.is_page(page))?))
        });
        // Generators look for an included file in different directories.
        let find = |written: &str| {
            let roots = holders().flat_map(|(_, tree)| {
                let root = &tree.rules.link_root;
                [root.clone(), root.join("_includes"), root.join("..")]
            });
            let directories = [file.path.with_file_name("")].into_iter().chain(roots);
            let relative = written.trim_start_matches("@site").trim_start_matches(['@', '~', '/']);
            let relative = relative.replace("partial$", "partials/");
            let paths =
                directories.chain([project_root.to_owned()]).map(|root| root.join(&relative));
            paths.filter_map(|path| path.canonicalize().ok()).find(|path| key_of(path) != file.key)
        };
        Ok(Self {
            pages: pages.collect(),
            includes: included_paths(&text).filter_map(find).collect(),
            is_draft: SourceDirectory::is_draft(&text),
        })
    }
}

/// Gives each page its source and the tree that builds it, both by their indices.
fn assign_pages(
    files: &[SourceFile],
    readings: &[FirstReading],
    graph: &Graph,
) -> HashMap<FileId, (usize, Option<usize>)> {
    let stems: HashSet<_> =
        files.iter().filter_map(|file| without_markup_extension(&file.key)).collect();
    let mut by_page = HashMap::default();
    let mut claims = Vec::new();
    for (index, (file, reading)) in files.iter().zip(readings).enumerate() {
        let is_html = file.syntax == Syntax::Html;
        // `a.html` beside `a.md` was built from it.
        if is_html && file.key.rsplit_once('.').is_some_and(|(stem, _)| stems.contains(stem)) {
            continue;
        }
        let own_page = file.path_in_site.as_ref().and_then(|path| graph.site().file_at(path));
        by_page.extend(own_page.map(|page| (page, (index, None))));
        // A README builds its directory's page only if there is no index file.
        let is_readme = split_name(&file.key).1.to_lowercase().starts_with("readme.");
        // A draft is built only on request, so any other source of its page comes first.
        let claim = |&(tree, page)| (reading.is_draft, tree, is_readme, index, page);
        claims.extend(reading.pages.iter().map(claim));
    }
    claims.sort_unstable();
    for (_, tree, _, index, page) in claims {
        by_page.entry(page).or_insert((index, Some(tree)));
    }
    by_page
}
