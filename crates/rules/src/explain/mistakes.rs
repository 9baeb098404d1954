//! Findings as a person would list them: one entry for each mistake, the worst first.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt};
use linkproof_extract::Role;
use linkproof_site::{FileId, Graph};
use rayon::prelude::*;

use super::patterns::{Pattern, PatternFinder};
use crate::checks::Rule;
use crate::checks::definition::Level;
use crate::findings::{Finding, Findings};
use crate::wording::{counted, grouped};

/// Two messages may be alike by chance, and are quickly read.
const FEWEST_MERGED: usize = 3;

/// Findings that one change would probably mend.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The rule that fired.
    pub rule: Rule,
    /// The level of its findings.
    pub level: Level,
    /// The message of its first group, with what the others share with it.
    pub message: String,
    /// The indices of its findings, [grouped](Findings::groups) by message. The largest group is first.
    pub groups: Vec<Vec<usize>>,
    /// How many findings it has.
    pub count: usize,
    /// How many pages or other files have them.
    pub pages: usize,
    is_on_links: bool,
    is_on_pages: bool,
    impact: Impact,
}

/// How a visitor meets a finding, the worst way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Impact {
    Click,
    Other,
    Icon,
}

impl Findings {
    /// Every finding, in one entry for each mistake. Errors come first, then those that hurt the most
    /// pages. An icon comes after all else of its level, since no page needs it.
    pub fn mistakes(&self, graph: &Graph) -> Vec<Mistake> {
        let groups = self.groups();
        let kind = |group: &[usize]| (self.list[group[0]].level, self.list[group[0]].cause.rule);
        let mut mistakes: Vec<_> = groups
            .chunk_by(|left, right| kind(left) == kind(right))
            .flat_map(|of_rule| self.mistakes_of_rule(graph, of_rule))
            .collect();
        mistakes.sort_by_cached_key(|mistake| {
            let Mistake { level, impact, pages, count, rule, .. } = *mistake;
            let first = mistake.groups[0][0];
            (level, impact == Impact::Icon, Reverse(pages), impact, Reverse(count), rule, first)
        });
        mistakes
    }

    fn mistakes_of_rule(&self, graph: &Graph, groups: &[Vec<usize>]) -> Vec<Mistake> {
        let mut alone = Vec::new();
        let mut by_pattern: HashMap<Pattern, Vec<&Vec<usize>>> = HashMap::default();
        for (group, pattern) in groups.iter().zip(self.best_patterns(graph, groups)) {
            match pattern {
                Some(pattern) => by_pattern.entry(pattern).or_default().push(group),
                None => alone.push(group),
            }
        }
        let mut mistakes = Vec::new();
        for (pattern, mut members) in by_pattern {
            if members.len() < FEWEST_MERGED {
                alone.extend(members);
                continue;
            }
            members.sort_by_key(|group| Reverse(group.len()));
            let mut mistake = self.mistake_of(graph, &members);
            mistake.message +=
                &format!(" (and {} more {})", grouped(members.len() - 1), pattern.plural());
            mistakes.push(mistake);
        }
        mistakes.extend(alone.into_iter().map(|group| self.mistake_of(graph, &[group])));
        mistakes
    }

    /// For each of `groups`, the pattern that it shares with the most others.
    fn best_patterns(&self, graph: &Graph, groups: &[Vec<usize>]) -> Vec<Option<Pattern>> {
        if groups.len() < FEWEST_MERGED {
            return vec![None; groups.len()];
        }
        let finder = PatternFinder::new(graph, groups.iter().map(|group| &self.list[group[0]]));
        let fitting: Vec<_> = groups
            .par_iter()
            .map(|group| finder.patterns_of(&self.list[group[0]], &self.files_of(graph, &[group])))
            .collect();
        let mut counts = HashMap::<_, usize>::with_capacity(fitting.iter().map(Vec::len).sum());
        for pattern in fitting.iter().flatten() {
            *counts.entry(pattern).or_default() += 1;
        }
        let best = fitting.par_iter().map(|patterns| {
            let counted = patterns.iter().map(|pattern| (pattern, counts[pattern]));
            let (pattern, count) = counted.min_by_key(|&(_, count)| Reverse(count))?;
            (count >= FEWEST_MERGED).then(|| pattern.clone())
        });
        best.collect()
    }

    fn mistake_of(&self, graph: &Graph, groups: &[&Vec<usize>]) -> Mistake {
        let first = &self.list[groups[0][0]];
        let findings = groups.iter().copied().flatten().map(|&index| &self.list[index]);
        let count = groups.iter().map(|group| group.len()).sum();
        let files = self.files_of(graph, groups);
        Mistake {
            rule: first.cause.rule,
            level: first.level,
            message: first.cause.message.clone(),
            groups: groups.iter().copied().cloned().collect(),
            count,
            // The root page stands in for every page that was removed.
            pages: if first.cause.rule == Rule::RemovedPage { count } else { files.len() },
            is_on_links: first.link().is_some(),
            is_on_pages: files.iter().all(|&file| graph.is_page(file)),
            impact: findings.map(|finding| Impact::of(graph, finding)).fold(Impact::Icon, Ord::min),
        }
    }

    /// The distinct files that hold the findings of `groups`, in order.
    fn files_of(&self, graph: &Graph, groups: &[&Vec<usize>]) -> Vec<FileId> {
        let indices = groups.iter().copied().flatten();
        let documents = indices.flat_map(|&index| self.documents_of(graph, &self.list[index]));
        let mut files: Vec<_> = documents.copied().collect();
        files.sort_unstable();
        files.dedup();
        files
    }
}

impl Mistake {
    /// The indices of all its findings, group by group.
    pub fn findings(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flatten().copied()
    }

    /// How far it reaches, such as "11 links on 9 pages".
    pub fn extent(&self) -> String {
        let (preposition, holder) = if self.is_on_pages { ("on", "page") } else { ("in", "file") };
        let holders = counted(self.pages, holder);
        if self.is_on_links {
            format!("{} {preposition} {holders}", counted(self.count, "link"))
        } else if self.count == self.pages {
            holders
        } else {
            format!("{} {preposition} {holders}", counted(self.count, "place"))
        }
    }
}

impl Impact {
    fn of(graph: &Graph, finding: &Finding) -> Self {
        match finding.link().map(|used| graph.link(used.link).role) {
            Some(Role::Hyperlink | Role::Refresh | Role::RedirectTarget) => Self::Click,
            Some(Role::Icon | Role::Manifest) => Self::Icon,
            _ => Self::Other,
        }
    }
}
