//! Judges relative links against the base URL that a browser really uses, where that is not their
//! page's own URL.
//!
//! This happens in two ways. A host may serve `spec/index.html` at `/spec` with no redirect, which
//! makes `parts` mean `/parts`. And a script may insert a partial, such as `parts/menu.html`, into
//! other pages, whose base then applies.

use std::collections::BTreeMap;

use foldhash::HashSet;
use linkproof_extract::{LinkBase, Role};
use linkproof_files::{FileId, LinkForm, split_name};
use rayon::prelude::*;
use url::Url;

use super::follow::Judge;
use super::script_loads::loaded_by_scripts;
use super::verdict::{Fault, Verdict};
use crate::graph::Graph;
use crate::graph::link::{LinkId, ResolvedLink, Use, links_with_uses};
use crate::graph::target::{Outcome, TargetId};

/// A relative link that is dead under another base than its page's own URL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FaultAtOtherBase {
    /// The page that holds the link.
    pub from: FileId,
    /// The link.
    pub used: Use,
    /// The reason why the base differs, unless the link has the same URL under its page's own.
    pub base: Option<OtherBase>,
    /// The URL that the link has under that base.
    pub url: Url,
    /// The fault of that URL.
    pub fault: Fault,
}

/// The reason why a page's links have another base.
#[derive(Clone, Debug)]
pub enum OtherBase {
    /// A link leads to the page under this URL.
    ServedAt(Url),
    /// A script inserts the partial into this page.
    InsertedInto(FileId),
}

#[derive(Debug, Default)]
pub(super) struct OtherBases {
    pub(super) faults: Vec<FaultAtOtherBase>,
    /// The partials that only scripts load. A fault under their own URL does not count.
    partials: HashSet<FileId>,
}

impl OtherBases {
    /// `verdicts` holds the verdict of each link under its page's own URL.
    pub(super) fn judge(graph: &Graph, judge: &Judge<'_>, verdicts: &[Verdict]) -> Self {
        let loaders = loaded_by_scripts(graph, &unlinked_partials(graph, verdicts));
        let mut bases = BTreeMap::new();
        for (page, url) in other_page_urls(graph) {
            bases
                .entry(page)
                .or_insert_with(Vec::new)
                .push((url.clone(), OtherBase::ServedAt(url)));
        }
        for (&partial, pages) in &loaders {
            bases.insert(partial, distinct_bases(graph, pages));
        }
        let faults = bases.into_par_iter().flat_map_iter(|(from, bases)| {
            let holders = loaders.get(&from).map(Vec::as_slice);
            faults_in(graph, judge, verdicts, from, &bases, holders).unwrap_or_default()
        });
        Self { faults: faults.collect(), partials: loaders.into_keys().collect() }
    }

    /// Whether `link` is judged here instead of under the URL of `from`, which holds it.
    pub(super) fn overrides(&self, from: FileId, link: &ResolvedLink<'_>) -> bool {
        depends_on_base(link) && self.partials.contains(&from)
    }
}

fn depends_on_base(link: &ResolvedLink<'_>) -> bool {
    link.form == LinkForm::PageRelative && !matches!(link.role, Role::Unchecked | Role::ImageMap)
}

/// The partials that no link leads to, and that have a relative link which is dead at their own URL.
fn unlinked_partials(graph: &Graph, verdicts: &[Verdict]) -> Vec<FileId> {
    let is_dead_relative = |used: &Use| {
        matches!(verdicts[used.link.index()], Verdict::Fault(_))
            && depends_on_base(&graph.link(used.link))
    };
    let partials = graph.documents().filter(|&(file, node)| {
        node.is_partial
            && graph.root_page() != Some(file)
            && node.uses.iter().any(is_dead_relative)
            && !graph.is_linked(file)
    });
    partials.map(|(file, _)| file).collect()
}

/// Each page that a link reaches in another directory than that of its own URL, with one such URL
/// for each directory.
fn other_page_urls(graph: &Graph) -> Vec<(FileId, Url)> {
    let (site, root) = (graph.site(), graph.site_url().root().as_str());
    let other_url = |id: LinkId| {
        let link = graph.link(id);
        let is_visited = matches!(
            link.role,
            Role::Hyperlink | Role::Refresh | Role::SitemapEntry | Role::Translation
        );
        if !is_visited || !matches!(link.target, TargetId::Stored(_)) {
            return None;
        }
        let page = graph.file_of(link.target).filter(|&file| graph.is_page(file))?;
        let text = graph.final_text(link.target);
        // Nearly every link passes this test, which needs no URL to be parsed.
        if split_name(text).0.strip_prefix(root) == Some(split_name(site.path(page)).0) {
            return None;
        }
        let url = Url::parse(text).ok()?;
        // The server above a site at `/docs/` redirects `/docs`, and some merge `a//b` by redirect.
        let may_be_redirected =
            site.site_url().relative_path(url.path()) == Some("") || url.path().contains("//");
        (!may_be_redirected && directory_of(&url) != directory_of(&site.url(page)?))
            .then_some((page, url))
    };
    if graph.server().is_none() {
        return Vec::new();
    }
    let mut urls: Vec<_> = graph.link_ids().filter_map(other_url).collect();
    urls.sort_unstable();
    urls.dedup_by(|next, kept| next.0 == kept.0 && directory_of(&next.1) == directory_of(&kept.1));
    urls
}

