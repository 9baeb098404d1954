//! Findings with all that a report shows. This reads their documents again, so it is done only for
//! the findings that are shown.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use linkproof_extract::{LineCounter, Link, Position};
use linkproof_site::{Graph, Reading};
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

impl Findings {
    /// Describes the findings at `indices`, which rise.
    pub fn describe(
        &self,
        graph: &Graph,
        sources: Option<&Sources>,
        indices: &[usize],
    ) -> Vec<Description<'_>> {
        let helper = Helper::new(graph);
        // Help is worked out once for each cause, from its first finding.
        let mut helps = HashMap::default();
        for (index, finding) in
            self.list.iter().enumerate().filter(|(_, finding)| finding.cause.fault.is_some())
        {
            let rank = helps.len();
            helps.entry(Arc::as_ptr(&finding.cause).addr()).or_insert((
                index,
                rank,
                OnceLock::new(),
            ));
        }
        let help_of = |finding: &Finding| helps.get(&Arc::as_ptr(&finding.cause).addr());
        let mut pages = HashMap::default();
        for finding in self.list.iter().filter(|_| sources.is_some()) {
            let page = pages.entry(&finding.cause.message).or_insert(Some(finding.file));
            page.take_if(|page| *page != finding.file);
        }
        let is_on_one_page = |finding: &Finding| pages[&finding.cause.message].is_some();
        let mut described = self.with_readings(graph, indices, |reading, indices| {
            let mut lines = reading.map(|reading| LineCounter::new(reading.text));
            let places = sources.zip(reading).map(|(sources, reading)| {
                sources.trace(graph, self, self.list[indices[0]].file, reading, is_on_one_page)
            });
            let describe = |&index: &usize| {
                let finding = &self.list[index];
                let link = reading.and_then(|reading| finding.link_in(reading));
                if let (Some((first, rank, help)), Some(reading), Some(link)) =
                    (help_of(finding), reading, link)
                    && *first == index
                {
                    help.get_or_init(|| helper.help(finding, reading, link, *rank));
                }
                let span = if let Place::Span(span) = finding.place {
                    Some(span)
                } else {
                    link.and_then(|link| link.span)
                };
                Description {
                    finding,
                    path: graph.source().path(finding.file).into_owned(),
                    range: span.zip(lines.as_mut()).map(|(span, lines)| {
                        (lines.position(span.start), lines.clone().position(span.end))
                    }),
                    href: link.map(|link| link.href.to_string()),
                    excerpt: span
                        .zip(reading)
                        .and_then(|(span, reading)| Excerpt::of(reading.text, span)),
                    help: None,
                    source: finding
                        .link_index()
                        .and_then(|link| places.as_ref()?.get(&link).cloned()),
                }
            };
            indices.iter().map(describe).collect()
        });
        for description in &mut described {
            description.help =
                help_of(description.finding).and_then(|(_, _, help)| help.get()?.clone());
        }
        described
    }

    /// Describes every finding.
    pub fn describe_all(&self, graph: &Graph, sources: Option<&Sources>) -> Vec<Description<'_>> {
        self.describe(graph, sources, &Vec::from_iter(0..self.list.len()))
    }

    /// Each finding's link as written.
    pub(crate) fn hrefs(&self, graph: &Graph) -> Vec<Option<String>> {
        self.with_readings(graph, &Vec::from_iter(0..self.list.len()), |reading, indices| {
            indices
                .iter()
                .map(|&index| Some(self.list[index].link_in(reading?)?.href.to_string()))
                .collect()
        })
    }

    /// Calls `look` for each document with its share of `indices`, and without a reading if it can
    /// no longer be read.
    fn with_readings<T: Send>(
        &self,
        graph: &Graph,
        indices: &[usize],
        look: impl Fn(Option<&Reading<'_>>, &[usize]) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let documents =
            indices.par_chunk_by(|&left, &right| self.list[left].file == self.list[right].file);
        let read = |indices: &[usize]| {
            graph
                .reread(self.list[indices[0]].file, false, |reading| look(Some(reading), indices))
                .unwrap_or_else(|| look(None, indices))
        };
        documents.flat_map_iter(read).collect()
    }
}

impl Finding {
    pub(crate) fn link_index(&self) -> Option<u32> {
        let Place::Link { index, .. } = self.place else { return None };
        Some(index)
    }

    pub(crate) fn link_in<'a, 'b>(&self, reading: &'a Reading<'b>) -> Option<&'a Link<'b>> {
        reading.document.links.get(self.link_index()? as usize)
    }
}
