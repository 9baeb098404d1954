//! `rules`: the table of rules, or one explained.

use linkproof::Rule;

use crate::Status;
use crate::args::RulesArgs;
use crate::output::Output;
use crate::values::PlainFormat;

pub(crate) fn run(args: &RulesArgs) -> anyhow::Result<Status> {
    let all: Vec<_> = Rule::ALL.iter().map(|rule| rule.text()).collect();
    Output::open(args.output.as_deref())?.write(|out| {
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
    Ok(Status::Clean)
}
