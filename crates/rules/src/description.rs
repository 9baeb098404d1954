//! Findings with all that a report shows. This reads their documents again, so it is done only for
//! the findings that are shown.

use foldhash::HashMap;
use linkproof_extract::{LineCounter, Link, Position, Span, attribute_value};
use linkproof_site::{FileId, Graph, Reading};
use rayon::prelude::*;

use crate::findings::Place;
use crate::help::Helper;
use crate::{Excerpt, Finding, Findings, SourcePlace, Sources};

/// One finding, ready to be shown.
#[derive(Clone, Debug)]
pub struct Description<'a> {
    /// The finding.
    pub finding: &'a Finding,
    /// Its document's path from the site's root.
    pub path: String,
    /// Where it starts and ends, unless it is about a whole page or a response header.
    pub range: Option<(Position, Position)>,
    /// Its link as written.
    pub href: Option<String>,
    /// The text around it.
    pub excerpt: Option<Excerpt>,
    /// What would mend it.
    pub help: Option<String>,
    /// The source file that wrote its link.
    pub source: Option<SourcePlace>,
}

/// The first finding of a cause, from which the help for them all is worked out.
#[derive(Clone, Copy)]
struct First {
    index: usize,
    /// How many causes come before.
    rank: usize,
}

impl Findings {
    /// Describes the findings at `indices`, in that order. The help for a cause is given only if
    /// its first finding is among them.
    pub fn describe(
        &self,
        graph: &Graph,
        sources: Option<&Sources>,
        indices: &[usize],
    ) -> Vec<Description<'_>> {
        let firsts = self.firsts_of_faults();
        let rank_of = |index: usize| {
            let first = firsts[self.list[index].cause_number as usize];
            first.filter(|first| first.index == index).map(|first| first.rank)
        };
        let wanted = indices.iter().filter_map(|&index| Some((&self.list[index], rank_of(index)?)));
        let helper = Helper::new(graph, wanted);
        let is_on_one_page = sources.map(|_| self.groups_on_one_page()).unwrap_or_default();
        let bare = |&index: &usize| Description::bare(&self.list[index], graph);
        let mut described: Vec<_> = indices.par_iter().map(bare).collect();
        let mut in_order: Vec<_> = indices.iter().copied().zip(&mut described).collect();
        in_order.sort_by_key(|&(index, _)| index);
        let documents = in_order
            .par_chunk_by_mut(|(_, left), (_, right)| left.finding.file == right.finding.file);
        documents.for_each(|in_document| {
            let file = in_document[0].1.finding.file;
            let needs_links = sources.is_some()
                || in_document.iter().any(|(_, description)| description.finding.needs_links());
            reread(graph, file, needs_links, |text, reading| {
                let places = sources.zip(reading).map(|(sources, reading)| {
                    sources.trace(graph, self, file, reading, |finding| {
                        is_on_one_page[finding.group_number as usize]
                    })
                });
                let mut lines = LineCounter::new(text);
                for (index, description) in in_document {
                    let finding = description.finding;
                    description.locate(text, reading, &mut lines);
                    description.source =
                        finding.link_index().and_then(|link| places.as_ref()?.get(&link).cloned());
                    description.help = rank_of(*index).and_then(|rank| {
                        helper.for_cause(finding, description.href.as_ref()?, rank)
                    });
                }
            });
        });
        let mut helps: HashMap<u32, String> = HashMap::default();
        for (_, description) in in_order {
            let cause = description.finding.cause_number;
            match &description.help {
                Some(help) => drop(helps.insert(cause, help.clone())),
                None => description.help = helps.get(&cause).cloned(),
            }
            let own = description
                .href
                .as_ref()
                .and_then(|href| helper.for_page(description.finding, href));
            description.help = own.or(description.help.take());
        }
        described
    }

    /// Describes every finding.
    pub fn describe_all(&self, graph: &Graph, sources: Option<&Sources>) -> Vec<Description<'_>> {
        self.describe(graph, sources, &Vec::from_iter(0..self.list.len()))
    }

    /// By the number of each cause that is a link's fault.
    fn firsts_of_faults(&self) -> Vec<Option<First>> {
        let mut firsts = self.slots_by(|finding| finding.cause_number, None);
        let mut rank = 0;
        for (index, finding) in self.list.iter().enumerate() {
            let first = &mut firsts[finding.cause_number as usize];
            if first.is_none() && finding.cause.fault.is_some() {
                *first = Some(First { index, rank });
                rank += 1;
            }
        }
        firsts
    }

    /// By the number of each group: whether all its findings are in one document.
    fn groups_on_one_page(&self) -> Vec<bool> {
        let mut pages = self.slots_by(|finding| finding.group_number, None);
        let mut is_on_one_page = vec![true; pages.len()];
        for finding in &self.list {
            let group = finding.group_number as usize;
            is_on_one_page[group] &= *pages[group].get_or_insert(finding.file) == finding.file;
        }
        is_on_one_page
    }

    /// Each finding's link as written.
    pub(crate) fn hrefs(&self, graph: &Graph) -> Vec<Option<String>> {
        let read = |findings: &[Finding]| {
            let needs_links = findings.iter().any(Finding::needs_links);
            let hrefs = reread(graph, findings[0].file, needs_links, |text, reading| {
                findings.iter().map(|finding| finding.span_and_href(text, reading).1).collect()
            });
            hrefs.unwrap_or_else(|| vec![None; findings.len()])
        };
        self.list.par_chunk_by(|left, right| left.file == right.file).flat_map_iter(read).collect()
    }
}

