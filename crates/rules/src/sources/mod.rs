//! Which line of a Markdown, MDX or reStructuredText file wrote a link.
//!
//! Generators rewrite links, so they are compared by what survives that: the last name and the
//! fragment. A place is given only if the page has one best source, and that has exactly as many
//! such links as the page has findings on them.

mod written_links;

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use linkproof_extract::{Format, LineCounter, Position, decode};
use linkproof_site::{FileId, Graph, Reading, decoded_path};
use rayon::prelude::*;

use crate::Findings;
use crate::faults::up_to;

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
}

#[derive(Debug)]
struct SourceFile {
    path: String,
    route: Vec<String>,
    /// By signature: each link as written, with its place.
    links: HashMap<String, Vec<(String, Position)>>,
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
        for (index, file) in files.iter().enumerate() {
            file.links
                .keys()
                .for_each(|signature| holders.entry(signature.clone()).or_default().push(index));
        }
        Ok(Self { files, holders })
    }

    /// The source of each of a page's links that has a finding, by the link's index.
    pub(crate) fn trace(
        &self,
        graph: &Graph,
        findings: &Findings,
        page: FileId,
        reading: &Reading<'_>,
    ) -> HashMap<u32, SourcePlace> {
        let all = findings.all();
        let own = all[all.partition_point(|finding| finding.file < page)..]
            .iter()
            .take_while(|finding| finding.file == page);
        let mut by_signature: HashMap<String, Vec<(u32, &str)>> = HashMap::default();
        for index in own.filter_map(crate::Finding::link_index).filter(|_| reading.format.is_page())
        {
            let Some(link) = reading.document.links.get(index as usize) else { continue };
            let links = by_signature.entry(signature(&link.href)).or_default();
            if links.last().is_none_or(|&(last, _)| last != index) {
                links.push((index, link.href.trim()));
            }
        }
        let route = route(&graph.source().path(page));
        let mut places = HashMap::default();
        for (signature, links) in &by_signature {
            let Some(file) = self.source_of(&route, signature, links[0].1) else { continue };
            let written = &file.links[signature];
            let hrefs: foldhash::HashSet<_> = links.iter().map(|&(_, href)| href).collect();
            let unchanged: Vec<_> =
                written.iter().filter(|(href, _)| hrefs.contains(href.as_str())).collect();
            let paired = [unchanged, written.iter().collect()]
                .into_iter()
                .find(|written| written.len() == links.len());
            for (&(index, _), (_, position)) in links.iter().zip(paired.into_iter().flatten()) {
                places.insert(index, SourcePlace { path: file.path.clone(), position: *position });
            }
        }
        places
    }

    /// Of the files with such a link, the one whose path is most like the page's. A page that was
    /// renamed by a slug has none, but a link that stands unchanged in just one file still tells.
    fn source_of(&self, route: &[String], signature: &str, href: &str) -> Option<&SourceFile> {
        let holders =
            || self.holders.get(signature).into_iter().flatten().map(|&index| &self.files[index]);
        let likeness = |file: &SourceFile| {
            let shared = file
                .route
                .iter()
                .rev()
                .zip(route.iter().rev())
                .take_while(|(left, right)| left == right)
                .count();
            (shared > 0 || (route.is_empty() && file.route.is_empty()))
                .then_some((shared, std::cmp::Reverse(file.route.len())))
        };
        let best = holders().filter_map(likeness).max();
        let mut candidates = holders().filter(|file| likeness(file) == best);
        let file = candidates.next().filter(|_| candidates.next().is_none())?;
        let has_own_source = || self.files.iter().any(|other| likeness(other) > best);
        let is_unchanged = file.links[signature].iter().any(|(written, _)| written == href);
        ((best.is_some() || is_unchanged) && !has_own_source()).then_some(file)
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
    format!("{name}#{}", decoded_path(href.split_once('#').map_or("", |(_, fragment)| fragment)))
}
