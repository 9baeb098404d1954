//! The JSON report and graph. Each page, asset, relation and finding is on a line of its own.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};

use linkproof_extract::Position;
use linkproof_rules::{Description, Level, Rule, SourcePlace, advice};
use linkproof_site::FileId;
use serde::Serialize;

use super::site_view::SiteView;
use crate::Report;
use crate::document::{DocumentView, Viewer};
use crate::summary::Summary;

#[derive(Serialize)]
pub(crate) struct FindingView<'a> {
    rule: Rule,
    severity: Level,
    path: Cow<'a, str>,
    #[serde(flatten)]
    position: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    href: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<SuggestionView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a SourcePlace>,
}

#[derive(Serialize)]
struct SuggestionView {
    href: String,
    certain: bool,
}

impl SuggestionView {
    fn of(description: &Description<'_>) -> Option<Self> {
        let suggestion = description.suggestion.as_ref()?;
        let href = suggestion.change.apply_to(description.href.as_ref()?);
        Some(Self { href, certain: suggestion.is_certain })
    }
}

impl<'a> FindingView<'a> {
    pub(crate) fn of(description: &'a Description<'_>, report: &Report<'_>) -> Self {
        let cause = &description.finding.cause;
        Self {
            rule: cause.rule,
            severity: description.finding.level,
            path: report.path_in_directory(Cow::Borrowed(&description.path)),
            position: description.range.map(|(start, _)| start),
            href: description.href.as_deref(),
            url: cause.url.as_deref(),
            message: &cause.message,
            help: description.help.as_deref(),
            suggestion: SuggestionView::of(description),
            source: description.source.as_ref(),
        }
    }
}

pub(crate) fn write_findings(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_head(report, out)?;
    write_tail(report, out)
}

pub(crate) fn write_graph(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_head(report, out)?;
    let viewer = Viewer::new(report);
    let mut relations = BTreeSet::new();
    for (name, pages) in [("pages", true), ("assets", false)] {
        let mut array = Array::open(name, out)?;
        viewer.stream(
            pages,
            |view| (serde_json::to_vec(view), view.relations()),
            |(json, own)| {
                relations.extend(own);
                array.next()?.write_all(&json?)
            },
        )?;
        array.close()?;
    }
    write_array("relations", relations, out)?;
    write_tail(report, out)
}

pub(crate) fn write_document(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct WithFindings<'a> {
        #[serde(flatten)]
        document: DocumentView<'a>,
        findings: Vec<FindingView<'a>>,
    }
    let (viewer, descriptions) = (Viewer::new(report), report.describe_all());
    report
        .graph
        .parse_again(FileId(0), true, |reading| {
            let findings =
                descriptions.iter().map(|finding| FindingView::of(finding, report)).collect();
            serde_json::to_writer_pretty(
                &mut *out,
                &WithFindings { document: viewer.view(FileId(0), reading), findings },
            )?;
            writeln!(out)
        })
        .unwrap_or(Ok(()))
}

fn write_head(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let site = serde_json::to_string(&SiteView::of(report))?;
    // The object stays open for the arrays.
    writeln!(out, "{},", &site[..site.len() - 1])
}

fn write_tail(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_array(
        "findings",
        report.describe_all().iter().map(|finding| FindingView::of(finding, report)),
        out,
    )?;
    write_unless_empty("advice", &advice(report.graph, report.findings), out)?;
    write_unless_empty("fixed", report.fixed, out)?;
    write_unless_empty("unreadable", &report.graph.unreadable(), out)?;
    writeln!(out, "\"summary\":{}}}", serde_json::to_string(&Summary::of(report))?)
}

fn write_unless_empty(name: &str, items: &[impl Serialize], out: &mut dyn Write) -> io::Result<()> {
    if items.is_empty() { Ok(()) } else { write_array(name, items, out) }
}

fn write_array(
    name: &str,
    items: impl IntoIterator<Item: Serialize>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut array = Array::open(name, out)?;
    for item in items {
        array.next()?.write_all(&serde_json::to_vec(&item)?)?;
    }
    array.close()
}

/// A member of the top object that is written item by item.
struct Array<'a> {
    out: &'a mut dyn Write,
    is_empty: bool,
}

impl<'a> Array<'a> {
    fn open(name: &str, out: &'a mut dyn Write) -> io::Result<Self> {
        write!(out, "\"{name}\":[")?;
        Ok(Self { out, is_empty: true })
    }

    fn next(&mut self) -> io::Result<&mut dyn Write> {
        self.out.write_all(if std::mem::take(&mut self.is_empty) { b"\n" } else { b",\n" })?;
        Ok(self.out)
    }

    fn close(self) -> io::Result<()> {
        self.out.write_all(if self.is_empty { b"],\n" } else { b"\n],\n" })
    }
}
