//! Lists the URLs of one deploy that someone could have linked to.

pub(crate) mod fingerprints;
mod graph_file;
mod link_graph;
mod list_rows;
pub(crate) mod sentences;
mod stored_graph;
pub(crate) mod stored_links;
pub(crate) mod url_list;

use std::borrow::Cow;

use foldhash::HashMap;
use linkproof_files::{FileId, SiteUrl, decoded_path, split_name};
use linkproof_site::{Graph, up_to};
use url::Url;

use self::sentences::SiteSentences;
use crate::fingerprint::{Fingerprint, Phrases, title_hash};
use crate::outline::Outline;

/// The pages, downloads and redirects of a deploy, by their paths from its root.
#[derive(Default)]
pub struct Inventory<'a> {
    /// Sorted by path.
    pub(crate) entries: Vec<Entry>,
    /// The graph that a [`Content::File`] belongs to.
    pub(crate) graph: Option<&'a Graph>,
    sentences: SiteSentences,
}

/// The anchors that another page links to, each with its number of links.
pub(crate) type LinkedAnchors<'a> = HashMap<(FileId, &'a str), usize>;

pub(crate) struct Entry {
    /// Its URL from the site's root, with any query.
    pub(crate) path: Box<str>,
    /// The path of its file from the site's root. A URL list does not know it.
    pub(crate) file_path: Option<Box<str>>,
    pub(crate) kind: EntryKind,
    pub(crate) content: Content,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum EntryKind {
    /// A page, or any URL of a list.
    Page,
    /// A feed, or another file that a hyperlink leads to.
    Download,
    /// A rule's source or a redirect page, with the path where it ends if that is on the site.
    Redirect(Option<Box<str>>),
}

pub(crate) enum Content {
    Unknown,
    /// A file of the graph, whose text is needed only if something was removed.
    File(FileId),
    Stored(Box<StoredPage>),
}

/// The facts about a page in a URL list or a stored graph.
#[derive(Debug, Default)]
pub(crate) struct StoredPage {
    fingerprint: Fingerprint,
    phrases: Phrases,
    outline: Outline,
}

impl StoredPage {
    fn titled(title: &str) -> Self {
        let fingerprint = Fingerprint { title: title_hash(title), ..Fingerprint::default() };
        Self { fingerprint, ..Self::default() }
    }
}

/// The reason that a file cannot serve as the previous deploy. No message repeats the file's text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum InventoryError {
    #[error("line {0} is not a URL, or a path that starts with /")]
    NotAUrl(usize),
    #[error("line {0} is not in UTF-8")]
    NotUtf8(usize),
    #[error("it lists no URL")]
    NoUrls,
    #[error("none of its URLs is under {site}; --site-url says where the site is published")]
    OtherSite { site: String },
    #[error("the graph is damaged at line {0}")]
    DamagedGraph(usize),
    #[error("the graph is cut short")]
    TruncatedGraph,
    #[error("the graph is in format version {0}, which a later linkproof wrote")]
    GraphVersion(u64),
    #[error("it is JSON, but not a graph with pages; --graph writes one")]
    NotAGraph,
}

impl Entry {
    /// An entry that is known by its URL alone.
    fn at(path: String, kind: EntryKind) -> Self {
        Self { path: path.into(), file_path: None, kind, content: Content::Unknown }
    }
}

/// The path of the file that most likely served the URL `path`.
pub(crate) fn likely_file_path(path: &str) -> String {
    let decoded = decoded_path(up_to(path, *b"?"));
    match split_name(&decoded).1 {
        "" => format!("{decoded}index.html"),
        name if name.contains('.') => decoded.into_owned(),
        _ => format!("{decoded}/index.html"),
    }
}

/// The URL on `site` of a path from its root.
pub(crate) fn url_on(site: &SiteUrl, path: &str) -> Option<Url> {
    Url::parse(&[site.root().as_str(), path].concat()).ok()
}

/// The path of `url` from the root of `site`, with any query.
pub(crate) fn path_on(site: &SiteUrl, url: &Url) -> Option<String> {
    let url = site.unalias(url).map_or(Cow::Borrowed(url), Cow::Owned);
    if !site.is_on_origin(&url) {
        return None;
    }
    let query = &url[url::Position::AfterPath..url::Position::AfterQuery];
    Some([site.relative_path(url.path())?, query].concat())
}

impl Inventory<'_> {
    /// Of two entries with one path, the first is kept.
    fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|left, right| left.path.cmp(&right.path));
        entries.dedup_by(|next, first| next.path == first.path);
        Self { entries, ..Default::default() }
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn position(&self, path: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| (*entry.path).cmp(path)).ok()
    }

    /// The anchors of `entry` that are known without reading a file, linkable or not.
    pub(crate) fn anchor_names<'e>(
        &'e self,
        entry: &'e Entry,
    ) -> Box<dyn Iterator<Item = &'e str> + 'e> {
        match (&entry.content, self.graph) {
            (Content::Stored(stored), _) => Box::new(stored.outline.anchor_names()),
            (Content::File(file), Some(graph)) if entry.kind == EntryKind::Page => {
                Box::new(graph.node(*file).into_iter().flat_map(|node| node.anchors.iter()))
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The linkable anchors of `entry`. A page is parsed again for them.
    pub(crate) fn outline<'e>(
        &self,
        entry: &'e Entry,
        linked: &LinkedAnchors<'_>,
    ) -> Cow<'e, Outline> {
        let parsed = match (&entry.content, self.graph) {
            (Content::Stored(stored), _) => return Cow::Borrowed(&stored.outline),
            (&Content::File(file), Some(graph)) if entry.kind == EntryKind::Page => graph
                .parse_again(file, false, |page| {
                    Outline::of_page(page, |name| linked.contains_key(&(file, name)))
                }),
            _ => None,
        };
        Cow::Owned(parsed.unwrap_or_default())
    }
}
