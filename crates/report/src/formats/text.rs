//! The grouped report for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use linkproof_rules::{Description, Level, advice};
use unicode_width::UnicodeWidthStr;

use crate::report::Group;
use crate::summary::{Summary, counted, grouped};
use crate::{Report, RunStatus, plain};

const WARNINGS_PER_RULE: usize = 3;
const FIXED_ENTRIES: usize = 20;

pub(crate) const BOLD: Style = Style::new().bold();
const FRAME: Style = AnsiColor::Blue.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();

pub(crate) fn style_of(level: Level) -> Style {
    if level == Level::Error { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold()
}

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    for advice in advice(report.graph, report.findings) {
        writeln!(out, "{FRAME}note{FRAME:#}{BOLD}: {}{BOLD:#}\n", plain(&advice))?;
    }
    let all = report.findings.all();
    let groups = report.findings.groups();
    let mut shown = Vec::new();
    // For each rule: how many of its groups are shown, and how many findings are not.
    let mut rules = Vec::new();
    for of_rule in
        groups.chunk_by(|left, right| all[left[0]].cause.rule == all[right[0]].cause.rule)
    {
        let first = &all[of_rule[0][0]];
        let count = if report.verbose || first.level == Level::Error {
            of_rule.len()
        } else {
            of_rule.len().min(WARNINGS_PER_RULE)
        };
        shown.extend(&of_rule[..count]);
        rules.push((first, count, of_rule[count..].iter().map(Vec::len).sum::<usize>()));
    }
    let described = report.describe_groups(&shown, if report.verbose { usize::MAX } else { 2 });
    let mut shown = described.iter();
    for (first, count, hidden) in rules {
        shown.by_ref().take(count).try_for_each(|group| write_group(report, &group, out))?;
        if hidden > 0 {
            let (style, rule) = (style_of(first.level), first.cause.rule);
            writeln!(
                out,
                "{style}warning[{rule}]{style:#}: {} more; --verbose shows them\n",
                grouped(hidden)
            )?;
        }
    }
    write_fixed(report, out)?;
    let summary = Summary::of(report);
    let style = if report.status() == RunStatus::Passed { GOOD } else { style_of(Level::Error) };
    writeln!(out, "{style}{summary}{style:#}")
}

fn write_group(report: &Report<'_>, group: &Group<'_>, out: &mut dyn Write) -> io::Result<()> {
    let [first, others @ ..] = group.shown else { return Ok(()) };
    let (cause, level) = (&first.finding.cause, first.finding.level);
    let style = style_of(level);
    writeln!(
        out,
        "{style}{level}[{}]{style:#}{BOLD}: {}{BOLD:#}",
        cause.rule,
        plain(&cause.message)
    )?;
    let line = first.range.map_or(String::new(), |(start, _)| start.line.to_string());
    let gutter = " ".repeat(line.len().max(1));
    writeln!(out, "{gutter}{FRAME}-->{FRAME:#} {}", plain(&report.location(first)))?;
    if let Some(excerpt) = &first.excerpt {
        let shown = |text: &str| plain(&text.replace('\t', " ")).into_owned();
        let (before, value) = (shown(&excerpt.before), shown(&excerpt.value));
        writeln!(out, "{gutter} {FRAME}|{FRAME:#}")?;
        writeln!(
            out,
            "{FRAME}{line} |{FRAME:#} {}",
            shown(&[&*excerpt.before, &excerpt.value, &excerpt.after].concat())
        )?;
        writeln!(
            out,
            "{gutter} {FRAME}|{FRAME:#} {}{style}{}{style:#}",
            " ".repeat(before.width()),
            "^".repeat(value.width().max(1))
        )?;
    }
    let mut note = |text: String| writeln!(out, "{gutter} {FRAME}={FRAME:#} {}", plain(&text));
    if let Some(source) = source_location(first) {
        note(format!("written in {source}"))?;
    }
    if let Some(help) = &first.help {
        note(format!("help: {help}"))?;
    }
    let also = if first.finding.link().is_some() { "also linked from" } else { "also at" };
    let more = Some(group.count - group.shown.len())
        .filter(|&more| more > 0)
        .map_or(String::new(), |more| format!(" and {} more", grouped(more)));
    for other in others {
        note(format!(
            "{also} {}{more}",
            source_location(other).unwrap_or_else(|| report.location(other))
        ))?;
    }
    writeln!(out)
}

pub(crate) fn source_location(description: &Description<'_>) -> Option<String> {
    description.source.as_ref().map(|source| {
        format!("{}:{}:{}", source.path, source.position.line, source.position.column)
    })
}

fn write_fixed(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    if report.fixed.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "{GOOD}fixed{GOOD:#}{BOLD}: the baseline has {} that --update-baseline would remove{BOLD:#}",
        counted(report.fixed.len(), "target")
    )?;
    let count =
        if report.verbose { report.fixed.len() } else { report.fixed.len().min(FIXED_ENTRIES) };
    for entry in &report.fixed[..count] {
        writeln!(out, "  {FRAME}={FRAME:#} {}", plain(&entry.to_string()))?;
    }
    if count < report.fixed.len() {
        writeln!(
            out,
            "  {FRAME}={FRAME:#} and {} more; --verbose shows them",
            grouped(report.fixed.len() - count)
        )?;
    }
    writeln!(out)
}
