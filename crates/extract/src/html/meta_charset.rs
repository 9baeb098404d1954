//! The encoding that a `<meta>` declares, found before the page is decoded.

use encoding_rs::Encoding;

use super::lexer;
use super::names::{Element, Key};
use super::raw_text::{comment_end, raw_text};
use super::tag::TagBuffer;
use crate::Options;
use crate::byte_search::find;
use crate::encoding::charset_parameter;

/// The standard's prescan reads this many bytes. Browsers read on while they are in the head.
const ALWAYS_READ: usize = 1024;

pub(crate) fn meta_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    use Element::{Base, Head, Html, Link, Meta, Noscript, Object, Script, Style, Title};
    let mut buffer = TagBuffer::new(&Options::default());
    let (mut at, mut in_head) = (0, true);
    loop {
        let start = find(bytes, at, b'<').filter(|&start| in_head || start < ALWAYS_READ)?;
        at = match bytes.get(start + 1)? {
            b'!' | b'?' | b'/' => comment_end(bytes, start),
            letter if letter.is_ascii_alphabetic() => {
                let tag = buffer.lex(bytes, lexer::tag_name(bytes, start + 1)).ok()??;
                let value = |key| tag.get(key).map(|span| &bytes[span.range()]);
                let declared = || match value(Key::Charset) {
                    Some(label) => Encoding::for_label(label),
                    None if value(Key::HttpEquiv)?.eq_ignore_ascii_case(b"content-type") => {
                        charset_parameter(value(Key::Content)?)
                    }
                    None => None,
                };
                if tag.element == Meta
                    && let Some(encoding) = declared()
                {
                    return Some(encoding);
                }
                in_head &= matches!(
                    tag.element,
                    Base | Head | Html | Link | Meta | Noscript | Object | Script | Style | Title
                );
                raw_text(bytes, tag.element, tag.end).map_or(tag.end, |text| text.end as usize)
            }
            _ => start + 1,
        };
    }
}
