//! Reads, applies and updates the file of accepted findings.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use linkproof::rules::{Baseline, BaselineEntry, BaselineError, Findings, Policy};
use linkproof::site::Graph;

use crate::console;
use crate::output::Output;
use crate::settings_file::{read_text, with_nearest_spelling};

pub(crate) struct BaselineFile {
    path: PathBuf,
    baseline: Baseline,
    update: Option<Output>,
}

impl BaselineFile {
    /// A file that cannot be read is an error even when it is to be updated, so it is never lost.
    pub(crate) fn open(path: &Path, update: bool) -> anyhow::Result<Self> {
        let baseline = match (path.exists(), update) {
            (false, true) => Baseline::default(),
            (false, false) => {
                bail!("the baseline {} does not exist; --update-baseline writes it", path.display())
            }
            (true, _) => Baseline::parse(&read_text(path)?).map_err(|error| match error {
                BaselineError::Damaged { line, message } => anyhow!(
                    "{}:{line}: the baseline is damaged: {}",
                    path.display(),
                    with_nearest_spelling(&message)
                ),
                other => anyhow!("{}: {other}", path.display()),
            })?,
        };
        Ok(Self {
            path: path.to_owned(),
            baseline,
            update: update.then(|| Output::open(Some(path))).transpose()?,
        })
    }

    /// Takes the accepted findings out, and gives the entries that are fixed.
    pub(crate) fn apply(
        mut self,
        graph: &Graph,
        policy: &Policy,
        findings: &mut Findings,
    ) -> anyhow::Result<Vec<BaselineEntry>> {
        let is_complete = graph.unreadable().is_empty();
        match self.update {
            Some(output) if is_complete => {
                self.baseline = self.baseline.updated(graph, policy, findings);
                output.write(|out| out.write_all(self.baseline.to_json().as_bytes()))?;
                console::notice(&format!("recorded today's findings in {}", self.path.display()));
            }
            Some(_) => console::notice(&format!(
                "{} is left as it was, since not every page could be read",
                self.path.display()
            )),
            None => {}
        }
        Ok(self.baseline.apply(graph, policy, findings))
    }
}
