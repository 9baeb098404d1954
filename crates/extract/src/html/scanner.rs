//! The fast reader. It goes from tag to tag and builds no tree; [`Nesting`] proves that the tree
//! builder would have kept each tag that matters, or else stops the scan.

use super::dispatch::with_best_instructions;
use super::facts::{Facts, Surroundings};
use super::names::{Element, Namespace};
use super::nesting::{Doubt, Nesting};
use super::raw_text::{CDATA_START, cdata_end, comment_end, foreign_text, raw_text};
use super::tag::TagBuffer;
use super::{lexer, plain_tags, vector::find};
use crate::{LimitExceeded, Options, Span};

/// Why a scan gave no answer.
pub(super) enum Stop {
    Doubt(Doubt),
    Refused(LimitExceeded),
}

impl From<Doubt> for Stop {
    fn from(doubt: Doubt) -> Self {
        Self::Doubt(doubt)
    }
}

impl From<LimitExceeded> for Stop {
    fn from(limit: LimitExceeded) -> Self {
        Self::Refused(limit)
    }
}

pub(super) fn scan<'a>(
    text: &'a str,
    options: &Options<'_>,
    facts: &mut Facts<'a, '_>,
) -> Result<(), Stop> {
    with_best_instructions(
        #[inline(always)]
        || scan_portably(text, options, facts),
    )
}

#[inline(always)]
fn scan_portably<'a>(
    text: &'a str,
    options: &Options<'_>,
    facts: &mut Facts<'a, '_>,
) -> Result<(), Stop> {
    let bytes = text.as_bytes();
    let mut buffer = TagBuffer::new(options);
    let mut nesting = Nesting::default();
    let mut at = 0;
    loop {
        let mut passed_anchor_end = false;
        let next = if nesting.is_foreign() {
            find(bytes, at, b'<')
        } else {
            plain_tags::skip(bytes, at, &mut passed_anchor_end)
        };
        if passed_anchor_end {
            facts.anchor_end_tag();
        }
        let Some(start) = next else { break };
        at = match bytes[start + 1..] {
            [b'/', letter, ..] if letter.is_ascii_alphabetic() => {
                let Some(tag) = buffer.lex(bytes, lexer::tag_name(bytes, start + 2))? else {
                    break;
                };
                if tag.element == Element::A {
                    facts.anchor_end_tag();
                }
                nesting.end_tag(&tag, text)?;
                tag.end
            }
            [letter, ..] if letter.is_ascii_alphabetic() => {
                let Some(tag) = buffer.lex(bytes, lexer::tag_name(bytes, start + 1))? else {
                    break;
                };
                if tag.is_marked_ignored() {
                    return Err("data-proofer-ignore".into());
                }
                if tag.element == Element::Other && !tag.may_hold_facts() && !nesting.is_foreign() {
                    at = tag.end;
                    continue;
                }
                let counts = !nesting.is_in_template();
                let namespace = nesting.start_tag(&tag, text)?;
                let (content, next) = match namespace {
                    Namespace::Html => raw_text(bytes, tag.element, tag.end)
                        .map_or((Span::default(), tag.end), |content| {
                            (content, content.end as usize)
                        }),
                    _ => (foreign_text(text, &tag), tag.end),
                };
                if counts {
                    facts.start_tag(
                        &tag,
                        Surroundings { namespace, ..Surroundings::at(start) },
                        content,
                    );
                }
                next
            }
            [b'!', ..] if text[start..].starts_with(CDATA_START) && nesting.allows_cdata() => {
                cdata_end(bytes, start)
            }
            [b'!' | b'?' | b'/', ..] => comment_end(bytes, start),
            _ => start + 1,
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_copy_gives_the_same_facts() {
        let unit = r#"<li class="a b"><A HREF='x&amp;y' id=é>t</a><svg><use href="y"/></svg><!--<a href=no>--></li>"#;
        for padding in 0..64 {
            let page = format!("{unit}{}", " ".repeat(padding)).repeat(5);
            let options = Options::default();
            let [best, portable] = [scan, scan_portably].map(|scan| {
                let mut facts = Facts::new(&page, &options);
                assert!(scan(&page, &options, &mut facts).is_ok());
                let document = facts.finish().unwrap();
                (document.links, document.anchors, document.remarks)
            });
            assert_eq!(best.0.len(), 10);
            assert_eq!(best, portable);
        }
    }
}
