//! `_headers`: a line with a path opens a rule, and `Name: value` lines follow.

use linkproof_extract::{
    Document, Link, Remark, RemarkKind, Role, Span, link_header, trimmed_lines,
};

use super::hosts::HeadersDialect;
use super::pattern::{Captures, Pattern, fill};
use super::redirect_rule::{mount, own_path};
use super::rule_index::RuleIndex;
use crate::{Headers, SiteUrl};

/// Sets a header, or without a value removes it.
pub(super) struct HeaderRule {
    name: String,
    value: Option<String>,
}

impl HeaderRule {
    pub(super) fn apply(&self, captures: &Captures, headers: &mut Headers) {
        match &self.value {
            Some(value) => headers.push(&self.name, &fill(value, captures)),
            None => headers.remove(&self.name),
        }
    }
}

#[derive(Default)]
pub(super) struct HeadersFile {
    /// The headers that change how a page is read. `Link` headers are in `document` instead.
    pub(super) rules: RuleIndex<HeaderRule>,
    pub(super) document: Document<'static>,
    /// For each link of `document`, the pattern of its rule.
    pub(super) link_patterns: Vec<Pattern>,
}

const READ_HEADERS: [&str; 4] = ["content-type", "content-base", "base", "content-location"];

pub(super) fn read(text: &str, dialect: &HeadersDialect, site_url: &SiteUrl) -> HeadersFile {
    let mut file = HeadersFile::default();
    let mut rule_count = 0;
    // Nothing under a rule that is rejected, or is for another origin.
    let mut pattern: Option<Pattern> = None;
    for line in trimmed_lines(text) {
        let is_absolute = dialect.has_cloudflare_options && line.starts_with("https://");
        let fault = if line.chars().count() > dialect.max_line_characters {
            Some(format!("the line is over {} characters long", dialect.max_line_characters))
        } else if line.starts_with('/') || is_absolute {
            rule_count += 1;
            let fault = if rule_count > dialect.max_rules {
                Some(format!("the host reads only {} rules", dialect.max_rules))
            } else {
                (dialect.has_cloudflare_options && line.matches('*').count() > 1)
                    .then(|| "the path may hold only one *".to_owned())
            };
            let path = if is_absolute { own_path(line, site_url) } else { Some(line) };
            pattern = path.filter(|_| fault.is_none()).map(|path| {
                let mut pieces = Pattern::pieces_of(path);
                mount(&mut pieces, site_url);
                Pattern::new(pieces, !dialect.has_cloudflare_options, false)
            });
            fault
        } else if rule_count == 0 {
            Some("a header comes before the first path".to_owned())
        } else {
            let removed = line
                .strip_prefix("! ")
                .filter(|_| dialect.has_cloudflare_options)
                .map(|name| Ok((name.trim(), None)));
            let header = removed.unwrap_or_else(|| {
                Headers::split_line(line).map(|(name, value)| (name, Some(value)))
            });
            if let (Ok((name, value)), Some(pattern)) = (&header, &pattern) {
                file.add(pattern, name, *value, text);
            }
            header.err().map(|fault| fault.to_string())
        };
        file.document.remarks.extend(
            fault.map(|why| Remark {
                kind: RemarkKind::InvalidRule(why),
                span: Span::of(line, text),
            }),
        );
    }
    file
}

impl HeadersFile {
    fn add(&mut self, pattern: &Pattern, name: &str, value: Option<&str>, text: &str) {
        if READ_HEADERS.iter().any(|known| name.eq_ignore_ascii_case(known)) {
            self.rules.push(
                pattern.clone(),
                String::new(),
                HeaderRule { name: name.to_owned(), value: value.map(str::to_owned) },
            );
        }
        let Some(value) = value.filter(|_| name.eq_ignore_ascii_case("link")) else { return };
        let blanks: Captures =
            pattern.names().map(|name| (name.to_owned(), String::new())).collect();
        for link in link_header(value) {
            let role =
                if fill(&link.href, &blanks) == link.href { link.role } else { Role::Unchecked };
            let span = link.span.map(|span| Span::of(&value[span.range()], text));
            self.document.links.push(Link { span, role, ..link.into_owned() });
            self.link_patterns.push(pattern.clone());
        }
    }
}
