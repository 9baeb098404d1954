//! The findings that a site has accepted for now.

pub(crate) mod file;
mod pages;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use linkproof_extract::Role;
use linkproof_files::FileId;
use linkproof_site::{Graph, is_markdown, up_to};

use self::file::BaselineEntry;
use self::pages::Pages;
use crate::checks::Rule;
use crate::findings::cause::{Cause, Relation};
use crate::findings::{Finding, Findings};
use crate::policy::Policy;

/// Accepted findings by rule, target and page. It holds no positions, so edits do not outdate it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    entries: BTreeMap<Key, Accepted>,
}

/// A rule and the [subject](Cause::subject) of its finding.
type Key = (Rule, String);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Accepted {
    pages: Pages,
    /// For a redirect rule with a dead target: the pages whose links go through the redirect.
    /// `None` accepts links from any page.
    used_by: Option<Pages>,
}

/// The files of some findings, by the number of their cause.
type FilesByCause<'a> = HashMap<u32, (&'a Cause, Vec<FileId>)>;

fn files_by_cause<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> FilesByCause<'a> {
    let mut files = FilesByCause::default();
    for finding in findings {
        files
            .entry(finding.cause_number)
            .or_insert((&finding.cause, Vec::new()))
            .1
            .push(finding.written_in);
    }
    files
}

/// The page that a finding in `file` is recorded on. A removed page is recorded on its own URL,
/// because the file that its finding is attached to can change.
fn recorded_page<'a>(graph: &'a Graph, cause: &'a Cause, file: FileId) -> &'a str {
    if cause.rule == Rule::RemovedPage { &cause.subject } else { graph.site().path(file) }
}

/// The paths of `findings` under each key that `keys_of` gives for their causes.
fn paths_by_key<'a>(
    graph: &Graph,
    findings: impl IntoIterator<Item = &'a Finding>,
    keys_of: impl Fn(&Cause) -> Vec<Key>,
) -> BTreeMap<Key, BTreeSet<String>> {
    let mut paths: BTreeMap<Key, BTreeSet<String>> = BTreeMap::new();
    for (cause, files) in files_by_cause(findings).into_values() {
        for key in keys_of(cause) {
            let own = files.iter().map(|&file| recorded_page(graph, cause, file).to_owned());
            paths.entry(key).or_default().extend(own);
        }
    }
    paths
}

impl Baseline {
    /// A baseline that accepts `findings`. It keeps the entries that this run did not check.
    #[must_use]
    pub fn updated(&self, graph: &Graph, policy: &Policy, findings: &Findings) -> Self {
        let own_key = |cause: &Cause| vec![(cause.rule, cause.subject.clone())];
        let is_on_rule = |finding: &&Finding| {
            finding.link().is_some_and(|used| graph.link(used.link).role == Role::RedirectTarget)
        };
        let dead_rules = paths_by_key(graph, findings.all().iter().filter(is_on_rule), own_key);
        let mut users = paths_by_key(graph, &findings.through_dead_rules, own_key);
        let excluded = excluded_paths(graph, policy);
        let mut updated = self.split_absent(graph, policy, findings).not_checked;
        for (key, paths) in paths_by_key(graph, findings.all(), own_key) {
            let used_by = dead_rules.contains_key(&key).then(|| {
                let mut users = users.remove(&key).unwrap_or_default();
                if let Some(earlier) = self.entries.get(&key).and_then(|old| old.used_by.as_ref()) {
                    users.extend(excluded.iter().filter(|path| earlier.has(path)).cloned());
                }
                Pages::of(users)
            });
            updated.add(key, Accepted { pages: Pages::of(paths), used_by });
        }
        updated
    }

    /// Removes the accepted findings from `findings`, and returns the entries that are fixed.
    /// A new link through an accepted dead redirect becomes a finding.
    pub fn apply(
        &self,
        graph: &Graph,
        policy: &Policy,
        findings: &mut Findings,
    ) -> Vec<BaselineEntry> {
        let fixed = self.split_absent(graph, policy, findings).fixed.reported_entries();
        let excluded = excluded_paths(graph, policy);
        let all = findings.list.iter().chain(&findings.ignored);
        let accepted = self.accepted(graph, all, &excluded, |entry| Some(&entry.pages));
        let total = findings.list.len();
        findings
            .list
            .retain(|finding| !accepted.contains(&(finding.cause_number, finding.written_in)));
        findings.baselined = total - findings.list.len();

        let mut through_rules = std::mem::take(&mut findings.through_dead_rules);
        let accepted =
            self.accepted(graph, &through_rules, &excluded, |entry| entry.used_by.as_ref());
        through_rules.retain(|finding| {
            let entry = self.entries.get(&(finding.cause.rule, finding.cause.subject.clone()));
            entry.is_some_and(|entry| entry.used_by.is_some())
                && !accepted.contains(&(finding.cause_number, finding.written_in))
        });
        findings.insert(through_rules);
        fixed
    }

