//! The report for a terminal. It shows each group of findings once, the worst first.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use linkproof_fix::{Description, Excerpt, Mistake, advice};
use linkproof_rules::{Level, Rule};
use linkproof_site::{counted, grouped};
use unicode_width::UnicodeWidthStr;

use super::overview::{FolderRow, Overview, RuleRow};
use crate::summary::Summary;
use crate::{Report, RunStatus, plain};

/// A report with more groups than this shows only the worst, and then an overview.
const MAX_GROUPS: usize = 36;
const GROUPS_BEFORE_OVERVIEW: usize = 20;
const WARNINGS_PER_RULE: usize = 3;
const MESSAGES_PER_GROUP: usize = 3;
const MAX_FIXED: usize = 20;

/// The styles of a report. Without colours they are empty, and print nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Palette {
    pub(super) bold: Style,
    pub(super) error: Style,
    warning: Style,
    frame: Style,
    good: Style,
}

impl Palette {
    pub(super) fn new(has_colours: bool) -> Self {
        if !has_colours {
            return Self::default();
        }
        let [error, warning, frame, good] =
            [AnsiColor::Red, AnsiColor::Yellow, AnsiColor::Blue, AnsiColor::Green]
                .map(|colour| colour.on_default().bold());
        Self { bold: Style::new().bold(), error, warning, frame, good }
    }

    fn of_level(self, level: Level) -> Style {
        if level == Level::Error { self.error } else { self.warning }
    }
}

pub(super) fn write(report: &Report<'_>, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    let Palette { bold, warning, frame, good, .. } = palette;
    let mistakes = linkproof_fix::mistakes(report.findings, report.graph);
    let selection = Selection::of(&mistakes, report.verbose);
    let indices = |mistake: &&Mistake| shown_findings(mistake, report.verbose);
    let indices: Vec<_> = selection.shown.iter().map(indices).collect();
    let ((descriptions, summary), advice) = rayon::join(
        || rayon::join(|| report.describe_lists(&indices), || Summary::of(report)),
        || advice(report.graph, report.findings),
    );
    for (mistake, shown) in selection.shown.iter().zip(descriptions) {
        write_group(report, mistake, &shown, palette, out)?;
    }
    if selection.needs_overview {
        write_overview(report, &mistakes, selection.shown.len(), palette, out)?;
    } else {
        for (rule, hidden) in selection.hidden_warnings {
            let hidden = grouped(hidden);
            writeln!(
                out,
                "{warning}warning[{rule}]{warning:#}: {hidden} more; --verbose shows them\n"
            )?;
        }
    }
    write_fixed(report, palette, out)?;
    for note in advice {
        writeln!(out, "{frame}note{frame:#}{bold}: {}{bold:#}\n", plain(&note))?;
    }
    let style = if report.status() == RunStatus::Passed { good } else { palette.error };
    writeln!(out, "{style}{summary}{style:#}")
}

/// The groups that the report shows.
struct Selection<'a> {
    shown: Vec<&'a Mistake>,
    /// For each rule, the number of findings in the warnings that are left out.
    hidden_warnings: BTreeMap<Rule, usize>,
    needs_overview: bool,
}

impl<'a> Selection<'a> {
    fn of(mistakes: &'a [Mistake], is_verbose: bool) -> Self {
        let (mut shown, mut hidden_warnings) = (Vec::new(), BTreeMap::new());
        let mut warnings: BTreeMap<Rule, usize> = BTreeMap::new();
        for mistake in mistakes {
            let of_rule = warnings.entry(mistake.rule).or_default();
            *of_rule += usize::from(mistake.level == Level::Warning);
            if is_verbose || *of_rule <= WARNINGS_PER_RULE || mistake.level == Level::Error {
                shown.push(mistake);
            } else {
                *hidden_warnings.entry(mistake.rule).or_default() += mistake.count;
            }
        }
        let needs_overview = !is_verbose && shown.len() > MAX_GROUPS;
        if needs_overview {
            // If it is the warnings that make the report too long, every error is still shown.
            let errors = shown.partition_point(|mistake| mistake.level == Level::Error);
            let kept_errors = if errors <= MAX_GROUPS { errors } else { 0 };
            shown.truncate(kept_errors.max(GROUPS_BEFORE_OVERVIEW));
        }
        Self { shown, hidden_warnings, needs_overview }
    }
}

/// The indices of the findings of `mistake` that get a line.
fn shown_findings(mistake: &Mistake, is_verbose: bool) -> Vec<usize> {
    if is_verbose {
        mistake.findings().collect()
    } else if mistake.groups.len() == 1 {
        mistake.findings().take(2).collect()
    } else {
        mistake.groups.iter().take(MESSAGES_PER_GROUP).map(|group| group[0]).collect()
    }
}

