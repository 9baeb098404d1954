//! The graph as JSON Lines: the objects of the JSON graph, each with a `record` that says which.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use crate::Report;
use crate::document::Viewer;
use crate::document_json::document_members;
use crate::formats::json::FindingView;
use crate::formats::site_view::SiteView;
use crate::in_order::write_each;
use crate::json_object::JsonObject;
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
    out.write_all(&line("site", &SiteView::of_graph(report))?)?;
    let (viewer, describer) = (Viewer::new(report), report.describer());
    let mut relations = BTreeSet::new();
    let (pages, assets) = viewer.pages_and_assets();
    for (record, files) in [("page", pages), ("asset", assets)] {
        viewer.write_each(&files, "", &mut relations, out, |view, out| {
            describer.inspect(view.file, view.page);
            JsonObject::write(out, |object| {
                object.string("record", record);
                document_members(view, object);
            });
            out.push(b'\n');
        })?;
    }
    for relation in relations {
        out.write_all(&line("relation", &relation)?)?;
    }
    write_each(&describer.finish(), "", out, |finding, out| {
        out.write_all(&line("finding", &FindingView::of(finding, report))?)
    })?;
    out.write_all(&line("summary", &Summary::of(report))?)
}
