//! The findings of a run.

pub(crate) mod cause;
pub(crate) mod external_requests;
pub(crate) mod first_reading;
mod ignoring;
mod links;
pub(crate) mod run;
pub(crate) mod status;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use linkproof_compare::{Comparison, Moves, Redirects};
use linkproof_files::FileId;
use linkproof_site::{Graph, LinkId, UncheckedReason, Use, Verdicts};

use self::cause::Cause;
use self::status::{Status, Statuses};
use crate::OldFindings;
use crate::checks::Rule;
use crate::checks::definition::{Level, Place};

/// One reported fault, in one place.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The rule and the message.
    pub cause: Arc<Cause>,
    /// [`Level::Error`] or [`Level::Warning`].
    pub level: Level,
    /// The document that holds it. The root page stands in for a page that was removed.
    pub file: FileId,
    /// The file that it is written in: the document, or a server-side include of that.
    pub written_in: FileId,
    /// Its place in the document.
    pub place: Place,
    /// A small index that is equal for findings with the same cause.
    pub cause_number: u32,
    /// A small index that is equal for findings with the same rule and message.
    pub group_number: u32,
}

impl Finding {
    /// The path of its document from the site's root, or that of the page that was removed.
    pub fn path<'a>(&'a self, graph: &'a Graph) -> &'a str {
        match &self.cause.removal {
            Some(removal) => &removal.path,
            None => graph.site().path(self.written_in),
        }
    }

    /// Whether it says that a visitor meets a broken link, whatever level its rule was given.
    pub fn is_broken_link(&self) -> bool {
        let cause = &self.cause;
        cause.rule.text().level == Level::Error && !cause.is_harmless && cause.removal.is_none()
    }

    /// The link that it is on, if it is on one.
    pub fn link(&self) -> Option<Use> {
        let Place::Link(used) = self.place else { return None };
        Some(used)
    }
}

/// Key for merging the findings that one line of an included file causes on many pages.
#[derive(Debug, PartialEq, Eq, Hash)]
struct IncludedFinding {
    origin: (FileId, Option<u32>),
    cause_number: u32,
}

impl IncludedFinding {
    fn of(graph: &Graph, finding: &Finding) -> Option<Self> {
        graph.includes()?.is_included(finding.written_in).then(|| Self {
            origin: finding.place.origin(graph, finding.file),
            cause_number: finding.cause_number,
        })
    }
}

/// The findings of a run, sorted by path and position.
#[derive(Debug, Default)]
pub struct Findings {
    pub(crate) list: Vec<Finding>,
    /// The findings that an ignore or `data-proofer-ignore` took out.
    pub ignored: Vec<Finding>,
    /// The links that go through a redirect with a dead target. They are reported only if a
    /// baseline accepts the finding on that redirect.
    pub(crate) through_dead_rules: Vec<Finding>,
    /// If external links were checked: the URLs that were not asked for, or gave no proof.
    undecided_urls: Option<HashSet<String>>,
    /// How many pages the policy leaves unchecked.
    pub excluded_pages: usize,
    /// How many findings the baseline removed.
    pub baselined: usize,
    /// With `--only-new`, the findings of the previous deploy. See [`Self::leave_out_old`].
    pub previous: Option<OldFindings>,
    /// The number of findings that `--only-new` left out.
    pub old_findings: usize,
    /// The number of external URLs that `--only-new` kept from being requested.
    pub old_urls: usize,
    /// The indices of the policy's ignores that matched nothing.
    pub unused_ignores: Vec<usize>,
    /// The indices of the policy's excludes that matched nothing.
    pub unused_excludes: Vec<usize>,
    /// The verdict on each distinct link.
    pub verdicts: Verdicts,
    statuses: Statuses,
    including_pages: HashMap<IncludedFinding, Vec<FileId>>,
    /// The comparison with the previous deploy, if there is one.
    pub(crate) comparison: Option<Comparison>,
}

