//! A GitLab Code Quality report.

use std::io::{self, Write};

use linkproof_rules::Level;
use serde_json::json;

use crate::Report;
use crate::annotation::most_important_first;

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
    let findings = most_important_first(report).into_iter().map(|found| {
        let severity = if found.level == Level::Error { "major" } else { "minor" };
        issue(
            found.rule.name(),
            severity,
            &found.fingerprint,
            &found.text,
            (&found.path, found.start.map_or(1, |start| start.line)),
        )
    });
    let unreadable = report.graph.unreadable().into_iter().map(|file| {
        issue(
            "unreadable",
            "critical",
            &format!("unreadable:{}", file.path),
            &file.to_string(),
            (&report.full_path(&file.path), 1),
        )
    });
    let issues = unreadable.chain(findings);
    serde::Serializer::collect_seq(&mut serde_json::Serializer::pretty(&mut *out), issues)?;
    writeln!(out)
}
