//! The graph for Graphviz: a node for each page, an edge for each pair that is linked, and broken
//! links in red.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use linkproof_rules::Status;

use crate::document::{DocumentView, Viewer};
use crate::{Report, plain};

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph site {{\n  node [shape=box];")?;
    Viewer::new(report).stream(
        true,
        |page| statements(report, page),
        |text| out.write_all(text.as_bytes()),
    )?;
    writeln!(out, "}}")
}

fn statements(report: &Report<'_>, page: &DocumentView<'_>) -> String {
    let mut edges: BTreeMap<&str, (bool, bool)> = BTreeMap::new();
    for link in &page.links {
        let is_broken = link.status == Status::Broken;
        let is_other_page = |file| file != page.file && report.graph.is_page(file);
        if is_broken || link.verdict.file().is_some_and(is_other_page) {
            let edge = edges
                .entry(link.file.as_deref().or(link.url.as_deref()).unwrap_or(link.href))
                .or_default();
            *edge = (edge.0 || is_broken, link.file.is_none());
        }
    }
    let from = quoted(&page.path);
    let mut text = format!("  {from};\n");
    for (to, (is_broken, is_missing)) in edges {
        let to = quoted(to);
        if is_missing {
            let _ = writeln!(text, "  {to} [color=red, style=dashed];");
        }
        let _ = writeln!(text, "  {from} -> {to}{};", if is_broken { " [color=red]" } else { "" });
    }
    text
}

/// A label also reads backslash escapes and entities.
fn quoted(name: &str) -> String {
    format!("\"{}\"", plain(name).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
