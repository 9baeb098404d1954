//! Step 1: finds each finding's place in its built page and in that page's source.

mod built_page;
pub(crate) mod excerpt;
pub(crate) mod trace;

use foldhash::{HashMap, HashSet};
use linkproof_extract::{Format, Position, Regions, Span};
use linkproof_files::{FileId, ParsedPage};
use linkproof_rules::{Finding, Findings, Place};
use linkproof_site::{Graph, LinkPlace};
use rayon::prelude::*;

use self::built_page::{BuiltPage, is_in_link_element, positions_and_excerpts};
use self::excerpt::Excerpt;
use self::trace::{Origin, PageLink, TracedLink, trace};
use crate::sources::SourceFiles;

/// A finding and its places.
pub(crate) struct Located<'f, 's> {
    pub(crate) finding: &'f Finding,
    /// The start and the end in the built file, unless it is about a whole page or a header.
    pub(crate) range: Option<(Position, Position)>,
    pub(crate) excerpt: Option<Excerpt>,
    /// The link as the built page has it.
    pub(crate) href: Option<String>,
    /// Whether the link is in a `<link>` element.
    pub(crate) is_link_element: bool,
    pub(crate) origin: Origin<'s>,
}

impl<'f, 's> Located<'f, 's> {
    /// `finding`, with no place yet.
    fn new(finding: &'f Finding) -> Self {
        let origin = Origin::Unknown;
        Self { finding, range: None, excerpt: None, href: None, is_link_element: false, origin }
    }

    /// The link in the source that became the finding's link.
    pub(crate) fn traced(&self) -> Option<&TracedLink<'s>> {
        self.origin.traced()
    }
}

/// Locates the findings at `indices`, in that order. Each document is read once.
pub(crate) fn locate<'f, 's>(
    findings: &'f Findings,
    graph: &Graph,
    sources: Option<&'s SourceFiles>,
    indices: &[usize],
) -> Vec<Located<'f, 's>> {
    let mut located: Vec<_> =
        indices.iter().map(|&index| Located::new(&findings.all()[index])).collect();
    let mut in_order: Vec<_> = indices.iter().zip(&mut located).collect();
    in_order.sort_by_key(|&(index, _)| index);
    let mut in_order: Vec<_> = in_order.into_iter().map(|(_, located)| located).collect();
    let documents =
        in_order.par_chunk_by_mut(|left, right| left.finding.file == right.finding.file);
    documents.for_each(|in_document| locate_in_document(findings, graph, sources, in_document));
    located
}

/// Locates all findings of `file`, which is in memory as `page`.
pub(crate) fn locate_in_parsed<'f, 's>(
    findings: &'f Findings,
    graph: &Graph,
    sources: Option<&'s SourceFiles>,
    file: FileId,
    page: &ParsedPage<'_>,
) -> Vec<Located<'f, 's>> {
    let mut located: Vec<_> = findings.in_file(file).iter().map(Located::new).collect();
    if !located.is_empty() {
        place(findings, graph, sources, &BuiltPage::of(page), &mut Vec::from_iter(&mut located));
    }
    located
}

fn locate_in_document<'s>(
    findings: &Findings,
    graph: &Graph,
    sources: Option<&'s SourceFiles>,
    wanted: &mut [&mut Located<'_, 's>],
) {
    let file = wanted[0].finding.file;
    let source = sources.and_then(|sources| sources.source_of(file));
    // Tracing counts a page's links, so it also needs the findings that are not shown.
    let all = if source.is_some() { findings.in_file(file) } else { &[] };
    let shown = wanted.iter().map(|located| located.finding);
    let places = shown.chain(all).filter_map(|finding| Some(finding.link()?.place()));
    // A repository's Markdown is its own source, so one parse serves the page and the source.
    let own_source = source.filter(|_| graph.site().repository().is_some());
    let known = own_source.map_or(&[][..], |source| &source.file.content().links);
    BuiltPage::read(graph, file, &Vec::from_iter(places), known, |page| {
        place(findings, graph, sources, page, wanted);
    });
}

