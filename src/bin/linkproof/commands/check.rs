//! `check` and `graph`, which do the same work and write different things.

use linkproof::{RunStatus, Settings};

use super::{finish, prepare};
use crate::args::Flags;
use crate::console::Console;

pub(super) fn check(flags: Flags) -> anyhow::Result<RunStatus> {
    let config = flags.read_config()?;
    run(&prepare(flags.options, config)?)
}

/// Findings do not fail this command.
pub(super) fn graph(flags: Flags) -> anyhow::Result<RunStatus> {
    let config = flags.read_config()?.without_check_options().without_since();
    let status = run(&prepare(flags.options, config)?)?;
    Ok(if status == RunStatus::Failed { RunStatus::Passed } else { status })
}

fn run(settings: &Settings) -> anyhow::Result<RunStatus> {
    let reports = settings.open_reports()?;
    finish(linkproof::run_observed(settings, &mut Console::default())?, reports)
}
