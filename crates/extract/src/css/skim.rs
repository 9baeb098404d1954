//! Finds the few statements of a style sheet that can hold a URL. Tokenising the others would be
//! most of the work of checking a modern site.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::byte_search::{WIDTH, any_of};
use crate::limits::MAX_CSS_DEPTH;

/// The start of the next top-level statement that may hold a URL. `from` must be the start of a
/// statement.
pub(super) fn next_statement(css: &[u8], from: usize) -> Option<usize> {
    Some(statement_start(css, from, next_keyword(css, from)?))
}

/// The first offset that may be part of `url(`, `image-set(` or `@import`.
pub(crate) fn next_keyword(css: &[u8], from: usize) -> Option<usize> {
    let (blocks, rest) = css[from..].as_chunks::<WIDTH>();
    for (index, block) in blocks.iter().enumerate() {
        let mut hits = any_of(block, *b"(@\\");
        while hits != 0 {
            let at = from + index * WIDTH + hits.trailing_zeros() as usize;
            if is_in_keyword(css, at) {
                return Some(at);
            }
            hits &= hits - 1;
        }
    }
    (css.len() - rest.len()..css.len()).find(|&at| is_in_keyword(css, at))
}

#[inline]
fn is_in_keyword(css: &[u8], at: usize) -> bool {
    let (before, after) = (&css[..at], &css[at + 1..]);
    let is_word =
        |text: Option<&[u8]>, word: &[u8]| text.is_some_and(|text| text.eq_ignore_ascii_case(word));
    let follows =
        |word: &[u8]| is_word(at.checked_sub(word.len()).map(|start| &before[start..]), word);
    match css[at] {
        // The last letter rules out nearly every function, such as `var` and `rgba`.
        b'(' => match before.last() {
            Some(b'l' | b'L') => follows(b"url"),
            Some(b't' | b'T') => follows(b"image-set"),
            _ => false,
        },
        b'@' => is_word(after.get(.."import".len()), b"import"),
        b'\\' => may_escape_keyword(after),
        _ => false,
    }
}

/// Whether `escape`, the text after a backslash, stands for a letter or `-`, as in `u\72l(`. The
/// usual escapes in class names (`\:`) and icon fonts (`\f101`) do not.
fn may_escape_keyword(escape: &[u8]) -> bool {
    let digits = escape.iter().take(6).map_while(|&byte| char::from(byte).to_digit(16));
    let code =
        digits.reduce(|code, digit| code * 16 + digit).or(escape.first().map(|&byte| byte.into()));
    code.and_then(char::from_u32)
        .is_some_and(|escaped| escaped.is_ascii_alphabetic() || escaped == '-')
}

/// The start of the top-level statement that holds `keyword`. No `url(` comes before it, and so
/// only blocks, strings, comments and escapes can hide a `;` or a `}` (CSS Syntax §4.3).
fn statement_start(css: &[u8], from: usize, keyword: usize) -> usize {
    let css = &css[..keyword];
    let (mut start, mut at) = (from, from);
    let mut closers = Vec::new();
    while at < css.len() {
        let (block_start, mut hits) = (at, marks(&css[at..]));
        at += WIDTH;
        while hits != 0 {
            let after = block_start + hits.trailing_zeros() as usize + 1;
            hits &= hits - 1;
            let byte = css[after - 1];
            match byte {
                b'{' | b'(' | b'[' if closers.len() == usize::from(MAX_CSS_DEPTH) => return start,
                b'{' => closers.push(b'}'),
                b'(' => closers.push(b')'),
                b'[' => closers.push(b']'),
                b'}' | b')' | b']' if closers.last() == Some(&byte) => {
                    closers.pop();
                    if byte == b'}' && closers.is_empty() {
                        start = after;
                    }
                }
                b';' if closers.is_empty() => start = after,
                b'"' | b'\'' => (at, hits) = (string_end(css, after, byte), 0),
                b'/' if css.get(after) == Some(&b'*') => {
                    (at, hits) = (comment_end(css, after + 1), 0)
                }
                b'\\' => (at, hits) = (after + 1, 0),
                _ => {}
            }
        }
    }
    start
}

/// A bit for each byte of the first block of `css` that may open or close something.
#[inline(always)]
fn marks(css: &[u8]) -> u32 {
    let block = css
        .first_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|at| css.get(at).copied().unwrap_or_default()));
    any_of(&block, *b"{}()[];\"'/\\")
}

/// The offset after the comment whose text starts at `at`.
fn comment_end(css: &[u8], at: usize) -> usize {
    static END: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("*/"));
    END.find(&css[at..]).map_or(css.len(), |length| at + length + "*/".len())
}

/// The offset after the string whose text starts at `at`. An unescaped line break also ends a
/// string.
fn string_end(css: &[u8], mut at: usize, quote: u8) -> usize {
    while let Some(&byte) = css.get(at) {
        at += 1;
        if byte == quote || matches!(byte, b'\n' | b'\r' | b'\x0C') {
            break;
        }
        if byte == b'\\' {
            let digits =
                css[at..].iter().take(6).take_while(|byte| byte.is_ascii_hexdigit()).count();
            at += digits;
            // An escape takes the next character or, after its digits, one white space.
            at += match css[at..] {
                [b'\r', b'\n', ..] => 2,
                [next, ..] if digits == 0 || next.is_ascii_whitespace() => 1,
                _ => 0,
            };
        }
    }
    at
}
