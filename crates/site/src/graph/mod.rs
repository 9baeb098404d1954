//! The link graph of a whole site.

mod display_url;
mod incoming;
mod link_resolver;
mod memo;
pub(crate) mod node;
pub(crate) mod open_links;
mod recent_links;
pub(crate) mod resolver;
pub(crate) mod target;
pub(crate) mod totals;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use encoding_rs::UTF_8;
use linkproof_extract::{Format, Link, Options, Parser, Role};
use rayon::prelude::*;
use url::Url;

use crate::files::read_buffer::LargeBuffers;
use crate::graph::link_resolver::LinkResolver;
use crate::graph::resolver::Targets;
use crate::graph::target::request;
use crate::read::reading::with_text;
use crate::url::joiner::Joiner;
use crate::{
    FileId, Headers, Node, Outcome, Reading, Resolved, SiteUrl, Source, Target, TargetId,
    Unreadable,
};

/// The most neighbouring files that a thread takes at once. Neighbours share most of their links.
const RUN: usize = 32;
const CHANGED: &str = "it changed during the run";

/// How to read a site.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Which reader takes HTML.
    pub parser: Parser,
    /// Further attributes that hold a URL.
    pub url_attributes: Vec<String>,
    /// Whether [`Graph::incoming_links`] will be asked for. It is then much faster, and the graph larger.
    pub keep_anchor_links: bool,
    /// Counts the documents as they are read.
    pub progress: Arc<Progress>,
}

/// How far a run has come, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    /// Steps taken.
    pub done: AtomicUsize,
    /// Steps known so far.
    pub total: AtomicUsize,
}

/// Every document of a site, and where its links lead.
pub struct Graph {
    source: Box<dyn Source>,
    options: ReadOptions,
    targets: Targets,
    buffers: LargeBuffers,
    nodes: Vec<OnceLock<Box<Node>>>,
    is_linked: Vec<AtomicBool>,
    root_page: Option<FileId>,
    unreadable: Mutex<BTreeSet<Unreadable>>,
    ships_user_content_script: OnceLock<bool>,
}

impl Graph {
    /// Reads every document of `source` on the current rayon pool. One that cannot be read does
    /// not stop the others: see [`Self::unreadable`].
    pub fn read(source: Box<dyn Source>, options: ReadOptions) -> Self {
        let files = source.file_count() as usize;
        let mut graph = Self {
            targets: Targets::new(),
            buffers: LargeBuffers::default(),
            nodes: (0..files).map(|_| OnceLock::new()).collect(),
            is_linked: (0..files).map(|_| AtomicBool::new(false)).collect(),
            root_page: match request(&*source, source.site_url().root().as_str(), true).0 {
                Outcome::File(file) => Some(file),
                _ => None,
            },
            unreadable: Mutex::new(source.unreadable().iter().cloned().collect()),
            ships_user_content_script: OnceLock::new(),
            source,
            options,
        };
        let mut wave: Vec<_> = graph
            .files_in_parallel()
            .filter_map(|file| Some((file, graph.source.format(file)?)))
            .collect();
        let mut named = BTreeMap::new();
        let mut is_taken = vec![false; files];
        while !wave.is_empty() {
            wave.iter().for_each(|(file, _)| is_taken[file.index()] = true);
            for (file, format) in graph.read_wave(&wave) {
                named
                    .entry(file)
                    .and_modify(|known: &mut Format| *known = format.min(*known))
                    .or_insert(format);
            }
            // A feed that turns out to be declared as a sitemap is one, so sitemaps go first.
            named.retain(|file, _| !is_taken[file.index()]);
            let has_sitemaps = named.values().any(|&format| format == Format::Sitemap);
            wave = named
                .iter()
                .map(|(&file, &format)| (file, format))
                .filter(|&(_, format)| format == Format::Sitemap || !has_sitemaps)
                .collect();
        }
        // Findings need the room next.
        graph.buffers = LargeBuffers::default();
        graph.targets.forget_recent_links();
        graph
    }

