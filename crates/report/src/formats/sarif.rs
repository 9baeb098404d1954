//! SARIF 2.1.0, within what GitHub code scanning takes.

use std::io::{self, Write};

use linkproof_extract::Position;
use linkproof_rules::{Level, Rule};
use linkproof_site::encoded_path;
use serde_json::{Value, json};

use crate::Report;
use crate::annotation::{Annotation, most_important_first};

/// GitHub rejects a run with more.
const MAX_RESULTS: usize = 25_000;

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let annotations = most_important_first(report);
    let unreadable = report.graph.unreadable();
    let left_out = annotations.len().saturating_sub(MAX_RESULTS);
    let notification =
        |level: &str, text: String| json!({ "level": level, "message": message(&text) });
    let mut notifications: Vec<_> =
        unreadable.iter().map(|file| notification("error", file.to_string())).collect();
    notifications.extend(
        (left_out > 0)
            .then(|| notification("warning", format!("{left_out} further findings are left out"))),
    );
    let is_crawl = report.graph.source().host().is_none();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "linkproof",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Rule::ALL.iter().map(|&rule| descriptor(rule)).collect::<Vec<_>>(),
            } },
            "invocations": [{ "executionSuccessful": unreadable.is_empty(), "toolExecutionNotifications": notifications }],
            "columnKind": "unicodeCodePoints",
            "results": annotations.iter().take(MAX_RESULTS).map(|annotation| result(annotation, is_crawl)).collect::<Vec<_>>(),
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn descriptor(rule: Rule) -> Value {
    let text = rule.text();
    json!({
        "id": text.name,
        "shortDescription": { "text": text.summary },
        "fullDescription": { "text": text.explanation },
        "help": { "text": format!("{} For example: {}", text.explanation, text.example) },
        "defaultConfiguration": match text.level {
            Level::Off => json!({ "enabled": false }),
            level => json!({ "level": level }),
        },
    })
}

fn result(annotation: &Annotation, is_crawl: bool) -> Value {
    let start = annotation.start.unwrap_or(Position { line: 1, column: 1 });
    let end = annotation.end.unwrap_or(start);
    let is_url = is_crawl && annotation.path.contains("://");
    let uri = if is_url {
        annotation.path.clone()
    } else {
        encoded_path(annotation.path.as_bytes()).replace(':', "%3A")
    };
    json!({
        "ruleId": annotation.rule,
        "level": annotation.level,
        "message": message(&annotation.text),
        "locations": [{ "physicalLocation": {
            // RFC 3986 allows fewer characters in a path than browsers do.
            "artifactLocation": { "uri": uri.replace('[', "%5B").replace(']', "%5D").replace('|', "%7C") },
            "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
        } }],
        "partialFingerprints": { "linkproof/v1": annotation.fingerprint },
    })
}

/// Brackets would make a link (§3.11.6), and braces a placeholder (§3.11.5).
fn message(text: &str) -> Value {
    let escapes = [("\\", "\\\\"), ("[", "\\["), ("]", "\\]"), ("{", "{{"), ("}", "}}")];
    json!({ "text": escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to)) })
}
