//! The link graph of a whole site: tables of documents, distinct links and distinct targets.

pub(crate) mod address;
pub(crate) mod anchor_holders;
pub(crate) mod build;
mod copies;
mod document_reader;
mod included_files;
pub(crate) mod link;
mod link_numbering;
mod link_urls;
mod linked_files;
pub(crate) mod loads;
pub(crate) mod node;
pub(crate) mod reachability;
mod recent_links;
mod shared_index;
pub(crate) mod skipped_markup;
pub(crate) mod target;
pub(crate) mod totals;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, OnceLock, PoisonError};

use foldhash::HashSet;
use linkproof_extract::Role;
use linkproof_files::{
    FileId, Includes, ParsedPage, ReadBuffer, SitePath, SiteUrl, Splices, Unreadable,
};
use linkproof_hosts::Server;
use rayon::prelude::*;

use self::document_reader::DocumentReader;
use self::link::{LinkId, ResolvedLink, StoredLink, Use};
use self::node::Node;
use self::target::{Outcome, RedirectChain, Target, TargetId};
use crate::directory::Directory;
use crate::reader::SiteReader;
use crate::repository::own_links::{OwnLink, OwnRepository};

/// Every document of a site, and where its links lead.
pub struct Graph {
    reader: DocumentReader,
    /// The documents, by file.
    nodes: Vec<OnceLock<Node>>,
    /// The targets that have a [`TargetId::Stored`].
    targets: Vec<Target>,
    /// The links whose ids come after those that stand for files.
    links: boxcar::Vec<StoredLink>,
    /// By file, whether a link that a browser follows leads to it.
    is_requested: Vec<AtomicBool>,
    root_page: Option<FileId>,
    /// By file, whether another document links to it. It is computed on first use.
    is_linked: OnceLock<Vec<bool>>,
    /// The names of the top-level folders in lower case. They are computed on first use.
    top_folders: OnceLock<HashSet<String>>,
    /// Sorted, and without documents.
    lfs_pointers: Vec<FileId>,
    own_repository: Option<Arc<OwnRepository>>,
}

impl Graph {
    /// Where the files come from.
    pub fn site(&self) -> &dyn SiteReader {
        &*self.reader.site
    }

    /// The emulated host, if the site is a directory.
    pub fn server(&self) -> Option<&Server> {
        self.site().directory().map(Directory::server)
    }

    /// The server-side includes, if the site is a directory.
    pub fn includes(&self) -> Option<&Includes> {
        self.server().map(Server::includes)
    }

    /// The directory index file names, in the order that the host tries them.
    pub fn index_files(&self) -> &[String] {
        static README: LazyLock<[String; 1]> = LazyLock::new(|| ["README.md".to_owned()]);
        match self.site().repository() {
            Some(_) => &*README,
            None => self.server().map_or(&[], Server::index_files),
        }
    }

    /// Wraps a decoded path, to compare it with the other spellings of its page.
    pub fn site_path<'a>(&'a self, path: &'a str) -> SitePath<'a> {
        SitePath::new(path, self.index_files())
    }

    /// Where the site is published.
    pub fn site_url(&self) -> &SiteUrl {
        self.site().site_url()
    }

