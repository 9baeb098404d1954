//! One module for each command, and the steps that they share.

mod check;
mod fix;
mod generate;
mod inbound;
mod links;
mod redirects;
mod resolve;
mod rules;

use std::io;
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use linkproof::{Config, Options, Output, ReportFormat, RunOutcome, RunStatus, Settings};

use crate::args::Command;
use crate::console;

const MAX_THREADS: usize = 256;

pub(crate) fn run(command: Command) -> anyhow::Result<RunStatus> {
    match command {
        Command::Check(flags) => check::check(flags),
        Command::Graph(flags) => check::graph(flags),
        Command::Fix(args) => fix::run(args),
        Command::Redirects(flags) => redirects::run(flags),
        Command::Inbound(args) => inbound::run(args),
        Command::Links(args) => links::run(args),
        Command::Resolve(args) => resolve::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::Generate { what } => generate::run(what),
    }
}

/// Merges `options` with `config`, and starts as many threads as they ask for.
fn prepare(options: Options, config: Config) -> anyhow::Result<Settings> {
    let settings = Settings::new(options, config)?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(settings.options().jobs.map_or(0, |jobs| jobs.get().min(MAX_THREADS)))
        // Otherwise this thread would sleep and be woken at each parallel step.
        .use_current_thread()
        .build_global()
        .context("cannot start the threads")?;
    Ok(settings)
}

/// Writes the reports, names the files that could not be read, and gives the run's status.
fn finish(outcome: RunOutcome, reports: Vec<(Output, ReportFormat)>) -> anyhow::Result<RunStatus> {
    let has_colours = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    for (output, format) in reports {
        let format = if has_colours && output.is_stdout() { format.with_colours() } else { format };
        output.write(|out| outcome.write(format, out))?;
    }
    for file in outcome.unreadable() {
        console::error(&file.to_string());
    }
    let status = outcome.status();
    // The process ends next, which frees a graph far faster than dropping it would.
    std::mem::forget(outcome);
    Ok(status)
}

/// Opens the output of a command that takes no options from the config. It must still not replace
/// the config or the files that this names.
fn open_output(path: Option<PathBuf>) -> anyhow::Result<Output> {
    if path.is_none() {
        return Ok(Output::stdout());
    }
    let mut options = Options::default();
    options.output = path;
    let config = Config::find(Path::new(""))?.without_site_options();
    Ok(Settings::new(options, config)?.open_output()?)
}
