//! Which line of a Markdown, MDX or reStructuredText file wrote a link.
//!
//! Generators rewrite links, so they are compared by what survives that: the host, the last name and the
//! fragment. A place is given only if the page has one best source, and that has exactly as many
//! such links as the page has findings on them.

mod written_links;

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use linkproof_extract::{Format, LineCounter, Position, decode};
use linkproof_site::{FileId, Graph, LinkPlace, decoded_path};
use rayon::prelude::*;

use crate::spelling::only;
use crate::wording::up_to;

const EXTENSIONS: [&str; 4] = ["md", "markdown", "mdx", "rst"];

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SourcePlace {
    /// The file's path from the working directory, with `/`.
    pub path: String,
    /// Where the link's URL starts.
    #[serde(flatten)]
    pub position: Position,
}

/// The links of the source files under a directory.
#[derive(Debug)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// For each signature, the files that have it.
    holders: HashMap<String, Vec<usize>>,
    /// The files by the last name of their route.
    by_name: HashMap<Option<String>, Vec<usize>>,
}

#[derive(Debug)]
struct SourceFile {
    path: String,
    route: Vec<String>,
    /// By signature: each link as written, with its place.
    links: HashMap<String, Vec<(String, Position)>>,
}

/// A link of a built page that has a finding.
pub(super) struct TracedLink {
    pub(super) place: LinkPlace,
    pub(super) href: String,
    /// Whether no other page has the same finding.
    pub(super) is_on_one_page: bool,
}

impl Sources {
    /// Reads the sources under `directory`, leaving out hidden directories, `node_modules` and
    /// the built `site`.
    ///
    /// # Errors
    ///
    /// If a file or directory cannot be read.
    pub fn read(directory: &Path, site: Option<&Path>) -> io::Result<Self> {
        let site = site.and_then(|site| site.canonicalize().ok());
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_site = || site.is_some() && entry.path().canonicalize().ok() == site;
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || !(name.starts_with('.') || name == "node_modules" || is_site())
        };
        let mut paths: Vec<PathBuf> = Vec::new();
        for entry in
            walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| {
                EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            }) && path.is_file()
            {
                paths.push(path);
            }
        }
        let files = paths
            .par_iter()
            .map(|path| SourceFile::read(path, directory))
            .collect::<io::Result<Vec<_>>>()?;
        let mut holders: HashMap<_, Vec<_>> = HashMap::default();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file.route.last().cloned()).or_default().push(index);
            file.links
                .keys()
                .for_each(|signature| holders.entry(signature.clone()).or_default().push(index));
        }
        Ok(Self { files, holders, by_name })
    }

    /// The path of each source file, from the working directory.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| Path::new(&file.path))
    }

    /// The source of each of `links`, which are those of `page` in order.
    pub(super) fn trace(
        &self,
        graph: &Graph,
        page: FileId,
        links: impl Iterator<Item = TracedLink>,
    ) -> HashMap<LinkPlace, SourcePlace> {
        let mut by_signature: HashMap<String, Vec<TracedLink>> = HashMap::default();
        for link in links.filter(|_| graph.is_page(page)) {
            let alike = by_signature.entry(signature(&link.href)).or_default();
            match alike.last_mut() {
                Some(last) if last.place == link.place => {
                    last.is_on_one_page &= link.is_on_one_page
                }
                _ => alike.push(link),
            }
        }
        let route = route(&graph.source().path(page));
        let mut places = HashMap::default();
        for (signature, links) in &by_signature {
            let lone_href = links[0].is_on_one_page.then(|| links[0].href.trim());
            let Some(file) = self.source_of(&route, signature, lone_href) else { continue };
            let written = &file.links[signature];
            let hrefs: foldhash::HashSet<_> = links.iter().map(|link| link.href.trim()).collect();
            let unchanged: Vec<_> =
                written.iter().filter(|(href, _)| hrefs.contains(href.as_str())).collect();
            let paired = [unchanged, written.iter().collect()]
                .into_iter()
                .find(|written| written.len() == links.len());
            for (link, (_, position)) in links.iter().zip(paired.into_iter().flatten()) {
                places.insert(
                    link.place,
                    SourcePlace { path: file.path.clone(), position: *position },
                );
            }
        }
        places
    }

    /// The source of a page's link: of the files whose paths are most like the page's, the one with
    /// such a link. A page that was renamed by a slug has no such files, but a link that is on no
    /// other page and stands unchanged in just one file still tells.
    fn source_of(
        &self,
        route: &[String],
        signature: &str,
        lone_href: Option<&str>,
    ) -> Option<&SourceFile> {
        let files = |indices: Option<&Vec<usize>>| {
            indices.into_iter().flatten().map(|&index| &self.files[index]).collect::<Vec<_>>()
        };
        let likeness = |file: &SourceFile| {
            let shared = file
                .route
                .iter()
                .rev()
                .zip(route.iter().rev())
                .take_while(|(left, right)| left == right);
            (shared.count(), std::cmp::Reverse(file.route.len()))
        };
        let namesakes = files(self.by_name.get(&route.last().cloned()));
        if let Some(best) = namesakes.iter().map(|file| likeness(file)).max() {
            return only(
                namesakes
                    .into_iter()
                    .filter(|file| likeness(file) == best && file.links.contains_key(signature)),
            );
        }
        let href = lone_href?;
        only(files(self.holders.get(signature)).into_iter())
            .filter(|file| file.links[signature].iter().any(|(written, _)| written == href))
    }
}

impl SourceFile {
    fn read(path: &Path, directory: &Path) -> io::Result<Self> {
        let bytes = std::fs::read(path)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
        let text = decode(&bytes, Format::Text, None).text;
        let is_rst =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rst"));
        let mut written =
            if is_rst { written_links::in_rst(&text) } else { written_links::in_markdown(&text) };
        written.sort_by_key(|&(_, offset)| offset);
        let mut lines = LineCounter::new(&text);
        let mut links: HashMap<_, Vec<_>> = HashMap::default();
        for (href, offset) in written {
            links.entry(signature(&href)).or_default().push((href, lines.position(offset)));
        }
        let slashed = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let route = route(&slashed(path.strip_prefix(directory).unwrap_or(path)));
        Ok(Self { path: slashed(path.strip_prefix(".").unwrap_or(path)), route, links })
    }
}

/// The names in a path as they appear in a URL: without `index`, an extension or a leading number.
fn route(path: &str) -> Vec<String> {
    let path = path.to_lowercase();
    let is_page_extension =
        |extension: &str| EXTENSIONS.contains(&extension) || extension == "html";
    let stem = path
        .rsplit_once('.')
        .filter(|(_, extension)| is_page_extension(extension))
        .map_or(&*path, |(stem, _)| stem);
    let names = stem
        .split('/')
        .filter(|name| !matches!(*name, "" | "." | ".." | "index" | "_index" | "readme"));
    let without_number = |name: &str| {
        let rest = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '_');
        let has_separator = name[..name.len() - rest.len()].ends_with(['-', '_']);
        if has_separator && !rest.is_empty() { rest } else { name }.to_owned()
    };
    names.map(without_number).collect()
}

fn signature(href: &str) -> String {
    let href = href.trim();
    let name = route(&decoded_path(up_to(href, &['?', '#']))).pop().unwrap_or_default();
    let host = href.split_once("://").map_or("", |(_, rest)| up_to(rest, &['/', '?', '#']));
    format!(
        "{host}/{name}#{}",
        decoded_path(href.split_once('#').map_or("", |(_, fragment)| fragment))
    )
}
