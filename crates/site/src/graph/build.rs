//! Reads each document of a site once, and builds the graph's tables.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use linkproof_extract::{Format, Parser, Role};
use linkproof_files::{FileId, Original, ParsedPage};
use rayon::prelude::*;

use super::address::{Address, AddressKind};
use super::document_reader::DocumentReader;
use super::link::{ResolvedLink, Use};
use super::link_numbering::LinkNumbering;
use super::node::Node;
use super::target::{Outcome, Target, TargetId};
use super::{Graph, copies};
use crate::reader::SiteReader;
use crate::repository::own_links::OwnRepository;

/// How to read a site.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The HTML parser to use.
    pub parser: Parser,
    /// Further attributes that hold a URL.
    pub url_attributes: Vec<String>,
    /// Whether to find each page's landmarks now, which saves [`Graph::regions`] from reading it again.
    pub regions: bool,
    /// Counts the documents as they are read.
    pub progress: Arc<Progress>,
    /// For a built site: the project's repository, to look up absolute links into it.
    pub own_repository: Option<Arc<OwnRepository>>,
}

/// How far a run has come, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    /// Steps taken.
    pub done: AtomicUsize,
    /// Steps known so far.
    pub total: AtomicUsize,
}

/// Inspects each document while its text is in memory, so that it need not be read again.
pub trait PageInspector: Sync {
    /// Whether it needs the details of links, which take time to collect.
    fn needs_details(&self) -> bool;

    /// Inspects the document at `path`. `uses` will become its [`Node::uses`].
    fn inspect(&self, file: FileId, path: &str, page: &ParsedPage<'_>, uses: &[Use]);
}

impl Graph {
    /// Reads every document of `site` on the current rayon pool. A document that cannot be read
    /// does not stop the others, and is listed in [`Self::unreadable`].
    pub fn read(
        site: Box<dyn SiteReader>,
        options: ReadOptions,
        inspector: Option<&dyn PageInspector>,
    ) -> Self {
        let root =
            Address { text: site.site_url().root().as_str().into(), kind: AddressKind::Relative };
        let mut graph = Self {
            root_page: match Target::request(&*site, root).outcome {
                Outcome::File(file) => Some(file),
                _ => None,
            },
            nodes: (0..site.file_count()).map(|_| OnceLock::new()).collect(),
            is_requested: (0..site.file_count()).map(|_| AtomicBool::new(false)).collect(),
            targets: Vec::new(),
            links: boxcar::Vec::new(),
            is_linked: OnceLock::new(),
            top_folders: OnceLock::new(),
            lfs_pointers: Vec::new(),
            own_repository: match site.repository() {
                Some(repository) => repository.own_repository().map(Arc::new),
                None => options.own_repository,
            },
            reader: DocumentReader {
                unreadable: Mutex::new(site.unreadable().iter().cloned().collect()),
                site,
                parser: options.parser,
                url_attributes: options.url_attributes,
            },
        };
        let files = (0..graph.site().file_count()).into_par_iter().map(FileId);
        let mut batch: Vec<_> =
            files.filter_map(|file| Some((file, graph.site().format(file)?))).collect();
        let mut was_tried = vec![false; graph.nodes.len()];
        let mut named = BTreeMap::new();
        let mut has_sought_feeds = false;
        // A sitemap, feed or manifest is read only once a link names it, and it may name further
        // ones.
        while !batch.is_empty() {
            let first_new_link = graph.link_count();
            graph.read_batch(&batch, &options.progress, options.regions, inspector);
            batch.iter().for_each(|(file, _)| was_tried[file.index()] = true);
            let new_links = || graph.link_ids().skip(first_new_link).map(|id| graph.link(id));
            new_links().for_each(|link| graph.note_request(&link));
            let documents: Vec<_> =
                new_links().filter_map(|link| graph.document_named_by(&link)).collect();
            for (file, format) in documents {
                let known = named.entry(file).or_insert(format);
                *known = format.min(*known);
            }
            named.retain(|file, _| !was_tried[file.index()]);
            // A sitemap may declare a feed as a further sitemap, so sitemaps are read first.
            let has_sitemaps = named.values().any(|&format| format == Format::Sitemap);
            batch = named.iter().map(|(&file, &format)| (file, format)).collect();
            batch.retain(|&(_, format)| format == Format::Sitemap || !has_sitemaps);
            if batch.is_empty() && !std::mem::replace(&mut has_sought_feeds, true) {
                let feeds = graph.find_undeclared_feeds(&was_tried);
                batch.extend(feeds.into_iter().map(|file| (file, Format::Feed)));
            }
        }
        graph.drop_unlinked_includes();
        ((), graph.lfs_pointers) =
            rayon::join(|| graph.list_own_repository(), || graph.find_lfs_pointers());
        graph
    }

    fn read_batch(
        &mut self,
        batch: &[(FileId, Format)],
        progress: &Progress,
        with_regions: bool,
        inspector: Option<&dyn PageInspector>,
    ) {
        progress.total.fetch_add(batch.len(), Relaxed);
        let site = &*self.reader.site;
        let numbering = LinkNumbering::new(self);
        let details = inspector.is_some_and(PageInspector::needs_details);
        let read = |file: FileId, format: Format, original: Option<&Original<'_>>| {
            progress.done.fetch_add(1, Relaxed);
            self.reader.parse(file, format, details, original, |page| {
                let uses = numbering.uses_of(file, &page);
                if let Some(inspector) = inspector {
                    inspector.inspect(file, site.path(file), &page, &uses);
                }
                self.nodes[file.index()].get_or_init(|| Node::new(page, uses, with_regions));
            });
        };
        copies::read_each(&self.reader, batch, details, read);
        let addresses = numbering.into_addresses().into_par_iter();
        self.targets.par_extend(addresses.map(|address| Target::request(site, address)));
    }

    fn list_own_repository(&self) {
        if let Some(repository) = &self.own_repository {
            let targets = (0..self.targets.len() as u32).map(TargetId::Stored);
            repository.list_if_linked(targets.map(|target| self.final_text(target)));
        }
    }

    fn document_named_by(&self, link: &ResolvedLink<'_>) -> Option<(FileId, Format)> {
        let format = match link.role {
            Role::Sitemap => Format::Sitemap,
            Role::Feed => Format::Feed,
            Role::Manifest => Format::Manifest,
            // Markdown that is not checked is read only if a link needs its anchors.
            Role::Hyperlink if link.fragment.is_some() => {
                self.site().repository()?.markdown_format(self.file_of(link.target)?)?
            }
            _ => return None,
        };
        let file = self.file_of(link.target)?;
        self.site().has_content(file).then_some((file, format))
    }
}
