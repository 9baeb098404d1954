//! `_headers`: a line with a path opens a rule, and `Name: value` lines follow.

use linkproof_extract::{Span, trimmed_lines};

use super::file::{RuleFile, mount, own_path};
use super::pattern::Pattern;
use crate::Headers;

/// One host's reading of `_headers`.
pub(crate) struct Dialect {
    /// Whether it knows `! Name` and rules for absolute URLs.
    pub(crate) has_cloudflare_options: bool,
    pub(crate) max_rules: usize,
    pub(crate) max_line_characters: usize,
}

pub(crate) fn read(file: &mut RuleFile<'_>, dialect: &Dialect) {
    let (text, site_url) = (file.text, file.site_url);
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
                file.add_header(pattern, name, *value);
            }
            header.err().map(|fault| fault.to_string())
        };
        if let Some(why) = fault {
            file.reject(why, Span::of(line, text));
        }
    }
}
