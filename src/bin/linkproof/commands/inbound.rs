//! `inbound`: the links to one target.

use linkproof::RunStatus;

use super::{finish, prepare};
use crate::args::InboundArgs;
use crate::console::Console;

/// An empty answer does not fail this command.
pub(super) fn run(InboundArgs { target, mut flags }: InboundArgs) -> anyhow::Result<RunStatus> {
    let config = flags.read_config()?.without_check_options().without_since();
    flags.options.no_external = true;
    let settings = prepare(flags.options, config)?;
    let reports = settings.open_reports()?;
    finish(linkproof::find_inbound(&target, &settings, &mut Console::default())?, reports)
}