    /// Gives the files that these documents name as a sitemap, feed or manifest.
    fn read_wave(&self, wave: &[(FileId, Format)]) -> Vec<(FileId, Format)> {
        let progress = &self.options.progress;
        progress.total.fetch_add(wave.len(), Relaxed);
        let read = |&(file, format): &(FileId, Format)| {
            progress.done.fetch_add(1, Relaxed);
            let node =
                self.read_file(file, format, false, |reading| Node::new(self, file, reading))?;
            let node = self.nodes[file.index()].get_or_init(|| Box::new(node));
            Some(node.open_links(file).filter_map(|link| self.named_document(&link.resolved)))
        };
        wave.par_iter().with_max_len(RUN).filter_map(read).flatten_iter().collect()
    }

    fn named_document(&self, link: &Resolved<'_>) -> Option<(FileId, Format)> {
        let format = match link.role {
            Role::Sitemap => Format::Sitemap,
            Role::Feed => Format::Feed,
            Role::Manifest => Format::Manifest,
            _ => return None,
        };
        let Outcome::File(file) = self.target(link.target?).outcome else { return None };
        self.source.has_content(file).then_some((file, format))
    }

    fn read_file<T>(
        &self,
        file: FileId,
        format: Format,
        details: bool,
        look: impl FnOnce(Reading<'_>) -> T,
    ) -> Option<T> {
        let options = Options {
            parser: self.options.parser,
            details,
            url_attributes: &self.options.url_attributes,
        };
        let known = self.source.rule_document(file);
        self.with_bytes(file, |bytes, url, headers| {
            Reading::with(bytes, (format, &options), (url, headers), known, look)
        })
    }

    fn with_bytes<T>(
        &self,
        file: FileId,
        look: impl FnOnce(&[u8], Option<Url>, &Headers) -> Result<T, String>,
    ) -> Option<T> {
        let url = self.source.url(file);
        let headers = self.source.headers(file, url.as_ref());
        let mut buffer = self.buffers.lend();
        let bytes = self.source.read(file, &mut buffer).map_err(|error| error.to_string());
        let seen = bytes.and_then(|bytes| look(bytes, url, &headers));
        seen.map_err(|cause| self.note_unreadable(file, cause)).ok()
    }

    fn note_unreadable(&self, file: FileId, cause: String) {
        let unreadable = Unreadable { path: self.source.path(file).into_owned(), cause };
        self.unreadable.lock().unwrap_or_else(PoisonError::into_inner).insert(unreadable);
    }

    /// Reads a document of the graph again and calls `look` with it. `details` asks for the title
    /// and each link's details. A file that is no longer what it was
    /// gives nothing, and joins [`Self::unreadable`].
    pub fn reread<T>(
        &self,
        file: FileId,
        details: bool,
        look: impl FnOnce(&Reading<'_>) -> T,
    ) -> Option<T> {
        let node = self.node(file)?;
        self.read_file(file, node.format, details, |reading| {
            let is_same = reading.text.len() == node.text_length as usize
                && reading.document.links.len() == node.link_count as usize;
            if !is_same {
                self.note_unreadable(file, CHANGED.to_owned());
            }
            is_same.then(|| look(&reading))
        })?
    }

    /// As [`Self::reread`], but for the text alone, which is several times faster.
    pub fn reread_text<T>(&self, file: FileId, look: impl FnOnce(&str) -> T) -> Option<T> {
        let node = self.node(file)?;
        self.with_bytes(file, |bytes, _, headers| {
            with_text(bytes, node.format, headers, |text| {
                let is_same = text.len() == node.text_length as usize;
                is_same.then(|| look(text)).ok_or_else(|| CHANGED.to_owned())
            })
        })
    }

    /// Reads every document again, in parallel, and gives what `look` makes of each in the order of
    /// their paths.
    pub fn survey<T: Send>(
        &self,
        details: bool,
        look: impl Fn(FileId, &Reading<'_>) -> T + Sync,
    ) -> Vec<T> {
        let files = self.files_in_parallel().with_max_len(RUN);
        files.filter_map(|file| self.reread(file, details, |reading| look(file, reading))).collect()
    }

    /// Each link of `reading`, the document in `file`, with where it goes.
    pub fn resolve<'a>(
        &'a self,
        file: FileId,
        reading: &'a Reading<'_>,
    ) -> impl Iterator<Item = (&'a Link<'a>, Resolved<'a>)> {
        let mut resolver = self.resolver(file, reading);
        reading.document.links.iter().map(move |link| (link, resolver.resolve(link)))
    }

    pub(crate) fn resolver<'a>(
        &'a self,
        file: FileId,
        reading: &'a Reading<'_>,
    ) -> LinkResolver<'a> {
        LinkResolver::new(reading, file, &*self.source, &self.targets)
    }

