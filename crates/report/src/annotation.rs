//! Findings as CI systems pin them to files.

use std::path::Path;

use foldhash::HashMap;
use linkproof_extract::Position;
use linkproof_rules::{Description, Level, Rule};

use crate::Report;
use crate::repository::Repository;

pub(crate) struct Annotation {
    pub(crate) rule: Rule,
    pub(crate) level: Level,
    /// The message, with its help.
    pub(crate) text: String,
    /// The source file if it is known, else the built one.
    pub(crate) location: Location,
    pub(crate) start: Option<Position>,
    pub(crate) end: Option<Position>,
    /// What to write between `start` and `end`, if that is certain.
    pub(crate) replacement: Option<String>,
    /// Unique in a report, and unchanged when lines move.
    pub(crate) fingerprint: String,
}

pub(crate) enum Location {
    /// A path from the repository's root or, with no repository, from the working directory.
    File(String),
    /// The URL of a crawled page.
    Url(String),
}

impl Location {
    pub(crate) fn as_str(&self) -> &str {
        let (Self::File(text) | Self::Url(text)) = self;
        text
    }
}

/// Makes the annotations of one report.
pub(crate) struct Annotator<'a> {
    report: &'a Report<'a>,
    repository: Option<Repository>,
}

impl<'a> Annotator<'a> {
    pub(crate) fn new(report: &'a Report<'a>) -> Self {
        Self { report, repository: Repository::find(Path::new(report.root)) }
    }

    /// Errors come first, and within a level one finding of each cause comes before any repeat,
    /// since CI systems show only the first few.
    pub(crate) fn most_important_first(&self) -> Vec<Annotation> {
        let groups = self.report.describe_groups(&self.report.findings.groups(), usize::MAX);
        let mut seen: HashMap<String, usize> = HashMap::default();
        let mut annotations = Vec::new();
        for group in groups.iter() {
            for (rank, description) in group.shown.iter().enumerate() {
                let cause = &description.finding.cause;
                let identity = format!("{}:{}:{}", cause.rule, description.path, cause.subject);
                let repeat =
                    seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
                let annotation = self.annotation(description, format!("{identity}:{repeat}"));
                annotations.push((rank > 0, annotation));
            }
        }
        annotations.sort_by_key(|(is_repeat, annotation)| (annotation.level, *is_repeat));
        annotations.into_iter().map(|(_, annotation)| annotation).collect()
    }

    /// Where the file with this path from the site's root is.
    pub(crate) fn built_file(&self, path: &str) -> Location {
        let path = self.report.full_path(path);
        let is_crawl = self.report.graph.source().host().is_none();
        if is_crawl { Location::Url(path) } else { self.file(&path) }
    }

    fn file(&self, path: &str) -> Location {
        Location::File(match &self.repository {
            Some(repository) => repository.path_of(path),
            None => path.to_owned(),
        })
    }

    fn annotation(&self, description: &Description<'_>, fingerprint: String) -> Annotation {
        let cause = &description.finding.cause;
        let (location, start, end) = match &description.source {
            Some(source) => (self.file(&source.path), Some(source.position), Some(source.end)),
            None => {
                let (start, end) = description.range.unzip();
                (self.built_file(&description.path), start, end)
            }
        };
        let text = match &description.help {
            Some(help) => format!("{}; {help}", cause.message),
            None => cause.message.clone(),
        };
        let level = description.finding.level;
        let replacement = description.source.as_ref().and_then(|source| source.replacement.clone());
        Annotation { rule: cause.rule, level, text, location, start, end, replacement, fingerprint }
    }
}
