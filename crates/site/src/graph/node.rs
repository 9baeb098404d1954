//! What the graph keeps of a document once its text is gone.

use linkproof_extract::{AnchorSet, Format, Remark, ScriptHints};

use crate::graph::open_links::OpenLinks;
use crate::{FileId, Graph, OpenLink, Reading, TargetId};

/// A document's anchors, its remarks, and those of its links that may yet be at fault. Most links
/// prove good on sight and are only counted; [`Graph::reread`] gives them again.
#[derive(Debug)]
pub struct Node {
    /// The format that it was read in.
    pub format: Format,
    /// The names that a fragment can land on.
    pub anchors: AnchorSet,
    /// Whether its links are relative to something other than its own URL.
    pub has_other_base: bool,
    pub(crate) scripts: ScriptHints,
    pub(crate) text_length: u32,
    pub(crate) link_count: u32,
    pub(crate) anchor_count: u32,
    links: OpenLinks,
    pub(crate) extras: Option<Box<Extras>>,
}

/// What most documents do not have.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    pub(crate) remarks: Vec<Remark>,
    pub(crate) header_base: Option<HeaderBase>,
    pub(crate) image_maps: AnchorSet,
    pub(crate) moved_fragments: Vec<(String, String)>,
    pub(crate) refresh: Option<Forward>,
    pub(crate) syntax_error: Option<String>,
    pub(crate) handed_over: Option<&'static str>,
}

/// Where a redirect page sends its visitors.
#[derive(Clone, Debug)]
pub(crate) struct Forward {
    pub(crate) target: Option<TargetId>,
    pub(crate) fragment: Option<Box<str>>,
    pub(crate) instant: bool,
}

/// A base header that changes where a link goes.
#[derive(Clone, Copy, Debug)]
pub struct HeaderBase {
    /// The header's name.
    pub name: &'static str,
    /// The index of the first such link in its document.
    pub link: u32,
    /// Where that link starts.
    pub offset: Option<u32>,
}

impl Node {
    pub(crate) fn new(graph: &Graph, file: FileId, reading: Reading<'_>) -> Self {
        let document = &reading.document;
        let (links, refresh) = OpenLinks::of(graph, file, &reading);
        let header_base =
            reading.base_header.zip(reading.first_link_moved_by_header()).map(|(name, index)| {
                HeaderBase {
                    name,
                    link: index as u32,
                    offset: document.links[index].span.map(|span| span.start),
                }
            });
        let has_other_base = reading.has_other_base();
        let document = reading.document;
        let extras = Extras {
            remarks: document.remarks,
            header_base,
            image_maps: document.image_maps,
            moved_fragments: document.moved_fragments,
            refresh,
            syntax_error: document.syntax_error,
            handed_over: document.handed_over,
        };
        Self {
            format: reading.format,
            anchors: document.targets,
            has_other_base,
            scripts: document.scripts,
            text_length: reading.text.len() as u32,
            link_count: document.links.len() as u32,
            anchor_count: document.anchors.len() as u32,
            links,
            extras: (!extras.is_empty()).then(|| Box::new(extras)),
        }
    }

    /// The faults that show without looking at any other file.
    pub fn remarks(&self) -> &[Remark] {
        self.extras.as_ref().map_or(&[], |extras| &extras.remarks)
    }

    /// The base header that changes where one of its links goes.
    pub fn header_base(&self) -> Option<HeaderBase> {
        self.extras.as_ref()?.header_base
    }

    /// Whether it sends its visitors to another page.
    pub fn is_redirect_page(&self) -> bool {
        self.refresh().is_some_and(|refresh| refresh.target.is_some())
    }

    pub(crate) fn refresh(&self) -> Option<&Forward> {
        self.extras.as_ref()?.refresh.as_ref()
    }

    /// The links that may be at fault, in order. `file` is this node's own id.
    pub fn open_links(&self, file: FileId) -> impl ExactSizeIterator<Item = OpenLink<'_>> {
        (0..self.links.len()).map(move |number| self.open_link(file, number))
    }

    /// One of [`Self::open_links`].
    #[inline]
    pub fn open_link(&self, file: FileId, number: usize) -> OpenLink<'_> {
        self.links.get(file, number)
    }
}

impl Extras {
    fn is_empty(&self) -> bool {
        self.remarks.is_empty()
            && self.header_base.is_none()
            && self.image_maps.is_empty()
            && self.moved_fragments.is_empty()
            && self.refresh.is_none()
            && self.syntax_error.is_none()
            && self.handed_over.is_none()
    }
}