    pub(crate) fn target_from(&self, file: FileId, request: &str) -> TargetId {
        let url = self.source.url(file);
        self.targets.resolve(&*self.source, &Joiner::new(url.as_ref(), UTF_8), request)
    }

    /// Where the files come from.
    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    /// Where the site is published.
    pub fn site_url(&self) -> &SiteUrl {
        self.source.site_url()
    }

    /// Every file, read or not, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.source.file_count()).map(FileId)
    }

    fn files_in_parallel(&self) -> impl IndexedParallelIterator<Item = FileId> + use<> {
        (0..self.source.file_count()).into_par_iter().map(FileId)
    }

    /// Every document that was read, in the order of their paths.
    pub fn documents(&self) -> impl Iterator<Item = (FileId, &Node)> {
        self.files().filter_map(|file| Some((file, self.node(file)?)))
    }

    /// What is kept of `file`, if it was read.
    #[inline]
    pub fn node(&self, file: FileId) -> Option<&Node> {
        self.nodes[file.index()].get().map(|node| &**node)
    }

    /// Whether `file` was read as a page.
    pub fn is_page(&self, file: FileId) -> bool {
        self.node(file).is_some_and(|node| node.format.is_page())
    }

    /// What asking for a target gives.
    #[inline]
    pub fn target(&self, target: TargetId) -> Target<'_> {
        self.targets.get(target)
    }

    /// A target's URL, in full. There is none if it does not parse or carries its own content.
    pub fn target_url(&self, target: TargetId) -> Option<Cow<'_, str>> {
        self.targets.url(&*self.source, target)
    }

    /// Whether `link` holds a template's `{{` or `{%`.
    pub fn is_templated(&self, link: &Resolved<'_>) -> bool {
        self.targets.is_templated(link)
    }

    /// How a target that does not parse is written.
    pub fn invalid_text(&self, target: TargetId) -> &str {
        self.targets.invalid_text(target)
    }

    pub(crate) fn keeps_anchor_links(&self) -> bool {
        self.options.keep_anchor_links
    }

    /// The page at the site's root URL.
    pub fn root_page(&self) -> Option<FileId> {
        self.root_page
    }

    /// Whether another document links to `file`.
    pub fn is_linked(&self, file: FileId) -> bool {
        self.is_linked[file.index()].load(Relaxed)
    }

    #[inline]
    pub(crate) fn note_link(&self, from: FileId, outcome: Outcome) {
        // Reading first keeps the cache line shared between cores.
        if let Outcome::File(file) = outcome
            && file != from
            && !self.is_linked(file)
        {
            self.is_linked[file.index()].store(true, Relaxed);
        }
    }

    /// Whether a script of the site mentions `user-content-`, the prefix that sanitisers give ids.
    pub(crate) fn ships_user_content_script(&self) -> bool {
        *self.ships_user_content_script.get_or_init(|| {
            let mut buffer = self.buffers.lend();
            self.files().any(|file| {
                let path = self.source.path(file);
                let is_script = path.ends_with(".js") || path.ends_with(".mjs");
                is_script
                    && self.source.read(file, &mut buffer).is_ok_and(|script| {
                        memchr::memmem::find(script, b"user-content-").is_some()
                    })
            })
        })
    }

    /// What could not be read, in the order of the paths.
    pub fn unreadable(&self) -> Vec<Unreadable> {
        self.unreadable.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Each document that was read only up to a syntax error, with that error.
    pub fn syntax_errors(&self) -> impl Iterator<Item = (FileId, &str)> {
        self.documents()
            .filter_map(|(file, node)| Some((file, node.extras.as_ref()?.syntax_error.as_deref()?)))
    }
}
