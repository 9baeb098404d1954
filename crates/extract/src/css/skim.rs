//! Finds the few statements of a style sheet that can hold a URL. Tokenising the others would be
//! most of the work of checking a modern site.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::byte_search::{WIDTH, any_of};
use crate::limits::MAX_CSS_DEPTH;

/// The number of bytes that are searched for brackets at once.
const STRETCH: usize = 4 * WIDTH;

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
    let mut blocks = OpenBlocks { closers: [0; _], depth: 0 };
    let (mut start, mut at) = (from, from);
    while at < css.len() {
        let (stretch, mut hits) = (at, marks(&css[at..]));
        at += STRETCH;
        while hits != 0 {
            let after = stretch + hits.trailing_zeros() as usize + 1;
            hits &= hits - 1;
            let byte = css[after - 1];
            if !BYTE_KINDS[usize::from(byte)].may_hide_marks {
                start = if blocks.take(byte) { after } else { start };
                if blocks.depth > MAX_CSS_DEPTH {
                    return start;
                }
                continue;
            }
            let resumes = match byte {
                b'/' if css.get(after) != Some(&b'*') => continue,
                b'/' => comment_end(css, after + 1),
                b'\\' => after + 1,
                quote => string_end(css, after, quote),
            };
            if resumes < at {
                hits &= u64::MAX << (resumes - stretch);
            } else {
                (at, hits) = (resumes, 0);
            }
        }
    }
    start
}

/// The brackets that are open.
struct OpenBlocks {
    /// By depth, from 1, the byte that closes each.
    closers: [u8; MAX_CSS_DEPTH as usize + 2],
    depth: u8,
}

impl OpenBlocks {
    /// Takes a bracket or a `;`, and returns whether it ends a top-level statement. Their order is
    /// unpredictable, so this has no branch.
    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let closer = BYTE_KINDS[usize::from(byte)].closer;
        let closes = self.closers[usize::from(self.depth)] == byte;
        self.closers[usize::from(self.depth + 1)] = closer;
        self.depth = self.depth + u8::from(closer != 0) - u8::from(closes);
        (self.depth == 0) & ((byte == b';') | (closes & (byte == b'}')))
    }
}

#[derive(Clone, Copy)]
struct ByteKind {
    /// The byte that closes this bracket, or 0 if it opens none.
    closer: u8,
    /// Whether it can start a string, a comment or an escape.
    may_hide_marks: bool,
}

static BYTE_KINDS: [ByteKind; 256] = {
    let (mut kinds, mut byte) = ([ByteKind { closer: 0, may_hide_marks: false }; 256], 0);
    while byte < kinds.len() {
        match byte as u8 {
            b'{' => kinds[byte].closer = b'}',
            b'(' => kinds[byte].closer = b')',
            b'[' => kinds[byte].closer = b']',
            b'"' | b'\'' | b'/' | b'\\' => kinds[byte].may_hide_marks = true,
            _ => {}
        }
        byte += 1;
    }
    kinds
};

/// A bit for each of the first [`STRETCH`] bytes of `css` that may open or close something.
#[inline(always)]
fn marks(css: &[u8]) -> u64 {
    let mut padded = [0; STRETCH];
    let stretch = css.first_chunk::<STRETCH>().unwrap_or_else(|| {
        padded[..css.len()].copy_from_slice(css);
        &padded
    });
    let blocks = stretch.as_chunks().0.iter().rev();
    blocks.fold(0, |all, block| all << WIDTH | u64::from(any_of(block, *b"{}()[];\"'/\\")))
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
