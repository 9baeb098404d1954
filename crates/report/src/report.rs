//! The input of every format.

use std::borrow::Cow;

use linkproof_files::{split_name, with_slashes};
use linkproof_fix::{Describer, Description, SourceFiles, SourcePlace};
use linkproof_project::Guess;
use linkproof_rules::{BaselineEntry, Findings, Level};
use linkproof_site::{Graph, InboundLink};

/// The results of a run.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// The link graph.
    pub graph: &'a Graph,
    /// Its findings.
    pub findings: &'a Findings,
    /// The prefix for paths from the site's root: the site's directory as seen from the working
    /// directory, or a crawl's URL. It is empty or ends in `/`.
    pub root: &'a str,
    /// The files that the site was generated from.
    pub sources: Option<&'a SourceFiles>,
    /// The baseline's entries that no longer occur.
    pub fixed: &'a [BaselineEntry],
    /// The settings that the run inferred.
    pub inferred: &'a [Guess],
    /// The notes that the run printed.
    pub notes: &'a [String],
    /// The path, URL or git revision that the site was compared with.
    pub previous_deploy: Option<&'a str>,
    /// The links to the target that the run was asked about.
    pub inbound: &'a [InboundLink],
    /// Whether the text report shows every occurrence and every warning.
    pub verbose: bool,
}

/// How a run ended. The exit status and every report use this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    /// Everything was read, and no finding is an error.
    Passed,
    /// Everything was read, and a finding is an error.
    Failed,
    /// Something could not be read.
    Incomplete,
}

impl<'a> Report<'a> {
    /// Creates a report with no optional parts.
    pub fn new(graph: &'a Graph, findings: &'a Findings) -> Self {
        Self {
            graph,
            findings,
            root: "",
            sources: None,
            fixed: &[],
            inferred: &[],
            notes: &[],
            previous_deploy: None,
            inbound: &[],
            verbose: false,
        }
    }

    /// The run's status so far. Writing a report reads pages again, and may find one unreadable.
    pub fn status(&self) -> RunStatus {
        if !self.graph.unreadable().is_empty() {
            RunStatus::Incomplete
        } else if self.findings.count(Level::Error) > 0 {
            RunStatus::Failed
        } else {
            RunStatus::Passed
        }
    }

    pub(crate) fn describe_all(&self) -> Vec<Description<'a>> {
        linkproof_fix::describe_all(self.findings, self.graph, self.sources)
    }

    /// For a format that parses every document anyway, in place of [`Self::describe_all`].
    pub(crate) fn describer(&self) -> Describer<'a> {
        Describer::new(self.findings, self.graph, self.sources)
    }

    /// Describes the findings whose indices are in `lists`, and keeps them in the same lists.
    pub(crate) fn describe_lists(
        &self,
        lists: &[impl AsRef<[usize]>],
    ) -> Vec<Vec<Description<'a>>> {
        let indices: Vec<_> = lists.iter().flat_map(AsRef::as_ref).copied().collect();
        let mut described =
            linkproof_fix::describe(self.findings, self.graph, self.sources, &indices).into_iter();
        lists.iter().map(|list| described.by_ref().take(list.as_ref().len()).collect()).collect()
    }

    /// Makes a path relative to the site's directory. This changes only the path of a mounted file.
    pub(crate) fn path_in_directory<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.graph
            .site()
            .disk()
            .and_then(|disk| disk.mounted_path(path))
            .map_or(path.into(), |mounted| mounted.from_site.into())
    }

    /// Turns a path from the site's root into a path from the working directory, or into a URL.
    pub fn full_path(&self, path: &str) -> String {
        if let Some(repository) = self.graph.site().repository() {
            return repository.shown_path(path);
        }
        if let Some(mounted) = self.graph.site().disk().and_then(|disk| disk.mounted_path(path)) {
            let on_disk = mounted.on_disk.strip_prefix(".").unwrap_or(&mounted.on_disk);
            return with_slashes(on_disk);
        }
        let (mut root, mut path) = (self.root, path);
        // A host's config file can be in a parent of the site's directory.
        while let Some(rest) = path.strip_prefix("../")
            && let Some(directory) =
                root.strip_suffix('/').filter(|directory| !directory.ends_with(".."))
        {
            (root, path) = (split_name(directory).0, rest);
        }
        format!("{root}{path}")
    }

    /// The `path:line:column` of a finding in the built site.
    pub(crate) fn built_location(&self, description: &Description<'_>) -> String {
        let path = self.full_path(&description.path);
        description
            .range
            .map_or(path.clone(), |(start, _)| format!("{path}:{}:{}", start.line, start.column))
    }

    /// The `path:line:column` that the author edits: in the source if known, else in the built site.
    pub(crate) fn location(&self, description: &Description<'_>) -> String {
        let source = description.source.as_ref();
        source.map_or_else(|| self.built_location(description), source_location)
    }
}

/// The `path:line:column` of a link in its source file.
pub(crate) fn source_location(SourcePlace { path, position, .. }: &SourcePlace) -> String {
    format!("{path}:{}:{}", position.line, position.column)
}
