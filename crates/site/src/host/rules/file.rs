//! A rule file or config while it is read.

use linkproof_extract::{Document, Link, Remark, RemarkKind, Role, Span, link_header};

use super::headers::HeaderRules;
use super::index::RuleIndex;
use super::pattern::{Captures, Pattern, Piece, fill};
use super::redirect::{Effect, RedirectRule};
use crate::host::notice::HostNotice;
use crate::url::path::canonical_path;
use crate::{FileId, SiteUrl};

/// A rule as a file states it.
pub(crate) struct Stated {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) ignores_trailing_slash: bool,
    pub(crate) ignores_case: bool,
    pub(crate) includes_site_path: bool,
    pub(crate) to: String,
    pub(crate) to_span: Span,
    pub(crate) effect: Effect,
    pub(crate) beats_files: bool,
    pub(crate) query: Vec<(String, String)>,
}

/// One file's text, and where its rules and faults go.
pub(crate) struct RuleFile<'a> {
    pub(crate) id: FileId,
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    pub(crate) site_url: &'a SiteUrl,
    pub(crate) redirects: &'a mut RuleIndex<RedirectRule>,
    pub(crate) headers: &'a mut HeaderRules,
    pub(crate) document: &'a mut Document<'static>,
    pub(crate) notices: &'a mut Vec<HostNotice>,
}

impl RuleFile<'_> {
    pub(crate) fn reject(&mut self, why: impl Into<String>, span: Span) {
        self.document.remarks.push(Remark { kind: RemarkKind::InvalidRule(why.into()), span });
    }

    /// Sets a header, or without a value removes it. `value` is a slice of the file's text.
    pub(crate) fn add_header(&mut self, pattern: &Pattern, name: &str, value: Option<&str>) {
        self.headers.add(pattern, name, value);
        let Some(value) = value.filter(|_| name.eq_ignore_ascii_case("link")) else { return };
        let blanks: Captures =
            pattern.names().map(|name| (name.to_owned(), String::new())).collect();
        for mut link in link_header(value) {
            link.span = link.span.map(|span| Span::of(&value[span.range()], self.text));
            if fill(&link.href, &blanks) != link.href {
                link.role = Role::Unchecked;
            }
            self.headers.note_link(pattern, self.id, self.document.links.len(), &mut link);
            self.document.links.push(link.into_owned());
        }
    }

    pub(crate) fn add(&mut self, mut rule: Stated) {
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
        self.redirects.push(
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
pub(crate) fn mount(pieces: &mut Vec<Piece>, site_url: &SiteUrl) -> bool {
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
pub(crate) fn own_path<'a>(pattern: &'a str, site_url: &SiteUrl) -> Option<&'a str> {
    let (scheme, rest) = pattern.split_once("://")?;
    let (authority, path) = rest.find('/').map_or((rest, "/"), |slash| rest.split_at(slash));
    let root = site_url.root();
    (scheme == root.scheme() && authority.eq_ignore_ascii_case(root.authority())).then_some(path)
}

pub(crate) fn is_absolute(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}
