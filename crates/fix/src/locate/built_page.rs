//! Reads a built file again. The graph keeps only offsets, so lines and text come from here.

use foldhash::HashMap;
use linkproof_extract::{LineCounter, Position, Span, attribute_value};
use linkproof_files::{FileId, ParsedPage};
use linkproof_site::{Graph, LinkPlace};

use super::excerpt::Excerpt;
use crate::syntax::SourceLink;

const LONGEST_LINK_TAG: usize = 1024;

pub(super) struct BuiltPage<'a> {
    pub(super) text: &'a str,
    /// The span and the URL of each link that cannot simply be cut out of the text.
    parsed_links: HashMap<LinkPlace, (Option<Span>, &'a str)>,
}

/// The start and the end of a span, and the text around it.
type Shown = ((Position, Position), Option<Excerpt>);

fn needs_parsing(place: &LinkPlace) -> bool {
    !matches!(place, LinkPlace::Attribute(_))
}

impl<'a> BuiltPage<'a> {
    pub(super) fn of(page: &'a ParsedPage<'_>) -> Self {
        let links = page.document.links.iter().enumerate();
        let placed =
            links.map(|(index, link)| (LinkPlace::of(index, link), (link.span, &*link.href)));
        Self {
            text: page.text,
            parsed_links: placed.filter(|(place, _)| needs_parsing(place)).collect(),
        }
    }

    /// Calls `look` unless the file has changed. It is parsed only if one of `places` needs that,
    /// and is not among `known`, which are links of this same file.
    pub(super) fn read(
        graph: &Graph,
        file: FileId,
        places: &[LinkPlace],
        known: &[SourceLink],
        look: impl FnOnce(&BuiltPage<'_>),
    ) {
        let known = known
            .iter()
            .map(|link| (LinkPlace::Text(link.span.start), (Some(link.span), &*link.href)));
        let known: HashMap<_, _> = known.collect();
        if places.iter().any(|place| needs_parsing(place) && !known.contains_key(place)) {
            graph.parse_again(file, false, |page| look(&BuiltPage::of(page)));
        } else {
            graph.read_text_again(file, |text| look(&BuiltPage { text, parsed_links: known }));
        }
    }

    /// The span and the URL of the link at `place`. A link in a response header has no span.
    pub(super) fn link(&self, place: LinkPlace) -> Option<(Option<Span>, String)> {
        if let LinkPlace::Attribute(offset) = place {
            let span = LinkPlace::attribute_span(self.text, offset)?;
            return Some((Some(span), attribute_value(self.text, span).into()));
        }
        let &(span, href) = self.parsed_links.get(&place)?;
        Some((span, href.to_owned()))
    }
}

/// Whether the attribute value at `span` belongs to a `<link>` element.
pub(super) fn is_in_link_element(text: &str, span: Span) -> bool {
    let before = text.as_bytes().get(..span.start as usize).unwrap_or_default();
    let tag_start = before.iter().rev().take(LONGEST_LINK_TAG).position(|&byte| byte == b'<');
    let name = tag_start.and_then(|distance| before[before.len() - distance..].get(.."link".len()));
    name.is_some_and(|name| name.eq_ignore_ascii_case(b"link"))
}

/// Gives lines and an excerpt to each of `places`, which are spans in the `text` of `document`.
/// Each comes with the file that it is written in, which can be a server-side include.
pub(super) fn positions_and_excerpts(
    graph: &Graph,
    document: FileId,
    text: &str,
    places: Vec<(FileId, Span)>,
) -> Vec<Option<Shown>> {
    let mut shown = vec![None; places.len()];
    let mut places: Vec<_> = places.into_iter().zip(0..).collect();
    let mut show = |text: &str, places: &[((FileId, Span), usize)]| {
        let mut lines = LineCounter::new(text);
        for &((_, span), index) in places {
            let range = (lines.position(span.start), lines.clone().position(span.end));
            shown[index] = Some((range, Excerpt::of(text, span)));
        }
    };
    if let Some(splices) = graph.node(document).and_then(|node| node.splices()) {
        for ((_, span), _) in &mut places {
            (_, *span) = splices.origin(*span);
        }
        places.sort_unstable();
        for in_file in places.chunk_by(|((left, _), _), ((right, _), _)| left == right) {
            let ((file, _), _) = in_file[0];
            graph.read_part_again(splices, file, |text| show(text, in_file));
        }
    } else {
        show(text, &places);
    }
    shown
}
