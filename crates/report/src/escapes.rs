//! Applies a format's escapes, of which nearly all text needs none.

use std::borrow::Cow;

/// `text` after each of `escapes` in turn has replaced its first string by its second.
pub(crate) fn with_escapes<'a>(mut text: Cow<'a, str>, escapes: &[(&str, &str)]) -> Cow<'a, str> {
    for (special, escape) in escapes {
        if memchr::memchr(special.as_bytes()[0], text.as_bytes()).is_some() {
            text = text.replace(special, escape).into();
        }
    }
    text
}
