//! A finding as CI systems pin it to a file.

use foldhash::HashMap;
use linkproof_extract::Position;
use linkproof_rules::{Level, Rule};

use crate::Report;

pub(crate) struct Annotation {
    pub(crate) rule: Rule,
    pub(crate) level: Level,
    /// The message, with its help.
    pub(crate) text: String,
    /// The source file if it is known, else the built one.
    pub(crate) path: String,
    pub(crate) start: Option<Position>,
    pub(crate) end: Option<Position>,
    /// Unique in a report, and unchanged when lines move.
    pub(crate) fingerprint: String,
}

/// Errors come first, and within a level one finding of each cause comes before any repeat, since
/// these systems show only the first few.
pub(crate) fn most_important_first(report: &Report<'_>) -> Vec<Annotation> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    let mut annotations = Vec::new();
    for group in report.describe_groups(&report.findings.groups(), usize::MAX).iter() {
        for (rank, description) in group.shown.iter().enumerate() {
            let (cause, level) = (&description.finding.cause, description.finding.level);
            let identity = format!("{}:{}:{}", cause.rule, description.path, cause.subject);
            let repeat = *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
            let (path, start, end) = match &description.source {
                Some(source) => (source.path.clone(), Some(source.position), None),
                None => (
                    report.full_path(&description.path),
                    description.range.map(|(start, _)| start),
                    description.range.map(|(_, end)| end),
                ),
            };
            let text = description
                .help
                .as_ref()
                .map_or(cause.message.clone(), |help| format!("{}; {help}", cause.message));
            annotations.push((
                level,
                rank > 0,
                Annotation {
                    rule: cause.rule,
                    level,
                    text,
                    path,
                    start,
                    end,
                    fingerprint: format!("{identity}:{repeat}"),
                },
            ));
        }
    }
    annotations.sort_by_key(|&(level, is_repeat, _)| (level, is_repeat));
    annotations.into_iter().map(|(.., annotation)| annotation).collect()
}
