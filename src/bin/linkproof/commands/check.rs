//! `check` and `graph`, which do the same work and write different things.

use linkproof::{RunStatus, Settings};

use super::{finish, start_threads};
use crate::args::Flags;
use crate::console::Console;

pub(super) fn check(flags: Flags) -> anyhow::Result<RunStatus> {
    let config = flags.read_config()?;
    run(&Settings::new(flags.options, config)?)
}

/// Findings do not fail this command.
pub(super) fn graph(flags: Flags) -> anyhow::Result<RunStatus> {
    let config = flags.read_config()?.without_check_options().without_since();
    let status = run(&Settings::new(flags.options, config)?)?;
    Ok(if status == RunStatus::Failed { RunStatus::Passed } else { status })
}

fn run(settings: &Settings) -> anyhow::Result<RunStatus> {
    start_threads(settings)?;
    let reports = settings.open_reports()?;
    finish(linkproof::run_observed(settings, &mut Console::default())?, reports)
}
