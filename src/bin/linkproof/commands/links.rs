//! `links`: one document, with no look at any other file.

use linkproof::RunStatus;

use super::{finish, prepare};
use crate::args::LinksArgs;
use crate::console::Console;

pub(super) fn run(args: LinksArgs) -> anyhow::Result<RunStatus> {
    let config = args.flags.read_config()?.without_site_options();
    let settings = prepare(args.flags.options, config)?;
    let mut reports = settings.open_reports()?;
    let outcome =
        linkproof::check_document(&args.file, args.url, &settings, &mut Console::default())?;
    if outcome.status() == RunStatus::Incomplete {
        reports.clear();
    }
    finish(outcome, reports)
}
