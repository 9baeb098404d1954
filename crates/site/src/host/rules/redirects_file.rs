//! `_redirects`: one rule a line, `from [key=value…] to [status[!]] [conditions]`.

use linkproof_extract::{Span, trimmed_lines};

use super::file::{RuleFile, Stated, is_absolute, own_path};
use super::pattern::{Pattern, Piece};
use super::redirect::Effect;

/// One host's reading of `_redirects`.
pub(crate) struct Dialect {
    pub(crate) default_status: u16,
    /// Empty if it takes any.
    pub(crate) statuses: &'static [u16],
    pub(crate) has_trailing_comments: bool,
    /// Whether it knows `!`, query parameters, conditions and proxying.
    pub(crate) has_netlify_options: bool,
    pub(crate) rules_beat_files: bool,
    pub(crate) splats: Splats,
    pub(crate) ignores_trailing_slash: bool,
    pub(crate) ignores_case: bool,
    pub(crate) has_absolute_sources: bool,
    /// Whether rules spell out the site's own path, as in `/project/old`.
    pub(crate) includes_site_path: bool,
    /// Whether it discards a rule from a directory to a local `index.html` as a loop.
    pub(crate) discards_index_targets: bool,
    /// The most rules before the first with a pattern, from that one on, and in all.
    pub(crate) max_rules: [usize; 3],
    pub(crate) max_line_characters: usize,
    pub(crate) max_bytes: usize,
}

/// Where `*` may stand in a pattern.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Splats {
    AtEnd,
    OneAnywhere,
    WholeSegments,
}

pub(crate) const UNLIMITED: usize = usize::MAX;

impl Dialect {
    pub(crate) const NETLIFY: Self = Self {
        default_status: 301,
        statuses: &[],
        has_trailing_comments: true,
        has_netlify_options: true,
        rules_beat_files: false,
        splats: Splats::AtEnd,
        ignores_trailing_slash: true,
        ignores_case: false,
        has_absolute_sources: true,
        includes_site_path: false,
        discards_index_targets: false,
        max_rules: [UNLIMITED; 3],
        max_line_characters: UNLIMITED,
        max_bytes: UNLIMITED,
    };
}

/// A rule in Netlify's terms, which the other dialects narrow.
pub(crate) struct Written<'a> {
    pub(crate) from: &'a str,
    pub(crate) query: Vec<(String, String)>,
    pub(crate) to: &'a str,
    pub(crate) to_span: Span,
    pub(crate) status: Option<u16>,
    pub(crate) is_forced: bool,
    pub(crate) has_conditions: bool,
}

pub(crate) fn read(file: &mut RuleFile<'_>, dialect: &Dialect) {
    let text = file.text;
    if text.len() > dialect.max_bytes {
        return file.reject(
            format!("the host ignores a file of over {} KB", dialect.max_bytes >> 10),
            Span::default(),
        );
    }
    let [mut before_patterns, mut from_patterns] = [0, 0];
    for line in trimmed_lines(text) {
        let rule = split(line, text, dialect).and_then(|written| {
            let Some(written) = written else { return Ok(None) };
            let is_dynamic = from_patterns > 0 || Pattern::pieces_of(written.from).len() > 1;
            let rule = state(written, dialect, file)?;
            *if is_dynamic { &mut from_patterns } else { &mut before_patterns } += 1;
            let counts = [
                if is_dynamic { 0 } else { before_patterns },
                from_patterns,
                before_patterns + from_patterns,
            ];
            match counts.iter().zip(dialect.max_rules).find(|&(&count, limit)| count > limit) {
                Some((_, limit)) => Err(format!("the host reads only {limit} rules of this kind")),
                None => Ok(rule),
            }
        });
        match rule {
            Ok(rule) => rule.into_iter().for_each(|rule| file.add(rule)),
            Err(why) => file.reject(why, Span::of(line, text)),
        }
    }
}

