//! The config file's values, read so that a mistake is reported at its line.

use clap::ValueEnum;
use linkproof::Rule;
use linkproof::rules::{Ignore, PathGlob, TextGlob};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

/// A string that is read as the flag of the same name would be.
#[derive(Clone, Copy)]
pub(super) struct Parsed<T>(pub(super) T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Parser(PhantomData))
    }
}

/// An error from within a visitor is placed at its string, and not at the array around it.
struct Parser<T>(PhantomData<T>);

impl<T: FromStr<Err: Display>> Visitor<'_> for Parser<T> {
    type Value = Parsed<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Parsed<T>, E> {
        text.parse().map(Parsed).map_err(E::custom)
    }
}

/// One of a flag's possible values.
#[derive(Clone, Copy)]
pub(super) struct Named<T>(pub(super) T);

impl<'de, T: ValueEnum> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        T::from_str(&name, false).map(Self).map_err(|_| {
            let known: Vec<_> = T::value_variants()
                .iter()
                .filter_map(|value| Some(format!("`{}`", value.to_possible_value()?.get_name())))
                .collect();
            D::Error::custom(format!(
                "unknown value `{name}`, expected one of {}",
                known.join(", ")
            ))
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct IgnoreEntry {
    url: Option<Parsed<TextGlob>>,
    path: Option<Parsed<PathGlob>>,
    rule: Option<Parsed<RuleGlob>>,
    reason: Option<String>,
}

impl IgnoreEntry {
    /// One with no condition would ignore everything.
    pub(super) fn is_empty(&self) -> bool {
        self.url.is_none() && self.path.is_none() && self.rule.is_none()
    }
}

impl From<IgnoreEntry> for Ignore {
    fn from(IgnoreEntry { url, path, rule, reason }: IgnoreEntry) -> Self {
        Self {
            url: url.map(|url| url.0),
            path: path.map(|path| path.0),
            rule: rule.map(|rule| rule.0.0),
            reason,
        }
    }
}

/// A glob that matches at least one rule.
struct RuleGlob(TextGlob);

impl FromStr for RuleGlob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let glob = text.parse::<TextGlob>().map_err(|error| error.to_string())?;
        if !Rule::ALL.iter().any(|rule| glob.matches(rule.name())) {
            Rule::named(text)?;
        }
        Ok(Self(glob))
    }
}

/// A list of strings that no error repeats.
#[derive(Default)]
pub(super) struct Secrets(pub(super) Vec<String>);

impl<'de> Deserialize<'de> for Secrets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer)
            .map(Self)
            .map_err(|_| D::Error::custom("expected a list of strings"))
    }
}