/// Fills in the places of `wanted`, which are findings of `page`.
fn place<'s>(
    findings: &Findings,
    graph: &Graph,
    sources: Option<&'s SourceFiles>,
    page: &BuiltPage<'_>,
    wanted: &mut [&mut Located<'_, 's>],
) {
    let file = wanted[0].finding.file;
    let sources = sources.filter(|sources| sources.source_of(file).is_some());
    let origins =
        sources.map(|sources| origins(sources, graph, file, page, findings.in_file(file)));
    let mut spans: Vec<(Span, &mut Located<'_, 's>)> = Vec::new();
    for located in wanted {
        let span = match located.finding.place {
            Place::Document => None,
            Place::Span(span) => Some(span),
            Place::Link(used) => page.link(used.place()).and_then(|(span, href)| {
                let origin = origins.as_ref().and_then(|origins| origins.get(&used.place()));
                located.origin = origin.copied().unwrap_or(Origin::Unknown);
                located.href = Some(href);
                located.is_link_element =
                    span.is_some_and(|span| is_in_link_element(page.text, span));
                span
            }),
        };
        spans.extend(span.map(|span| (span, &mut **located)));
    }
    let places = spans.iter().map(|(span, located)| (located.finding.written_in, *span));
    let shown = positions_and_excerpts(graph, file, page.text, places.collect());
    for ((_, located), shown) in spans.into_iter().zip(shown) {
        if let Some((range, excerpt)) = shown {
            (located.range, located.excerpt) = (Some(range), excerpt);
        }
    }
}

/// Traces the links of `findings`, which are all those of the page `file`.
fn origins<'s>(
    sources: &'s SourceFiles,
    graph: &Graph,
    file: FileId,
    page: &BuiltPage<'_>,
    findings: &[Finding],
) -> HashMap<LinkPlace, Origin<'s>> {
    // A link in a server-side include is not in the page's source.
    let own = findings.iter().filter(|finding| finding.written_in == file);
    let mut uses: Vec<_> = own.filter_map(Finding::link).collect();
    // A link can have several findings.
    uses.dedup();
    let links = uses.iter().filter_map(|used| {
        let (span, href) = page.link(used.place())?;
        let span = span?;
        let written = page.text.get(span.range())?.trim_ascii_start();
        let url = graph.target_url(graph.link(used.link).target);
        Some((
            used.place(),
            PageLink { href, url, offset: Some(Span::of(written, page.text).start) },
        ))
    });
    let (places, links): (Vec<_>, Vec<_>) = links.unzip();
    let mut origins = trace(sources, graph, file, &links);
    if is_ambiguous(&origins) {
        // A sidebar can have the same dead link as the text, so the content is traced alone.
        let regions =
            Regions::of(page.text, graph.node(file).map_or(Format::Html, |node| node.format));
        let is_content =
            |(_, link): &(usize, PageLink)| link.offset.is_some_and(|at| regions.is_content(at));
        let (indices, content): (Vec<_>, Vec<_>) =
            links.into_iter().enumerate().filter(is_content).unzip();
        let of_content = trace(sources, graph, file, &content);
        let taken: HashSet<_> =
            of_content.iter().filter_map(Origin::traced).map(TracedLink::id).collect();
        for origin in &mut origins {
            if origin.traced().is_some_and(|traced| taken.contains(&traced.id())) {
                *origin = Origin::NotInSource;
            }
        }
        for (index, origin) in indices.into_iter().zip(of_content) {
            origins[index] = origin;
        }
    }
    places.into_iter().zip(origins).collect()
}

/// Whether the source has some link less often than the page.
fn is_ambiguous(origins: &[Origin<'_>]) -> bool {
    let mut seen = HashSet::default();
    origins.iter().any(|origin| match origin {
        Origin::Source(traced) => !seen.insert(traced.id()) && !traced.file.is_own_page(),
        Origin::NotInSource => false,
        Origin::Unknown => true,
    })
}
