//! The scanner's fast path. Nine tenths of the tags of a real page are *simple*: they have a common
//! name, and at most an `href` and an `id` to record, which need no decoding. Any other tag is left
//! to the lexer.

use super::nesting::{Nesting, is_among};
use super::simd::{Block, Simd};
use super::tag_heads::{Kind, TagHead};
use crate::byte_search::{find, holds_any, word_end};
use crate::css::next_keyword;
use crate::html::facts::Facts;
use crate::html::names::{Element, Key, Keys};
use crate::html::tag::FACT_KEYS;
use crate::{Options, Span};

const BLOCK: usize = size_of::<Block>();
/// The bytes that are read at an attribute: the longest prefix, ` class="`, and one block of its
/// value.
const REACH: usize = 8 + BLOCK;
/// A block, and room for a name and a class to start anywhere in it.
const WINDOW: usize = BLOCK + 16 + REACH + 2;
const MAX_SIMPLE_ATTRIBUTES: usize = 12;
/// The closing quote, and the bytes that make a value too complex for this path.
pub(super) const VALUE_STOPS: [u8; 5] = *b"\"<&\r\0";

/// The attributes that the bulk reader must leave to the lexer. `target` matters only on a `base`.
const LEXED_KEYS: Keys = FACT_KEYS.with(Key::DataProoferIgnore).without(Keys::of(&[
    Key::Href,
    Key::Id,
    Key::Style,
    Key::Target,
    Key::Other,
]));

/// The attributes that the bulk reader takes without looking up their names.
const COMMON_ATTRIBUTES: [&str; 4] = ["class", "href", "id", "title"];

/// Whether the bulk reader would notice each attribute that the user named as holding a URL.
pub(super) fn is_usable_with(options: &Options<'_>) -> bool {
    !options.url_attributes.iter().any(|name| is_among(name, &COMMON_ATTRIBUTES))
}

/// Reads simple tags from `from` on, and returns the offset of the first `<` that starts any other.
/// It must not be called inside a template, SVG or MathML.
#[inline(always)]
pub(super) fn read(
    simd: impl Simd,
    bytes: &[u8],
    mut from: usize,
    options: &Options<'_>,
    facts: &mut Facts<'_, '_>,
    nesting: &mut Nesting<'_>,
) -> Option<usize> {
    while let Some(window) = bytes.get(from..)?.first_chunk::<WINDOW>() {
        let mut openers = simd.any_of(window.first_chunk()?, [b'<']);
        // A simple tag holds no other `<`, so the next one comes after its end.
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
                _ => start_tag(simd, bytes, from + offset, head, options, facts, nesting).is_some(),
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

/// Records the start tag at `start`. Returns `None`, and changes nothing, if the tag is not simple.
#[inline(always)]
fn start_tag(
    simd: impl Simd,
    bytes: &[u8],
    start: usize,
    head: &TagHead,
    options: &Options<'_>,
    facts: &mut Facts<'_, '_>,
    nesting: &mut Nesting<'_>,
) -> Option<()> {
    let (name, element) = (Span::new(start + 1..start + head.length()), head.element);
    let Attributes { href, id, title, other_keys } =
        attributes(simd, bytes, start + head.length(), options.url_attributes)?;
    match element {
        Element::A if facts.is_plain_link(other_keys) => {
            if let Some(href) = href {
                facts.plain_link(facts.verbatim(href), href, title, false);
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

#[derive(Default)]
struct Attributes {
    href: Option<Span>,
    id: Option<Span>,
    title: Option<Span>,
    other_keys: Keys,
}

/// The attributes of the tag whose name ends at `at`.
#[inline(always)]
fn attributes(
    simd: impl Simd,
    bytes: &[u8],
    mut at: usize,
    named: &[String],
) -> Option<Attributes> {
    let Attributes { mut href, mut id, mut title, mut other_keys } = Attributes::default();
    for _ in 0..MAX_SIMPLE_ATTRIBUTES + 1 {
        let ahead: &[u8; REACH] = bytes.get(at..at + REACH)?.first_chunk()?;
        if ahead[0] == b'>' {
            return Some(Attributes { href, id, title, other_keys });
        }
        let value = if ahead.starts_with(b" class=\"") {
            value(simd, bytes, at + 8, ahead[8..].first_chunk()?)?
        } else if ahead.starts_with(b" title=\"") && title.is_none() {
            *title.insert(value(simd, bytes, at + 8, ahead[8..].first_chunk()?)?)
        } else if ahead.starts_with(b" href=\"") && href.is_none() {
            *href.insert(value(simd, bytes, at + 7, ahead[7..].first_chunk()?)?)
        } else if ahead.starts_with(b" id=\"") && id.is_none() {
            *id.insert(value(simd, bytes, at + 5, ahead[5..].first_chunk()?)?)
        } else {
            let (key, value, end) = other_attribute(simd, bytes, at, named)?;
            match key {
                Key::Href if href.is_none() => href = Some(value?),
                Key::Id if id.is_none() => id = Some(value?),
                Key::Title if title.is_none() => title = Some(value?),
                Key::Style if may_hold_url(bytes, value?) => return None,
                _ if LEXED_KEYS.has(key) => return None,
                _ => other_keys = other_keys.with(key),
            }
            at = end;
            continue;
        };
        at = value.end as usize + 1;
    }
    None
}

/// Whether the CSS at `style` may hold a URL. Syntax highlighters give each word a style.
#[inline(always)]
fn may_hold_url(bytes: &[u8], style: Span) -> bool {
    holds_any(bytes, style.range(), *b"(@") && next_keyword(&bytes[style.range()], 0).is_some()
}

/// The key, value and end of the attribute after the space at `at`, if it is plainly written:
/// `name`, `name="value"` or `name=value`. An attribute that the user `named` is left to the lexer.
#[inline(always)]
fn other_attribute(
    simd: impl Simd,
    bytes: &[u8],
    at: usize,
    named: &[String],
) -> Option<(Key, Option<Span>, usize)> {
    let [b' ', b'a'..=b'z', ..] = bytes[at..] else { return None };
    let name_end = word_end(bytes, at + 1, *b"=>/<");
    if named.iter().any(|named| named.as_bytes().eq_ignore_ascii_case(&bytes[at + 1..name_end])) {
        return None;
    }
    let key = Key::at(bytes, at + 1..name_end);
    match bytes[name_end..] {
        [b'=', b'"', ref quoted @ ..] => {
            let value = value(simd, bytes, name_end + 2, quoted.first_chunk()?)?;
            Some((key, Some(value), value.end as usize + 1))
        }
        [b'=', b'\'' | b'>' | ..=b' ', ..] => None,
        // The caller gives up unless a space or `>` follows.
        [b'=', ..] => {
            let end = word_end(bytes, name_end + 1, *b"><&\0");
            Some((key, Some(Span::new(name_end + 1..end)), end))
        }
        _ => Some((key, None, name_end)),
    }
}

/// The quoted value that begins at `start`. `block` holds its first bytes.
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
