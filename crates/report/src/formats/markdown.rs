//! GitHub-flavoured Markdown, for a job summary or a comment.

use std::io::{self, Write};

use linkproof_rules::advice;

use crate::formats::text::source_location;
use crate::summary::{Summary, counted, grouped};
use crate::{Report, plain};

/// With [`MAX_CELL`], this keeps the report under the 1 MiB that a job summary may have.
const MAX_ROWS: usize = 200;
const MAX_CELL: usize = 300;

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## linkproof\n\n{}", Summary::of(report))?;
    for advice in advice(report.graph, report.findings) {
        writeln!(out, "\n> {}", code(&advice))?;
    }
    let groups = report.findings.groups();
    if !groups.is_empty() {
        writeln!(out, "\n| Level | Rule | Finding | First place | Count |\n|---|---|---|---|--:|")?;
    }
    for group in report.describe_groups(&groups[..groups.len().min(MAX_ROWS)], 1).iter() {
        let first = &group.shown[0];
        let cause = &first.finding.cause;
        let help = first.help.as_ref().map_or(String::new(), |help| format!("<br>{}", code(help)));
        let place = code(&source_location(first).unwrap_or_else(|| report.location(first)));
        writeln!(
            out,
            "| {} | {} | {}{help} | {place} | {} |",
            first.finding.level,
            cause.rule,
            code(&cause.message),
            grouped(group.count)
        )?;
    }
    if groups.len() > MAX_ROWS {
        writeln!(out, "\nAnd {}.", counted(groups.len() - MAX_ROWS, "more cause"))?;
    }
    write_list("Could not be read", &report.graph.unreadable(), out)?;
    write_list("Fixed since the baseline", report.fixed, out)
}

fn write_list(heading: &str, items: &[impl ToString], out: &mut dyn Write) -> io::Result<()> {
    if !items.is_empty() {
        writeln!(out, "\n### {heading} ({})\n", grouped(items.len()))?;
    }
    items.iter().take(MAX_ROWS).try_for_each(|item| writeln!(out, "- {}", code(&item.to_string())))
}

/// A code span, the one place where GitHub makes no link, mention, emoji or formula of a text.
fn code(text: &str) -> String {
    let text = plain(text);
    let cut = text
        .char_indices()
        .nth(MAX_CELL)
        .map_or(text.to_string(), |(end, _)| format!("{}…", &text[..end]));
    let fence = "`".repeat(cut.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    // A table reads `|` even inside a span, and parsers disagree on a backslash before `\|`.
    format!("{fence} {} {fence}", cut.replace("\\|", "\\ |").replace('|', "\\|"))
}
