//! `fix`: checks a site, and writes the planned edits to its source files.

mod diff;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use linkproof_files::with_slashes;
use linkproof_fix::{EditPlan, FileEdits, SkippedLink};
use linkproof_report::RunStatus;
use rayon::prelude::*;

use crate::pipeline::observer::Observer;
use crate::pipeline::outcome::CheckedSite;
use crate::{Command, Error, RunOutcome, Settings};

/// A run whose findings are to be repaired.
pub struct Fixer {
    outcome: RunOutcome,
    accepts_guesses: bool,
}

/// The edits that a run's findings call for. Nothing is written before [`Self::apply`].
#[non_exhaustive]
pub struct FixPlan<'a> {
    /// The files to edit, in the order of their paths.
    pub files: Vec<FileEdits<'a>>,
    /// The links that have a suggestion and a known place, and still get no edit.
    pub skipped: Vec<SkippedLink>,
    /// The number of errors on links that no edit repairs.
    pub errors_left: usize,
    /// The number of further findings that `accept_guesses` would repair.
    pub guesses_left: usize,
}

impl Fixer {
    /// Checks the site as [`run_observed`](crate::run_observed) does.
    ///
    /// # Errors
    ///
    /// As that, and if neither the settings nor the project name the site's sources.
    pub fn new(settings: &Settings, observer: &mut dyn Observer) -> Result<Self, Error> {
        let mut settings = settings.clone();
        settings.command = Command::Fix;
        let outcome = crate::run_observed(&settings, observer)?;
        if outcome.site.sources.is_none() {
            return Err(Error::InvalidOptions(
                "no generator names the site's sources, so fix needs --sources DIR; \
                 for a site that is written by hand, give its own directory",
            ));
        }
        Ok(Self { outcome, accepts_guesses: settings.accepts_guesses() })
    }

    /// The check that the edits come from.
    pub fn outcome(&self) -> &RunOutcome {
        &self.outcome
    }

    /// Works out the edits. There are none if part of the site could not be read, since a link to
    /// that part only seems dead.
    pub fn plan(&self) -> Option<FixPlan<'_>> {
        let CheckedSite { findings, graph, sources, .. } = &self.outcome.site;
        let EditPlan { files, skipped, errors_left, guesses_left, .. } =
            EditPlan::new(findings, graph, sources.as_ref()?, self.accepts_guesses);
        let is_complete =
            self.outcome.status() != RunStatus::Incomplete && self.outcome.changed_file().is_none();
        is_complete.then_some(FixPlan { files, skipped, errors_left, guesses_left })
    }
}

impl FixPlan<'_> {
    /// Replaces each file whole, or leaves it as it was. There is a result for each of `files`.
    pub fn apply(&self) -> Vec<Result<(), Error>> {
        let apply = |file: &FileEdits<'_>| replace(file.real_path, &file.revision()?.new);
        self.files
            .par_iter()
            .map(|file| apply(file).map_err(|cause| failure(file, cause)))
            .collect()
    }

    /// The edits as a unified diff. There is a result for each of `files`.
    pub fn diffs(&self) -> Vec<Result<Vec<u8>, Error>> {
        // `patch` and `git apply` refuse a path with `..` or a symbolic link in it.
        let working_directory = Path::new(".").canonicalize().unwrap_or_default();
        let holds_all = |start: &&Path| self.files.iter().all(|it| it.real_path.starts_with(start));
        let start = working_directory.ancestors().find(holds_all);
        let path = |file: &FileEdits<'_>| {
            let from_start = start.and_then(|start| file.real_path.strip_prefix(start).ok());
            from_start.map_or_else(|| file.path.clone(), with_slashes)
        };
        let diff = |file: &FileEdits<'_>| match file.revision() {
            Ok(revision) => Ok(diff::unified(&path(file), &revision)),
            Err(cause) => Err(failure(file, cause)),
        };
        self.files.par_iter().map(diff).collect()
    }
}

/// Replaces a file in one step. The new file gets the mode of the old one, and its owner where that is allowed.
fn replace(real_path: &Path, content: &[u8]) -> io::Result<()> {
    if real_path.canonicalize()? != real_path {
        return Err(io::Error::other("it became a symbolic link during the run"));
    }
    // Renaming over a file needs no permission to write it, but a read-only file is to stay as it is.
    File::options().write(true).open(real_path)?;
    let mut file = AtomicWriteFile::open(real_path)?;
    file.write_all(content)?;
    file.commit()
}

fn failure(file: &FileEdits<'_>, cause: io::Error) -> Error {
    Error::Write { path: file.path.clone().into(), cause }
}
