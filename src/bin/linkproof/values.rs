//! The values that options take, on the command line and in the config file alike.

use std::str::FromStr;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use linkproof::Rule;
use linkproof::extract::Parser;
use linkproof::report::Layout;
use linkproof::site::{BadHeader, Headers, Host};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum CheckFormat {
    Text,
    Json,
    Github,
    Sarif,
    Gitlab,
    Junit,
    Markdown,
    Html,
}

impl From<CheckFormat> for Layout {
    fn from(format: CheckFormat) -> Self {
        match format {
            CheckFormat::Text => Self::Text,
            CheckFormat::Json => Self::Json,
            CheckFormat::Github => Self::Github,
            CheckFormat::Sarif => Self::Sarif,
            CheckFormat::Gitlab => Self::Gitlab,
            CheckFormat::Junit => Self::Junit,
            CheckFormat::Markdown => Self::Markdown,
            CheckFormat::Html => Self::Html,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum GraphFormat {
    Json,
    Jsonl,
    Dot,
}

impl From<GraphFormat> for Layout {
    fn from(format: GraphFormat) -> Self {
        match format {
            GraphFormat::Json => Self::GraphJson,
            GraphFormat::Jsonl => Self::GraphJsonl,
            GraphFormat::Dot => Self::GraphDot,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum PlainFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ParserName {
    Auto,
    Html5ever,
}

impl From<ParserName> for Parser {
    fn from(name: ParserName) -> Self {
        match name {
            ParserName::Auto => Self::Auto,
            ParserName::Html5ever => Self::Html5ever,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct HostName(pub(crate) Host);

impl ValueEnum for HostName {
    fn value_variants<'a>() -> &'a [Self] {
        static NAMES: std::sync::LazyLock<[HostName; Host::ALL.len()]> =
            std::sync::LazyLock::new(|| Host::ALL.map(HostName));
        &*NAMES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.name()))
    }
}

#[derive(Clone)]
pub(crate) struct Header(pub(crate) (String, String));

impl FromStr for Header {
    type Err = BadHeader;

    fn from_str(line: &str) -> Result<Self, BadHeader> {
        Headers::split_line(line).map(|(name, value)| Self((name.to_owned(), value.to_owned())))
    }
}

/// What `--deny`, `--warn` and `--allow` name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selector {
    Warnings,
    Rule(Rule),
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name == "warnings" { Ok(Self::Warnings) } else { Rule::named(name).map(Self::Rule) }
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "http"),
    expect(dead_code, reason = "an offline build reads the same config")
)]
pub(crate) struct Duration(pub(crate) std::time::Duration);

impl FromStr for Duration {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const UNITS: [(&str, u64); 6] = [
            ("ms", 1),
            ("s", 1000),
            ("m", 60_000),
            ("h", 3_600_000),
            ("d", 86_400_000),
            ("", 1000),
        ];
        let milliseconds = UNITS.iter().find_map(|(unit, length)| {
            Some(u64::from(text.strip_suffix(unit)?.parse::<u32>().ok()?) * length)
        });
        milliseconds
            .map(|count| Self(std::time::Duration::from_millis(count)))
            .ok_or("a time is a whole number and one of ms, s, m, h or d")
    }
}
