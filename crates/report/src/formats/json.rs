//! The JSON report and graph. Each page, asset, relation and finding is on a line of its own.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};

use linkproof_extract::Position;
use linkproof_files::FileId;
use linkproof_fix::{Description, PageSourcePath, SourcePlace, advice};
use linkproof_rules::{Level, Rule};
use serde::Serialize;

use super::site_view::SiteView;
use crate::Report;
use crate::document::Viewer;
use crate::document_json::document_members;
use crate::in_order::write_each;
use crate::json_object::JsonObject;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    page_source: Option<&'a PageSourcePath>,
}

#[derive(Serialize)]
struct SuggestionView {
    href: String,
    certain: bool,
}

impl SuggestionView {
    fn of(description: &Description<'_>) -> Option<Self> {
        let suggestion = description.suggestion.as_ref()?;
        let href = suggestion.apply_to(description.href.as_ref()?);
        Some(Self { href, certain: suggestion.is_certain })
    }
}

impl<'a> FindingView<'a> {
    pub(crate) fn of(description: &'a Description<'_>, report: &Report<'_>) -> Self {
        let cause = &description.finding.cause;
        Self {
            rule: cause.rule,
            severity: description.finding.level,
            path: report.path_in_directory(&description.path),
            position: description.range.map(|(start, _)| start),
            href: description.href.as_deref(),
            url: cause.url.as_deref(),
            message: &cause.message,
            help: description.help.as_deref(),
            suggestion: SuggestionView::of(description),
            source: description.source.as_ref(),
            page_source: description.page_source.as_ref(),
        }
    }
}

pub(crate) fn write_findings(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_head(&SiteView::of(report), out)?;
    write_tail(report, &report.describe_all(), out)
}

pub(crate) fn write_graph(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_head(&SiteView::of_graph(report), out)?;
    let (viewer, describer) = (Viewer::new(report), report.describer());
    let (pages, assets) = viewer.pages_and_assets();
    let mut relations = BTreeSet::new();
    for (name, files) in [("pages", pages), ("assets", assets)] {
        write_member(name, files.is_empty(), out, |out| {
            viewer.write_each(&files, ",\n", &mut relations, out, |view, out| {
                describer.inspect(view.file, view.page);
                JsonObject::write(out, |object| document_members(view, object));
            })
        })?;
    }
    write_array("relations", &Vec::from_iter(relations), out)?;
    write_tail(report, &describer.finish(), out)
}

pub(crate) fn write_document(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (viewer, descriptions) = (Viewer::new(report), report.describe_all());
    let findings: Vec<_> =
        descriptions.iter().map(|finding| FindingView::of(finding, report)).collect();
    viewer.write_each(&[FileId(0)], "", &mut BTreeSet::new(), out, |view, out| {
        JsonObject::write(out, |object| {
            document_members(view, object);
            object.value("findings", &findings);
        });
        out.push(b'\n');
    })
}

fn write_head(site: &SiteView, out: &mut dyn Write) -> io::Result<()> {
    let site = serde_json::to_string(site)?;
    // The object stays open for the arrays.
    writeln!(out, "{},", &site[..site.len() - 1])
}

fn write_tail(
    report: &Report<'_>,
    findings: &[Description<'_>],
    out: &mut dyn Write,
) -> io::Result<()> {
    write_member("findings", findings.is_empty(), out, |out| {
        write_each(findings, ",\n", out, |finding, out| {
            Ok(serde_json::to_writer(out, &FindingView::of(finding, report))?)
        })
    })?;
    write_unless_empty("advice", &advice(report.graph, report.findings), out)?;
    write_unless_empty("fixed", report.fixed, out)?;
    write_unless_empty("unreadable", &report.graph.unreadable(), out)?;
    writeln!(out, "\"summary\":{}}}", serde_json::to_string(&Summary::of(report))?)
}

fn write_unless_empty(
    name: &str,
    items: &[impl Serialize + Sync],
    out: &mut dyn Write,
) -> io::Result<()> {
    if items.is_empty() { Ok(()) } else { write_array(name, items, out) }
}

fn write_array(name: &str, items: &[impl Serialize + Sync], out: &mut dyn Write) -> io::Result<()> {
    write_member(name, items.is_empty(), out, |out| {
        write_each(items, ",\n", out, |item, out| Ok(serde_json::to_writer(out, item)?))
    })
}

/// An array of the top object, with an item on each line.
fn write_member(
    name: &str,
    is_empty: bool,
    out: &mut dyn Write,
    write_items: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if is_empty {
        return writeln!(out, "\"{name}\":[],");
    }
    writeln!(out, "\"{name}\":[")?;
    write_items(out)?;
    writeln!(out, "\n],")
}
