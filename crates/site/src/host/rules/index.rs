//! Finds the few rules that may match a path without a pass over all of them.

use std::collections::BTreeSet;

use foldhash::HashMap;
use url::Url;

use super::pattern::{Captures, Pattern, Piece};
use crate::url::path::canonical_path;

/// Rules in their order, filed in a tree of path segments.
pub(crate) struct RuleIndex<R> {
    rules: Vec<(Pattern, R)>,
    branches: Vec<Branch>,
}

#[derive(Default)]
struct Branch {
    /// By segment in lower case. [`ANY`] stands for one with a placeholder.
    next: HashMap<String, usize>,
    /// The rules whose patterns end here, by a pair that the query must hold, if there is one.
    ending: HashMap<String, Vec<usize>>,
    /// The rules that go on with a splat, by what stands before it in the next segment.
    open_ended: HashMap<String, Vec<usize>>,
    /// The lengths of those keys.
    start_lengths: BTreeSet<usize>,
}

/// No canonical path holds a space.
const ANY: &str = " ";

impl<R> Default for RuleIndex<R> {
    fn default() -> Self {
        Self { rules: Vec::new(), branches: vec![Branch::default()] }
    }
}

impl<R> RuleIndex<R> {
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &R> {
        self.rules.iter().map(|(_, rule)| rule)
    }

    /// `pair` is a `key=value` without which the rule cannot apply, or is empty.
    pub(crate) fn push(&mut self, pattern: Pattern, pair: String, rule: R) {
        let (mut outline, mut start) = (String::new(), String::new());
        for piece in &pattern.pieces {
            match piece {
                Piece::Literal(text) => outline += &text.to_ascii_lowercase(),
                Piece::Segment(_) => outline += ANY,
                Piece::Tail(_) => break,
                Piece::Splat(_) | Piece::Rest(_) => {
                    start = outline.split_off(outline.rfind('/').map_or(0, |slash| slash + 1));
                    start.truncate(start.find(ANY).unwrap_or(start.len()));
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
        let rules = if pattern.has_splat() {
            branch.start_lengths.insert(start.len());
            branch.open_ended.entry(start)
        } else {
            branch.ending.entry(pair)
        };
        rules.or_default().push(self.rules.len());
        self.rules.push((pattern, rule));
    }

    /// The rules whose patterns match `url`, in order.
    pub(crate) fn matches(&self, url: &Url) -> impl Iterator<Item = (&R, Captures)> {
        let path = canonical_path(url.path());
        let mut candidates = Vec::new();
        let mut reached = vec![&self.branches[0]];
        for segment in segments(&path.to_ascii_lowercase()) {
            candidates.extend(reached.iter().flat_map(|branch| branch.splats_for(segment)));
            let next =
                reached.iter().flat_map(|branch| [branch.next.get(segment), branch.next.get(ANY)]);
            reached = next.flatten().map(|&at| &self.branches[at]).collect();
        }
        for branch in reached {
            let pairs = url.query().into_iter().flat_map(|query| query.split('&')).chain([""]);
            candidates.extend(
                pairs
                    .filter_map(|pair| branch.ending.get(pair))
                    .flatten()
                    .chain(branch.splats_for("")),
            );
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates.into_iter().filter_map(move |index: usize| {
            let (pattern, rule) = &self.rules[index];
            Some((rule, pattern.captures(&path)?))
        })
    }
}

impl Branch {
    fn splats_for(&self, segment: &str) -> impl Iterator<Item = &usize> {
        let starts = self.start_lengths.iter().map_while(|&length| segment.get(..length));
        starts.filter_map(|start| self.open_ended.get(start)).flatten()
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}
