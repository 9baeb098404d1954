//! Runs the rules over a graph.

use std::num::NonZeroU8;
use std::sync::Arc;

use foldhash::HashSet;
use linkproof_extract::Span;
use linkproof_site::{FileId, Graph};

use crate::cause::{Causes, SharedCause};
use crate::{Cause, ExternalAnswers, Level, Policy, Rule, external, faults, house_rules};

/// One occurrence.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What is wrong.
    pub cause: Arc<Cause>,
    /// [`Level::Error`] or [`Level::Warning`].
    pub level: Level,
    /// The document that holds it.
    pub file: FileId,
    pub(crate) place: Place,
    /// The same for equal causes, and less than the number of causes.
    pub(crate) cause_number: u32,
    /// Likewise for equal rules and messages.
    pub(crate) group_number: u32,
}

impl Finding {
    /// Whether it is on a link.
    pub fn is_on_link(&self) -> bool {
        matches!(self.place, Place::Link { .. })
    }
}

/// Where in its document a finding is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Document,
    Span(Span),
    Link {
        index: u32,
        offset: Option<u32>,
        attribute_length: Option<NonZeroU8>,
        is_marked_ignored: bool,
    },
}

impl Place {
    pub(crate) fn of_link(index: usize, link: &linkproof_extract::Link<'_>) -> Self {
        Self::Link {
            index: index as u32,
            offset: link.span.map(|span| span.start),
            attribute_length: None,
            is_marked_ignored: link.ignored,
        }
    }

    fn order(self) -> (Option<u32>, u32) {
        match self {
            Self::Document => (None, 0),
            Self::Span(span) => (Some(span.start), 0),
            Self::Link { index, offset, .. } => (offset, index),
        }
    }
}

/// The findings of a run, sorted by path and position.
#[derive(Debug, Default)]
pub struct Findings {
    pub(crate) list: Vec<Finding>,
    /// Those that an ignore or `data-proofer-ignore` took out.
    pub ignored: Vec<Finding>,
    /// If external links were checked: the URLs that were not asked for, or gave no proof.
    pub(crate) undecided_urls: Option<HashSet<String>>,
    /// How many pages the policy leaves unchecked.
    pub excluded_pages: usize,
    /// How many more the baseline holds.
    pub baselined: usize,
    /// The indices of the policy's ignores that matched nothing.
    pub unused_ignores: Vec<usize>,
}

/// Checks `graph`. External links are judged if there are `external` answers.
pub fn check(graph: &Graph, policy: &Policy, external: Option<&ExternalAnswers>) -> Findings {
    let recorder = Recorder { graph, policy, causes: Causes::default() };
    let mut list = faults::check(&recorder);
    list.extend(house_rules::check(&recorder));
    list.extend(external.into_iter().flat_map(|answers| external::check(&recorder, answers)));
    list.sort_by_key(|finding| (finding.file, finding.place.order(), finding.cause.rule));

    let excluded_pages =
        graph.files().filter(|&file| recorder.is_excluded(file) && graph.is_page(file)).count();
    let mut findings = Findings {
        list,
        excluded_pages,
        undecided_urls: external.map(ExternalAnswers::undecided_urls),
        ..Findings::default()
    };
    let mut is_used = vec![false; policy.ignores.len()];
    external
        .into_iter()
        .flat_map(|answers| &answers.used_ignores)
        .for_each(|&index| is_used[index] = true);
    findings.apply_ignores(graph, policy, is_used);
    findings
}

/// Makes findings of causes, as the policy says.
pub(crate) struct Recorder<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) policy: &'a Policy,
    pub(crate) causes: Causes,
}

impl Recorder<'_> {
    pub(crate) fn record(&self, cause: Cause, file: FileId, place: Place) -> Option<Finding> {
        self.record_with(cause.rule, file, place, || self.causes.share(cause))
    }

    /// Asks for the cause only if the policy wants the finding, as a shared cause is kept.
    pub(crate) fn record_with(
        &self,
        rule: Rule,
        file: FileId,
        place: Place,
        cause: impl FnOnce() -> SharedCause,
    ) -> Option<Finding> {
        let level = self.policy.level(rule);
        (level != Level::Off && !self.is_excluded(file)).then(|| {
            let SharedCause { cause, number, group_number } = cause();
            Finding { cause, level, file, place, cause_number: number, group_number }
        })
    }

    fn is_excluded(&self, file: FileId) -> bool {
        !self.policy.exclude.is_empty() && self.policy.excludes(&self.graph.source().path(file))
    }
}

impl Findings {
    /// Every finding.
    pub fn all(&self) -> &[Finding] {
        &self.list
    }

    /// How many findings are at `level`.
    pub fn count(&self, level: Level) -> usize {
        self.list.iter().filter(|finding| finding.level == level).count()
    }

    /// The indices of the findings, grouped by rule and message. The gravest rule comes first, and
    /// within a rule the group that occurs first.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = self.slots_by(|finding| finding.group_number, Vec::new());
        for (index, finding) in self.list.iter().enumerate() {
            groups[finding.group_number as usize].push(index);
        }
        groups.retain(|group| !group.is_empty());
        groups.sort_by_key(|group| {
            (self.list[group[0]].level, self.list[group[0]].cause.rule, group[0])
        });
        groups
    }

    /// How many [groups](Self::groups) have a finding that `counts`.
    pub fn count_groups(&self, counts: impl Fn(&Finding) -> bool) -> usize {
        let mut has_one = self.slots_by(|finding| finding.group_number, false);
        for finding in self.list.iter().filter(|finding| counts(finding)) {
            has_one[finding.group_number as usize] = true;
        }
        has_one.into_iter().filter(|&has_one| has_one).count()
    }

    /// A slot for the `number` of each finding.
    pub(crate) fn slots_by<T: Clone>(
        &self,
        number: impl Fn(&Finding) -> u32,
        initial: T,
    ) -> Vec<T> {
        vec![initial; self.list.iter().map(number).max().map_or(0, |last| last as usize + 1)]
    }

    fn apply_ignores(&mut self, graph: &Graph, policy: &Policy, mut is_used: Vec<bool>) {
        let needs_hrefs = policy.ignores.iter().any(|ignore| ignore.url.is_some());
        let mut hrefs = if needs_hrefs { self.hrefs(graph) } else { Vec::new() }.into_iter();
        let origin = &graph.site_url().root()[..url::Position::BeforePath];
        let ignored = self.list.extract_if(.., |finding| {
            let mut is_ignored =
                matches!(finding.place, Place::Link { is_marked_ignored: true, .. });
            if policy.ignores.is_empty() {
                return is_ignored;
            }
            let (href, url) = (hrefs.next().flatten(), finding.cause.url.as_deref());
            let from_origin = url.and_then(|url| url.strip_prefix(origin));
            let spellings: Vec<_> =
                [href.as_deref().map(str::trim), url, from_origin].into_iter().flatten().collect();
            let path = graph.source().path(finding.file);
            for (ignore, is_used) in policy.ignores.iter().zip(&mut is_used) {
                let is_match = ignore.matches(finding.cause.rule, &path, &spellings);
                *is_used |= is_match;
                is_ignored |= is_match;
            }
            is_ignored
        });
        self.ignored = ignored.collect();
        self.unused_ignores = (0..is_used.len()).filter(|&index| !is_used[index]).collect();
    }
}
