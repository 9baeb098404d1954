//! Runs the three steps, and gives their results as reports show them. The steps read files again,
//! so they run only for the findings that are shown.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use linkproof_extract::{LineCounter, Position};
use linkproof_files::{FileId, ParsedPage};
use linkproof_rules::{Finding, Findings, Rule};
use linkproof_site::{Graph, InboundLink};
use rayon::prelude::*;

use crate::edit::{NoEdit, Replacement, replacements};
use crate::locate::excerpt::Excerpt;
use crate::locate::trace::{Origin, PageLink, TracedLink, trace};
use crate::locate::{Located, locate, locate_in_parsed};
use crate::sources::SourceFiles;
use crate::suggest::suggest;
use crate::suggest::suggestion::{Help, Suggestion};

/// One finding, ready to be shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description<'a> {
    /// The finding.
    pub finding: &'a Finding,
    /// Its document's path from the site's root.
    pub path: String,
    /// Its start and end, unless it is about a whole page or a response header.
    pub range: Option<(Position, Position)>,
    /// Its link as written.
    pub href: Option<String>,
    /// The text around it.
    pub excerpt: Option<Excerpt>,
    /// A line that says how to repair it.
    pub help: Option<String>,
    /// The change to its link that the help proposes.
    pub suggestion: Option<Suggestion>,
    /// The place of its link in a source file.
    pub source: Option<SourcePlace>,
    /// The source of its page, if that is known and `source` is not.
    pub page_source: Option<PageSourcePath>,
}

/// The place of a link's URL in a source file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct SourcePlace {
    /// The file's path from the working directory, with `/`.
    pub path: String,
    /// The start of the URL.
    #[serde(flatten)]
    pub position: Position,
    /// The position just past its last character.
    pub end: Position,
    /// The text that `fix` would write there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    /// The reason why there is no replacement, although the finding has a certain suggestion.
    #[serde(skip)]
    pub no_edit: Option<NoEdit>,
    /// The text around the URL.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// The source of a page, for a finding that has no line in it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct PageSourcePath {
    /// The file's path from the working directory, with `/`.
    pub path: String,
    /// Whether the finding is on a link that the file does not have.
    pub lacks_link: bool,
}

impl std::fmt::Display for PageSourcePath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path = &self.path;
        match self.lacks_link {
            true => write!(
                formatter,
                "the link is not in the page's source, {path}; look in the theme or a config"
            ),
            false => write!(formatter, "the page is built from {path}"),
        }
    }
}

/// Describes the findings at `indices`, in that order.
pub fn describe<'a>(
    findings: &'a Findings,
    graph: &Graph,
    sources: Option<&SourceFiles>,
    indices: &[usize],
) -> Vec<Description<'a>> {
    describe_located(findings, graph, sources, locate(findings, graph, sources, indices))
}

fn describe_located<'a>(
    findings: &Findings,
    graph: &Graph,
    sources: Option<&SourceFiles>,
    located: Vec<Located<'a, '_>>,
) -> Vec<Description<'a>> {
    let helps = suggest(findings, graph, sources, &located);
    let replacements = match sources {
        Some(sources) => replacements(sources, graph, findings.moves(), &located, &helps, false),
        None => vec![None; located.len()],
    };
    let steps = (located, helps, replacements).into_par_iter();
    steps.map(|(located, help, new)| Description::of(graph, sources, located, help, new)).collect()
}

/// Describes every finding.
pub fn describe_all<'a>(
    findings: &'a Findings,
    graph: &Graph,
    sources: Option<&SourceFiles>,
) -> Vec<Description<'a>> {
    describe(findings, graph, sources, &Vec::from_iter(0..findings.all().len()))
}

/// Describes every finding, for a caller that parses the documents again anyway. A document that it
/// passes to [`Self::inspect`] is not read a further time.
pub struct Describer<'a> {
    findings: &'a Findings,
    graph: &'a Graph,
    sources: Option<&'a SourceFiles>,
    located: Mutex<HashMap<FileId, Vec<Located<'a, 'a>>>>,
}

impl<'a> Describer<'a> {
    /// A describer that has seen no document yet.
    pub fn new(findings: &'a Findings, graph: &'a Graph, sources: Option<&'a SourceFiles>) -> Self {
        Self { findings, graph, sources, located: Mutex::default() }
    }

