//! Writes findings and link graphs. Each format is one module, which owns its escaping: text from
//! a site stays text in all of them.

mod annotation;
mod document;
mod formats;
mod in_order;
mod inert_json;
mod report;
mod repository;
mod summary;
mod terminal;

use std::io::{self, Write};

use formats::{dot, github, gitlab, html, json, jsonl, junit, link_list, markdown, sarif, text};
use inert_json::InertJson;
pub use report::Report;
pub use terminal::plain;

/// What to write of a [`Report`], and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The findings, grouped, for a terminal. It holds ANSI colours.
    Text,
    /// The findings as JSON.
    Json,
    /// The findings as GitHub workflow commands.
    Github,
    /// The findings as SARIF 2.1.0.
    Sarif,
    /// The findings as a GitLab Code Quality report.
    Gitlab,
    /// The findings as JUnit XML.
    Junit,
    /// The findings as Markdown, for a job summary.
    Markdown,
    /// The findings and a picture of the graph, as one HTML file.
    Html,
    /// The graph as JSON.
    GraphJson,
    /// The graph as JSON Lines.
    GraphJsonl,
    /// The graph for Graphviz.
    GraphDot,
    /// A lone document's base, links, anchors and findings, for a terminal. It holds ANSI colours.
    DocumentText,
    /// A lone document and its findings as JSON.
    DocumentJson,
}

impl Layout {
    /// Whether it holds ANSI colours, which the caller strips where they are not wanted.
    pub fn is_coloured(self) -> bool {
        matches!(self, Self::Text | Self::DocumentText)
    }

    /// Writes `report` to `out`, which should be buffered.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(self, report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Text => text::write(report, out),
            Self::Json => json::write_findings(report, &mut InertJson(out)),
            Self::Github => github::write(report, out),
            Self::Sarif => sarif::write(report, &mut InertJson(out)),
            Self::Gitlab => gitlab::write(report, &mut InertJson(out)),
            Self::Junit => junit::write(report, out),
            Self::Markdown => markdown::write(report, out),
            Self::Html => html::write(report, out),
            Self::GraphJson => json::write_graph(report, &mut InertJson(out)),
            Self::GraphJsonl => jsonl::write(report, &mut InertJson(out)),
            Self::GraphDot => dot::write(report, out),
            Self::DocumentText => link_list::write(report, out),
            Self::DocumentJson => json::write_document(report, &mut InertJson(out)),
        }
    }
}
