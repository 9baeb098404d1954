//! A GitLab Code Quality report.

use std::io::{self, Write};

use linkproof_rules::Level;
use serde_json::json;

use crate::Report;
use crate::annotation::Annotator;

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let issue =
        |check: &str, severity: &str, fingerprint: &str, text: &str, (path, line): (&str, u32)| {
            json!({
                "description": text,
                "check_name": check,
                "fingerprint": fingerprint,
                "severity": severity,
                "location": { "path": path, "lines": { "begin": line } },
            })
        };
    let annotator = Annotator::new(report);
    let findings = annotator.most_important_first().into_iter().map(|found| {
        let severity = if found.level == Level::Error { "major" } else { "minor" };
        issue(
            found.rule.name(),
            severity,
            &found.fingerprint,
            &found.text,
            (found.location.as_str(), found.start.map_or(1, |start| start.line)),
        )
    });
    let unreadable = report.graph.unreadable().into_iter().map(|file| {
        issue(
            "unreadable",
            "critical",
            &format!("unreadable:{}", file.path),
            &file.to_string(),
            (annotator.built_file(&file.path).as_str(), 1),
        )
    });
    let issues = unreadable.chain(findings);
    serde::Serializer::collect_seq(&mut serde_json::Serializer::pretty(&mut *out), issues)?;
    writeln!(out)
}
