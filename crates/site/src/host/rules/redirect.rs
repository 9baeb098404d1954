//! A redirect or rewrite rule, whichever file it came from.

use url::Url;

use super::pattern::{Captures, fill};

pub(crate) struct RedirectRule {
    pub(crate) effect: Effect,
    /// The target, in which `:name` stands for what the pattern matched.
    pub(crate) to: String,
    /// Whether `to` is the same for every request, and so is checked where it is written.
    pub(crate) is_fixed: bool,
    /// Whether it answers every path below some directory, or the whole site, with one target.
    pub(crate) is_catch_all: bool,
    pub(crate) beats_files: bool,
    /// The query's keys, each with its value or a `:name`.
    pub(crate) query: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Redirect,
    /// The target is served under the URL that was asked for.
    Rewrite,
    /// The target is only the error page.
    Error,
    /// It applies to some visitors.
    Conditional,
    /// It applies to some of the paths that its pattern stands for.
    Uncertain,
}

impl Effect {
    pub(crate) fn of_status(status: u16) -> Self {
        match status {
            200..300 => Self::Rewrite,
            300..400 => Self::Redirect,
            _ => Self::Error,
        }
    }
}

impl RedirectRule {
    /// The target for a request that the pattern matched, unless the query rules it out.
    pub(crate) fn target(&self, mut captures: Captures, url: &Url) -> Option<String> {
        if self.query.is_empty() {
            let target = fill(&self.to, &captures);
            return Some(match url.query() {
                Some(query) if !target.contains(['?', '#']) => format!("{target}?{query}"),
                _ => target,
            });
        }
        let asked: Vec<_> = url
            .query()?
            .split('&')
            .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
            .collect();
        for (key, wanted) in &self.query {
            let &(_, value) = asked.iter().find(|(asked, _)| asked == key)?;
            match wanted.strip_prefix(':') {
                Some(name) => captures.push((name.to_owned(), value.to_owned())),
                None if wanted == value => {}
                None => return None,
            }
        }
        (asked.len() == self.query.len()).then(|| fill(&self.to, &captures))
    }
}
