//! The bulk reader. Nine tenths of a real page are simple tags: a frequent name, with no attribute
//! but a double-quoted `class`, `title`, `id` or `href`. Any other tag is left to the lexer.

use super::nesting::Nesting;
use super::simd::{Block, Simd};
use super::tag_heads::{Kind, TagHead};
use crate::byte_search::find;
use crate::html::facts::Facts;
use crate::html::names::Element;
use crate::{Options, Span};

const BLOCK: usize = size_of::<Block>();
/// An attribute is looked at together with the longest start, ` class="`, and a block of its value.
const REACH: usize = 8 + BLOCK;
/// A block, and room for a name and a class to start anywhere in it.
const WINDOW: usize = BLOCK + 16 + REACH + 2;
const MAX_SIMPLE_ATTRIBUTES: usize = 4;
/// The closing quote, and what keeps a value from being taken as it is written.
pub(super) const VALUE_STOPS: [u8; 5] = *b"\"<&\r\0";

/// False if the user has named one of the four simple attributes as holding a URL.
pub(super) fn is_usable_with(options: &Options<'_>) -> bool {
    let is_simple = |name: &String| {
        ["class", "title", "id", "href"].iter().any(|simple| name.eq_ignore_ascii_case(simple))
    };
    !options.url_attributes.iter().any(is_simple)
}

/// Reads simple tags from `from` on, and returns the offset of the first `<` that starts any other.
/// It must not be called inside a template, SVG or MathML.
#[inline(always)]
pub(super) fn read(
    simd: impl Simd,
    bytes: &[u8],
    mut from: usize,
    facts: &mut Facts<'_, '_>,
    nesting: &mut Nesting<'_>,
) -> Option<usize> {
    while let Some(window) = bytes.get(from..)?.first_chunk::<WINDOW>() {
        let mut openers = simd.any_of(window.first_chunk()?, [b'<']);
        // A simple tag holds no further `<`, so the next one is past its end.
        while openers != 0 {
            let offset = openers.trailing_zeros() as usize;
            openers &= openers - 1;
            let Some(head) = TagHead::of(*window[offset + 1..].first_chunk()?) else {
                return Some(from + offset);
            };
            if head.kind == Kind::Irrelevant {
                continue;
            }
            let after_name = &window[offset + head.length()..];
            let is_taken = match head.kind {
                Kind::AnchorEnd => {
                    facts.anchor_end_tag();
                    true
                }
                Kind::PlainStart if has_only_a_class(simd, after_name) => true,
                Kind::End if after_name[0] != b'>' => false,
                Kind::End => {
                    nesting.html_end_tag(head.element);
                    true
                }
                _ => start_tag(simd, bytes, from + offset, head, facts, nesting).is_some(),
            };
            if !is_taken {
                return Some(from + offset);
            }
        }
        from += BLOCK;
    }
    find(bytes, from, b'<')
}

#[inline(always)]
fn has_only_a_class(simd: impl Simd, after_name: &[u8]) -> bool {
    let Some(value) = after_name.strip_prefix(b" class=\"") else { return false };
    let Some(block) = value.first_chunk() else { return false };
    let length = simd.any_of(block, VALUE_STOPS).trailing_zeros() as usize;
    value[length..].starts_with(b"\">")
}

/// Takes the start tag at `start`, or does nothing if it is not simple.
#[inline(always)]
fn start_tag(
    simd: impl Simd,
    bytes: &[u8],
    start: usize,
    head: &TagHead,
    facts: &mut Facts<'_, '_>,
    nesting: &mut Nesting<'_>,
) -> Option<()> {
    let (name, element) = (Span::new(start + 1..start + head.length()), head.element);
    let (href, id) = attributes(simd, bytes, start + head.length())?;
    match element {
        Element::A if facts.needs_only_href() => {
            if let Some(href) = href {
                facts.hyperlink(facts.verbatim(href), href, false);
            }
            facts.anchor_start_tag(name, false);
        }
        Element::Other => {}
        Element::Td | Element::Th | Element::Tr if id.is_none() => {
            nesting.table_start_tag(element);
        }
        _ => return None,
    }
    if let Some(id) = id {
        facts.id(facts.verbatim(id), id, name);
    }
    Some(())
}

/// The `href` and `id` of the tag whose name ends at `at`.
#[inline(always)]
fn attributes(
    simd: impl Simd,
    bytes: &[u8],
    mut at: usize,
) -> Option<(Option<Span>, Option<Span>)> {
    let (mut href, mut id) = (None, None);
    for _ in 0..MAX_SIMPLE_ATTRIBUTES + 1 {
        let ahead: &[u8; REACH] = bytes.get(at..at + REACH)?.first_chunk()?;
        if ahead[0] == b'>' {
            return Some((href, id));
        }
        let value = if ahead.starts_with(b" class=\"") || ahead.starts_with(b" title=\"") {
            value(simd, bytes, at + 8, ahead[8..].first_chunk()?)?
        } else if ahead.starts_with(b" href=\"") && href.is_none() {
            *href.insert(value(simd, bytes, at + 7, ahead[7..].first_chunk()?)?)
        } else if ahead.starts_with(b" id=\"") && id.is_none() {
            *id.insert(value(simd, bytes, at + 5, ahead[5..].first_chunk()?)?)
        } else {
            return None;
        };
        at = value.end as usize + 1;
    }
    None
}

/// The quoted value at `start`, where `block` lies.
#[inline(always)]
fn value<'a>(simd: impl Simd, bytes: &'a [u8], start: usize, mut block: &'a Block) -> Option<Span> {
    let mut at = start;
    loop {
        let stops = simd.any_of(block, VALUE_STOPS);
        if stops != 0 {
            let length = stops.trailing_zeros() as usize;
            return (block[length] == b'"').then_some(Span::new(start..at + length));
        }
        at += BLOCK;
        block = bytes[at..].first_chunk()?;
    }
}