fn write_group(
    report: &Report<'_>,
    mistake: &Mistake,
    shown: &[Description<'_>],
    palette: Palette,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (Palette { bold, frame, .. }, first) = (palette, &shown[0]);
    let (level, rule, style) = (mistake.level, mistake.rule, palette.of_level(mistake.level));
    writeln!(out, "{style}{level}[{rule}]{style:#}{bold}: {}{bold:#}", plain(&mistake.message))?;
    let (position, excerpt) = match &first.source {
        Some(source) => (Some(source.position), &source.excerpt),
        None => (first.range.map(|(start, _)| start), &first.excerpt),
    };
    let line = position.map_or(String::new(), |start| start.line.to_string());
    let gutter = " ".repeat(line.len().max(1));
    writeln!(out, "{gutter}{frame}-->{frame:#} {}", plain(&report.location(first)))?;
    if let Some(Excerpt { before, value, after }) = excerpt {
        let shown = |text: &str| plain(&text.replace('\t', " ")).into_owned();
        let text = shown(&[before.as_str(), value, after].concat());
        let indent = " ".repeat(shown(before).width());
        let carets = "^".repeat(shown(value).width().max(1));
        writeln!(out, "{gutter} {frame}|{frame:#}")?;
        writeln!(out, "{frame}{line} |{frame:#} {text}")?;
        writeln!(out, "{gutter} {frame}|{frame:#} {indent}{style}{carets}{style:#}")?;
    }
    for footnote in footnotes(report, mistake, shown) {
        writeln!(out, "{gutter} {frame}={frame:#} {}", plain(&footnote))?;
    }
    writeln!(out)
}

/// The lines under a group's excerpt, which belongs to the first of `shown`.
fn footnotes(report: &Report<'_>, mistake: &Mistake, shown: &[Description<'_>]) -> Vec<String> {
    let first = &shown[0];
    let mut lines = Vec::from_iter(first.help.as_ref().map(|help| format!("help: {help}")));
    let built = report.built_location(first);
    if built != report.location(first) {
        lines.push(format!("built into {built}"));
    }
    lines.extend(first.page_source.as_ref().map(ToString::to_string));
    for (previous, other) in shown.iter().zip(&shown[1..]) {
        let (cause, location) = (&other.finding.cause, report.location(other));
        let help = other.help.as_ref().map(|help| format!("; help: {help}")).unwrap_or_default();
        if cause.message != previous.finding.cause.message {
            lines.push(format!("also at {location}: {}{help}", cause.message));
        } else if let (Some(_), Some(url)) = (&cause.removal, &cause.url) {
            lines.push(format!("also {url}{help}"));
        } else if location != report.location(previous) {
            let verb = if other.finding.link().is_some() { "linked from" } else { "at" };
            lines.push(format!("also {verb} {location}"));
        } else if other.source.is_some() {
            lines.push(format!("also built into {}", report.built_location(other)));
        }
    }
    if mistake.count > shown.len() {
        lines.push(format!("{} in all", mistake.extent()));
    }
    lines
}

fn write_overview(
    report: &Report<'_>,
    mistakes: &[Mistake],
    shown: usize,
    palette: Palette,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (Palette { bold, frame, .. }, overview) = (palette, Overview::of(report, mistakes));
    writeln!(
        out,
        "{frame}overview{frame:#}{bold}: above are the worst {shown} of {} groups of findings; --verbose shows all{bold:#}\n",
        grouped(mistakes.len())
    )?;
    writeln!(out, "{bold}{:>9} {:>9}  rule{bold:#}", "groups", "findings")?;
    for RuleRow { level, rule, groups, findings } in overview.rules {
        let (style, groups, findings) =
            (palette.of_level(level), grouped(groups), grouped(findings));
        writeln!(out, "{groups:>9} {findings:>9}  {style}{level}[{rule}]{style:#}")?;
    }
    writeln!(out, "\n{bold}{:>9} {:>9}  folder{bold:#}", "errors", "warnings")?;
    for FolderRow { path, errors, warnings } in overview.folders {
        writeln!(out, "{:>9} {:>9}  {}", grouped(errors), grouped(warnings), plain(&path))?;
    }
    if overview.other_folders > 0 {
        writeln!(out, "{:19}  and {}", "", counted(overview.other_folders, "more folder"))?;
    }
    writeln!(out)
}

fn write_fixed(report: &Report<'_>, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
    let (Palette { bold, frame, good, .. }, fixed) = (palette, report.fixed);
    if fixed.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "{good}fixed{good:#}{bold}: the baseline has {} that --update-baseline would remove{bold:#}",
        counted(fixed.len(), "target")
    )?;
    let count = if report.verbose { fixed.len() } else { fixed.len().min(MAX_FIXED) };
    for entry in &fixed[..count] {
        writeln!(out, "  {frame}={frame:#} {}", plain(&entry.to_string()))?;
    }
    if count < fixed.len() {
        let more = grouped(fixed.len() - count);
        writeln!(out, "  {frame}={frame:#} and {more} more; --verbose shows them")?;
    }
    writeln!(out)
}
