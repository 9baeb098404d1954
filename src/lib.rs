//! Checks every link and anchor of a built static site, as a visitor's browser will follow it.
//!
//! [`check`] takes a directory:
//!
//! ```
//! # let site = tempfile::tempdir()?;
//! # std::fs::write(site.path().join("index.html"), "<a href='#opne'>Open</a><h2 id=open>")?;
//! let checked = linkproof::check(site.path(), linkproof::Options::default())?;
//!
//! assert!(!checked.passed());
//! let problems = checked.descriptions();
//! assert_eq!(problems[0].finding.cause.rule, linkproof::Rule::MissingAnchor);
//! assert_eq!(problems[0].help.as_deref(), Some("did you mean \"open\"?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`read_document`] takes one page. Neither opens a connection. The stages are usable alone:
//! [`extract`], [`site`], [`rules`] and [`report`].

use std::path::{Path, PathBuf};

pub use linkproof_extract as extract;
pub use linkproof_report as report;
pub use linkproof_rules as rules;
pub use linkproof_rules::{Description, Level, Rule};
pub use linkproof_site as site;
pub use url::Url;

use rules::{Findings, Policy};
use site::{
    Directory, DirectoryOptions, FileId, Graph, Headers, LoneDocument, OpenError, ReadOptions,
    Unreadable,
};

/// Everything that [`check`] can be told.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where and by which host the site is published.
    pub directory: DirectoryOptions,
    /// How its documents are read.
    pub read: ReadOptions,
    /// What is reported.
    pub policy: Policy,
}

/// Why nothing could be checked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The directory could not be opened.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The directory holds no page.
    #[error("found no page in {}; give the directory that the site was built into", .0.display())]
    NoPages(PathBuf),
    /// The document is past a limit.
    #[error(transparent)]
    Refused(#[from] Unreadable),
}

/// A site's link graph and its findings.
pub struct Checked {
    /// The link graph.
    pub graph: Graph,
    /// The findings.
    pub findings: Findings,
}

impl Checked {
    /// Whether every file could be read, some page was checked, and no finding is an error.
    pub fn passed(&self) -> bool {
        self.graph.unreadable().is_empty()
            && self.graph.totals().pages > self.findings.excluded_pages
            && self.findings.count(Level::Error) == 0
    }

    /// Each finding with its line, excerpt and help.
    pub fn descriptions(&self) -> Vec<Description<'_>> {
        self.findings.describe_all(&self.graph, None)
    }
}

/// Checks the site that was built into `directory`, on the current rayon pool.
///
/// # Errors
///
/// If nothing can be checked. A single file that cannot be read is in [`Graph::unreadable`].
pub fn check(directory: &Path, options: Options) -> Result<Checked, Error> {
    let graph = read_site(directory, options.directory, options.read)?;
    let findings = rules::check(&graph, &options.policy, None);
    Ok(Checked { graph, findings })
}

/// The first half of [`check`]: the link graph, with no rule applied.
///
/// # Errors
///
/// As [`check`].
pub fn read_site(
    directory: &Path,
    published: DirectoryOptions,
    read: ReadOptions,
) -> Result<Graph, Error> {
    let graph = Graph::read(Box::new(Directory::open(directory, published)?), read);
    let has_page = graph.documents().any(|(_, node)| node.format.is_page());
    if !has_page && graph.unreadable().is_empty() {
        return Err(Error::NoPages(directory.to_owned()));
    }
    Ok(graph)
}

/// The links and anchors of one page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// What its links are relative to.
    pub base: Option<Url>,
    /// Each link as written, and where it leads if it parses.
    pub links: Vec<(String, Option<Url>)>,
    /// Each anchor's name.
    pub anchors: Vec<String>,
}

/// Reads the HTML in `bytes`, in whatever encoding, as if it were served at `url`.
///
/// ```
/// let html = b"<base href='/products/'><h1 id=birds><a href='../cages/birds.gif'>";
/// let page = linkproof::read_document(html, Some("https://example.org/".parse()?))?;
///
/// assert_eq!(page.links[0].1, Some("https://example.org/cages/birds.gif".parse()?));
/// assert_eq!(page.anchors, ["birds"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the page is past one of the stated limits.
pub fn read_document(bytes: &[u8], url: Option<Url>) -> Result<Page, Error> {
    let source =
        LoneDocument::new("the document".to_owned(), bytes.to_vec(), url, Headers::default());
    let graph = Graph::read(Box::new(source), ReadOptions::default());
    let page = graph.reread(FileId(0), false, |reading| Page {
        base: reading.base.as_ref().map(|base| base.url.clone()),
        links: reading
            .document
            .links
            .iter()
            .map(|link| (link.href.to_string(), reading.url_of(link).ok()))
            .collect(),
        anchors: reading.document.anchors.iter().map(|anchor| anchor.name.to_string()).collect(),
    });
    graph.unreadable().pop().map_or(Ok(page.unwrap_or_default()), |refusal| Err(refusal.into()))
}
