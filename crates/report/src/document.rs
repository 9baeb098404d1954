//! A page or asset as the graph formats show it. The graph keeps too little for that, so each
//! document is read again as it is written.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::sync::LazyLock;

use foldhash::HashMap;
use linkproof_extract::{AnchorKind, LineCounter, Link, LinkDetails, Position};
use linkproof_rules::{Status, is_relation};
use linkproof_site::{
    BaseSource, FileId, ParsedPage, ResolvedLink, Use, Verdict, decoded_path, links_with_uses,
};
use serde::Serialize;

use crate::Report;
use crate::in_order::in_order;

#[derive(Serialize)]
pub(crate) struct DocumentView<'a> {
    pub(crate) path: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<&'a str>,
    pub(crate) encoding: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) base: Option<BaseView<'a>>,
    pub(crate) anchors: Vec<AnchorView<'a>>,
    pub(crate) links: Vec<LinkView<'a>>,
}

#[derive(Serialize)]
pub(crate) struct BaseView<'a> {
    pub(crate) url: &'a str,
    pub(crate) source: &'static str,
}

#[derive(Serialize)]
pub(crate) struct AnchorView<'a> {
    pub(crate) name: &'a str,
    kind: AnchorKind,
    pub(crate) element: String,
    #[serde(flatten)]
    pub(crate) position: Position,
    incoming: usize,
}

#[derive(Serialize)]
pub(crate) struct LinkView<'a> {
    pub(crate) element: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attribute: Option<&'a str>,
    pub(crate) href: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
    #[serde(flatten)]
    pub(crate) position: Option<Position>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    rel: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    rev: &'a [String],
    #[serde(flatten, serialize_with = "as_map")]
    attributes: &'a [(&'static str, String)],
    pub(crate) status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fragment: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    redirects: Vec<&'a str>,
    #[serde(skip)]
    // The file and the anchor that it lands on.
    landing: Option<(FileId, &'a str)>,
}