/// Calls `look` with a document's text, and with all that it says if that is needed.
fn reread<T>(
    graph: &Graph,
    file: FileId,
    needs_links: bool,
    look: impl FnOnce(&str, Option<&Reading<'_>>) -> T,
) -> Option<T> {
    if needs_links {
        graph.reread(file, false, |reading| look(reading.text, Some(reading)))
    } else {
        graph.reread_text(file, |text| look(text, None))
    }
}

impl<'a> Description<'a> {
    /// What is known if the document can no longer be read.
    fn bare(finding: &'a Finding, graph: &Graph) -> Self {
        let path = graph.source().path(finding.file).into_owned();
        Self { finding, path, range: None, href: None, excerpt: None, help: None, source: None }
    }

    fn locate(&mut self, text: &str, reading: Option<&Reading<'_>>, lines: &mut LineCounter<'_>) {
        let span;
        (span, self.href) = self.finding.span_and_href(text, reading);
        self.range =
            span.map(|span| (lines.position(span.start), lines.clone().position(span.end)));
        self.excerpt = span.and_then(|span| Excerpt::of(text, span));
    }
}

impl Finding {
    /// Whether it is on a link that cannot just be cut out of the text.
    fn needs_links(&self) -> bool {
        matches!(self.place, Place::Link { attribute_length: None, .. })
    }

    fn span_and_href(
        &self,
        text: &str,
        reading: Option<&Reading<'_>>,
    ) -> (Option<Span>, Option<String>) {
        match self.place {
            Place::Span(span) => (Some(span), None),
            Place::Link { offset: Some(start), attribute_length: Some(length), .. } => {
                let span = Span { start, end: start + u32::from(length.get()) };
                (
                    Some(span),
                    text.get(span.range()).map(|_| attribute_value(text, span).into_owned()),
                )
            }
            Place::Link { .. } | Place::Document => {
                let link = reading.and_then(|reading| self.link_in(reading));
                (link.and_then(|link| link.span), link.map(|link| link.href.to_string()))
            }
        }
    }

    pub(crate) fn link_index(&self) -> Option<u32> {
        let Place::Link { index, .. } = self.place else { return None };
        Some(index)
    }

    pub(crate) fn link_in<'a, 'b>(&self, reading: &'a Reading<'b>) -> Option<&'a Link<'b>> {
        reading.document.links.get(self.link_index()? as usize)
    }
}
