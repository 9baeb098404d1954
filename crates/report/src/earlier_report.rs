//! Tells a report of ours from a page or a source file, whose names it may share.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

const SAMPLE_BYTES: u64 = 1024;

/// Whether `file` holds an HTML, Markdown or text report.
///
/// # Errors
///
/// If it cannot be read.
pub fn is_report(mut file: File) -> io::Result<bool> {
    let start = sample(&mut file, 0)?;
    let last_bytes = file.metadata()?.len().saturating_sub(SAMPLE_BYTES);
    let end = sample(&mut file, last_bytes)?;
    let html_title = start.lines().find_map(|line| line.strip_prefix("<title>linkproof: "));
    let summaries = [
        html_title.and_then(|title| title.strip_suffix("</title>")),
        start.strip_prefix("## linkproof\n\n").and_then(|markdown| markdown.lines().next()),
        end.lines().next_back(),
    ];
    Ok(summaries.into_iter().flatten().any(is_summary))
}

fn sample(file: &mut File, offset: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Such as "No broken links. Checked 3 pages and 1 link."
fn is_summary(line: &str) -> bool {
    line.split_once(". Checked ").is_some_and(|(_, counts)| {
        counts.starts_with(|first: char| first.is_ascii_digit())
            && counts.contains(" page")
            && counts.contains(" link")
    })
}
