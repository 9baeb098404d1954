//! A page or asset as the graph formats show it. The graph keeps too little for that, so each
//! document is parsed again while it is written.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use linkproof_extract::{AnchorKind, LineCounter, Link, Position, Region, attribute_value};
use linkproof_files::{BaseSource, FileId, ParsedPage, decoded_path};
use linkproof_rules::{Status, is_relation};
use linkproof_site::{IncomingLinks, LinkId, ResolvedLink, Use, Verdict, links_with_uses};
use serde::Serialize;

use crate::Report;
use crate::in_order::in_order;

/// The documents that one task renders. Neighbours share most of their link targets.
const DOCUMENTS_AT_ONCE: usize = 16;
const LARGEST_SPARE_BUFFER: usize = 1 << 20;

/// Makes the views of a report's documents, from counts over the whole site.
pub(crate) struct Viewer<'a> {
    report: &'a Report<'a>,
    /// For each anchor, the number of links to it from other documents.
    anchor_links: HashMap<(FileId, &'a str), usize>,
    /// By file.
    depths: Vec<Option<u32>>,
    /// By file.
    incoming: Vec<IncomingLinks>,
}

pub(crate) struct DocumentView<'a> {
    viewer: &'a Viewer<'a>,
    pub(crate) file: FileId,
    uses: &'a [Use],
    pub(crate) page: &'a ParsedPage<'a>,
    pub(crate) path: Cow<'a, str>,
    /// Assets have none.
    pub(crate) reach: Option<Reach>,
}

/// How well the site's links lead to a page.
pub(crate) struct Reach {
    /// The fewest clicks from the root page.
    pub(crate) depth: Option<u32>,
    pub(crate) incoming: IncomingLinks,
}

#[derive(Serialize)]
pub(crate) struct BaseView<'a> {
    pub(crate) url: &'a str,
    pub(crate) source: &'static str,
}

pub(crate) struct AnchorView<'a> {
    pub(crate) name: &'a str,
    pub(crate) kind: AnchorKind,
    pub(crate) element: Cow<'a, str>,
    pub(crate) position: Position,
    pub(crate) incoming: usize,
}

pub(crate) struct LinkView<'a> {
    pub(crate) link: &'a Link<'a>,
    resolved: ResolvedLink<'a>,
    /// The `title` of a link that has no details.
    pub(crate) plain_title: Option<Cow<'a, str>>,
    pub(crate) position: Option<Position>,
    pub(crate) status: Status,
    /// The path of the file that it lands on.
    pub(crate) file: Option<Cow<'a, str>>,
    pub(crate) fragment: Option<Cow<'a, str>>,
    pub(crate) redirects: Vec<&'a str>,
}

/// `rel=x` from A to B, or `rev=x` from B to A.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Relation {
    from: String,
    r#type: String,
    to: String,
}

impl<'a> Viewer<'a> {
    pub(crate) fn new(report: &'a Report<'a>) -> Self {
        let Report { graph, findings, .. } = *report;
        let (anchor_links, (depths, incoming)) = rayon::join(
            || findings.verdicts.incoming_links(graph),
            || (graph.clicks_from(graph.root_page()), graph.incoming_counts()),
        );
        Self { report, anchor_links, depths, incoming }
    }

