//! Decodes character references such as `&amp;`, and maps decoded offsets back to the source.

use std::borrow::Cow;

use html5ever::data::{C1_REPLACEMENTS, NAMED_ENTITIES};

use crate::Span;
use crate::byte_search::holds_any;

const SPECIAL: [u8; 3] = *b"&\r\0";

/// The kind of markup that holds a value. Each has its own rules for decoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Attribute,
    Text,
    /// `<style>`, `<script>` and CDATA, where `&` is only an ampersand.
    Raw,
}

/// A part of the source, with character references decoded and newlines normalised.
pub(crate) struct Value<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) span: Span,
    /// After each replacement: the offset in `text`, and the same place counted from `span.start`.
    shifts: Vec<(u32, u32)>,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub(crate) fn new(source: &'a str, span: Span, context: Context) -> Self {
        let raw = &source[span.range()];
        if context == Context::Raw || !holds_any(source.as_bytes(), span.range(), SPECIAL) {
            return Self { text: Cow::Borrowed(raw), span, shifts: Vec::new() };
        }
        Self::replaced(raw, span, context)
    }

    fn replaced(raw: &str, span: Span, context: Context) -> Self {
        let (mut text, mut shifts) = (String::with_capacity(raw.len()), Vec::new());
        let mut rest = raw;
        while let Some(at) = next_special(rest) {
            text.push_str(&rest[..at]);
            let after = &rest[at + 1..];
            rest = match rest.as_bytes()[at] {
                b'\r' => {
                    text.push('\n');
                    after.strip_prefix('\n').unwrap_or(after)
                }
                b'\0' => {
                    text.push(char::REPLACEMENT_CHARACTER);
                    after
                }
                _ => numeric(after, &mut text)
                    .or_else(|| named(after, context, &mut text))
                    .unwrap_or_else(|| {
                        text.push('&');
                        after
                    }),
            };
            shifts.push((text.len() as u32, (raw.len() - rest.len()) as u32));
        }
        text.push_str(rest);
        Self { text: Cow::Owned(text), span, shifts }
    }

    /// Maps a span of the decoded `text` to a span of the source.
    pub(crate) fn source_span(&self, part: Span) -> Span {
        let source_offset = |offset: u32| {
            let passed = self.shifts.partition_point(|&(decoded, _)| decoded <= offset);
            let (decoded, source) = passed.checked_sub(1).map_or((0, 0), |last| self.shifts[last]);
            self.span.start + source + (offset - decoded)
        };
        Span { start: source_offset(part.start), end: source_offset(part.end) }
    }

    /// A part of `text`, borrowed from the source where it can be.
    pub(crate) fn part(&self, part: Span) -> Cow<'a, str> {
        match &self.text {
            Cow::Borrowed(text) => Cow::Borrowed(&text[part.range()]),
            Cow::Owned(text) => Cow::Owned(text[part.range()].to_owned()),
        }
    }
}

/// Decodes the attribute value at `span`.
///
/// # Panics
///
/// If `span` is not inside `source`.
#[inline(always)]
pub fn attribute_value(source: &str, span: Span) -> Cow<'_, str> {
    let raw = &source[span.range()];
    if holds_any(source.as_bytes(), span.range(), SPECIAL) {
        return Value::replaced(raw, span, Context::Attribute).text;
    }
    Cow::Borrowed(raw)
}

#[inline]
fn next_special(text: &str) -> Option<usize> {
    memchr::memchr3(SPECIAL[0], SPECIAL[1], SPECIAL[2], text.as_bytes())
}

/// Reads `#38;` or `#x26;` (HTML §13.2.5.75 to 80) and returns what follows.
fn numeric<'a>(text: &'a str, decoded: &mut String) -> Option<&'a str> {
    let number = text.strip_prefix('#')?;
    let (radix, number) = number.strip_prefix(['x', 'X']).map_or((10, number), |hex| (16, hex));
    let rest = number.trim_start_matches(|c: char| c.is_digit(radix));
    let digits = &number[..number.len() - rest.len()];
    if digits.is_empty() {
        return None;
    }
    let character = match u32::from_str_radix(digits, radix) {
        Ok(0) | Err(_) => None,
        Ok(code @ 0x80..=0x9F) => C1_REPLACEMENTS[code as usize - 0x80].or(char::from_u32(code)),
        Ok(code) => char::from_u32(code),
    };
    decoded.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    Some(rest.strip_prefix(';').unwrap_or(rest))
}

/// Reads the longest entity name at the start of `text` (HTML §13.2.5.73) and returns what follows.
fn named<'a>(text: &'a str, context: Context, decoded: &mut String) -> Option<&'a str> {
    // An escaped document has these by the thousand, and each lookup in the table hashes a name.
    for (name, character) in [("quot;", '"'), ("lt;", '<'), ("gt;", '>'), ("amp;", '&')] {
        if let Some(rest) = text.strip_prefix(name) {
            decoded.push(character);
            return Some(rest);
        }
    }
    // The table also holds each prefix of a name, as (0, 0).
    let (length, &(first, second)) = (1..)
        .map_while(|length| Some((length, NAMED_ENTITIES.get(text.get(..length)?)?)))
        .filter(|(_, codes)| codes.0 != 0)
        .last()?;
    let (name, rest) = text.split_at(length);
    // In `href="?a&copy=1"`, `&copy` is not a character reference.
    let continues = rest.starts_with(|c: char| c == '=' || c.is_ascii_alphanumeric());
    if context == Context::Attribute && !name.ends_with(';') && continues {
        return None;
    }
    decoded
        .extend([first, second].into_iter().filter(|&code| code != 0).filter_map(char::from_u32));
    Some(rest)
}
