//! The figures that close a report.

use std::fmt;

use linkproof_rules::{Finding, Level, Rule};
use serde::Serialize;

use crate::Report;

#[derive(Serialize)]
pub(crate) struct Summary {
    pub(crate) pages: usize,
    pub(crate) links: usize,
    pub(crate) anchors: usize,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
    #[serde(skip_serializing_if = "is_zero")]
    ignored: usize,
    #[serde(skip_serializing_if = "is_zero")]
    excluded: usize,
    #[serde(skip_serializing_if = "is_zero")]
    baselined: usize,
    #[serde(skip_serializing_if = "is_zero")]
    unreadable: usize,
    /// The errors that are broken links rather than denied warnings, and their distinct causes.
    #[serde(skip)]
    broken: (usize, usize),
    /// The errors that are URLs of the previous deploy.
    #[serde(skip)]
    removed: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Summary {
    pub(crate) fn of(report: &Report<'_>) -> Self {
        let (totals, findings) = (report.graph.totals(), report.findings);
        let is_removed = |finding: &Finding| {
            finding.level == Level::Error && finding.cause.rule == Rule::RemovedPage
        };
        let is_broken = |finding: &Finding| {
            finding.level == Level::Error
                && finding.cause.rule.text().level == Level::Error
                && !is_removed(finding)
        };
        Self {
            pages: totals.pages,
            links: totals.links,
            anchors: totals.anchors,
            errors: findings.count(Level::Error),
            warnings: findings.count(Level::Warning),
            ignored: findings.ignored.len(),
            excluded: findings.excluded_pages,
            baselined: findings.baselined,
            unreadable: report.graph.unreadable().len(),
            removed: findings.all().iter().filter(|finding| is_removed(finding)).count(),
            broken: (
                findings.all().iter().filter(|finding| is_broken(finding)).count(),
                findings.count_groups(is_broken),
            ),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (links, targets) = self.broken;
        let mut clauses = vec![match (links, self.baselined, self.unreadable) {
            (0, _, 1..) => "Incomplete".to_owned(),
            (0, 0, _) => "No broken links".to_owned(),
            (0, ..) => "No new broken links".to_owned(),
            _ => format!("{} in {}", counted(targets, "broken target"), counted(links, "link")),
        }];
        let others = [
            (self.removed, "removed page", ""),
            (
                self.errors - links - self.removed,
                if links + self.removed > 0 { "other error" } else { "error" },
                "",
            ),
            (self.warnings, "warning", ""),
            (self.ignored, "finding", " ignored"),
            (self.baselined, "finding", " in the baseline"),
            (self.excluded, "page", " excluded"),
            (self.unreadable, "file", " could not be read"),
        ];
        clauses.extend(
            others
                .iter()
                .filter(|(count, ..)| *count > 0)
                .map(|(count, noun, state)| counted(*count, noun) + state),
        );
        write!(
            formatter,
            "{}. Checked {} and {}.",
            clauses.join("; "),
            counted(self.pages, "page"),
            counted(self.links, "link")
        )
    }
}

/// `1 link`, `1,204 links`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `1,204`.
pub(crate) fn grouped(count: usize) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", grouped(count / 1000), count % 1000)
    }
}
