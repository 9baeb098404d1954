//! `redirects`: the redirects for what moved since the previous deploy.

use std::path::Path;

use anyhow::{bail, ensure};
use linkproof::{Additions, Output, RunStatus, write_redirects};

use super::prepare;
use crate::args::Flags;
use crate::console::{self, Console};

/// What cannot be placed does not fail this command. `check --since` is what fails a build.
pub(super) fn run(mut flags: Flags) -> anyhow::Result<RunStatus> {
    let config = flags.read_config()?.without_check_options();
    // It may be a directory, and is never replaced, so it is no output of the run.
    let output = flags.options.output.take().filter(|path| path != Path::new("-"));
    flags.options.no_external = true;
    let settings = prepare(flags.options, config)?;
    ensure!(settings.options().since.is_some(), "`linkproof redirects` needs --since OLD");
    let outcome = linkproof::run_observed(&settings, &mut Console::default())?;
    let redirects = outcome.redirects();
    if let Some(file) = outcome.unreadable().into_iter().next() {
        bail!(file);
    }
    for unplaced in &redirects.unplaced {
        console::note(&unplaced.to_string());
    }
    match (&redirects.additions, output) {
        (Additions::None, _) => console::note("there is no redirect to add"),
        (Additions::Rules { file, text }, None) => {
            Output::stdout().write(|out| out.write_all(text.as_bytes()))?;
            console::note(&format!("add these rules to {file}, before those that it has"));
        }
        (_, None) => bail!(
            "this host reads no redirect rules, so give --output DIR for redirect pages, or name \
             another host with --host"
        ),
        (additions, Some(output)) => {
            let files = write_redirects(additions, &output)?;
            for path in files.written {
                console::note(&format!("wrote {}", path.display()));
            }
            for path in files.in_the_way {
                console::note(&format!("no redirect page at {}: the file exists", path.display()));
            }
        }
    }
    Ok(RunStatus::Passed)
}