fn directory_of(url: &Url) -> &str {
    split_name(url.path()).0
}

/// The base of one of `pages` for each directory that their bases are in.
fn distinct_bases(graph: &Graph, pages: &[FileId]) -> Vec<(Url, OtherBase)> {
    let mut seen = HashSet::default();
    let bases = pages.iter().filter_map(|&page| {
        let base = if graph.node(page)?.has_other_base {
            graph.parse_again(page, false, |page| page.base_url().cloned())??
        } else {
            graph.site().url(page)?
        };
        seen.insert(directory_of(&base).to_owned()).then_some((base, OtherBase::InsertedInto(page)))
    });
    bases.collect()
}

/// Judges the relative links of `from` under each of `bases`. For a partial, `holders` are the
/// pages that it is inserted into.
fn faults_in(
    graph: &Graph,
    judge: &Judge<'_>,
    verdicts: &[Verdict],
    from: FileId,
    bases: &[(Url, OtherBase)],
    holders: Option<&[FileId]>,
) -> Option<Vec<FaultAtOtherBase>> {
    let node = graph.node(from)?;
    let is_wanted = |used: &Use| {
        let link = graph.link(used.link);
        depends_on_base(&link)
            && match verdicts[used.link.index()] {
                // A script may adjust a partial's links so that they mean what they do at its own URL.
                Verdict::Lands(..) => holders.is_none() && !link.is_within_document(),
                // In a page, a link that is dead under the page's own URL is reported already.
                Verdict::Fault(_) => holders.is_some(),
                _ => false,
            }
    };
    if !node.uses.iter().any(is_wanted) {
        return None;
    }
    graph.parse_again(from, false, |page| {
        let links = links_with_uses(page, &node.uses);
        let links = links.filter_map(|(written, used)| Some((written, used.filter(is_wanted)?)));
        let faults = links.filter(|(written, _)| written.base != LinkBase::OwnUrl).filter_map(
            |(written, used)| {
                let link = graph.link(used.link);
                bases.iter().find_map(|(base, reason)| {
                    let base = match &page.document.base {
                        Some(element) => base.join(&element.href).ok()?,
                        None => base.clone(),
                    };
                    let url = page.join(written, Some(&base)).ok()?;
                    let fault = match holders {
                        Some(holders) if link.is_within_document() => {
                            // A menu's `#contact` is meant for the pages that have that section.
                            let faults =
                                holders.iter().map(|&page| anchor_fault(judge, page, &link));
                            faults.collect::<Option<Vec<_>>>()?.into_iter().next()?
                        }
                        _ => fault_of(graph, judge, &url, &link, holders.is_some())?,
                    };
                    let base = (page.url_of(written).as_ref() != Ok(&url)).then(|| reason.clone());
                    Some(FaultAtOtherBase { from, used, base, url, fault })
                })
            },
        );
        faults.collect()
    })
}

/// The fault of `link` if it leads to `url`. A fallback that may work does not count.
fn fault_of(
    graph: &Graph,
    judge: &Judge<'_>,
    url: &Url,
    link: &ResolvedLink<'_>,
    checks_anchor: bool,
) -> Option<Fault> {
    let mut request = url.clone();
    request.set_fragment(None);
    match Outcome::of_request(graph.site(), &request, link.form) {
        Outcome::File(file) if checks_anchor => anchor_fault(judge, file, link),
        Outcome::Missing | Outcome::Outside | Outcome::Loop => Some(Fault::MissingFile),
        Outcome::Fallback(fallback) => match judge.fall_back(fallback, link.role) {
            Fault::OnlyFallback(response) if response.may_work() => None,
            _ => Some(Fault::MissingFile),
        },
        _ => None,
    }
}

fn anchor_fault(judge: &Judge<'_>, file: FileId, link: &ResolvedLink<'_>) -> Option<Fault> {
    match judge.arrive(file, link) {
        Verdict::Fault(fault @ Fault::MissingAnchor(..)) => Some(fault),
        _ => None,
    }
}
