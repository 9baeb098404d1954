//! GitHub workflow commands, which show as annotations on a pull request.

use std::io::{self, Write};

use linkproof_rules::advice;

use crate::annotation::most_important_first;
use crate::summary::Summary;
use crate::{Report, plain};

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    for advice in advice(report.graph, report.findings) {
        writeln!(out, "::notice title=linkproof::{}", message(&advice))?;
    }
    for file in report.graph.unreadable() {
        writeln!(
            out,
            "::error file={},title=unreadable::{}",
            property(&report.full_path(&file.path)),
            message(&file.to_string())
        )?;
    }
    for annotation in most_important_first(report) {
        write!(out, "::{} file={}", annotation.level, property(&annotation.path))?;
        if let Some(start) = annotation.start {
            write!(out, ",line={},col={}", start.line, start.column)?;
        }
        writeln!(out, ",title={}::{}", annotation.rule, message(&annotation.text))?;
    }
    for entry in report.fixed {
        writeln!(out, "::notice title=fixed since the baseline::{}", message(&entry.to_string()))?;
    }
    writeln!(out, "{}", Summary::of(report))
}

fn message(text: &str) -> String {
    plain(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}
