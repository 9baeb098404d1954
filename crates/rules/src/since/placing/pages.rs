//! Finds the new page that a removed one became, by its text, title, anchors and name.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;
use linkproof_site::page_name;
use rayon::prelude::*;

use super::directories::follow_directories;
use super::pairing::{Pair, best_pairs};
use crate::since::fingerprint::{Fingerprint, hash};
use crate::since::inventory::{Entry, EntryKind, Inventory};
use crate::since::outline::Outline;

/// How many hashes of a page's content serve to find its candidates.
const CONTENT_KEYS: usize = 32;
/// What an equal title or name adds to a pair's score. Equal content adds 1.
const LABEL_WEIGHT: f32 = 0.3;
/// What each directory that both paths have adds. It tells versions of one page apart.
const DIRECTORY_WEIGHT: f32 = 0.1;
/// The similarity at which content alone is proof, and the one at which it bears out a title.
const SAME_CONTENT: f32 = 0.7;
const SIMILAR_CONTENT: f32 = 0.3;
/// How much must be shared for content alone to be proof.
const MIN_SHARED_WORDS: usize = 12;
const MIN_SHARED_ANCHORS: usize = 4;
/// How many pages on each side of a page show what is only the template: if the title bears out a
/// match, and if it does not.
const NEIGHBOURS: usize = 1;
const NEIGHBOURS_WITHOUT_TITLE: usize = 4;

/// How far a match can be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::since) enum Confidence {
    Certain,
    /// The name is the same, and nothing is known of the content.
    NameOnly,
    Guess,
}

/// An entry of the old inventory and one of the new, by their indices.
pub(in crate::since) struct PageMatch {
    pub(in crate::since) old: usize,
    pub(in crate::since) new: usize,
    pub(in crate::since) confidence: Confidence,
}

/// One deploy, whose pages are each read once at most.
pub(in crate::since) struct Deploy<'a> {
    pub(in crate::since) inventory: &'a Inventory<'a>,
    index_files: &'a [String],
    outlines: Vec<OnceLock<Box<Cow<'a, Outline>>>>,
    by_name: OnceLock<HashMap<&'a str, Vec<usize>>>,
}

impl<'a> Deploy<'a> {
    pub(in crate::since) fn new(inventory: &'a Inventory<'a>, index_files: &'a [String]) -> Self {
        let outlines = inventory.entries.iter().map(|_| OnceLock::new()).collect();
        Self { inventory, index_files, outlines, by_name: OnceLock::new() }
    }

    pub(in crate::since) fn entry(&self, index: usize) -> &'a Entry {
        &self.inventory.entries[index]
    }

    pub(in crate::since) fn outline(&self, index: usize) -> &Outline {
        self.outlines[index].get_or_init(|| Box::new(self.inventory.outline(self.entry(index))))
    }

    /// The directory and the last segment of a page's name.
    fn directory_and_name(&self, index: usize) -> (&'a str, &'a str) {
        let path = page_name(&self.entry(index).path, self.index_files);
        path.rsplit_once('/').unwrap_or(("", path))
    }

    /// Up to `count` pages before the one at `index`, and as many after it.
    fn neighbours(&self, index: usize, count: usize) -> impl Iterator<Item = &Outline> {
        const REACH: usize = 32;
        let is_page = |&other: &usize| self.entry(other).kind == EntryKind::Page;
        let before = (0..index).rev().take(REACH).filter(is_page).take(count);
        let after = (index + 1..self.outlines.len()).take(REACH).filter(is_page).take(count);
        before.chain(after).map(|other| self.outline(other))
    }

    /// A few pages of the same name elsewhere, such as `package-summary.html`.
    fn namesakes(&self, index: usize) -> impl Iterator<Item = &Outline> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            for other in 0..self.outlines.len() {
                by_name.entry(self.directory_and_name(other).1).or_default().push(other);
            }
            by_name
        });
        let others =
            by_name[self.directory_and_name(index).1].iter().filter(move |&&other| other != index);
        others.take(NEIGHBOURS_WITHOUT_TITLE).map(|&other| self.outline(other))
    }
}

/// Matches the `removed` entries of `old` with the `added` ones of `new`.
pub(in crate::since) fn match_pages<'a>(
    old: &Deploy<'a>,
    new: &Deploy<'a>,
    removed: &[usize],
    added: &[usize],
) -> Vec<PageMatch> {
    let has_text = removed.iter().any(|&index| old.outline(index).text.is_some());
    let matcher = Matcher { old, new, has_text };
    let keys = |deploy: &Deploy<'_>, indices: &[usize]| -> Vec<_> {
        indices.par_iter().map(|&index| matcher.keys(deploy, index)).collect()
    };
    let score = |from: usize, to: usize| matcher.score(removed[from], added[to]);
    let pairs = best_pairs(&keys(old, removed), &keys(new, added), score);
    let judged = pairs.into_par_iter().filter_map(|Pair { old, new, is_clear }| {
        let (old, new) = (removed[old], added[new]);
        let confidence = matcher.confidence(old, new)?;
        Some(PageMatch {
            old,
            new,
            confidence: if is_clear { confidence } else { Confidence::Guess },
        })
    });
    follow_directories(old, new, removed, added, judged.collect())
}

