//! A redirect or rewrite rule, whichever file it came from.

use linkproof_extract::{Document, Link, Remark, RemarkKind, Role, Span};
use url::Url;

use super::pattern::{Captures, Pattern, Piece, fill};
use super::rule_index::RuleIndex;
use crate::SiteUrl;
use crate::url::path::canonical_path;

pub(super) struct RedirectRule {
    pub(super) effect: Effect,
    /// The target, in which `:name` stands for what the pattern matched.
    pub(super) to: String,
    /// Whether `to` is the same for every request, and so is checked where it is written.
    pub(super) is_fixed: bool,
    /// Whether it answers every path below some directory, or the whole site, with one target.
    pub(super) is_catch_all: bool,
    pub(super) beats_files: bool,
    /// The query's keys, each with its value or a `:name`.
    pub(super) query: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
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
    pub(super) fn of_status(status: u16) -> Self {
        match status {
            200..300 => Self::Rewrite,
            300..400 => Self::Redirect,
            _ => Self::Error,
        }
    }
}

impl RedirectRule {
    /// The target for a request that the pattern matched, unless the query rules it out.
    pub(super) fn target(&self, mut captures: Captures, url: &Url) -> Option<String> {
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

/// A rule as a file states it.
pub(super) struct Stated {
    pub(super) pieces: Vec<Piece>,
    pub(super) ignores_trailing_slash: bool,
    pub(super) ignores_case: bool,
    pub(super) includes_site_path: bool,
    pub(super) to: String,
    pub(super) to_span: Span,
    pub(super) effect: Effect,
    pub(super) beats_files: bool,
    pub(super) query: Vec<(String, String)>,
}

/// Takes the rules and faults of one file.
pub(super) struct RuleSink<'a> {
    pub(super) site_url: &'a SiteUrl,
    pub(super) rules: &'a mut RuleIndex<RedirectRule>,
    pub(super) document: Document<'static>,
}

impl RuleSink<'_> {
    pub(super) fn reject(&mut self, why: impl Into<String>, span: Span) {
        self.document.remarks.push(Remark { kind: RemarkKind::InvalidRule(why.into()), span });
    }

    pub(super) fn add(&mut self, mut rule: Stated) {
        let site_path = self.site_url.root().path().trim_end_matches('/');
        let mut to = rule.to.clone();
        if !rule.includes_site_path
            && mount(&mut rule.pieces, self.site_url)
            && to.starts_with('/')
            && !to.starts_with("//")
            && self.site_url.relative_path(&to).is_none()
        {
            to.insert_str(0, site_path);
        }
        let pattern = Pattern::new(rule.pieces, rule.ignores_trailing_slash, rule.ignores_case);
        let query_names = rule.query.iter().filter_map(|(_, value)| value.strip_prefix(':'));
        let blanks: Captures = pattern
            .names()
            .chain(query_names)
            .map(|name| (name.to_owned(), String::new()))
            .collect();
        let is_fixed = fill(&to, &blanks) == to && !to.is_empty();
        // `/old /old 410` names no error page.
        let is_own_error = rule.effect == Effect::Error
            && pattern.captures(&canonical_path(&to)).is_some()
            && !pattern.has_splat();
        if is_fixed && !is_own_error {
            self.document.links.push(
                Link::new(to.clone(), rule.to_span, Role::RedirectTarget)
                    .held_by("redirect", None, true),
            );
        }
        let covers_site = matches!(&pattern.pieces[..], [Piece::Splat(_) | Piece::Tail(_)])
            || matches!(&pattern.pieces[..], [Piece::Literal(path), Piece::Splat(_) | Piece::Tail(_)] if path.trim_end_matches('/') == site_path);
        // Sending some visitors elsewhere, wherever they go, serves no link for the others.
        if rule.effect == Effect::Conditional && covers_site {
            return;
        }
        let is_catch_all = is_fixed
            && pattern.has_splat()
            && (rule.effect == Effect::Rewrite || (covers_site && !rule.beats_files));
        let fixed_pair =
            rule.query.iter().find(|(_, value)| !value.is_empty() && !value.starts_with(':'));
        let pair = fixed_pair.map(|(key, value)| format!("{key}={value}")).unwrap_or_default();
        self.rules.push(
            pattern,
            pair,
            RedirectRule {
                effect: rule.effect,
                to,
                is_fixed,
                is_catch_all,
                beats_files: rule.beats_files,
                query: rule.query,
            },
        );
    }
}

/// Puts the site's path in front of a pattern that lacks it, and says whether it did. Rules are
/// written for the published directory, which a proxy may show under a longer path.
pub(super) fn mount(pieces: &mut Vec<Piece>, site_url: &SiteUrl) -> bool {
    let start = match pieces.first() {
        Some(Piece::Literal(start)) => start.as_str(),
        _ => "",
    };
    if site_url.relative_path(start).is_some() {
        return false;
    }
    let mounted =
        Piece::Literal(format!("{}{start}", site_url.root().path().trim_end_matches('/')));
    let replaced = usize::from(matches!(pieces.first(), Some(Piece::Literal(_))));
    pieces.splice(..replaced, [mounted]);
    true
}

/// The path of a pattern that is written as an absolute URL, if that is on the site's origin.
pub(super) fn own_path<'a>(pattern: &'a str, site_url: &SiteUrl) -> Option<&'a str> {
    let (scheme, rest) = pattern.split_once("://")?;
    let (authority, path) = rest.find('/').map_or((rest, "/"), |slash| rest.split_at(slash));
    let root = site_url.root();
    (scheme == root.scheme() && authority.eq_ignore_ascii_case(root.authority())).then_some(path)
}

pub(super) fn is_absolute(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}
