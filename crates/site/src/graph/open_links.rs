//! Sorts a document's links into those that are good on sight, and the few that are kept.

use std::num::NonZeroU8;

use linkproof_extract::{AnchorSet, Link, LinkBase, Role};

use crate::graph::node::Forward;
use crate::{FileId, Graph, Outcome, Reading, Resolved, Target, TargetId, judge::fragment};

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

/// Those of one document, in order.
#[derive(Debug)]
pub(crate) struct OpenLinks {
    links: Box<[StoredLink]>,
    /// Their fragments, one after another.
    fragments: Box<str>,
}

impl OpenLinks {
    /// Also marks each linked file in `graph`, and says where the document's refresh goes.
    pub(crate) fn of(
        graph: &Graph,
        file: FileId,
        reading: &Reading<'_>,
    ) -> (Self, Option<Forward>) {
        let document = &reading.document;
        let is_root_error_page =
            reading.format.is_page() && graph.source().path(file) == "404.html";
        let base_moves = is_root_error_page
            && document.base.as_ref().is_none_or(|base| is_path_relative(&base.href));
        let (mut links, mut fragments, mut refresh) = (Vec::new(), String::new(), None);
        let mut resolver = graph.resolver(file, reading);
        // On a huge page each of these misses the cache, and in a loop of their own they overlap.
        let names_own_anchor: Vec<_> =
            document.links.iter().map(|link| resolver.names_own_anchor(link)).collect();
        for (index, link) in document.links.iter().enumerate() {
            if names_own_anchor[index] {
                continue;
            }
            let is_usual =
                link.base == LinkBase::Document && needs_only_to_land(link.role) && !base_moves;
            let key = if is_usual { resolver.by_base.link_key(&link.href) } else { None };
            if resolver.by_base.was_proved_good(key) {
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
                    resolver.by_base.note_proved_good(key, target);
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
        (Self { links: links.into(), fragments: fragments.into() }, refresh)
    }

    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub(crate) fn get(&self, file: FileId, number: usize) -> OpenLink<'_> {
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

/// Whether nothing that is read later can put the link at fault.
#[inline]
fn is_settled<'a>(
    role: Role,
    outcome: Outcome,
    fragment: Option<&str>,
    anchors_of: impl Fn(FileId) -> Option<&'a AnchorSet>,
) -> bool {
    if !needs_only_to_land(role) {
        return role == Role::Unchecked;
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
    link.base == LinkBase::Document && role != Role::Unchecked && is_path_relative(&link.href)
}

fn is_path_relative(href: &str) -> bool {
    let href = href.trim_ascii();
    !href.is_empty()
        && !href.starts_with(['/', '\\', '#', '?'])
        && url::Url::parse(href) == Err(url::ParseError::RelativeUrlWithoutBase)
}