    /// Renders each of `files` in parallel, and writes them in order with `separator` between them.
    /// Their relations are added to `relations`.
    pub(crate) fn write_each(
        &self,
        files: &[FileId],
        separator: &str,
        relations: &mut BTreeSet<Relation>,
        out: &mut dyn Write,
        render: impl Fn(&DocumentView<'_>, &mut Vec<u8>) + Sync,
    ) -> io::Result<()> {
        // Fresh memory costs a page fault for each 4 KB. Reuse makes a large graph 5 to 7% faster.
        let pool = Mutex::new(Vec::<Vec<u8>>::new());
        let spare_buffers = || pool.lock().unwrap_or_else(PoisonError::into_inner);
        let render_chunk = |chunk: &[FileId]| {
            let mut bytes = spare_buffers().pop().unwrap_or_default();
            let mut relations = BTreeSet::new();
            for &file in chunk {
                self.report.graph.parse_again(file, true, |page| {
                    let view = self.view(file, page);
                    view.add_relations(&mut relations);
                    bytes.extend_from_slice(separator.as_bytes());
                    render(&view, &mut bytes);
                });
            }
            (bytes, relations)
        };
        let mut is_first = true;
        in_order(files.chunks(DOCUMENTS_AT_ONCE), render_chunk, |(mut bytes, own)| {
            relations.extend(own);
            let starts_output = !bytes.is_empty() && std::mem::take(&mut is_first);
            out.write_all(&bytes[if starts_output { separator.len() } else { 0 }..])?;
            bytes.clear();
            bytes.shrink_to(LARGEST_SPARE_BUFFER);
            spare_buffers().push(bytes);
            Ok(())
        })
    }

    /// The pages, and the other documents.
    pub(crate) fn pages_and_assets(&self) -> (Vec<FileId>, Vec<FileId>) {
        let graph = self.report.graph;
        graph.documents().map(|(file, _)| file).partition(|&file| graph.is_page(file))
    }

    /// The view of `file`. `page` must have been parsed with details.
    pub(crate) fn view<'b>(&'b self, file: FileId, page: &'b ParsedPage<'b>) -> DocumentView<'b> {
        let reach =
            || Reach { depth: self.depths[file.index()], incoming: self.incoming[file.index()] };
        DocumentView {
            viewer: self,
            file,
            uses: self.report.graph.node(file).map_or(&[], |node| &node.uses),
            page,
            path: self.path_of(file),
            reach: page.format.is_page().then(reach),
        }
    }

    fn path_of(&self, file: FileId) -> Cow<'a, str> {
        self.report.path_in_directory(self.report.graph.site().path(file))
    }

    /// The file and the anchor that a link lands on.
    fn landing(&self, link: LinkId) -> Option<(FileId, &'a str)> {
        let Report { graph, findings, .. } = *self.report;
        let Verdict::Lands(file, Some(anchor)) = *findings.verdicts.get(link) else { return None };
        Some((file, graph.node(file)?.anchors.name(anchor)))
    }
}

