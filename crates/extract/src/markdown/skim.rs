//! Overwrites the parts of a Markdown file that can hold no link and no heading. Half of a typical
//! file is such prose, and the parser passes one long word many times faster.

use std::borrow::Cow;
use std::ops::Range;

use crate::byte_search::{find, holds_any};

/// `body` with each run of plain blocks replaced by one word of the same length. `has_bare_url`
/// tells whether a range may hold a URL.
///
/// A line that is not indented, after a blank line, closes every list and block quote. Only a code
/// fence or an HTML block can stay open, and a plain block neither opens nor closes one. So the text
/// from one such line to the next has no effect on the rest.
pub(super) fn without_plain_blocks(
    body: &str,
    has_bare_url: impl Fn(Range<usize>) -> bool,
) -> Cow<'_, str> {
    let mut plain: Vec<Range<usize>> = Vec::new();
    let (mut at, mut follows_plain) = (0, false);
    while at < body.len() {
        let block = Block::at(body.as_bytes(), at);
        let is_plain = block.is_plain && at < block.end && !has_bare_url(at..block.end);
        match plain.last_mut() {
            Some(run) if is_plain && follows_plain => run.end = block.end,
            _ => plain.extend(is_plain.then_some(at..block.end)),
        }
        (at, follows_plain) = (block.next, is_plain);
    }
    if plain.is_empty() {
        return Cow::Borrowed(body);
    }
    let mut skimmed = String::with_capacity(body.len());
    for run in plain {
        skimmed.push_str(&body[skimmed.len()..run.start]);
        skimmed.push_str(&"x".repeat(run.len()));
    }
    skimmed.push_str(&body[skimmed.len()..]);
    Cow::Owned(skimmed)
}

/// The lines up to the next one that follows a blank line and is not indented.
struct Block {
    /// The end of its last line that is not blank, without the line break.
    end: usize,
    /// The start of the next block.
    next: usize,
    is_plain: bool,
}

impl Block {
    fn at(bytes: &[u8], start: usize) -> Self {
        let mut block = Self { end: start, next: start, is_plain: true };
        let mut follows_blank = false;
        while bytes.get(block.next).is_some_and(|&first| first <= b' ' || !follows_blank) {
            let line_break = find(bytes, block.next, b'\n').unwrap_or(bytes.len());
            let line = &bytes[block.next..line_break];
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            follows_blank = line.iter().all(|byte| matches!(byte, b' ' | b'\t'));
            if !follows_blank {
                block.end = block.next + line.len();
                block.is_plain = block.is_plain && is_plain_line(bytes, block.next..block.end);
            }
            block.next = line_break + 1;
        }
        block
    }
}

/// Whether the line has no part of a link, a tag, a heading or a code fence. A lone carriage
/// return would start a further line.
fn is_plain_line(bytes: &[u8], line: Range<usize>) -> bool {
    let is_marker = |byte: &&u8| matches!(byte, 0..=b' ' | b'0'..=b'9' | b'-' | b'+' | b'*' | b'.' | b')' | b'=');
    let markers = bytes[line.clone()].iter().take_while(is_marker).count();
    // A line of markers alone may be the underline of a heading.
    !matches!(bytes[line.start + markers..line.end], [] | [b'`', b'`', ..] | [b'~', b'~', ..])
        && !holds_any(bytes, line, *b"[<>#\r")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::without_plain_blocks;
    use crate::{Flavor, Format, Options, Parser, extract};

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "\n", "\n", "\n\n", "\n\n", "\n\n", "\r\n", "\r\n\r\n", "\r", " ", "  ", "    ", "\t", "\x0B",
        "a", "é b", "c\n\n", "- ", "1. ", "* ", "> ", "# ", "=", "---", "`", "```", "~~~", "|", "|-|",
        "*", "$", "\\", "[a](b)", "[r]", "[r]: c", "[u][v]", "[", "]", "(d)", "\"", "[^1]", "[^1]: ",
        "www.a.test", "http://b.test", "<h2>", "</h2>", "<pre>", "</pre>", "<!--", "-->", "<div>",
        "<a href=e>",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn skimming_finds_what_parsing_every_block_finds(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24),
            flavor in prop::sample::select(&[Flavor::GitHub, Flavor::GitLab, Flavor::Source][..]),
        ) {
            let text = pieces.concat();
            let [skimmed, whole] = [Parser::Auto, Parser::Html5ever].map(|parser| {
                let options = Options { parser, details: true, ..Options::default() };
                let document = extract(&text, Format::Markdown(flavor), &options).unwrap();
                (document.links, document.anchors, document.remarks, document.title)
            });
            prop_assert_eq!(skimmed, whole);
        }
    }

    #[test]
    fn neighbouring_plain_blocks_become_one_word() {
        let skimmed = without_plain_blocks("# A\n\n*é*\n\n- b\n\n  c\r\n\r\n[d](e)\n", |_| false);
        assert_eq!(skimmed, "# A\n\nxxxxxxxxxxxxxx\r\n\r\n[d](e)\n");
    }
}
