//! The findings that a site has accepted for now.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use linkproof_site::Graph;
use serde::{Deserialize, Serialize};

use crate::checks::Rule;
use crate::findings::{Finding, Findings};
use crate::policy::Policy;

const VERSION: u64 = 1;
/// A finding on more pages than this is from a template, and so will be on each new page too.
const SITE_WIDE_PAGES: usize = 100;

/// Accepted findings by rule, target and page. It holds no positions, so it outlasts edits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    entries: Entries,
}

type Entries = BTreeMap<(Rule, String), Pages>;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Pages {
    SiteWide,
    Listed(BTreeSet<String>),
}

impl Pages {
    fn contains(&self, page: &str) -> bool {
        match self {
            Self::SiteWide => true,
            Self::Listed(pages) => pages.contains(page),
        }
    }
}

/// Adds to an entry. A merge of two branches can also leave one target in two entries.
fn add(entries: &mut Entries, key: (Rule, String), more: Pages) {
    match (entries.entry(key).or_insert(Pages::Listed(BTreeSet::new())), more) {
        (Pages::Listed(pages), Pages::Listed(more)) => pages.extend(more),
        (pages, _) => *pages = Pages::SiteWide,
    }
}

/// One rule and target, with the pages that it is accepted on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    rule: Rule,
    target: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    site_wide: bool,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pages: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    entries: Vec<BaselineEntry>,
}

/// Why a text is no baseline that this version can use.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BaselineError {
    /// It is malformed.
    #[error("the baseline is damaged: {message}")]
    Damaged {
        /// The line of the fault.
        line: usize,
        /// What is wrong there.
        message: String,
    },
    /// It is in another format version.
    #[error(
        "the baseline is in format version {0}, and this linkproof reads only version {VERSION}"
    )]
    Version(u64),
}

impl Baseline {
    /// Reads a baseline file's text.
    ///
    /// # Errors
    ///
    /// If it is damaged or newer. It is never read as empty.
    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        let damaged = |error: serde_json::Error| {
            let message = error.to_string();
            let message = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(message, _)| message)
                .to_owned();
            BaselineError::Damaged { line: error.line().max(1), message }
        };
        match serde_json::from_str::<Head>(text).map_err(damaged)?.version {
            VERSION => {}
            other => return Err(BaselineError::Version(other)),
        }
        let mut baseline = Self::default();
        for entry in serde_json::from_str::<File>(text).map_err(damaged)?.entries {
            let pages = if entry.site_wide { Pages::SiteWide } else { Pages::Listed(entry.pages) };
            add(&mut baseline.entries, (entry.rule, entry.target), pages);
        }
        Ok(baseline)
    }

    /// The baseline that accepts `findings`, and what this one holds that the run did not look at.
    #[must_use]
    pub fn updated(&self, graph: &Graph, policy: &Policy, findings: &Findings) -> Self {
        let mut entries = occurrences(graph, findings.all());
        for pages in entries
            .values_mut()
            .filter(|pages| matches!(pages, Pages::Listed(pages) if pages.len() > SITE_WIDE_PAGES))
        {
            *pages = Pages::SiteWide;
        }
        for (key, pages) in self.sort_absent(graph, policy, findings).0 {
            add(&mut entries, key, pages);
        }
        Self { entries }
    }

    /// Takes the findings that it accepts out of `findings`, and gives its entries that are now fixed.
    pub fn apply(
        &self,
        graph: &Graph,
        policy: &Policy,
        findings: &mut Findings,
    ) -> Vec<BaselineEntry> {
        let (_, fixed) = self.sort_absent(graph, policy, findings);
        let total = findings.list.len();
        findings.list.retain(|finding| {
            let accepted = self.entries.get(&(finding.cause.rule, finding.cause.subject.clone()));
            !accepted.is_some_and(|pages| pages.contains(&graph.source().path(finding.file)))
        });
        findings.baselined = total - findings.list.len();
        fixed.iter().map(BaselineEntry::new).collect()
    }

    /// What it holds and `findings` does not: the part that the run could not have found, because it
    /// was off, excluded, ignored or gave no answer, and the part that is fixed.
    fn sort_absent(
        &self,
        graph: &Graph,
        policy: &Policy,
        findings: &Findings,
    ) -> (Entries, Entries) {
        let (found, ignored) =
            (occurrences(graph, findings.all()), occurrences(graph, &findings.ignored));
        let is_complete = graph.unreadable().is_empty();
        let (mut unknown, mut fixed) = (Entries::new(), Entries::new());
        for (key @ (rule, target), accepted) in &self.entries {
            let is_external = matches!(rule, Rule::BrokenExternal | Rule::UnverifiedExternal);
            let was_checked = is_complete
                && policy.is_on(*rule)
                && (!is_external
                    || findings.undecided_urls.as_ref().is_some_and(|urls| !urls.contains(target)));
            match accepted {
                Pages::SiteWide if found.contains_key(key) && findings.excluded_pages == 0 => {}
                Pages::SiteWide => {
                    let is_fixed =
                        was_checked && findings.excluded_pages == 0 && !ignored.contains_key(key);
                    add(
                        if is_fixed { &mut fixed } else { &mut unknown },
                        key.clone(),
                        Pages::SiteWide,
                    );
                }
                Pages::Listed(pages) => {
                    let is_in = |entries: &Entries, page| {
                        entries.get(key).is_some_and(|pages| pages.contains(page))
                    };
                    for page in pages.iter().filter(|page| !is_in(&found, page)) {
                        let is_fixed =
                            was_checked && !policy.excludes(page) && !is_in(&ignored, page);
                        add(
                            if is_fixed { &mut fixed } else { &mut unknown },
                            key.clone(),
                            Pages::Listed([page.clone()].into()),
                        );
                    }
                }
            }
        }
        (unknown, fixed)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let mut entries: Vec<_> = self.entries.iter().map(BaselineEntry::new).collect();
        entries.sort_by_key(|entry| entry.rule.name());
        let json = serde_json::to_string_pretty(&File { version: VERSION, entries });
        json.expect("strings and sets always serialise") + "\n"
    }
}

fn occurrences(graph: &Graph, findings: &[Finding]) -> Entries {
    let mut entries = Entries::new();
    for Finding { cause, file, .. } in findings {
        add(
            &mut entries,
            (cause.rule, cause.subject.clone()),
            Pages::Listed([graph.source().path(*file).into_owned()].into()),
        );
    }
    entries
}

impl BaselineEntry {
    fn new(((rule, target), pages): (&(Rule, String), &Pages)) -> Self {
        let (site_wide, pages) = match pages {
            Pages::SiteWide => (true, BTreeSet::new()),
            Pages::Listed(pages) => (false, pages.clone()),
        };
        Self { rule: *rule, target: target.clone(), site_wide, pages }
    }
}

impl fmt::Display for BaselineEntry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", format!("{} {}", self.rule, self.target).trim_end())?;
        match (self.pages.first(), self.pages.len()) {
            (None, _) => write!(formatter, ", site-wide"),
            (Some(page), 1) => write!(formatter, " in {page}"),
            (Some(page), count) => write!(formatter, " in {page} and {} more", count - 1),
        }
    }
}
