//! What the graph keeps of a document once its text is gone.

use std::sync::LazyLock;

use linkproof_extract::{AnchorSet, Format, Remark, ScriptHints};

use super::link::{LinkId, LinkPlace, Use};
use crate::read::parsed_page::ParsedPage;

/// A document's anchors, links and remarks. All of it comes from that file's bytes alone.
#[derive(Debug)]
pub struct Node {
    /// The format that it was read in.
    pub format: Format,
    /// The names that a fragment can land on.
    pub anchors: AnchorSet,
    /// Its links in order, but for those that are only the name of one of its own anchors.
    pub uses: Box<[Use]>,
    /// Whether its links are relative to something other than its own URL.
    pub has_other_base: bool,
    pub(crate) scripts: ScriptHints,
    pub(super) text_length: u32,
    pub(super) link_count: u32,
    pub(super) anchor_count: u32,
    rare_facts: Option<Box<RareFacts>>,
}

/// What most documents do not have.
#[derive(Debug, Default)]
pub(crate) struct RareFacts {
    remarks: Vec<Remark>,
    pub(crate) image_maps: AnchorSet,
    pub(crate) moved_fragments: Vec<(String, String)>,
    pub(crate) refresh: Option<RefreshLink>,
    pub(crate) syntax_error: Option<String>,
    pub(super) handed_over: Option<&'static str>,
}

/// The refresh of a page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RefreshLink {
    pub(crate) link: LinkId,
    pub(crate) is_instant: bool,
}

impl Node {
    pub(super) fn new(page: ParsedPage<'_>, uses: Box<[Use]>) -> Self {
        let has_other_base = page.has_other_base();
        let document = page.document;
        let refresh = document.refresh.and_then(|refresh| {
            let place = LinkPlace::of(refresh.link, &document.links[refresh.link]);
            let link = uses.iter().find(|used| used.place() == place)?.link;
            Some(RefreshLink { link, is_instant: refresh.instant })
        });
        let rare_facts = RareFacts {
            remarks: document.remarks,
            image_maps: document.image_maps,
            moved_fragments: document.moved_fragments,
            refresh,
            syntax_error: document.syntax_error,
            handed_over: document.handed_over,
        };
        Self {
            format: page.format,
            anchors: document.targets,
            uses,
            has_other_base,
            scripts: document.scripts,
            text_length: page.text.len() as u32,
            link_count: document.links.len() as u32,
            anchor_count: document.anchors.len() as u32,
            rare_facts: (!rare_facts.is_empty()).then(|| Box::new(rare_facts)),
        }
    }

    /// The faults that show without looking at any other file.
    pub fn remarks(&self) -> &[Remark] {
        &self.rare_facts().remarks
    }

    pub(crate) fn rare_facts(&self) -> &RareFacts {
        static NONE: LazyLock<RareFacts> = LazyLock::new(RareFacts::default);
        self.rare_facts.as_deref().unwrap_or(&NONE)
    }
}

impl RareFacts {
    fn is_empty(&self) -> bool {
        self.remarks.is_empty()
            && self.image_maps.is_empty()
            && self.moved_fragments.is_empty()
            && self.refresh.is_none()
            && self.syntax_error.is_none()
            && self.handed_over.is_none()
    }
}