    /// Locates the findings of `file`, which is in memory as `page`.
    pub fn inspect(&self, file: FileId, page: &ParsedPage<'_>) {
        // A forge changes some links as it parses them, so Markdown is located in its source.
        if self.graph.site().repository().is_some() {
            return;
        }
        let located = locate_in_parsed(self.findings, self.graph, self.sources, file, page);
        if !located.is_empty() {
            self.located.lock().unwrap_or_else(PoisonError::into_inner).insert(file, located);
        }
    }

    /// The same result as [`describe_all`].
    pub fn finish(self) -> Vec<Description<'a>> {
        let Self { findings, graph, sources, located } = self;
        let mut by_file = located.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut located = Vec::with_capacity(findings.all().len());
        for in_file in findings.all().chunk_by(|left, right| left.file == right.file) {
            let indices = located.len()..located.len() + in_file.len();
            let read = || locate(findings, graph, sources, &Vec::from_iter(indices));
            located.extend(by_file.remove(&in_file[0].file).unwrap_or_else(read));
        }
        describe_located(findings, graph, sources, located)
    }
}

/// The place in a source file of each of `links`. Those outside a page's content have none.
pub fn locate_inbound(
    links: &[InboundLink],
    graph: &Graph,
    sources: &SourceFiles,
) -> Vec<Option<SourcePlace>> {
    let in_page = |page: FileId, links: &[InboundLink]| {
        if !links[0].is_in_content {
            return vec![Origin::NotInSource; links.len()];
        }
        let page_link = |link: &InboundLink| {
            let url = link
                .id
                .map_or(graph.site().url(page), |id| graph.target_url(graph.link(id).target));
            PageLink { href: link.href.clone(), url, offset: None }
        };
        trace(sources, graph, page, &Vec::from_iter(links.iter().map(page_link)))
    };
    let pages = links.par_chunk_by(|left, right| {
        (left.from, left.is_in_content) == (right.from, right.is_in_content)
    });
    let origins = pages.flat_map_iter(|links| in_page(links[0].from, links));
    origins.map(|origin| origin.traced().map(|traced| SourcePlace::of(traced, None))).collect()
}

impl<'a> Description<'a> {
    fn of(
        graph: &Graph,
        sources: Option<&SourceFiles>,
        located: Located<'a, '_>,
        help: Option<Help>,
        replacement: Option<Replacement>,
    ) -> Self {
        let Located { finding, range, excerpt, href, origin, .. } = located;
        let source = origin.traced().map(|traced| SourcePlace::of(traced, replacement));
        // The root page only stands in for a page that was removed.
        let page = sources.filter(|_| source.is_none() && finding.cause.rule != Rule::RemovedPage);
        let page_source =
            page.and_then(|sources| sources.source_of(finding.file)).and_then(|page| {
                let (path, lacks_link) =
                    (page.file.display_path.clone(), matches!(origin, Origin::NotInSource));
                (!page.file.is_own_page()).then_some(PageSourcePath { path, lacks_link })
            });
        let (help, suggestion) = match help {
            Some(Help { text, suggestion, .. }) => (Some(text), suggestion),
            None => (finding.cause.removal.as_ref().and_then(|removal| removal.help.clone()), None),
        };
        let path = finding.path(graph).to_owned();
        Self { finding, path, range, href, excerpt, help, suggestion, source, page_source }
    }
}

impl SourcePlace {
    fn of(traced: &TracedLink<'_>, replacement: Option<Replacement>) -> Self {
        let (content, raw) = (traced.file.content(), traced.raw());
        let position = traced.position();
        let length = LineCounter::new(raw).position(raw.len() as u32);
        let start_column = if length.line == 1 { position.column } else { 1 };
        Self {
            path: traced.file.display_path.clone(),
            position,
            end: Position {
                line: position.line + length.line - 1,
                column: start_column + length.column - 1,
            },
            no_edit: replacement.as_ref().and_then(|new| new.as_ref().err().copied()),
            replacement: replacement.and_then(Result::ok),
            excerpt: Excerpt::of(&content.text, traced.link().span),
        }
    }
}
