//! Judges a URL that is in no page, such as a bookmark.

use linkproof_files::{file_path, is_error_page};
use linkproof_hosts::{Fallback, MAX_REDIRECTS};
use url::{Position, Url};

use super::follow::Judge;
use super::verdict::{UncheckedReason, Verdict};
use crate::graph::Graph;
use crate::graph::address::{Address, AddressKind};
use crate::graph::link::ResolvedLink;
use crate::graph::target::{Outcome, Target, names_error_page};

/// Requests URLs of a site from outside it.
pub struct Visitor<'a> {
    graph: &'a Graph,
    judge: Judge<'a>,
}

/// The result of requesting a URL.
#[derive(Debug)]
pub struct Visit {
    /// The outcome after the host's HTTP redirects.
    pub answer: Outcome,
    /// The outcome after redirect pages as well.
    pub end: Outcome,
    /// The last URL that the visitor was sent to, if there is one.
    pub last_location: Option<Url>,
    /// The fragment of a redirect, which replaces the visitor's.
    fragment: Option<String>,
    /// The URL that was requested.
    request: String,
}

impl<'a> Visitor<'a> {
    /// A visitor to the site of `graph`.
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, judge: Judge::new(graph) }
    }

    /// Requests `url`, which is known to have belonged to this site.
    pub fn visit(&self, url: &Url) -> Visit {
        let mut visit = self.follow_redirects(url);
        // A redirect page may lead to the error page too.
        if let Outcome::File(file) = visit.end
            && is_error_page(self.graph.site().path(file))
            && !names_error_page(url)
        {
            visit.end = Outcome::Fallback(Fallback::Redirect(file));
        }
        visit
    }

    fn follow_redirects(&self, url: &Url) -> Visit {
        let graph = self.graph;
        let request = &url[..Position::AfterQuery];
        // As a relative address, it cannot be mistaken for another repository's Pages site.
        let address = Address { text: request.into(), kind: AddressKind::Relative };
        let target = Target::request(graph.site(), address);
        let mut chain = target.chain.unwrap_or_default();
        let mut visit = Visit {
            answer: target.outcome,
            end: target.outcome,
            last_location: chain.locations.pop(),
            fragment: chain.fragment,
            request: request.to_owned(),
        };
        for _ in 0..=MAX_REDIRECTS {
            let Outcome::File(file) = visit.end else { return visit };
            let refresh = graph.node(file).and_then(|node| node.rare_facts().refresh);
            let Some(next) = refresh.map(|refresh| graph.link(refresh.link).target) else {
                return visit;
            };
            if graph.file_of(next) == Some(file) {
                return visit;
            }
            visit.end = graph.outcome(next);
            visit.last_location =
                graph.last_location(next).cloned().or_else(|| graph.target_url(next));
        }
        Visit { end: Outcome::Loop, ..visit }
    }

    /// The verdict on `visit` if its URL has `fragment`.
    pub fn with_fragment(&self, visit: &Visit, fragment: &str) -> Verdict {
        let Outcome::File(file) = visit.answer else {
            return Verdict::Unchecked(None, UncheckedReason::Server);
        };
        if let Some(repository) = self.graph.site().repository() {
            let anchors = self.graph.node(file).map(|node| &node.anchors);
            return repository.land(file, &visit.request, Some(fragment), anchors);
        }
        self.judge.land(file, visit.fragment.as_deref().or(Some(fragment)), MAX_REDIRECTS)
    }

    /// The verdict on `fragment`, if `link` led to the URL `path` and kept its query. A link into the
    /// repository also keeps its view, such as `blame`.
    pub fn with_other_path(&self, link: &ResolvedLink<'_>, path: &str, fragment: &str) -> Verdict {
        let graph = self.graph;
        if let Some(own) = graph.own_link(link.target) {
            return own.at(file_path(path)).verdict(Some(fragment), |_| None);
        }
        let mut url = graph.site_url().root().clone();
        url.set_path(path);
        url.set_query(graph.target_url(link.target).as_ref().and_then(Url::query));
        self.with_fragment(&self.visit(&url), fragment)
    }
}

impl Visit {
    /// Whether the visitor gets an error, or only the response for any missing URL.
    pub fn is_dead(&self) -> bool {
        !matches!(
            self.end,
            Outcome::File(_) | Outcome::NoVerdict | Outcome::External | Outcome::Contact
        )
    }
}
