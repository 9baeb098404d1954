//! Which external URLs to ask for, and what their answers mean. The asking is done elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use linkproof_extract::Role;
use linkproof_site::{Graph, Outcome, Resolved};

use crate::faults::{link_cause, up_to};
use crate::findings::{Place, Recorder};
use crate::{Finding, Policy, Rule};

/// What an external URL gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExternalAnswer {
    /// A document, whose HTML lacks these of the fragments that were asked of it.
    Good(BTreeSet<String>),
    /// Proof that it is gone.
    Broken(String),
    /// No proof either way, for this reason.
    Unverified(String),
}

/// The answers for the URLs that [`external_urls`] listed.
#[derive(Debug, Default)]
pub struct ExternalAnswers {
    /// By URL.
    pub by_url: HashMap<String, ExternalAnswer>,
    /// The indices of the ignores that kept a URL from being asked for.
    pub(crate) used_ignores: BTreeSet<usize>,
    /// Those URLs.
    ignored_urls: BTreeSet<String>,
}

impl ExternalAnswers {
    pub(crate) fn undecided_urls(&self) -> HashSet<String> {
        let unverified = self
            .by_url
            .iter()
            .filter(|(_, answer)| matches!(answer, ExternalAnswer::Unverified(_)));
        unverified.map(|(url, _)| url).chain(&self.ignored_urls).cloned().collect()
    }

    pub(crate) fn is_broken(&self, graph: &Graph, link: &Resolved<'_>) -> bool {
        request_of(graph, link)
            .is_some_and(|(url, _)| matches!(self.by_url.get(url), Some(ExternalAnswer::Broken(_))))
    }
}

/// Each external HTTP URL that the policy wants checked, with the fragments that links ask of it;
/// and the place for their answers.
pub fn external_urls(
    graph: &Graph,
    policy: &Policy,
) -> (BTreeMap<String, BTreeSet<String>>, ExternalAnswers) {
    let found = graph.survey(false, |file, reading| {
        let path = graph.source().path(file);
        let (mut requests, mut used_ignores) = (BTreeSet::new(), BTreeSet::new());
        for (link, resolved) in graph
            .resolve(file, reading)
            .filter(|(link, _)| !link.ignored && !policy.excludes(&path))
        {
            let Some((url, fragment)) = request_of(graph, &resolved) else { continue };
            let shown = graph.display_url(&resolved).unwrap_or_default();
            let ignoring = |rule| {
                (0..policy.ignores.len())
                    .filter(|&index| {
                        policy.ignores[index].matches(rule, &path, &[link.href.trim(), &shown])
                    })
                    .collect::<Vec<_>>()
            };
            let ignores = [Rule::BrokenExternal, Rule::UnverifiedExternal]
                .into_iter()
                .filter(|&rule| policy.is_on(rule))
                .map(ignoring)
                .collect::<Vec<_>>();
            if ignores.iter().any(Vec::is_empty) {
                requests.insert((url.to_owned(), fragment));
            } else {
                used_ignores.insert((url.to_owned(), ignores.concat()));
            }
        }
        (requests, used_ignores)
    });
    let (mut urls, mut answers) = (BTreeMap::<_, BTreeSet<_>>::new(), ExternalAnswers::default());
    for (requests, used_ignores) in found {
        requests
            .into_iter()
            .for_each(|(url, fragment)| urls.entry(url).or_default().extend(fragment));
        for (url, ignores) in used_ignores {
            answers.ignored_urls.insert(url);
            answers.used_ignores.extend(ignores);
        }
    }
    (urls, answers)
}

/// The external HTTP URL that a link ends at, and the fragment to look for there.
fn request_of<'a>(graph: &'a Graph, link: &Resolved<'_>) -> Option<(&'a str, Option<String>)> {
    let id = link.target.filter(|_| link.role != Role::Unchecked)?;
    let target = Some(graph.target(id))
        .filter(|target| matches!(target.outcome, Outcome::External | Outcome::Local))?;
    let url = target.redirects().last().map(String::as_str).or(target.url)?;
    let is_http = url.starts_with("https://") || url.starts_with("http://");
    // With no origin known, a redirect out of the site's path has no address to ask.
    let is_real = graph.site_url().display(url) == url;
    let fragment = graph
        .final_fragment(link)
        .filter(|fragment| !fragment.is_empty() && !link.role.is_resource());
    (is_http && is_real && !graph.is_templated(link))
        .then(|| (up_to(url, &['#']), fragment.map(str::to_owned)))
}

pub(crate) fn check(recorder: &Recorder<'_>, answers: &ExternalAnswers) -> Vec<Finding> {
    let graph = recorder.graph;
    let found = graph.survey(false, |file, reading| {
        let findings =
            graph.resolve(file, reading).enumerate().filter_map(|(index, (link, resolved))| {
                let (url, fragment) = request_of(graph, &resolved)?;
                let (rule, message) = match (answers.by_url.get(url)?, fragment) {
                    (ExternalAnswer::Broken(why), _) => {
                        (Rule::BrokenExternal, format!("{url} is gone: {why}"))
                    }
                    (ExternalAnswer::Unverified(why), _) => {
                        (Rule::UnverifiedExternal, format!("{url} could not be verified: {why}"))
                    }
                    (ExternalAnswer::Good(missing), Some(name)) if missing.contains(&name) => (
                        Rule::UnverifiedExternal,
                        format!("{url} has no anchor \"{name}\", unless a script makes it"),
                    ),
                    (ExternalAnswer::Good(_), _) => return None,
                };
                recorder.record(
                    link_cause(graph, &resolved, rule, message),
                    file,
                    Place::of_link(index, link),
                )
            });
        findings.collect::<Vec<_>>()
    });
    found.concat()
}
