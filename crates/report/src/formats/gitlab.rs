//! A GitLab Code Quality report.

use std::io::{self, Write};

use linkproof_rules::Level;
use serde::Serialize;

use crate::Report;
use crate::annotation::Annotator;

#[derive(Serialize)]
struct Issue<'a> {
    check_name: &'a str,
    description: &'a str,
    fingerprint: &'a str,
    location: Location<'a>,
    severity: &'a str,
}

#[derive(Serialize)]
struct Location<'a> {
    lines: Lines,
    path: &'a str,
}

#[derive(Serialize)]
struct Lines {
    begin: u32,
}

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let annotator = Annotator::new(report);
    let findings = annotator.most_important_first(usize::MAX);
    let unreadable = report.graph.unreadable();
    writeln!(out, "[")?;
    for (number, file) in (1..).zip(&unreadable) {
        let path = annotator.built_file(&file.path);
        let issue = Issue {
            check_name: "unreadable",
            description: &file.to_string(),
            fingerprint: &format!("unreadable:{}", file.path),
            location: Location { lines: Lines { begin: 1 }, path: path.as_str() },
            severity: "critical",
        };
        serde_json::to_writer(&mut *out, &issue)?;
        if number < unreadable.len() + findings.len() {
            writeln!(out, ",")?;
        }
    }
    annotator.write_each(&findings, ",\n", out, |found, out| {
        let lines = Lines { begin: found.start.map_or(1, |start| start.line) };
        let issue = Issue {
            check_name: found.rule.name(),
            description: &found.text,
            fingerprint: &found.fingerprint,
            location: Location { lines, path: found.location.as_str() },
            severity: if found.level == Level::Error { "major" } else { "minor" },
        };
        Ok(serde_json::to_writer(out, &issue)?)
    })?;
    writeln!(out, "\n]")
}
