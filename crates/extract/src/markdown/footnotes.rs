//! Numbers the footnotes of a file, and finds those that a forge does not show.

use foldhash::HashMap;
use unicase::UniCase;

/// Parsers compare labels after case folding, so `Straße` is `STRASSE`.
type Label = UniCase<String>;

#[derive(Default)]
pub(super) struct Footnotes {
    /// The number that each footnote is shown with, if anything refers to it.
    numbers: HashMap<Label, usize>,
    /// The footnotes whose text is being read. One can be defined inside another.
    open: Vec<Label>,
    /// Each offset from which the text belongs to another footnote, or to none, in order.
    boundaries: Vec<(usize, Option<Label>)>,
}

impl Footnotes {
    /// Counts a reference, and returns the number that it is shown as.
    pub(super) fn refer_to(&mut self, label: &str) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry(label.into()).or_insert(next)
    }

    pub(super) fn start_text(&mut self, label: &str, offset: usize) {
        self.open.push(label.into());
        self.boundaries.push((offset, self.open.last().cloned()));
    }

    pub(super) fn end_text(&mut self, offset: usize) {
        self.open.pop();
        self.boundaries.push((offset, self.open.last().cloned()));
    }

    /// Whether `offset` is in a footnote that nothing refers to.
    pub(super) fn is_unused_at(&self, offset: usize) -> bool {
        let passed = self.boundaries.partition_point(|(start, _)| *start <= offset);
        let label = self.boundaries[..passed].last().and_then(|(_, label)| label.as_ref());
        label.is_some_and(|label| !self.numbers.contains_key(label))
    }
}
