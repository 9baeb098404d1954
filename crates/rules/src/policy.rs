//! What the user wants reported.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

use crate::{Level, Rule};

/// Rule levels, excluded pages and ignores.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The levels that differ from the defaults.
    pub levels: BTreeMap<Rule, Level>,
    /// Documents that are not checked, but remain targets.
    pub exclude: Vec<PathGlob>,
    /// Findings that are only counted.
    pub ignores: Vec<Ignore>,
}

impl Policy {
    /// The level of `rule`.
    pub fn level(&self, rule: Rule) -> Level {
        self.levels.get(&rule).copied().unwrap_or(rule.text().level)
    }

    pub(crate) fn is_on(&self, rule: Rule) -> bool {
        self.level(rule) != Level::Off
    }

    /// Whether every finding on `url` would be ignored, on whichever page it is linked.
    pub fn ignores_url(&self, url: &url::Url) -> bool {
        let mut everywhere =
            self.ignores.iter().filter(|ignore| ignore.path.is_none() && ignore.rule.is_none());
        everywhere.any(|ignore| ignore.matches(Rule::MissingFile, "", &[url.as_str(), url.path()]))
    }

    /// Whether the document at `path` is left unchecked.
    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|glob| glob.matches(path))
    }
}

/// Matches the findings that meet all of its conditions.
#[derive(Clone, Debug, Default)]
pub struct Ignore {
    /// For the link: as written, resolved, or as a path from the site's origin.
    pub url: Option<TextGlob>,
    /// For the path of the document that holds the finding.
    pub path: Option<PathGlob>,
    /// For the rule's name.
    pub rule: Option<TextGlob>,
    /// Why, for whoever finds that it no longer matches.
    pub reason: Option<String>,
}

impl Ignore {
    /// `urls` holds the link's spellings. Each is tried with and without its fragment and query.
    pub(crate) fn matches(&self, rule: Rule, path: &str, urls: &[&str]) -> bool {
        let is_url = |glob: &TextGlob| {
            let cuts = |url: &str| [Some(url.len()), url.find('#'), url.find('?')];
            urls.iter()
                .any(|url| cuts(url).into_iter().flatten().any(|end| glob.matches(&url[..end])))
        };
        self.rule.as_ref().is_none_or(|glob| glob.matches(rule.name()))
            && self.path.as_ref().is_none_or(|glob| glob.matches(path))
            && self.url.as_ref().is_none_or(is_url)
    }
}

impl fmt::Display for Ignore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = [
            ("url", self.url.as_ref().map(|glob| glob.0.glob().glob())),
            ("path", self.path.as_ref().map(|glob| glob.0.glob().glob())),
            ("rule", self.rule.as_ref().map(|glob| glob.0.glob().glob())),
            ("reason", self.reason.as_deref()),
        ];
        let given: Vec<_> = fields
            .iter()
            .filter_map(|(key, value)| Some(format!("{key} = \"{}\"", (*value)?)))
            .collect();
        formatter.write_str(&given.join(", "))
    }
}

/// A pattern that is no glob.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the glob \"{glob}\" is malformed: {cause}")]
pub struct BadGlob {
    glob: String,
    cause: String,
}

fn compile(glob: &str, keeps_to_segment: bool) -> Result<GlobMatcher, BadGlob> {
    let built =
        GlobBuilder::new(glob).literal_separator(keeps_to_segment).backslash_escape(true).build();
    built
        .map(|glob| glob.compile_matcher())
        .map_err(|error| BadGlob { glob: glob.to_owned(), cause: error.kind().to_string() })
}

/// A glob in which `*` matches anything.
#[derive(Clone, Debug)]
pub struct TextGlob(GlobMatcher);

impl TextGlob {
    /// Whether it matches all of `text`.
    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

impl FromStr for TextGlob {
    type Err = BadGlob;

    fn from_str(glob: &str) -> Result<Self, BadGlob> {
        compile(glob, false).map(Self)
    }
}

/// A glob for a path from the site's root. `*` keeps within a name and `**` does not, and a
/// directory stands for all that is in it.
#[derive(Clone, Debug)]
pub struct PathGlob(GlobMatcher);

impl PathGlob {
    /// Whether it matches `path` or a directory above it.
    pub fn matches(&self, path: &str) -> bool {
        let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        ends.into_iter().any(|end| self.0.is_match(&path[..end]))
    }
}

impl FromStr for PathGlob {
    type Err = BadGlob;

    fn from_str(glob: &str) -> Result<Self, BadGlob> {
        compile(glob.strip_prefix("./").unwrap_or(glob).trim_matches('/'), true).map(Self)
    }
}

impl fmt::Display for PathGlob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.glob().fmt(formatter)
    }
}
