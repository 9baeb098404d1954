//! The baseline's file.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::pages::{Checksums, Pages};
use super::{Accepted, Baseline};
use crate::checks::Rule;

/// Version 2 only adds fields, and each keeps version 1's meaning where it is absent.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    entries: Vec<BaselineEntry>,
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
    /// Of the pages of a site-wide entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checksums: Option<Checksums>,
    /// For the dead target of a rule: the pages whose links the rule answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    used_by: Option<Pages>,
}

/// Why a text is no baseline that this version can use.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BaselineError {
    #[error("the baseline is damaged: {message}")]
    Damaged { line: usize, message: String },
    #[error(
        "the baseline is in format version {0}, and this linkproof reads versions 1 to {VERSION}"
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
            let message =
                message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            BaselineError::Damaged { line: error.line().max(1), message: message.to_owned() }
        };
        let version = serde_json::from_str::<Head>(text).map_err(damaged)?.version;
        if !(1..=VERSION).contains(&version) {
            return Err(BaselineError::Version(version));
        }
        let mut baseline = Self::default();
        for entry in serde_json::from_str::<File>(text).map_err(damaged)?.entries {
            let pages = match (entry.site_wide, entry.checksums) {
                (false, _) => Pages::Listed(entry.pages),
                (true, Some(checksums)) => Pages::SiteWide(checksums),
                (true, None) => Pages::Any,
            };
            baseline.add((entry.rule, entry.target), Accepted { pages, used_by: entry.used_by });
        }
        Ok(baseline)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let mut entries = self.written_entries();
        entries.sort_by_key(|entry| entry.rule.name());
        let json = serde_json::to_string_pretty(&File { version: VERSION, entries });
        json.expect("strings and sets always serialise") + "\n"
    }

    /// Its entries as a report names them.
    pub(super) fn reported_entries(&self) -> Vec<BaselineEntry> {
        let entries = self.written_entries().into_iter();
        entries.map(|entry| BaselineEntry { checksums: None, used_by: None, ..entry }).collect()
    }

    fn written_entries(&self) -> Vec<BaselineEntry> {
        let entries = self.entries.clone().into_iter().map(|((rule, target), accepted)| {
            let site_wide = !matches!(accepted.pages, Pages::Listed(_));
            let (pages, checksums) = match accepted.pages {
                Pages::Listed(pages) => (pages, None),
                Pages::SiteWide(checksums) => (BTreeSet::new(), Some(checksums)),
                Pages::Any => (BTreeSet::new(), None),
            };
            BaselineEntry { rule, target, site_wide, pages, checksums, used_by: accepted.used_by }
        });
        entries.collect()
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
