//! The work that needs a document's text, done while the graph is read.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use linkproof_files::{FileId, ParsedPage};
use linkproof_site::{Graph, LinkPlace, PageInspector, ReadOptions, SiteReader, Use};

use crate::checks::Rule;
use crate::checks::definition::{Check, InspectedPage, Occurrence, Step};
use crate::policy::Policy;

/// The results of the checks that ran while each document's text was in memory.
#[derive(Default)]
pub struct PageNotes {
    pub(super) occurrences: Vec<(Rule, Occurrence)>,
    pub(super) steps: Vec<Step>,
    /// For each link that has any: the ignores whose `url` matches it as it is written.
    pub(super) ignores_as_written: HashMap<(FileId, LinkPlace), Vec<usize>>,
}

/// Reads `source` into a graph, and notes what `policy` will need of each document's text. Each
/// document is also shown to the `other` inspector.
pub fn read(
    site: Box<dyn SiteReader>,
    options: ReadOptions,
    policy: &Policy,
    other: Option<&dyn PageInspector>,
) -> (Graph, PageNotes) {
    let mut checks = Rule::checks(|rule| policy.is_on(rule));
    checks.retain(|(_, check)| matches!(check, Check::Page(_) | Check::PageWithDetails(_)));
    let inspector = Inspector { policy, checks, other, notes: Mutex::default() };
    let graph = Graph::read(site, options, Some(&inspector));
    let mut notes = inspector.notes.into_inner().unwrap_or_else(PoisonError::into_inner);
    // A file that is only ever included in other pages is read, and then left out of the graph.
    notes.occurrences.retain(|(_, occurrence)| graph.node(occurrence.file).is_some());
    notes.steps.retain(|step| graph.node(step.from).is_some());
    (graph, notes)
}

struct Inspector<'a> {
    policy: &'a Policy,
    checks: Vec<(Rule, &'static Check)>,
    other: Option<&'a dyn PageInspector>,
    notes: Mutex<PageNotes>,
}

impl PageInspector for Inspector<'_> {
    fn needs_details(&self) -> bool {
        self.checks.iter().any(|(_, check)| matches!(check, Check::PageWithDetails(_)))
            || self.other.is_some_and(PageInspector::needs_details)
    }

    fn inspect(&self, file: FileId, path: &str, page: &ParsedPage<'_>, uses: &[Use]) {
        if let Some(other) = self.other {
            other.inspect(file, path, page, uses);
        }
        let mut inspected =
            InspectedPage { file, path, page, uses, occurrences: Vec::new(), steps: Vec::new() };
        let mut occurrences = Vec::new();
        for &(rule, check) in &self.checks {
            if let Check::Page(run) | Check::PageWithDetails(run) = check {
                run(&mut inspected);
            }
            occurrences
                .extend(inspected.occurrences.drain(..).map(|occurrence| (rule, occurrence)));
        }
        let mut ignored = Vec::new();
        if self.policy.has_url_ignores() {
            for (link, used) in inspected.links() {
                let ignores: Vec<_> = self.policy.ignores_of_spelling(link.href.trim()).collect();
                if !ignores.is_empty() {
                    ignored.push(((file, used.place()), ignores));
                }
            }
        }
        if !(occurrences.is_empty() && inspected.steps.is_empty() && ignored.is_empty()) {
            let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
            notes.occurrences.extend(occurrences);
            notes.steps.extend(inspected.steps);
            notes.ignores_as_written.extend(ignored);
        }
    }
}