impl Findings {
    /// Every finding.
    pub fn all(&self) -> &[Finding] {
        &self.list
    }

    /// The findings of one document.
    pub fn in_file(&self, file: FileId) -> &[Finding] {
        let from_file = &self.list[self.list.partition_point(|finding| finding.file < file)..];
        &from_file[..from_file.partition_point(|finding| finding.file == file)]
    }

    /// Where pages and anchors went since the previous deploy. Without one, nothing has moved.
    pub fn moves(&self) -> &Moves {
        static NONE: LazyLock<Moves> = LazyLock::new(Moves::default);
        self.comparison.as_ref().map_or(&NONE, |comparison| &comparison.moves)
    }

    /// The redirects for the pages that moved since the previous deploy.
    pub fn redirects(&self, graph: &Graph, accept_guesses: bool) -> Redirects {
        let ignored = self.ignored.iter().filter(|finding| finding.cause.rule == Rule::RemovedPage);
        let accepted: HashSet<_> = ignored
            .filter_map(|finding| Some(finding.cause.removal.as_ref()?.url.path()))
            .collect();
        let no_changes = Comparison::default();
        Redirects::of(
            graph,
            self.comparison.as_ref().unwrap_or(&no_changes),
            &accepted,
            accept_guesses,
        )
    }

    /// The number of URLs of the previous deploy for which the host's answer cannot be known.
    pub fn count_unchecked_old_urls(&self) -> usize {
        self.comparison.as_ref().map_or(0, |comparison| comparison.unchecked)
    }

    /// Adds findings of this run, each in its place.
    pub(crate) fn insert(&mut self, more: Vec<Finding>) {
        self.list.extend(more);
        self.list.sort_by_key(|finding| (finding.file, finding.place.order(), finding.cause.rule));
    }

    /// Whether the run had the inputs, such as a previous deploy, to check `rule` on `subject`.
    pub(crate) fn has_looked_at(&self, rule: Rule, subject: &str) -> bool {
        match rule {
            // An internal link's subject is a path.
            Rule::RedirectedLink if !subject.contains("://") => true,
            Rule::BrokenExternal | Rule::UnverifiedExternal | Rule::RedirectedLink => {
                self.undecided_urls.as_ref().is_some_and(|urls| !urls.contains(subject))
            }
            Rule::RemovedPage | Rule::RemovedAnchor => self.comparison.is_some(),
            _ => true,
        }
    }

    /// Keeps one of the findings that have the same cause on the same line of an included file.
    fn merge_included(&mut self, graph: &Graph) {
        self.list.retain(|finding| {
            let Some(included) = IncludedFinding::of(graph, finding) else { return true };
            let pages = self.including_pages.entry(included).or_default();
            pages.push(finding.file);
            pages.len() == 1
        });
    }

    /// The document of `finding`, or every page that it stands for if it is in an included file.
    pub fn documents_of<'a>(&'a self, graph: &Graph, finding: &'a Finding) -> &'a [FileId] {
        let included = IncludedFinding::of(graph, finding);
        match included.and_then(|included| self.including_pages.get(&included)) {
            Some(pages) => pages,
            None => std::slice::from_ref(&finding.file),
        }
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
    pub fn slots_by<T: Clone>(&self, number: impl Fn(&Finding) -> u32, initial: T) -> Vec<T> {
        vec![initial; self.list.iter().map(number).max().map_or(0, |last| last as usize + 1)]
    }

    /// The number of links that could not be judged, by reason. `unchecked-link` lists these.
    pub fn unchecked_links(&self) -> &BTreeMap<UncheckedReason, usize> {
        &self.statuses.unchecked
    }

    /// The state of `link` in the document `from`.
    #[inline]
    pub fn status(&self, graph: &Graph, from: FileId, link: LinkId) -> Status {
        self.statuses.get(graph, &self.verdicts, from, link)
    }
}
