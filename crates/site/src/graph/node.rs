//! The data that the graph keeps of a document after its text is dropped.

use std::sync::{LazyLock, OnceLock};

use linkproof_extract::{AnchorSet, Format, Regions, Remark, ScriptHints, Span, SyntaxError};
use linkproof_files::{ParsedPage, Splices};

use super::link::{LinkId, LinkPlace, Use, links_with_uses};
use super::loads::Loads;

/// A document's anchors, links and remarks. All of it comes from that file's bytes alone.
#[derive(Debug)]
pub struct Node {
    /// The format that it was read in.
    pub format: Format,
    /// Its anchor names.
    pub anchors: AnchorSet,
    /// Its links in order, except for those that only name one of its own anchors.
    pub uses: Box<[Use]>,
    /// Whether its links are relative to something other than its own URL.
    pub has_other_base: bool,
    /// The signs of its generator and its scripts.
    pub scripts: ScriptHints,
    /// Whether it is a piece of HTML rather than a whole page.
    pub(crate) is_partial: bool,
    pub(super) is_lfs_pointer: bool,
    pub(super) text_length: u32,
    pub(super) link_count: u32,
    pub(super) anchor_count: u32,
    pub(super) regions: OnceLock<Box<Regions>>,
    rare_facts: Option<Box<RareFacts>>,
}

/// The data that most documents lack. It is boxed to keep nodes small.
#[derive(Debug, Default)]
pub(crate) struct RareFacts {
    remarks: Vec<Remark>,
    pub(crate) image_maps: AnchorSet,
    pub(crate) moved_fragments: Vec<(String, String)>,
    pub(crate) refresh: Option<RefreshLink>,
    pub(crate) syntax_error: Option<SyntaxError>,
    pub(crate) template_anchors: AnchorSet,
    pub(crate) splices: Option<Splices>,
    font_faces: Vec<FontSources>,
    /// Each link that has an `integrity`, with its value.
    pub(crate) integrity: Vec<(Use, String)>,
    pub(crate) loads: Loads,
    pub(super) fallback_reason: Option<&'static str>,
    /// In Markdown, the place of each URL that is written without escapes, in order.
    verbatim_urls: Vec<Span>,
}

/// The sources of an `@font-face` that has several.
#[derive(Debug)]
pub struct FontSources {
    /// Every source.
    pub all: Vec<Use>,
    /// The sources that browsers try.
    pub usable: Vec<Use>,
}

/// The refresh of a page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RefreshLink {
    pub(crate) link: LinkId,
    pub(crate) is_instant: bool,
}

impl Node {
    pub(super) fn new(page: ParsedPage<'_>, uses: Box<[Use]>, with_regions: bool) -> Self {
        let regions = with_regions.then(|| Box::new(Regions::of(page.text, page.format)));
        let has_other_base = page.has_other_base();
        let needs_uses =
            !(page.document.font_faces.is_empty() && page.document.integrity.is_empty());
        let use_by_index: Vec<_> = if needs_uses {
            links_with_uses(&page, &uses).map(|(_, used)| used).collect()
        } else {
            Vec::new()
        };
        let (loads, verbatim_urls) = (Loads::of(&page, &uses), verbatim_urls(&page));
        let document = page.document;
        let refresh = document.refresh.and_then(|refresh| {
            let place = LinkPlace::of(refresh.link, &document.links[refresh.link]);
            let link = uses.iter().find(|used| used.place() == place)?.link;
            Some(RefreshLink { link, is_instant: refresh.instant })
        });
        let font_faces = document.font_faces.into_iter().map(|font_face| FontSources {
            all: font_face.sources.filter_map(|index| use_by_index[index]).collect(),
            usable: font_face.usable.into_iter().filter_map(|index| use_by_index[index]).collect(),
        });
        let integrity = document
            .integrity
            .into_iter()
            .filter_map(|integrity| Some((use_by_index[integrity.link]?, integrity.metadata)));
        let rare_facts = RareFacts {
            font_faces: font_faces.collect(),
            integrity: integrity.collect(),
            loads,
            verbatim_urls,
            splices: page.spliced.map(|spliced| spliced.splices.clone()),
            template_anchors: document.template_anchors,
            remarks: document.remarks,
            image_maps: document.image_maps,
            moved_fragments: document.moved_fragments,
            refresh,
            syntax_error: document.syntax_error,
            fallback_reason: document.fallback_reason,
        };
        Self {
            format: page.format,
            anchors: document.targets,
            uses,
            has_other_base,
            scripts: document.scripts,
            is_partial: page.format == Format::Html && starts_inside_body(page.text),
            is_lfs_pointer: is_lfs_pointer(page.text),
            text_length: page.text.len() as u32,
            link_count: document.links.len() as u32,
            anchor_count: document.anchors.len() as u32,
            regions: regions.map_or_else(OnceLock::new, OnceLock::from),
            rare_facts: (!rare_facts.is_empty()).then(|| Box::new(rare_facts)),
        }
    }

