//! Passes over the tags that cannot matter. Five of six on a real page are `</span>`, `<li>` or
//! `<div class="…">`, and each of those is told from the bytes after its `<` alone.

use super::vector::{WIDTH, any_of, find};

/// Frequent elements that hold no URL and change nothing in how later tags are parsed. No two may
/// share a [`slot`]. Any other tag only takes the longer way.
const PLAIN_NAMES: [&str; 30] = [
    "b", "br", "button", "code", "dd", "details", "div", "dl", "dt", "em", "h1", "h2", "h3", "h4",
    "h5", "h6", "i", "li", "nav", "ol", "p", "pre", "section", "small", "span", "strong",
    "summary", "tt", "ul", "wbr",
];
const ANCHOR: u64 = packed("a");

/// Each name by its first two bytes, of which the second may be what ends it.
static BY_START: [u64; 1 << 11] = {
    let mut table = [0; 1 << 11];
    table[slot(b'a', b'>')] = ANCHOR;
    let mut index = 0;
    while index < PLAIN_NAMES.len() {
        let name = packed(PLAIN_NAMES[index]);
        match *PLAIN_NAMES[index].as_bytes() {
            [first, second, ..] => table[slot(first, second)] = name,
            [only] => (table[slot(only, b'>')], table[slot(only, b' ')]) = (name, name),
            [] => {}
        }
        index += 1;
    }
    table
};

const fn slot(first: u8, second: u8) -> usize {
    (first as usize & 0x1F) << 6 | second as usize & 0x3F
}

/// A name of up to seven bytes, with its length in the eighth.
const fn packed(name: &str) -> u64 {
    let mut word = [0, 0, 0, 0, 0, 0, 0, name.len() as u8];
    word.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    u64::from_le_bytes(word)
}

const BLOCK: usize = 4 * WIDTH;
/// A block, and room for the longest plain tag that starts in it.
type Window = [u8; 2 * BLOCK];

/// The first `<` at or after `from` that does not open a plain tag. `</a>` is passed over too, and
/// sets `passed_anchor_end`. This holds outside SVG and MathML, where every tag matters.
#[inline(always)]
pub(super) fn skip(bytes: &[u8], mut from: usize, passed_anchor_end: &mut bool) -> Option<usize> {
    while let Some(window) = bytes.get(from..)?.first_chunk::<{ size_of::<Window>() }>() {
        let part =
            |index: usize| u64::from(any_of(at(window, index * WIDTH), [b'<'])) << (index * WIDTH);
        let mut openers = part(0) | part(1) | part(2) | part(3);
        while openers != 0 {
            let start = openers.trailing_zeros() as usize;
            match plain_tag(window, start) {
                Some(name) => *passed_anchor_end |= name == ANCHOR,
                None => return Some(from + start),
            }
            openers &= openers - 1;
        }
        from += BLOCK;
    }
    find(bytes, from, b'<')
}

/// The packed name of the tag at `start`, if it is plain. A plain tag holds no further `<`, so the
/// next one in the block is past its end.
#[inline(always)]
fn plain_tag(window: &Window, start: usize) -> Option<u64> {
    let is_end_tag = window[start + 1] == b'/';
    let name_start = start + 1 + usize::from(is_end_tag);
    let name = BY_START[slot(window[name_start], window[name_start + 1])];
    let length = (name >> 56) as usize & 7;
    let differences =
        (u64::from_le_bytes(*at(window, name_start)) ^ name) & ((1 << (8 * length)) - 1);
    if (differences != 0) | (length == 0) | ((name == ANCHOR) & !is_end_tag) {
        return None;
    }
    let name_end = name_start + length;
    (window[name_end] == b'>' || has_only_a_class(window, name_end)).then_some(name)
}

#[inline(always)]
fn has_only_a_class(window: &Window, name_end: usize) -> bool {
    const CLASS: &[u8; 8] = b" class=\"";
    let value = name_end + CLASS.len();
    let stops = |from| any_of(at(window, from), [b'"', b'<']);
    at(window, name_end) == CLASS && {
        let end = value + (stops(value) | stops(value + WIDTH) << WIDTH).trailing_zeros() as usize;
        at(window, end) == b"\">"
    }
}

#[inline(always)]
fn at<const N: usize>(window: &Window, offset: usize) -> &[u8; N] {
    window[offset..].first_chunk().expect("the window has room for the longest plain tag")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::html::Element;

    #[test]
    fn each_plain_name_is_passed_over_and_means_nothing_to_the_scanner() {
        for name in PLAIN_NAMES {
            assert_eq!(Element::at(name.as_bytes(), 0..name.len()), Element::Other);
            let plain = format!("<{name}><{name} class=\"x\"></{name}>");
            let page = format!("{plain}<{name} id=x>{:200}", "");
            assert_eq!(skip(page.as_bytes(), 0, &mut false), Some(plain.len()), "{name}");
        }
    }
}
