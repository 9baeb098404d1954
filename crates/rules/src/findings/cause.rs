//! The part of a finding that does not depend on its place. It is stored once for all its places.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexSet;
use linkproof_files::{LinkForm, decoded_path};
use linkproof_site::{Fault, Graph, Outcome, ResolvedLink, up_to};

use crate::checks::Rule;
use crate::checks::definition::{Check, FaultyLink, Removal};

/// The rule and the message of a fault, shared by all the findings that it causes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The rule that fired.
    pub rule: Rule,
    /// The description of the fault. Findings with the same rule and message are one group.
    pub message: String,
    /// The link's URL, as users see it.
    pub url: Option<String>,
    /// The key for baselines, such as the target's path. Edits and a new site URL do not change it.
    pub subject: String,
    /// The kind of fault, if the finding is on a broken internal link.
    pub fault: Option<Fault>,
    pub(crate) relation: Relation,
    /// The page or anchor that the previous deploy had, if the finding is about one.
    pub removal: Option<Box<Removal>>,
    /// Whether no visitor is hurt, so that the findings are warnings at most.
    pub(crate) is_harmless: bool,
}

/// The relation of a cause to the cause of another finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Own,
    /// It takes the place of an error of this rule.
    Replaces(Rule),
    /// The link goes through a redirect whose target is dead. It has the rule and the subject of the
    /// finding on that redirect.
    ThroughDeadRule,
}

impl Hash for Cause {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.message, &self.url, &self.subject).hash(hasher);
    }
}

impl Cause {
    pub(super) fn new(rule: Rule, message: String, subject: String) -> Self {
        Self {
            rule,
            message,
            url: None,
            subject,
            fault: None,
            removal: None,
            relation: Relation::Own,
            is_harmless: false,
        }
    }

    /// A cause that is about the link's URL.
    pub(super) fn of_link(
        graph: &Graph,
        link: &ResolvedLink<'_>,
        rule: Rule,
        message: String,
    ) -> Self {
        let url = graph.display_url(link);
        let subject = subject_of(graph, link, url.as_deref().unwrap_or_default());
        Self { url, ..Self::new(rule, message, subject) }
    }

    /// The cause from the first of `checks` that reports `fault`.
    pub(super) fn of_fault(
        graph: &Graph,
        link: ResolvedLink<'_>,
        fault: &Fault,
        checks: &[(Rule, &Check)],
    ) -> Option<Self> {
        let url = graph.display_url(&link);
        let without_fragment = up_to(url.as_deref().unwrap_or_default(), *b"#");
        let faulty = FaultyLink { graph, link, fault, url: without_fragment };
        let (rule, message) = checks.iter().find_map(|&(rule, check)| match check {
            Check::Fault(word) => Some((rule, word(&faulty)?)),
            _ => None,
        })?;
        let subject = match fault.missing_name() {
            Some((file, name)) => format!("/{}#{name}", graph.site().path(file)),
            None if url.is_none() => graph.target_text(link.target).to_owned(),
            None => subject_of(graph, &link, without_fragment),
        };
        Some(Self { url, fault: Some(fault.clone()), ..Self::new(rule, message, subject) })
    }

    pub(super) fn of_removal(graph: &Graph, rule: Rule, message: String, removal: Removal) -> Self {
        let (site, url) = (graph.site_url(), &removal.url);
        let path = site.relative_path(url.path()).unwrap_or_default();
        let subject =
            format!("/{}", decoded_path(&[path, &url[url::Position::AfterPath..]].concat()));
        Self {
            url: Some(site.display(url.as_str()).to_owned()),
            removal: Some(Box::new(removal)),
            ..Self::new(rule, message, subject)
        }
    }

    pub(super) fn replaced_by(&self, rule: Rule, reason: &str) -> Self {
        let message = format!("{}, but {reason}", self.message);
        Self { rule, message, relation: Relation::Replaces(self.rule), ..self.clone() }
    }
}

/// The URL of `link`, which users see as `shown`, without its fragment. An internal one is a path
/// from the site's root, without its query. One that leaves the site's path has no origin either.
fn subject_of(graph: &Graph, link: &ResolvedLink<'_>, shown: &str) -> String {
    let site = graph.site_url();
    if let Some(path) = shown.strip_prefix(site.display(site.root().as_str())) {
        return format!("/{}", decoded_path(up_to(path, *b"#?")));
    }
    if graph.outcome(link.target) == Outcome::Outside
        && let Some(mut url) = graph.target_url(link.target)
    {
        url.set_query(None);
        // When a preview is served under a longer path, a relative link moves with it. A
        // root-relative link does not.
        let relative =
            (link.form == LinkForm::PageRelative).then(|| site.root().make_relative(&url));
        return relative.flatten().unwrap_or_else(|| url.path().to_owned());
    }
    up_to(shown, *b"#").to_owned()
}

/// The distinct causes of a run, by number. The numbers differ from run to run.
#[derive(Default)]
pub(super) struct Causes {
    /// It keeps its hashes, so growing does not read the text of every cause again.
    list: IndexSet<Arc<Cause>, RandomState>,
}

impl Causes {
    pub(super) fn number_of(&mut self, cause: Cause) -> u32 {
        let (number, _) = self.list.insert_full(Arc::new(cause));
        number as u32
    }

    pub(super) fn get(&self, number: u32) -> &Arc<Cause> {
        &self.list[number as usize]
    }

    /// For each cause, the number of the first that has its rule and message.
    pub(super) fn group_numbers(&self) -> Vec<u32> {
        let mut firsts = HashMap::with_capacity(self.list.len());
        let numbered = self.list.iter().zip(0..);
        numbered
            .map(|(cause, number)| *firsts.entry((cause.rule, &cause.message)).or_insert(number))
            .collect()
    }
}
