//! The findings that a site has accepted for now.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use linkproof_site::Graph;
use serde::{Deserialize, Serialize};

use crate::{Findings, Rule};

const VERSION: u64 = 1;
/// A finding on more pages than this is from a template, and so will be on each new page too.
const SITE_WIDE_PAGES: usize = 100;

/// Accepted findings by rule, target and page. It holds no positions, so it outlasts edits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// No pages means every page.
    entries: BTreeMap<(Rule, String), Option<BTreeSet<String>>>,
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
        "the baseline is in format version {0}, and this linkproof reads version {VERSION}; upgrade linkproof"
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
        // A merge can leave one target in two entries.
        for entry in serde_json::from_str::<File>(text).map_err(damaged)?.entries {
            let pages =
                baseline.entries.entry((entry.rule, entry.target)).or_insert(Some(BTreeSet::new()));
            pages.iter_mut().for_each(|pages| pages.extend(entry.pages.iter().cloned()));
            pages.take_if(|_| entry.site_wide);
        }
        Ok(baseline)
    }

    /// The baseline that accepts `findings`. It keeps those of `earlier`'s entries whose rule did
    /// not `run`.
    pub fn of(
        graph: &Graph,
        findings: &Findings,
        earlier: Self,
        run: impl Fn(Rule) -> bool,
    ) -> Self {
        let mut entries = earlier.entries;
        entries.retain(|(rule, _), _| !run(*rule));
        for ((rule, target), pages) in occurrences(graph, findings) {
            entries.insert(
                (rule, target.to_owned()),
                (pages.len() <= SITE_WIDE_PAGES).then_some(pages),
            );
        }
        Self { entries }
    }

    /// Takes the findings that it accepts out of `findings`, and gives those of its entries, among
    /// the rules that did `run`, that are now fixed.
    pub fn apply(
        &self,
        graph: &Graph,
        findings: &mut Findings,
        run: impl Fn(Rule) -> bool,
    ) -> Vec<BaselineEntry> {
        let found = occurrences(graph, findings);
        let fixed = self.entries.iter().filter(|((rule, _), _)| run(*rule)).filter_map(
            |(key, accepted)| {
                let remaining = match (found.get(&(key.0, &key.1)), accepted) {
                    (None, _) => accepted.clone(),
                    (Some(_), None) => return None,
                    (Some(pages), Some(accepted)) => {
                        Some(Some(accepted - pages).filter(|fixed| !fixed.is_empty())?)
                    }
                };
                Some(BaselineEntry::new(key, remaining))
            },
        );
        let fixed = fixed.collect();
        let total = findings.list.len();
        findings.list.retain(|finding| {
            let accepted = self.entries.get(&(finding.cause.rule, finding.cause.subject.clone()));
            !accepted.is_some_and(|pages| {
                pages
                    .as_ref()
                    .is_none_or(|pages| pages.contains(&*graph.source().path(finding.file)))
            })
        });
        findings.baselined = total - findings.list.len();
        fixed
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let mut entries: Vec<_> = self
            .entries
            .iter()
            .map(|(key, pages)| BaselineEntry::new(key, pages.clone()))
            .collect();
        entries.sort_by_key(|entry| entry.rule.name());
        let json = serde_json::to_string_pretty(&File { version: VERSION, entries });
        json.expect("strings and sets always serialise") + "\n"
    }
}

fn occurrences<'a>(
    graph: &Graph,
    findings: &'a Findings,
) -> BTreeMap<(Rule, &'a str), BTreeSet<String>> {
    let mut pages: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for finding in findings.all() {
        pages
            .entry((finding.cause.rule, &*finding.cause.subject))
            .or_default()
            .insert(graph.source().path(finding.file).into_owned());
    }
    pages
}

impl BaselineEntry {
    fn new((rule, target): &(Rule, String), pages: Option<BTreeSet<String>>) -> Self {
        Self {
            rule: *rule,
            target: target.clone(),
            site_wide: pages.is_none(),
            pages: pages.unwrap_or_default(),
        }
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