    /// Every file, read or not, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.site().file_count()).map(FileId)
    }

    /// Every document that was read, in the order of their paths.
    pub fn documents(&self) -> impl Iterator<Item = (FileId, &Node)> {
        self.files().filter_map(|file| Some((file, self.node(file)?)))
    }

    /// As [`Self::documents`], for the current rayon pool.
    pub fn documents_in_parallel(&self) -> impl ParallelIterator<Item = (FileId, &Node)> {
        let nodes = self.nodes.par_iter().enumerate();
        nodes.filter_map(|(index, node)| Some((FileId(index as u32), node.get()?)))
    }

    /// The node of `file`, if it was read.
    #[inline]
    pub fn node(&self, file: FileId) -> Option<&Node> {
        self.nodes[file.index()].get()
    }

    /// Whether `file` was read as a page.
    pub fn is_page(&self, file: FileId) -> bool {
        self.node(file).is_some_and(|node| node.format.is_page())
    }

    /// Whether `file` is a page that sends its visitors to another.
    pub fn is_redirect_page(&self, file: FileId) -> bool {
        let refresh = self.node(file).and_then(|node| node.rare_facts().refresh);
        refresh.is_some_and(|refresh| !self.link(refresh.link).is_within_document())
    }

    /// The page at the site's root URL.
    pub fn root_page(&self) -> Option<FileId> {
        self.root_page
    }

    /// Whether `name`, in lower case, is a folder at the top of the site or starts the site's path.
    pub(crate) fn has_top_folder(&self, name: &str) -> bool {
        let folders = self.top_folders.get_or_init(|| {
            let first_folder = |path: &str| Some(path.split_once('/')?.0.to_lowercase());
            let of_files = self.files().filter_map(|file| first_folder(self.site().path(file)));
            of_files.chain(first_folder(&self.site_url().root().path()[1..])).collect()
        });
        folders.contains(name)
    }

    /// Every distinct link, in the order of [`LinkId::index`]. That includes the link to each
    /// file's own path, even if no document uses it.
    pub fn link_ids(&self) -> impl IndexedParallelIterator<Item = LinkId> + use<> {
        (0..self.link_count() as u32).into_par_iter().map(LinkId)
    }

    fn link_count(&self) -> usize {
        self.nodes.len() + self.links.count()
    }

    /// The link that `id` stands for.
    #[inline]
    pub fn link(&self, id: LinkId) -> ResolvedLink<'_> {
        match id.index().checked_sub(self.nodes.len()) {
            Some(index) => ResolvedLink::of_stored(&self.links[index]),
            None => ResolvedLink::to_file(FileId(id.0)),
        }
    }

    /// Each use of the links that `is_wanted` accepts, with its document, in order.
    pub fn uses_of(&self, is_wanted: impl Fn(LinkId) -> bool + Send + Sync) -> Vec<(FileId, Use)> {
        let is_wanted: &Vec<_> = &self.link_ids().map(is_wanted).collect();
        let uses = self.documents_in_parallel().flat_map_iter(|(file, node)| {
            let wanted = node.uses.iter().filter(|used| is_wanted[used.link.index()]);
            wanted.map(move |&used| (file, used))
        });
        uses.collect()
    }

    /// The outcome of a request for `target`.
    #[inline]
    pub fn outcome(&self, target: TargetId) -> Outcome {
        match target {
            TargetId::FilePath(file) | TargetId::SameDocument(file) => Outcome::File(file),
            TargetId::Stored(index) => self.targets[index as usize].outcome,
        }
    }

    /// The file that the host serves for `target`.
    #[inline]
    pub fn file_of(&self, target: TargetId) -> Option<FileId> {
        let Outcome::File(file) = self.outcome(target) else { return None };
        Some(file)
    }

    /// The file that `link` leads to, unless its role is [`Role::Unchecked`].
    pub fn file_reached_by(&self, link: &ResolvedLink<'_>) -> Option<FileId> {
        if link.role == Role::Unchecked { None } else { self.file_of(link.target) }
    }

    /// `target` as a link into the project's own repository, if the checkout can answer for it.
    pub(crate) fn own_link(&self, target: TargetId) -> Option<OwnLink<'_>> {
        self.own_repository.as_ref()?.link(self.final_text(target))
    }

    /// The redirects and rules that `target` passes through, if there are any.
    #[inline]
    pub fn redirect_chain(&self, target: TargetId) -> Option<&RedirectChain> {
        let TargetId::Stored(index) = target else { return None };
        self.targets[index as usize].chain.as_deref()
    }

    /// Parses a document again, for a report. `details` asks for the title and each link's details.
    /// A file that has changed gives `None`, and is added to [`Self::unreadable`].
    pub fn parse_again<T>(
        &self,
        file: FileId,
        details: bool,
        look: impl FnOnce(&ParsedPage<'_>) -> T,
    ) -> Option<T> {
        let node = self.node(file)?;
        self.reader.parse(file, node.format, details, None, |page| {
            let is_same = page.text.len() == node.text_length as usize
                && page.document.links.len() == node.link_count as usize;
            if is_same { Some(look(&page)) } else { self.note_changed(file) }
        })?
    }

    /// Like [`Self::parse_again`], but only decodes the text, which is several times faster.
    pub fn read_text_again<T>(&self, file: FileId, look: impl FnOnce(&str) -> T) -> Option<T> {
        let node = self.node(file)?;
        self.reader.open(file, node.format, |raw| {
            raw.with_text(|text| {
                let is_same = text.len() == node.text_length as usize;
                if is_same { Some(look(text)) } else { self.note_changed(file) }
            })
        })?
    }

    /// Calls `look` with the text of `file` alone, which is one of the parts of `splices`.
    pub fn read_part_again<T>(
        &self,
        splices: &Splices,
        file: FileId,
        look: impl FnOnce(&str) -> T,
    ) -> Option<T> {
        self.with_bytes(file, |bytes| look(&splices.decode(bytes)))
    }

    /// Calls `look` with the bytes of `file`. One that cannot be read joins [`Self::unreadable`].
    pub fn with_bytes<T>(&self, file: FileId, look: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let seen = self.site().read(file, &mut ReadBuffer::default()).map(look);
        seen.map_err(|error| self.reader.note_unreadable(file, error.to_string())).ok()
    }

    fn note_changed<T>(&self, file: FileId) -> Option<T> {
        self.reader.note_unreadable(file, "it changed during the run".to_owned());
        None
    }

    /// The files that could not be read, in the order of their paths.
    pub fn unreadable(&self) -> Vec<Unreadable> {
        let unreadable = self.reader.unreadable.lock().unwrap_or_else(PoisonError::into_inner);
        unreadable.iter().cloned().collect()
    }
}
