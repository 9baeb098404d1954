//! What the JSON formats say of the site as a whole.

use std::collections::BTreeMap;

use linkproof_site::{Clue, Guess, Host};
use serde::Serialize;

use crate::Report;

const VERSION: u32 = 1;

#[derive(Serialize)]
pub(super) struct SiteView {
    version: u32,
    site_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<&'static str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    inferred: BTreeMap<&'static str, ClueView>,
}

#[derive(Serialize)]
struct ClueView {
    value: String,
    evidence: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passed_over: Vec<Self>,
}

impl SiteView {
    pub(super) fn of(report: &Report<'_>) -> Self {
        let entry = |guess: &Guess| {
            let passed_over = guess.passed_over.iter().map(ClueView::of).collect();
            (guess.taken.setting.key(), ClueView { passed_over, ..ClueView::of(&guess.taken) })
        };
        Self {
            version: VERSION,
            site_url: report.graph.site_url().to_string(),
            host: report.graph.source().host().map(Host::name),
            inferred: report.inferred.iter().map(entry).collect(),
        }
    }
}

impl ClueView {
    fn of(Clue { setting, source }: &Clue) -> Self {
        Self { value: setting.to_string(), evidence: source.to_string(), passed_over: Vec::new() }
    }
}
