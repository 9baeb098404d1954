//! The path patterns of redirect and header rules: `:name` for a segment, `*` for the rest.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::url::path::canonical_path;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Literal(String),
    /// One segment that is not empty.
    Segment(String),
    /// Anything, slashes included.
    Splat(String),
    /// The same, but not empty.
    Rest(String),
    /// A slash and anything after it, or nothing at all.
    Tail(String),
}

/// Each placeholder's name and what it matched.
pub(crate) type Captures = Vec<(String, String)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pattern {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) ignores_trailing_slash: bool,
    pub(crate) ignores_case: bool,
    /// Compiled when a path first gets this far. Most rules of a large file never do.
    regex: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub(crate) fn new(
        pieces: Vec<Piece>,
        ignores_trailing_slash: bool,
        ignores_case: bool,
    ) -> Self {
        let mut pieces: Vec<_> = pieces
            .into_iter()
            .filter(|piece| !matches!(piece, Piece::Literal(text) if text.is_empty()))
            .collect();
        for piece in &mut pieces {
            if let Piece::Literal(text) = piece {
                *text = canonical_path(text);
            }
        }
        if ignores_trailing_slash {
            // `/news/*` then also matches `/news`.
            let tail = match &mut pieces[..] {
                [.., Piece::Literal(text), Piece::Splat(name)] if text.ends_with('/') => {
                    text.pop().map(|_| Piece::Tail(name.clone()))
                }
                [.., Piece::Literal(text)] if text.ends_with('/') => text.pop().and(None),
                _ => None,
            };
            if let (Some(tail), Some(last)) = (tail, pieces.last_mut()) {
                *last = tail;
            }
        }
        Self { pieces, ignores_trailing_slash, ignores_case, regex: OnceLock::new() }
    }

    /// The pieces of a path in the syntax of `_redirects` and `_headers`.
    pub(crate) fn pieces_of(mut path: &str) -> Vec<Piece> {
        let (mut pieces, mut literal) = (Vec::new(), String::new());
        while let Some(next) = path.chars().next() {
            let (piece, length) = match (next, placeholder(path)) {
                ('*', _) => (Some(Piece::Splat("splat".to_owned())), 1),
                (_, Some(name)) => (Some(Piece::Segment(name.to_owned())), 1 + name.len()),
                _ => (None, next.len_utf8()),
            };
            match piece {
                Some(piece) => pieces.extend([Piece::Literal(std::mem::take(&mut literal)), piece]),
                None => literal.push(next),
            }
            path = &path[length..];
        }
        pieces.push(Piece::Literal(literal));
        pieces
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Literal(_) => None,
            Piece::Segment(name) | Piece::Splat(name) | Piece::Rest(name) | Piece::Tail(name) => {
                Some(name.as_str())
            }
        })
    }

    pub(crate) fn has_splat(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Splat(_) | Piece::Rest(_) | Piece::Tail(_)))
    }

    /// Matches a path in its canonical spelling.
    pub(crate) fn captures(&self, path: &str) -> Option<Captures> {
        if let [Piece::Literal(own)] = &self.pieces[..] {
            let path =
                path.strip_suffix('/').filter(|_| self.ignores_trailing_slash).unwrap_or(path);
            return (own == path || (self.ignores_case && own.eq_ignore_ascii_case(path)))
                .then(Vec::new);
        }
        let found =
            self.regex.get_or_init(|| self.compile()).as_ref()?.captures(path.as_bytes())?;
        let values = found
            .iter()
            .skip(1)
            .map(|value| value.map_or("", |value| &path[value.range()]).to_owned());
        Some(self.names().map(str::to_owned).zip(values).collect())
    }

    fn compile(&self) -> Option<Regex> {
        let body: String = self
            .pieces
            .iter()
            .map(|piece| match piece {
                Piece::Literal(text) => regex::escape(text),
                Piece::Segment(_) => "([^/]+)".to_owned(),
                Piece::Splat(_) => "(.*)".to_owned(),
                Piece::Rest(_) => "(.+)".to_owned(),
                Piece::Tail(_) => "(?:/(.*))?".to_owned(),
            })
            .collect();
        let slash = if self.ignores_trailing_slash { "/?" } else { "" };
        RegexBuilder::new(&format!("^{body}{slash}$"))
            .unicode(false)
            .case_insensitive(self.ignores_case)
            .build()
            .ok()
    }
}

/// The name in a `:name` that starts `text`.
pub(crate) fn placeholder(text: &str) -> Option<&str> {
    let name = text
        .strip_prefix(':')
        .filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))?;
    name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()
}

/// `template` with each `:name` that `captures` has replaced.
pub(crate) fn fill(template: &str, captures: &Captures) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(colon) = rest.find(':') {
        let (before, from_colon) = rest.split_at(colon);
        let found = placeholder(from_colon)
            .and_then(|name| captures.iter().find(|(known, _)| known == name));
        let (value, length) = found.map_or((":", 1), |(name, value)| (value, 1 + name.len()));
        filled.extend([before, value]);
        rest = &from_colon[length..];
    }
    filled + rest
}