impl<'a> DocumentView<'a> {
    pub(crate) fn url(&self) -> Option<&'a str> {
        Some(self.viewer.report.graph.site_url().display(self.page.url.as_ref()?.as_str()))
    }

    /// The path of the file that it was built from.
    pub(crate) fn source(&self) -> Option<&'a str> {
        self.viewer.report.sources?.path_of_source(self.file)
    }

    pub(crate) fn base(&self) -> Option<BaseView<'a>> {
        self.page.base.as_ref().map(|base| BaseView {
            url: self.viewer.report.graph.site_url().display(base.url.as_str()),
            source: match base.source {
                BaseSource::Element => "element",
                BaseSource::Header(_) => "header",
                BaseSource::Document => "document",
            },
        })
    }

    pub(crate) fn anchors(&self) -> impl Iterator<Item = AnchorView<'a>> {
        let (page, anchors) = (self.page, &self.page.document.anchors);
        let from_within = self.links_to_own_anchors();
        // Of anchors with one name, a browser goes to the first `id`, or else the first `name`.
        let mut receivers = HashMap::default();
        if anchors.len() > page.document.targets.len() {
            for kind in [AnchorKind::Id, AnchorKind::Name] {
                for anchor in anchors.iter().filter(|anchor| anchor.kind == kind) {
                    receivers.entry(&*anchor.name).or_insert(anchor.span);
                }
            }
        }
        let mut lines = LineCounter::new(page.own_text());
        anchors.iter().map(move |anchor| {
            let (name, element) = (&*anchor.name, anchor.element);
            let counts = [self.viewer.anchor_links.get(&(self.file, name)), from_within.get(name)];
            let is_receiver = receivers.get(name).is_none_or(|&span| span == anchor.span);
            let has_capitals = element.bytes().any(|byte| byte.is_ascii_uppercase());
            AnchorView {
                name,
                kind: anchor.kind,
                element: if has_capitals {
                    element.to_ascii_lowercase().into()
                } else {
                    element.into()
                },
                position: lines.position(page.own_offset(anchor.span.start)),
                incoming: if is_receiver { counts.into_iter().flatten().sum() } else { 0 },
            }
        })
    }

    fn links_to_own_anchors(&self) -> HashMap<&'a str, usize> {
        let verdicts = &self.viewer.report.findings.verdicts;
        let mut counts = HashMap::default();
        for (link, used) in links_with_uses(self.page, self.uses) {
            let name = match used {
                None => Some(own_anchor(link)),
                Some(used) if verdicts.get(used.link).file() != Some(self.file) => None,
                Some(used) => self.viewer.landing(used.link).map(|(_, name)| name),
            };
            if let Some(name) = name {
                *counts.entry(name).or_default() += 1;
            }
        }
        counts
    }

    /// The links in order. Those from response headers have no position, and come first.
    pub(crate) fn links(&self) -> impl Iterator<Item = LinkView<'a>> {
        let page = self.page;
        let links: Vec<_> = links_with_uses(page, self.uses).collect();
        let in_text =
            links.iter().rposition(|(link, _)| link.span.is_some()).map_or(0, |at| at + 1);
        let mut lines = LineCounter::new(page.own_text());
        let mut titles = page.document.plain_titles.iter().peekable();
        (in_text..links.len()).chain(0..in_text).map(move |index| {
            let (link, used) = links[index];
            let title = titles.next_if(|&&(titled, _)| titled == index);
            LinkView {
                plain_title: title.map(|&(_, span)| attribute_value(page.text, span)),
                position: link.span.map(|span| lines.position(page.own_offset(span.start))),
                ..self.destination(link, used)
            }
        })
    }

    /// The view of a link, without the parts that depend on where it is written.
    #[inline(always)]
    fn destination(&self, link: &'a Link<'a>, used: Option<Use>) -> LinkView<'a> {
        let Report { graph, findings, .. } = *self.viewer.report;
        let (resolved, status, file, fragment) = match used.map(|used| used.link) {
            None => {
                let name = own_anchor(link);
                let resolved = ResolvedLink::to_own_anchor(self.file, name);
                (resolved, Status::Ok, Some(self.path.clone()), Some(name.into()))
            }
            Some(id) => {
                let (resolved, file) = (graph.link(id), findings.verdicts.get(id).file());
                let written =
                    file.and(graph.final_fragment(&resolved)).filter(|name| !name.is_empty());
                let landed = self.viewer.landing(id).map(|(_, name)| name.into());
                let fragment = landed.or_else(|| written.map(decoded_path));
                let path = file.map(|file| self.viewer.path_of(file));
                (resolved, findings.status(graph, self.file, id), path, fragment)
            }
        };
        let redirects = graph.redirect_chain(resolved.target).map_or(Vec::new(), |chain| {
            chain.locations.iter().map(|url| graph.site_url().display(url.as_str())).collect()
        });
        let (plain_title, position) = (None, None);
        LinkView { link, resolved, plain_title, position, status, file, fragment, redirects }
    }

    /// The absolute URL of `link`. It is built in `buffer`, so that no link needs an allocation.
    pub(crate) fn url_of<'b>(
        &self,
        link: &LinkView<'_>,
        buffer: &'b mut String,
    ) -> Option<&'b str> {
        self.viewer.report.graph.write_url(self.page, link.link, &link.resolved, buffer)
    }

    pub(crate) fn region_of(&self, link: &LinkView<'_>) -> Option<Region> {
        self.viewer.report.graph.regions(self.file)?.at(link.link.span?.start)
    }

    fn add_relations(&self, relations: &mut BTreeSet<Relation>) {
        let (Some(own), mut url) = (self.url(), String::new()) else { return };
        for (link, used) in links_with_uses(self.page, self.uses) {
            let Some(details) = &link.details else { continue };
            let forward = details.rel.iter().map(|name| (name, true));
            let types = forward.chain(details.rev.iter().map(|name| (name, false)));
            for (name, is_forward) in types.filter(|(name, _)| is_relation(name)) {
                let Some(other) = self.url_of(&self.destination(link, used), &mut url) else {
                    break;
                };
                let (from, to) = if is_forward { (own, other) } else { (other, own) };
                let (from, to) = (from.to_owned(), to.to_owned());
                relations.insert(Relation { from, r#type: name.clone(), to });
            }
        }
    }
}

/// The name in a link that has no [`Use`], which is `#` and an anchor of its own page.
fn own_anchor<'a>(link: &'a Link<'_>) -> &'a str {
    link.href.strip_prefix('#').unwrap_or_default()
}
