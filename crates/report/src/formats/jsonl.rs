//! The graph as JSON Lines: the objects of the JSON graph, each with a `record` that says which.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use crate::Report;
use crate::document::Viewer;
use crate::formats::json::FindingView;
use crate::formats::site_view::SiteView;
use crate::summary::Summary;

fn line(record: &str, fields: &impl Serialize) -> io::Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Record<'a, T> {
        record: &'a str,
        #[serde(flatten)]
        fields: &'a T,
    }
    let mut line = serde_json::to_vec(&Record { record, fields })?;
    line.push(b'\n');
    Ok(line)
}

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&line("site", &SiteView::of(report))?)?;
    let viewer = Viewer::new(report);
    let mut relations = BTreeSet::new();
    for (record, pages) in [("page", true), ("asset", false)] {
        viewer.stream(
            pages,
            |view| (line(record, view), view.relations()),
            |(line, own)| {
                relations.extend(own);
                out.write_all(&line?)
            },
        )?;
    }
    for relation in relations {
        out.write_all(&line("relation", &relation)?)?;
    }
    for description in report.describe_all() {
        out.write_all(&line("finding", &FindingView::of(&description, report))?)?;
    }
    out.write_all(&line("summary", &Summary::of(report))?)
}