    fn add(&mut self, key: Key, more: Accepted) {
        let entry = self.entries.entry(key).or_default();
        entry.pages.add(more.pages);
        if let Some(users) = more.used_by {
            entry.used_by.get_or_insert_default().add(users);
        }
    }

    /// The keys of the entries that can accept `cause`.
    fn keys_of(&self, cause: &Cause) -> Vec<Key> {
        let replaced = match cause.relation {
            Relation::Replaces(rule) => Some(rule),
            Relation::Own | Relation::ThroughDeadRule => None,
        };
        // Format version 1 had whole URLs for some targets, and nothing for others.
        let whole_url = cause.url.as_deref().map(|url| up_to(url, *b"#"));
        let targets = [cause.subject.as_str(), ""].into_iter().chain(whole_url);
        let keys = [cause.rule]
            .into_iter()
            .chain(replaced)
            .flat_map(|rule| targets.clone().map(move |target| (rule, target.to_owned())));
        keys.filter(|key| self.entries.contains_key(key)).collect()
    }

    /// The cause number and the file of each accepted finding. `pages_of` selects which of an entry's
    /// two page lists accepts it.
    fn accepted<'a>(
        &self,
        graph: &Graph,
        findings: impl IntoIterator<Item = &'a Finding> + Clone,
        excluded: &[String],
        pages_of: impl Fn(&Accepted) -> Option<&Pages>,
    ) -> HashSet<(u32, FileId)> {
        let found = paths_by_key(graph, findings.clone(), |cause| self.keys_of(cause));
        let is_still_site_wide = |key: &&Key| match pages_of(&self.entries[*key]) {
            None | Some(Pages::Listed(_)) => false,
            Some(pages) => found[*key].iter().chain(excluded).any(|path| pages.has(path)),
        };
        let site_wide: HashSet<_> = found.keys().filter(is_still_site_wide).collect();
        let mut accepted = HashSet::default();
        for (number, (cause, files)) in files_by_cause(findings) {
            for key in self.keys_of(cause) {
                let Some(pages) = pages_of(&self.entries[&key]) else { continue };
                let is_everywhere = site_wide.contains(&key);
                let is_accepted = |file: &&FileId| {
                    is_everywhere || pages.has(recorded_page(graph, cause, **file))
                };
                accepted.extend(files.iter().filter(is_accepted).map(|&file| (number, file)));
            }
        }
        accepted
    }

    /// Splits the entries that did not recur into "fixed" and "not checked in this run".
    fn split_absent(&self, graph: &Graph, policy: &Policy, findings: &Findings) -> Absent {
        let found = paths_by_key(graph, findings.all(), |cause| self.keys_of(cause));
        let ignored = paths_by_key(graph, &findings.ignored, |cause| self.keys_of(cause));
        let (excluded, none) = (excluded_paths(graph, policy), BTreeSet::new());
        let is_complete = graph.unreadable().is_empty();
        let mut absent = Absent::default();
        for (key, Accepted { pages, used_by }) in &self.entries {
            let was_checked =
                is_complete && policy.is_on(key.0) && findings.has_looked_at(key.0, &key.1);
            let [found, ignored] = [&found, &ignored].map(|paths| paths.get(key).unwrap_or(&none));
            let mut record = |pages, is_fixed| {
                let part = if is_fixed { &mut absent.fixed } else { &mut absent.not_checked };
                part.add(key.clone(), Accepted { pages, used_by: used_by.clone() });
            };
            if let Pages::Listed(paths) = pages {
                for path in paths.difference(found) {
                    let is_fixed = was_checked
                        && covers(graph, path)
                        && !policy.excludes(path)
                        && !ignored.contains(path);
                    record(Pages::Listed([path.clone()].into()), is_fixed);
                }
            } else if !was_checked
                || graph.site().repository().is_some()
                || ignored.iter().chain(&excluded).any(|path| pages.has(path))
            {
                record(pages.clone(), false);
            } else if !found.iter().any(|path| pages.has(path)) {
                record(pages.clone(), true);
            }
        }
        absent
    }
}

#[derive(Default)]
struct Absent {
    /// Entries that the run could not have found: their rule was off, their page was excluded or
    /// ignored, or their server gave no answer.
    not_checked: Baseline,
    fixed: Baseline,
}

/// Whether this run is responsible for the page at `path`. One baseline serves a project's built
/// site and its Markdown, which are checked in separate runs.
fn covers(graph: &Graph, path: &str) -> bool {
    match graph.site().repository() {
        Some(repository) => repository.covers(path),
        None => !is_markdown(path.as_bytes()),
    }
}

fn excluded_paths(graph: &Graph, policy: &Policy) -> Vec<String> {
    let paths = graph.documents().map(|(file, _)| graph.site().path(file));
    paths.filter(|path| policy.excludes(path)).map(String::from).collect()
}
