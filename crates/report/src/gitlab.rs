//! A GitLab Code Quality report.

use std::io::{self, Write};

use linkproof_rules::Level;
use serde_json::json;

use crate::Report;
use crate::annotation::most_important_first;

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let issues = most_important_first(report).into_iter().map(|annotation| {
        json!({
            "description": annotation.text,
            "check_name": annotation.rule,
            "fingerprint": annotation.fingerprint,
            "severity": if annotation.level == Level::Error { "major" } else { "minor" },
            "location": { "path": annotation.path, "lines": { "begin": annotation.start.map_or(1, |start| start.line) } },
        })
    });
    serde::Serializer::collect_seq(&mut serde_json::Serializer::pretty(&mut *out), issues)?;
    writeln!(out)
}