struct Matcher<'a, 'd> {
    old: &'a Deploy<'d>,
    new: &'a Deploy<'d>,
    /// Whether the old pages are at hand. If not, their anchors stand for their content.
    has_text: bool,
}

fn are_equal(left: &Option<String>, right: &Option<String>) -> bool {
    left.as_ref().is_some_and(|text| !text.is_empty()) && left == right
}

impl Matcher<'_, '_> {
    fn content<'o>(&self, outline: &'o Outline) -> Cow<'o, Fingerprint> {
        match &outline.text {
            Some(text) if self.has_text => Cow::Borrowed(text),
            _ => Cow::Owned(outline.anchor_names().map(|name| hash(name) as u32).collect()),
        }
    }

    fn keys(&self, deploy: &Deploy<'_>, index: usize) -> Vec<u64> {
        let (outline, (directory, _)) = (deploy.outline(index), deploy.directory_and_name(index));
        let path = page_name(&deploy.entry(index).path, deploy.index_files);
        let endings = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([path]);
        let mut keys: Vec<_> =
            self.content(outline).keys(CONTENT_KEYS).chain(endings.map(hash)).collect();
        for label in [&outline.title, &outline.main_heading].into_iter().flatten() {
            keys.extend([hash(label), hash((directory, label))]);
        }
        keys
    }

    fn score(&self, from: usize, to: usize) -> f32 {
        let (old, new) = (self.old.outline(from), self.new.outline(to));
        let is_download = |entry: &Entry| entry.kind == EntryKind::Download;
        if self.has_text && is_download(self.old.entry(from)) != is_download(self.new.entry(to)) {
            return 0.0;
        }
        let (old_content, new_content) = (self.content(old), self.content(new));
        let (old_directory, old_name) = self.old.directory_and_name(from);
        let (new_directory, new_name) = self.new.directory_and_name(to);
        let is_shared = |segment: &&str| new_directory.split('/').any(|other| other == *segment);
        let mut score = old_content.overlap(&new_content, &[]).similarity();
        score += DIRECTORY_WEIGHT * old_directory.split('/').filter(is_shared).count() as f32;
        if !old_content.is_empty() && old_content == new_content {
            score += DIRECTORY_WEIGHT;
        }
        if are_equal(&old.title, &new.title) || are_equal(&old.main_heading, &new.main_heading) {
            score += LABEL_WEIGHT;
        }
        if old_name == new_name {
            score += LABEL_WEIGHT;
        }
        score
    }

    /// Nothing if the two have too little in common to mention.
    fn confidence(&self, from: usize, to: usize) -> Option<Confidence> {
        let (old, new) = (self.old.outline(from), self.new.outline(to));
        let (old_content, new_content) = (self.content(old), self.content(new));
        let has_same_name =
            self.old.directory_and_name(from).1 == self.new.directory_and_name(to).1;
        let is_identical = self.has_text && !old_content.is_empty() && old_content == new_content;
        let is_download = self.old.entry(from).kind == EntryKind::Download;
        if is_identical && (is_download || (has_same_name && old.title == new.title)) {
            return Some(Confidence::Certain);
        }

        let around = |count| self.old.neighbours(from, count).chain(self.new.neighbours(to, count));
        let mut others: Vec<_> = around(NEIGHBOURS).collect();
        // Some sites give every page one title.
        let mut has_same_title = are_equal(&old.title, &new.title)
            && others.iter().all(|other| other.title != old.title);
        if !has_same_title {
            others = around(NEIGHBOURS_WITHOUT_TITLE).chain(self.old.namesakes(from)).collect();
            has_same_title = are_equal(&old.main_heading, &new.main_heading)
                && others.iter().all(|other| other.main_heading != old.main_heading);
        }
        let template: Vec<_> = others.iter().map(|other| self.content(other)).collect();
        let overlap = old_content
            .overlap(&new_content, &Vec::from_iter(template.iter().map(|other| &**other)));
        let min_shared = if self.has_text { MIN_SHARED_WORDS } else { MIN_SHARED_ANCHORS };
        let is_same = overlap.similarity() >= SAME_CONTENT;
        let is_similar = overlap.similarity() >= SIMILAR_CONTENT || overlap.covers_smaller();
        let has_other_title = old.title != new.title && !has_same_title;

        if (is_same && overlap.shared >= min_shared)
            || (has_same_title && (is_similar || overlap.is_blank()))
            || (has_same_name && (is_same || (is_similar && !has_other_title)))
        {
            Some(Confidence::Certain)
        } else if has_same_name && overlap.is_blank() && (old.title.is_none() || !has_other_title) {
            Some(Confidence::NameOnly)
        } else {
            (has_same_title || has_same_name || is_similar).then_some(Confidence::Guess)
        }
    }
}
