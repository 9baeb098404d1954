//! `rules`: the table of rules, or one explained.

use linkproof::{Rule, RunStatus};

use super::open_output;
use crate::args::{PlainFormat, RulesArgs};

pub(super) fn run(args: &RulesArgs) -> anyhow::Result<RunStatus> {
    let all: Vec<_> = Rule::ALL.iter().map(|rule| rule.text()).collect();
    open_output(args.output.clone())?.write(|out| {
        match (args.name.map(Rule::text), args.format) {
            (None, PlainFormat::Text) => all.iter().try_for_each(|rule| {
                writeln!(out, "{:<22} {:<8} {}", rule.name, rule.level, rule.summary)
            }),
            (Some(rule), PlainFormat::Text) => {
                writeln!(
                    out,
                    "{} ({} by default)\n\n{}\n\n{}\n\nExample:",
                    rule.name, rule.level, rule.summary, rule.explanation
                )?;
                rule.example.lines().try_for_each(|line| writeln!(out, "    {line}"))
            }
            (None, PlainFormat::Json) => writeln!(out, "{}", serde_json::to_string_pretty(&all)?),
            (Some(rule), PlainFormat::Json) => {
                writeln!(out, "{}", serde_json::to_string_pretty(rule)?)
            }
        }
    })?;
    Ok(RunStatus::Passed)
}
