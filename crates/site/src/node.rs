//! What the graph keeps of a document once its text is gone.

use std::num::NonZeroU8;

use linkproof_extract::{AnchorSet, Format, Link, LinkBase, Remark, Role, ScriptHints};

use crate::recent_links::Known;
use crate::{FileId, Graph, Outcome, Reading, Resolved, Target, TargetId, fragment};

/// A document's anchors, its remarks, and those of its links that may yet be at fault. Most links
/// prove good on sight and are only counted; [`Graph::reread`] gives them again.
#[derive(Debug)]
pub struct Node {
    /// The format that it was read in.
    pub format: Format,
    /// The names that a fragment can land on.
    pub anchors: AnchorSet,
    pub(crate) scripts: ScriptHints,
    pub(crate) text_length: u32,
    pub(crate) link_count: u32,
    pub(crate) anchor_count: u32,
    links: Box<[StoredLink]>,
    /// The links' fragments, one after another.
    fragments: Box<str>,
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

/// A link whose verdict had to wait for the rest of the site, or was no good.
#[derive(Clone, Copy, Debug)]
pub struct OpenLink<'a> {
    /// Its index in [`Document::links`](linkproof_extract::Document::links).
    pub index: u32,
    /// Where it starts, unless it is from a response header.
    pub offset: Option<u32>,
    /// Its length in the text, if it is short and [`Link::is_attribute`].
    pub attribute_length: Option<NonZeroU8>,
    /// Where it goes.
    pub resolved: Resolved<'a>,
    /// Whether its element or an ancestor has `data-proofer-ignore`.
    pub ignored: bool,
    /// Whether it is in the root error page, which is served at any depth, and depends on the depth.
    pub moves_with_error_page: bool,
}

#[derive(Clone, Copy, Debug)]
struct StoredLink {
    index: u32,
    offset: u32,
    target: u32,
    fragment_end: u32,
    attribute_length: Option<NonZeroU8>,
    role: Role,
    ignored: bool,
    moves_with_error_page: bool,
}

/// An absent offset or target.
const NONE: u32 = u32::MAX;

impl Node {
    pub(crate) fn new(graph: &Graph, file: FileId, reading: Reading<'_>) -> Self {
        let document = &reading.document;
        let is_root_error_page =
            reading.format.is_page() && graph.source().path(file) == "404.html";
        let base_moves = is_root_error_page
            && document.base.as_ref().is_none_or(|base| is_path_relative(&base.href));
        let (mut links, mut fragments, mut refresh) = (Vec::new(), String::new(), None);
        let mut resolver = graph.resolver(file, &reading);
        // On a huge page each of these misses the cache, and in a loop of their own they overlap.
        let stays_and_lands: Vec<_> =
            document.links.iter().map(|link| resolver.names_own_anchor(link)).collect();
        for (index, link) in document.links.iter().enumerate() {
            if stays_and_lands[index] {
                continue;
            }
            let is_usual =
                link.base == LinkBase::Document && needs_only_to_land(link.role) && !base_moves;
            let key = if is_usual { resolver.by_base.link_key(&link.href) } else { None };
            if resolver.by_base.is_settled(key) {
                continue;
            }
            let resolved = resolver.resolve(link);
            let target = resolved.target.map(|target| graph.target(target));
            let outcome = target.map_or(Outcome::File(file), |target| target.outcome);
            graph.note_link(file, outcome);
            if let Some(own) = document.refresh.filter(|own| own.link == index) {
                refresh = Some(Forward {
                    target: resolved.target,
                    fragment: resolved.fragment.map(Into::into),
                    instant: own.instant,
                });
            }
            let moves_with_error_page = base_moves && depends_on_depth(link, resolved.role);
            let anchors_of = |other| {
                if other == file {
                    Some(&document.targets)
                } else {
                    graph
                        .node(other)
                        .filter(|_| !graph.keeps_anchor_links())
                        .map(|node| &node.anchors)
                }
            };
            let fragment = target.and_then(Target::fragment).or(resolved.fragment);
            if !moves_with_error_page && is_settled(resolved.role, outcome, fragment, anchors_of) {
                // A link to its own page has not yet marked that page as linked.
                let is_reusable = outcome != Outcome::File(file) && resolved.role == link.role;
                if let Some(target) = resolved.target.filter(|_| is_reusable) {
                    resolver.by_base.remember(key, Known { target, is_settled: true });
                }
                continue;
            }
            fragments.extend(resolved.fragment.into_iter().flat_map(|fragment| ["#", fragment]));
            links.push(StoredLink {
                index: index as u32,
                offset: link.span.map_or(NONE, |span| span.start),
                target: resolved.target.map_or(NONE, |target| target.0),
                fragment_end: fragments.len() as u32,
                attribute_length: attribute_length(link),
                role: resolved.role,
                ignored: link.ignored,
                moves_with_error_page,
            });
        }
        drop(resolver);
        let header_base =
            reading.base_header.zip(reading.first_link_moved_by_header()).map(|(name, index)| {
                HeaderBase {
                    name,
                    link: index as u32,
                    offset: document.links[index].span.map(|span| span.start),
                }
            });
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
            scripts: document.scripts,
            text_length: reading.text.len() as u32,
            link_count: document.links.len() as u32,
            anchor_count: document.anchors.len() as u32,
            links: links.into(),
            fragments: fragments.into(),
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
        let link = &self.links[number];
        let fragment_start = self.links[..number].last().map_or(0, |before| before.fragment_end);
        let fragment = &self.fragments[fragment_start as usize..link.fragment_end as usize];
        OpenLink {
            index: link.index,
            offset: (link.offset != NONE).then_some(link.offset),
            attribute_length: link.attribute_length,
            resolved: Resolved {
                from: file,
                target: (link.target != NONE).then_some(TargetId(link.target)),
                fragment: fragment.strip_prefix('#'),
                role: link.role,
            },
            ignored: link.ignored,
            moves_with_error_page: link.moves_with_error_page,
        }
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

/// Whether nothing that is read later can put the link at fault.
#[inline]
fn is_settled<'a>(
    role: Role,
    outcome: Outcome,
    fragment: Option<&str>,
    anchors_of: impl Fn(FileId) -> Option<&'a AnchorSet>,
) -> bool {
    if !needs_only_to_land(role) {
        return role == Role::Listed;
    }
    match (outcome, fragment) {
        (Outcome::External | Outcome::NoVerdict, _) | (Outcome::File(_), None | Some("")) => true,
        (Outcome::File(file), Some(name)) => {
            anchors_of(file).is_some_and(|anchors| fragment::find_written(anchors, name).is_some())
        }
        _ => false,
    }
}

fn attribute_length(link: &Link<'_>) -> Option<NonZeroU8> {
    let span = link.span.filter(|_| link.is_attribute)?;
    NonZeroU8::new(span.range().len().try_into().ok()?)
}

fn needs_only_to_land(role: Role) -> bool {
    use Role::{Canonical, Font, Hyperlink, Resource, SharedAs, Translation};
    matches!(role, Hyperlink | Resource | Canonical | SharedAs | Translation | Font)
}

fn depends_on_depth(link: &Link<'_>, role: Role) -> bool {
    link.base == LinkBase::Document && role != Role::Listed && is_path_relative(&link.href)
}

fn is_path_relative(href: &str) -> bool {
    let href = href.trim_ascii();
    !href.is_empty()
        && !href.starts_with(['/', '\\', '#', '?'])
        && url::Url::parse(href) == Err(url::ParseError::RelativeUrlWithoutBase)
}
