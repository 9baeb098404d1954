//! Finds the few rules that may match a path without a pass over all of them.

use foldhash::HashMap;

use super::pattern::{Captures, Pattern, Piece};

/// Rules in their order, filed in a tree of path segments.
pub(super) struct RuleIndex<R> {
    rules: Vec<(Pattern, R)>,
    branches: Vec<Branch>,
}

#[derive(Default)]
struct Branch {
    /// By segment in lower case. [`ANY`] stands for one with a placeholder.
    next: HashMap<String, usize>,
    /// The rules whose patterns end here, and those that go on with a splat.
    ending: Vec<usize>,
    open_ended: Vec<usize>,
}

/// No canonical path holds a space.
const ANY: &str = " ";

impl<R> Default for RuleIndex<R> {
    fn default() -> Self {
        Self { rules: Vec::new(), branches: vec![Branch::default()] }
    }
}

impl<R> RuleIndex<R> {
    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub(super) fn push(&mut self, pattern: Pattern, rule: R) {
        let mut outline = String::new();
        for piece in &pattern.pieces {
            match piece {
                Piece::Literal(text) => outline += &text.to_ascii_lowercase(),
                Piece::Segment(_) => outline += ANY,
                Piece::Tail(_) => break,
                Piece::Splat(_) | Piece::Rest(_) => {
                    outline.truncate(outline.rfind('/').unwrap_or(0));
                    break;
                }
            }
        }
        let mut at = 0;
        for segment in segments(&outline) {
            let new = self.branches.len();
            at = *self.branches[at]
                .next
                .entry(if segment.contains(ANY) { ANY } else { segment }.to_owned())
                .or_insert(new);
            if at == new {
                self.branches.push(Branch::default());
            }
        }
        let branch = &mut self.branches[at];
        if pattern.has_splat() { &mut branch.open_ended } else { &mut branch.ending }
            .push(self.rules.len());
        self.rules.push((pattern, rule));
    }

    /// The rules that match a path in its canonical spelling, in order.
    pub(super) fn matches<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a R, Captures)> {
        let mut candidates = Vec::new();
        let mut reached = vec![&self.branches[0]];
        for segment in segments(&path.to_ascii_lowercase()) {
            candidates.extend(reached.iter().flat_map(|branch| &branch.open_ended));
            let next =
                reached.iter().flat_map(|branch| [branch.next.get(segment), branch.next.get(ANY)]);
            reached = next.flatten().map(|&at| &self.branches[at]).collect();
        }
        candidates.extend(
            reached.iter().flat_map(|branch| branch.open_ended.iter().chain(&branch.ending)),
        );
        candidates.sort_unstable();
        candidates.into_iter().filter_map(move |index: usize| {
            let (pattern, rule) = &self.rules[index];
            Some((rule, pattern.captures(path)?))
        })
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}
