//! What a run found.

use std::io::{self, Write};

use linkproof_report::{Report, ReportFormat, RunStatus};
use linkproof_rules::{BaselineEntry, Description, Findings, Redirects, SourceFiles};
use linkproof_site::{Graph, Guess, InboundLink, Unreadable};

use super::notice::Notice;

/// The findings, notices and status of a run.
pub struct RunOutcome {
    /// The link graph. The `linkproof-site` crate documents it.
    pub graph: Graph,
    /// The findings that no ignore and no baseline took out.
    pub findings: Findings,
    /// The links to the target of [`find_inbound`](crate::find_inbound).
    pub inbound: Vec<InboundLink>,
    pub(super) root: String,
    pub(crate) sources: Option<SourceFiles>,
    pub(super) fixed: Vec<BaselineEntry>,
    pub(super) notices: Vec<Notice>,
    pub(super) inferred: Vec<Guess>,
    pub(super) verbose: bool,
}

impl RunOutcome {
    /// How the run ended. Describing findings reads their pages again, and a page that has changed
    /// by then makes the run incomplete, so ask for the status last.
    pub fn status(&self) -> RunStatus {
        self.report().status()
    }

    /// Whether every file could be read and no finding is an error.
    pub fn passed(&self) -> bool {
        self.status() == RunStatus::Passed
    }

    /// Each finding with its line, excerpt and help.
    pub fn descriptions(&self) -> Vec<Description<'_>> {
        self.findings.describe_all(&self.graph, self.sources.as_ref())
    }

    /// The redirects for what has certainly moved since the deploy that `since` names.
    pub fn redirects(&self) -> Redirects {
        Redirects::of(&self.graph, &self.findings)
    }

    /// The notices, in the order in which they arose.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The files that could not be read, by their paths from the working directory or their URLs.
    pub fn unreadable(&self) -> Vec<Unreadable> {
        let mut files = self.graph.unreadable();
        for file in &mut files {
            file.path = self.report().full_path(&file.path);
        }
        files
    }

    /// Writes a report to `out`, which should be buffered.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&self, format: ReportFormat, out: &mut dyn Write) -> io::Result<()> {
        format.write(&self.report(), out)
    }

    pub(crate) fn report(&self) -> Report<'_> {
        Report {
            root: &self.root,
            sources: self.sources.as_ref(),
            fixed: &self.fixed,
            inferred: &self.inferred,
            inbound: &self.inbound,
            verbose: self.verbose,
            ..Report::new(&self.graph, &self.findings)
        }
    }
}