fn split<'a>(line: &'a str, text: &str, dialect: &Dialect) -> Result<Option<Written<'a>>, String> {
    if line.chars().count() > dialect.max_line_characters {
        return Err(format!("the line is over {} characters long", dialect.max_line_characters));
    }
    let mut words = line
        .split_whitespace()
        .take_while(|word| !(dialect.has_trailing_comments && word.starts_with('#')))
        .peekable();
    let from = words.next().unwrap_or_default();
    let mut query = Vec::new();
    let to = loop {
        let word = words.next().ok_or("the rule has no target")?;
        match word.split_once('=') {
            _ if word.starts_with('/') || is_absolute(word) => break word,
            // `/admin/* 200! Role=admin` serves a directory to some visitors.
            None if dialect.has_netlify_options
                && from.ends_with("/*")
                && word.trim_end_matches('!') == "200" =>
            {
                return Ok(None);
            }
            Some((key, value)) => query.push((key.to_owned(), value.to_owned())),
            None => return Err(format!("the target \"{word}\" starts with neither / nor http")),
        }
    };
    let status = words.next_if(|word| !word.contains('='));
    let code = status.map(|word| {
        word.strip_suffix('!')
            .unwrap_or(word)
            .parse()
            .map_err(|_| format!("\"{word}\" is no status code"))
    });
    let conditions: Vec<_> = words.collect();
    if let Some(word) = conditions.iter().find(|word| !word.contains('=')) {
        return Err(format!("\"{word}\" follows the end of the rule"));
    }
    Ok(Some(Written {
        from,
        query,
        to,
        to_span: Span::of(to, text),
        status: code.transpose()?,
        is_forced: status.is_some_and(|word| word.ends_with('!')),
        // `Sign=` only signs a proxied request.
        has_conditions: conditions.iter().any(|word| !word.starts_with("Sign=")),
    }))
}

/// The rule as the host takes it, nothing if it is for another origin, or why it is rejected.
pub(crate) fn state(
    rule: Written<'_>,
    dialect: &Dialect,
    file: &RuleFile<'_>,
) -> Result<Option<Stated>, String> {
    let status = rule.status.unwrap_or(dialect.default_status);
    if !(200..600).contains(&status)
        || !(dialect.statuses.is_empty() || dialect.statuses.contains(&status))
    {
        return Err(format!("the host does not take the status {status}"));
    }
    let netlify_options = [
        (rule.is_forced, "\"!\""),
        (!rule.query.is_empty(), "query parameters"),
        (rule.has_conditions, "conditions"),
        (status == 200 && is_absolute(rule.to), "a 200 to another site"),
    ];
    if let Some((_, option)) =
        netlify_options.iter().find(|(is_used, _)| *is_used && !dialect.has_netlify_options)
    {
        return Err(format!("the host does not take {option}"));
    }
    let from = match rule.from {
        path if path.starts_with('/') => path,
        url if is_absolute(url) && dialect.has_absolute_sources => {
            match own_path(url, file.site_url) {
                Some(path) => path,
                None => return Ok(None),
            }
        }
        other => return Err(format!("the source \"{other}\" does not start with /")),
    };
    let splats = from.matches('*').count();
    match dialect.splats {
        Splats::AtEnd if splats > usize::from(from.trim_end_matches('/').ends_with('*')) => {
            return Err("* may only end the source".to_owned());
        }
        Splats::OneAnywhere if splats > 1 => {
            return Err("the source may hold only one *".to_owned());
        }
        _ => {}
    }
    let is_to_index = ["/index.html", "/index"].iter().any(|name| rule.to.ends_with(name))
        && !is_absolute(rule.to);
    if dialect.discards_index_targets
        && is_to_index
        && (from.ends_with("/*") || from.ends_with('/'))
    {
        return Err(
            "the host discards a rule from a directory to an index.html as a loop".to_owned()
        );
    }
    let is_literal = dialect.splats == Splats::WholeSegments
        && splats != from.split('/').filter(|segment| *segment == "*").count();
    Ok(Some(Stated {
        pieces: if is_literal {
            vec![Piece::Literal(from.to_owned())]
        } else {
            Pattern::pieces_of(from)
        },
        ignores_trailing_slash: dialect.ignores_trailing_slash,
        ignores_case: dialect.ignores_case,
        includes_site_path: dialect.includes_site_path,
        to: rule.to.to_owned(),
        to_span: rule.to_span,
        effect: if rule.has_conditions { Effect::Conditional } else { Effect::of_status(status) },
        beats_files: rule.is_forced || dialect.rules_beat_files,
        query: rule.query,
    }))
}