fn as_map<S: serde::Serializer>(
    pairs: &&[(&'static str, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// `rel=x` from A to B, or `rev=x` from B to A.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Relation {
    from: String,
    r#type: String,
    to: String,
}

impl DocumentView<'_> {
    pub(crate) fn relations(&self) -> BTreeSet<Relation> {
        let mut relations = BTreeSet::new();
        for (link, own, other) in self
            .links
            .iter()
            .filter(|link| link.rel.len() + link.rev.len() > 0)
            .filter_map(|link| Some((link, self.url?, link.url.as_deref()?)))
        {
            let directed = link
                .rel
                .iter()
                .map(|name| (own, name, other))
                .chain(link.rev.iter().map(|name| (other, name, own)));
            let related = directed.filter(|(_, name, _)| is_relation(name));
            relations.extend(related.map(|(from, name, to)| Relation {
                from: from.to_owned(),
                r#type: name.clone(),
                to: to.to_owned(),
            }));
        }
        relations
    }
}

/// Makes the views of a report's documents.
pub(crate) struct Viewer<'a> {
    report: &'a Report<'a>,
    /// For each anchor, the links to it from other documents.
    incoming: HashMap<(FileId, &'a str), usize>,
}

impl<'a> Viewer<'a> {
    pub(crate) fn new(report: &'a Report<'a>) -> Self {
        Self { report, incoming: report.findings.verdicts.incoming_links(report.graph) }
    }

    /// Calls `render` with each page, or else each asset, in parallel; then `take` with the results
    /// in order.
    pub(crate) fn stream<T: Send>(
        &self,
        pages: bool,
        render: impl Fn(&DocumentView<'_>) -> T + Sync,
        mut take: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<()> {
        let graph = self.report.graph;
        let files = graph
            .documents()
            .filter(|(_, node)| node.format.is_page() == pages)
            .map(|(file, _)| file);
        let render = |file| graph.parse_again(file, true, |page| render(&self.view(file, page)));
        in_order(files, render, |rendered| rendered.map_or(Ok(()), &mut take))
    }

    pub(crate) fn view<'b>(&'b self, file: FileId, page: &'b ParsedPage<'_>) -> DocumentView<'b> {
        let graph = self.report.graph;
        let shown = |url: &'b str| graph.site_url().display(url);
        let mut lines = LineCounter::new(page.text);
        let uses = graph.node(file).map_or(&[][..], |node| &node.uses);
        let mut links: Vec<_> = links_with_uses(page, uses)
            .map(|(link, used)| self.link(file, page, link, used, &mut lines))
            .collect();
        // Those of response headers have no position, and come first.
        let from_headers = links.iter().rev().take_while(|link| link.position.is_none()).count();
        links.rotate_right(from_headers);

        let mut from_within: HashMap<&str, usize> = HashMap::default();
        for link in &links {
            if let Some((target, anchor)) = link.landing
                && target == file
            {
                *from_within.entry(anchor).or_default() += 1;
            }
        }
        // Of anchors with one name, a browser goes to the first `id`, or else the first `name`.
        let mut receivers = HashMap::default();
        for kind in [AnchorKind::Id, AnchorKind::Name] {
            for anchor in page.document.anchors.iter().filter(|anchor| anchor.kind == kind) {
                receivers.entry(&*anchor.name).or_insert(anchor.span);
            }
        }
        let anchors = page.document.anchors.iter().map(|anchor| {
            let name = &*anchor.name;
            let counts = [self.incoming.get(&(file, name)), from_within.get(name)];
            let incoming =
                if receivers[name] == anchor.span { counts.into_iter().flatten().sum() } else { 0 };
            AnchorView {
                name,
                kind: anchor.kind,
                element: anchor.element.to_ascii_lowercase(),
                position: lines.position(anchor.span.start),
                incoming,
            }
        });
        DocumentView {
            path: self.report.path_in_directory(graph.source().path(file)),
            url: page.url.as_ref().map(|url| shown(url.as_str())),
            encoding: page.encoding.name(),
            title: page.document.title.as_deref(),
            base: page.base.as_ref().map(|base| BaseView {
                url: shown(base.url.as_str()),
                source: match base.source {
                    BaseSource::Element => "element",
                    BaseSource::Header(_) => "header",
                    BaseSource::Document => "document",
                },
            }),
            anchors: anchors.collect(),
            links,
        }
    }

    fn link<'b>(
        &'b self,
        from: FileId,
        page: &ParsedPage<'_>,
        link: &'b Link<'_>,
        used: Option<Use>,
        lines: &mut LineCounter<'_>,
    ) -> LinkView<'b> {
        static NO_DETAILS: LazyLock<LinkDetails> = LazyLock::new(LinkDetails::default);
        let Report { graph, findings, .. } = *self.report;
        let details = link.details.as_deref().unwrap_or(&NO_DETAILS);
        let (resolved, status, file, anchor) = match used {
            Some(Use { link: id, .. }) => {
                let verdict = findings.verdicts.get(id);
                let anchor = match *verdict {
                    Verdict::Lands(file, Some(anchor)) => {
                        graph.node(file).map(|node| node.anchors.name(anchor))
                    }
                    _ => None,
                };
                (graph.link(id), findings.status(graph, from, id), verdict.file(), anchor)
            }
            None => {
                let name = link.href.strip_prefix('#').unwrap_or_default();
                (ResolvedLink::to_own_anchor(from, name), Status::Ok, Some(from), Some(name))
            }
        };
        let fragment = match (anchor, file, graph.final_fragment(&resolved)) {
            (Some(anchor), ..) => Some(Cow::Borrowed(anchor)),
            (None, Some(_), Some(written)) if !written.is_empty() => Some(decoded_path(written)),
            _ => None,
        };
        let locations = graph.redirect_chain(resolved.target).map(|chain| &chain.locations);
        LinkView {
            element: &details.element,
            attribute: details.attribute.as_deref(),
            href: &link.href,
            url: graph.display_url_in(page, link, &resolved),
            position: link.span.map(|span| lines.position(span.start)),
            rel: &details.rel,
            rev: &details.rev,
            attributes: &details.attributes,
            status,
            file: file.map(|file| self.report.path_in_directory(graph.source().path(file))),
            fragment,
            redirects: (locations.into_iter().flatten())
                .map(|url| graph.site_url().display(url.as_str()))
                .collect(),
            landing: file.zip(anchor),
        }
    }
}
