//! The attributes of an XML start tag. HTML's lexer splits them, and takes more than XML allows.

use std::ops::Range;

use super::syntax::Name;
use crate::html::{Key, lexer};
use crate::{LimitExceeded, MAX_ATTRIBUTES};

#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub(super) key: Key,
    pub(super) name: Name<'a>,
    /// As it is written, without its quotes.
    pub(super) value: &'a str,
    /// Whether it is written as `name="value"`. What is read of any other is only a guess.
    pub(super) is_complete: bool,
}

/// What is wrong with a tag, and the offset in it.
pub(super) type TagFault = (usize, &'static str);

const STRAY_SLASH: &str = "a / is not at the end of its tag";
const UNQUOTED: &str = "the value of an attribute is not in quotes";

/// Fills `attributes` with those of the tag `written`, whose name ends at `name_end`. Gives the first
/// place at which they are not `name="value"` with white space between them.
pub(super) fn split<'a>(
    written: &'a str,
    name_end: usize,
    attributes: &mut Vec<Attribute<'a>>,
) -> Result<Option<TagFault>, LimitExceeded> {
    attributes.clear();
    let bytes = written.as_bytes();
    let (mut fault, mut done) = (None, name_end);
    let end = lexer::attributes(bytes, name_end, |key, name, value| {
        let own_fault = fault_of(bytes, &name, &value);
        if fault.is_none() {
            fault = stray_slash(bytes, done..name.start).or(own_fault);
            done = value.end + "\"".len();
        }
        if attributes.len() <= MAX_ATTRIBUTES {
            attributes.push(Attribute {
                key,
                name: Name::new(&written[name]),
                value: &written[value],
                is_complete: own_fault.is_none(),
            });
        }
    });
    if attributes.len() > MAX_ATTRIBUTES {
        return Err(LimitExceeded::Attributes);
    }
    Ok(fault.or_else(|| match end {
        Some(end) => stray_slash(bytes, done..end.offset - 1 - usize::from(end.self_closing)),
        None => Some((done, UNQUOTED)),
    }))
}

#[inline]
fn stray_slash(bytes: &[u8], between: Range<usize>) -> Option<TagFault> {
    let slash = between.into_iter().find(|&at| bytes[at] == b'/')?;
    Some((slash, STRAY_SLASH))
}

#[inline]
fn fault_of(bytes: &[u8], name: &Range<usize>, value: &Range<usize>) -> Option<TagFault> {
    if bytes[name.start] == b'=' {
        Some((name.start, "an attribute has no name"))
    } else if matches!(bytes[name.end..], [b'/', next, ..] if next != b'>') {
        Some((name.end, STRAY_SLASH))
    } else if value.start == name.end {
        Some((name.end, "an attribute has no value"))
    } else if !matches!(bytes[value.start - 1], b'"' | b'\'') {
        Some((value.start, UNQUOTED))
    } else {
        None
    }
}

/// False if no two of `attributes` have the same local name. It spares most tags a closer look.
pub(super) fn may_repeat(attributes: &[Attribute<'_>]) -> bool {
    let mut seen = 0_u128;
    attributes.iter().any(|attribute| {
        let local = attribute.name.local.bytes();
        let bit =
            1 << (local.fold(0_u8, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte)) % 128);
        let is_seen = seen & bit != 0;
        seen |= bit;
        is_seen
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Format, Options, extract};

    #[test]
    fn a_malformed_attribute_is_named_for_what_is_wrong_with_it() {
        for (attributes, want) in [
            (r#"xmlns:l "u""#, "an attribute has no value"),
            (r#"href"a.png""#, "an attribute has no value"),
            (r#"a="b""c""#, "an attribute has no value"),
            (r#"="b""#, "an attribute has no name"),
            ("a=b", UNQUOTED),
            (r#"a/b="c""#, STRAY_SLASH),
            (r#"a="b" / c="d""#, STRAY_SLASH),
        ] {
            let svg = format!(r#"<svg {attributes} ><image href="b.png"/></svg>"#);
            let document = extract(&svg, Format::Svg, &Options::default()).unwrap();
            assert_eq!(document.syntax_error.unwrap().message, want, "{svg}");
            assert_eq!(document.links.last().unwrap().href, "b.png");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_repeated_local_name_is_missed(tag in "<g( ([pq]:)?[abé]{1,2}=''){0,6}>") {
            let mut attributes = Vec::new();
            split(&tag, "<g".len(), &mut attributes).unwrap();
            let names: foldhash::HashSet<_> = attributes.iter().map(|own| own.name.local).collect();
            prop_assert!(may_repeat(&attributes) || names.len() == attributes.len());
        }

        #[test]
        fn a_name_is_qualified_as_the_grammar_says(name in "[az09:.é A_-]{0,4}") {
            let parts: Vec<_> = name.split(':').collect();
            let is_qualified =
                super::super::syntax::is_name(&name) && parts.len() <= 2 && !parts.contains(&"");
            prop_assert_eq!(Name::new(&name).is_qualified, is_qualified);
        }
    }
}
