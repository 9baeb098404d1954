//! GitHub workflow commands, which show as annotations on a pull request.

use std::borrow::Cow;
use std::io::{self, Write};

use linkproof_rules::advice;

use crate::annotation::Annotator;
use crate::summary::Summary;
use crate::terminal::is_printable_ascii_without;
use crate::{Report, plain};

pub(crate) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    for advice in advice(report.graph, report.findings) {
        writeln!(out, "::notice title=linkproof::{}", message(&advice))?;
    }
    let annotator = Annotator::new(report);
    for file in report.graph.unreadable() {
        writeln!(
            out,
            "::error file={},title=unreadable::{}",
            property(annotator.built_file(&file.path).as_str()),
            message(&file.to_string())
        )?;
    }
    let findings = annotator.most_important_first(usize::MAX);
    annotator.write_each(&findings, "", out, |annotation, out| {
        write!(out, "::{} file={}", annotation.level, property(annotation.location.as_str()))?;
        if let Some(start) = annotation.start {
            write!(out, ",line={},col={}", start.line, start.column)?;
        }
        writeln!(out, ",title={}::{}", annotation.rule, message(&annotation.text))
    })?;
    for entry in report.fixed {
        writeln!(out, "::notice title=fixed since the baseline::{}", message(&entry.to_string()))?;
    }
    writeln!(out, "{}", Summary::of(report))
}

fn message(text: &str) -> Cow<'_, str> {
    if is_printable_ascii_without(text, *b"%") {
        return plain(text);
    }
    plain(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned().into()
}

fn property(text: &str) -> Cow<'_, str> {
    if is_printable_ascii_without(text, *b":,") {
        return message(text);
    }
    message(text).replace(':', "%3A").replace(',', "%2C").into()
}
