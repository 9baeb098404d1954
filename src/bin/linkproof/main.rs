//! The `linkproof` command.

mod args;
mod baseline_file;
mod check;
mod config;
mod console;
mod generate;
mod links;
#[cfg(feature = "http")]
mod network;
#[cfg(not(feature = "http"))]
#[path = "no_network.rs"]
mod network;
mod output;
mod resolve;
mod rules;
mod settings_file;
mod values;

use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use args::{Cli, Command};

/// How a run ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Findings = 1,
    Incomplete = 2,
}

fn main() -> ExitCode {
    let status = run().unwrap_or_else(|error| {
        console::error(&format!("{error:#}"));
        Status::Incomplete
    });
    ExitCode::from(status as u8)
}

fn run() -> anyhow::Result<Status> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // The usage would only hide what is wrong with a value.
        Err(error) if error.kind() == ErrorKind::ValueValidation => {
            let text = error.to_string();
            anyhow::bail!(
                "{}",
                text.trim_start_matches("error: ")
                    .rsplit_once("\n\n")
                    .map_or(&*text, |(cause, _)| cause)
            );
        }
        Err(error) => error.exit(),
    };
    match cli.command {
        Command::Check(args) => check::check(args),
        Command::Graph(args) => check::graph(args),
        Command::Links(args) => links::run(args),
        Command::Resolve(args) => resolve::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::Generate { what } => generate::run(what),
    }
}
