//! The one answer to "did the run pass?", for the exit status and for every report.

use linkproof_rules::Level;

use crate::Report;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    /// Everything was read, and no finding is an error.
    Passed,
    /// Everything was read, and a finding is an error.
    Failed,
    /// Something could not be read.
    Incomplete,
}

impl Report<'_> {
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
}
