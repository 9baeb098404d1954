//! The `linkproof` command: flags go to the library, and its outcome to the terminal.

mod args;
mod commands;
mod console;

use std::process::ExitCode;

use linkproof::RunStatus;

fn main() -> ExitCode {
    let status = args::parse().and_then(commands::run).unwrap_or_else(|error| {
        console::error(&format!("{error:#}"));
        RunStatus::Incomplete
    });
    ExitCode::from(match status {
        RunStatus::Passed => 0,
        RunStatus::Failed => 1,
        RunStatus::Incomplete => 2,
    })
}
