//! Text from a site, made safe for a terminal or a CI log.

use std::borrow::Cow;

use linkproof_extract::Position;

/// `text` with its control and bidirectional characters written as escapes, so that it stays on
/// one line and cannot steer a terminal.
pub fn plain(text: &str) -> Cow<'_, str> {
    if is_printable_ascii_without(text, *b"#") || !(text.contains(is_unsafe) || text.contains("##"))
    {
        return Cow::Borrowed(text);
    }
    let escaped: String = text
        .chars()
        .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect();
    // GitHub's and Azure's runners obey these anywhere in a line.
    Cow::Owned(escaped.replace("##[", "##\\[").replace("##vso[", "##vso\\["))
}

/// Whether `text` is printable ASCII with none of `specials`, as nearly all text of a report is.
#[inline]
pub(crate) fn is_printable_ascii_without<const N: usize>(text: &str, specials: [u8; N]) -> bool {
    // The folds do not stop early, so that they compile to vector instructions.
    let is_special = |byte: u8| specials.iter().fold(false, |any, &own| any | (byte == own));
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~') & !is_special(byte))
}

/// `PATH:LINE:COLUMN`, to start a line with. What has no position is at the start of its file.
pub(crate) fn line_start(path: &str, position: Option<Position>) -> String {
    let Position { line, column } = position.unwrap_or(Position { line: 1, column: 1 });
    // GitHub's runner obeys a line that starts with `::`.
    let guard = if path.trim_start().starts_with(':') { "./" } else { "" };
    format!("{guard}{}:{line}:{column}", plain(path))
}

/// A control, a line or paragraph separator, or one of Unicode's `Bidi_Control` characters.
pub(crate) fn is_unsafe(character: char) -> bool {
    let is_separator = matches!(character, '\u{2028}' | '\u{2029}');
    let is_bidirectional = matches!(
        character,
        '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
    );
    character.is_control() || is_separator || is_bidirectional
}
