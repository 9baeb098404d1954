//! Times whole commands.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use wait4::Wait4;

pub(crate) const LINKPROOF: &str = env!("CARGO_BIN_EXE_linkproof");

/// Puts what users run at [`LINKPROOF`]. The build that comes with a benchmark unwinds on panic, and
/// has the features that the tests' dependencies turn on.
pub(crate) fn build_release() -> anyhow::Result<()> {
    let target = Path::new(LINKPROOF).ancestors().nth(2).context("there is no target directory")?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--target-dir"]).arg(target);
    // Build scripts watch these, and would run again whenever a benchmark's values came or went.
    for (name, _) in std::env::vars_os() {
        let is_ours = |start: &str| name.as_encoded_bytes().starts_with(start.as_bytes());
        if is_ours("CARGO_PKG_") || is_ours("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    ensure!(cargo.status()?.success(), "the release build failed");
    Ok(())
}

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    /// Peak resident memory.
    pub(crate) megabytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.3} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

/// The median cost of each command. They take turns, so that a noisy machine slows them alike.
pub(crate) fn medians<const N: usize>(
    rounds: usize,
    commands: [&[&str]; N],
) -> anyhow::Result<[Cost; N]> {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (command, costs) in commands.iter().zip(&mut costs) {
            costs.push(once(command)?);
        }
    }
    Ok(costs.map(|costs| {
        let median = |figure: fn(&Cost) -> f64| {
            let mut figures: Vec<_> = costs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Cost { seconds: median(|cost| cost.seconds), megabytes: median(|cost| cost.megabytes) }
    }))
}

fn once(command: &[&str]) -> anyhow::Result<Cost> {
    let start = Instant::now();
    let child = Command::new(command[0])
        .args(&command[1..])
        .env("NO_PROXY", "*")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let ended = child.with_context(|| format!("cannot run {}", command[0]))?.wait4()?;
    // The peers use 2 for broken links.
    let worst = if command[0] == LINKPROOF { 1 } else { 2 };
    ensure!(
        ended.status.code().is_some_and(|code| code <= worst),
        "{command:?} failed: {}",
        ended.status
    );
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: ended.rusage.maxrss as f64 / 1e6 })
}
