//! Passes over the tags that cannot matter. Five of six on a real page are `</span>`, `<li>` or
//! `<div class="…">`, and each of those is told from the bytes after its `<` alone.

use super::names::Element;
use super::vector::{WIDTH, any_of, find, space_or_control};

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
            if !is_plain(window, start, passed_anchor_end) {
                return Some(from + start);
            }
            openers &= openers - 1;
        }
        from += BLOCK;
    }
    find(bytes, from, b'<')
}

/// A plain tag holds no further `<`, so the next one in the block is past its end.
#[inline(always)]
fn is_plain(window: &Window, start: usize, passed_anchor_end: &mut bool) -> bool {
    let is_end_tag = window[start + 1] == b'/';
    let name = start + 1 + usize::from(is_end_tag);
    let stops = space_or_control(at(window, name)) | any_of(at(window, name), [b'/', b'>', b'<']);
    let name_end = name + (stops | 1 << WIDTH).trailing_zeros() as usize;
    let element = Element::at(window, name..name_end);
    let ends_anchor = is_end_tag & (element == Element::A);
    if !(window[name].is_ascii_alphabetic() & ((element == Element::Other) | ends_anchor)) {
        return false;
    }
    let is_plain = window[name_end] == b'>' || has_only_a_class(window, name_end);
    *passed_anchor_end |= is_plain & ends_anchor;
    is_plain
}

#[inline(always)]
fn has_only_a_class(window: &Window, name_end: usize) -> bool {
    const CLASS: &[u8; 8] = b" class=\"";
    let value = name_end + CLASS.len();
    let stops = |from| any_of(at(window, from), [b'"', b'<']);
    window[name_end..value] == *CLASS && {
        let end = value + (stops(value) | stops(value + WIDTH) << WIDTH).trailing_zeros() as usize;
        window[end..end + 2] == *b"\">"
    }
}

#[inline(always)]
fn at(window: &Window, offset: usize) -> &[u8; WIDTH] {
    window[offset..].first_chunk().expect("the window has room for the longest plain tag")
}
