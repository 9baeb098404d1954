//! The source text around a finding.

use linkproof_extract::Span;

/// Characters on each side of the value. A minified page is one long line.
const CONTEXT: usize = 48;
const LONGEST_VALUE: usize = 120;

/// A window on one line of a document. `…` marks where it was cut.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// What leads up to the value, without the line's indentation.
    pub before: String,
    /// The value.
    pub value: String,
    /// What follows it.
    pub after: String,
}

impl Excerpt {
    pub(crate) fn of(text: &str, span: Span) -> Option<Self> {
        let (before, value, after) = (
            text.get(..span.start as usize)?,
            text.get(span.range())?,
            text.get(span.end as usize..)?,
        );
        let shown = window(value.chars(), LONGEST_VALUE);
        Some(Self {
            before: window(before.chars().rev(), CONTEXT)
                .chars()
                .rev()
                .skip_while(|c| c.is_whitespace())
                .collect(),
            after: if shown == value {
                window(after.chars(), CONTEXT).trim_end().to_owned()
            } else {
                String::new()
            },
            value: shown,
        })
    }
}

fn window(characters: impl Iterator<Item = char>, most: usize) -> String {
    let mut line = characters.take_while(|c| !matches!(c, '\n' | '\r'));
    let mut window: String = line.by_ref().take(most + 1).collect();
    if window.chars().count() > most {
        window.pop();
        window.push('…');
    }
    window
}