    /// The faults that were found without reading any other file.
    pub fn remarks(&self) -> &[Remark] {
        &self.rare_facts().remarks
    }

    /// The syntax error for which a browser rejects it.
    pub fn syntax_error(&self) -> Option<&SyntaxError> {
        self.rare_facts().syntax_error.as_ref()
    }

    /// Its font faces that have several sources.
    pub fn font_faces(&self) -> &[FontSources] {
        &self.rare_facts().font_faces
    }

    /// The place of the URL of `used`, if this is Markdown and the URL is written without escapes.
    /// It can then be cut out of the text, with no parsing.
    pub fn verbatim_url(&self, used: Use) -> Option<Span> {
        let spans = &self.rare_facts().verbatim_urls;
        let index = spans.binary_search_by_key(&used.place().offset()?, |span| span.start);
        index.ok().map(|index| spans[index])
    }

    /// Whether it has links that [`Self::uses`] leaves out.
    pub(crate) fn has_links_to_own_anchors(&self) -> bool {
        self.link_count as usize > self.uses.len()
    }

    /// For a page with server-side includes, the map from its offsets to the files that hold them.
    pub fn splices(&self) -> Option<&Splices> {
        self.rare_facts().splices.as_ref()
    }

    pub(crate) fn rare_facts(&self) -> &RareFacts {
        static NONE: LazyLock<RareFacts> = LazyLock::new(RareFacts::default);
        self.rare_facts.as_deref().unwrap_or(&NONE)
    }
}

fn verbatim_urls(page: &ParsedPage<'_>) -> Vec<Span> {
    if !matches!(page.format, Format::Markdown(_)) {
        return Vec::new();
    }
    let spans = page.document.links.iter().filter_map(|link| {
        link.span.filter(|span| page.text.get(span.range()) == Some(link.href.trim_ascii()))
    });
    spans.collect()
}

/// Whether `html` starts with a tag that cannot open a whole page.
fn starts_inside_body(html: &str) -> bool {
    const PAGE_STARTS: [&str; 6] = ["html", "head", "body", "title", "meta", "base"];
    let mut rest = html.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|open| open.split_once("-->")) {
        rest = after.trim_start();
    }
    let Some(tag) = rest.strip_prefix('<') else { return false };
    let name = tag.split(|next: char| !next.is_ascii_alphanumeric()).next().unwrap_or_default();
    !name.is_empty() && !PAGE_STARTS.iter().any(|start| start.eq_ignore_ascii_case(name))
}

impl RareFacts {
    fn is_empty(&self) -> bool {
        self.remarks.is_empty()
            && self.image_maps.is_empty()
            && self.moved_fragments.is_empty()
            && self.template_anchors.is_empty()
            && self.font_faces.is_empty()
            && self.integrity.is_empty()
            && self.loads.is_empty()
            && self.refresh.is_none()
            && self.syntax_error.is_none()
            && self.splices.is_none()
            && self.fallback_reason.is_none()
            && self.verbatim_urls.is_empty()
    }
}

/// Whether `text` is the stub that Git LFS leaves in a file's place when a checkout skips it.
pub(super) fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/") && text.contains("\noid sha256:")
}
