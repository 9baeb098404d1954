//! JSON values that keep their place in the text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::Span;

/// An object whose members are parsed on demand. Of members with one name, the last counts.
pub(crate) type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The members of `value`, or none if it is no object.
pub(crate) fn members(value: &RawValue) -> Object<'_> {
    parse_if(value, '{')
}

/// The items of `value`, or none if it is no array.
pub(crate) fn items(value: &RawValue) -> Vec<&RawValue> {
    parse_if(value, '[')
}

fn parse_if<'a, T: serde::Deserialize<'a> + Default>(value: &'a RawValue, opener: char) -> T {
    if !value.get().starts_with(opener) {
        return T::default();
    }
    serde_json::from_str(value.get()).unwrap_or_default()
}

/// If `value`, which was parsed from `text`, is a string: that string, and the span inside its quotes.
pub fn json_string(value: &RawValue, text: &str) -> Option<(String, Span)> {
    let raw = value.get();
    let string = serde_json::from_str(raw).ok()?;
    Some((string, Span::of(&raw[1..raw.len() - 1], text)))
}

/// Whether all of `text` is one JSON object or array.
pub(crate) fn is_json(text: &str) -> bool {
    text.trim_ascii_start().starts_with(['{', '['])
        && serde_json::from_str::<&RawValue>(text).is_ok()
}
