//! Dead links that no visitor meets.

use foldhash::HashSet;
use linkproof_extract::Format;
use linkproof_site::{FileId, Graph, Use};
use rayon::prelude::*;

use super::definition::{Check, Definition, JudgedSite, Level, Reasons, RuleText};

pub(super) const HARMLESS_LINK: Definition = Definition {
    text: RuleText {
        name: "harmless-link",
        level: Level::Warning,
        summary: "A dead link that no visitor meets, with the reason.",
        explanation: "It takes the place of the error. The link is in a style sheet or SVG file that \
            no page reaches, or in a nested `404.html` that the host never serves. A page that nothing \
            links to is still a page, since scripts make menus.",
        example: "vendor/unused.css:  p { background: url(gone.png) }",
    },
    checks: &[Check::BrokenLinks(in_unreached_files)],
};

fn in_unreached_files(site: &JudgedSite<'_>, broken: &[(FileId, Use)]) -> Reasons {
    let graph = site.graph;
    let mut reasons: Vec<_> =
        broken.iter().map(|&(file, _)| reason_if_unreached(graph, file)).collect();
    if reasons.iter().any(Option::is_some) {
        let distances = distances_from_pages(graph);
        for (reason, (file, _)) in reasons.iter_mut().zip(broken) {
            reason.take_if(|_| distances[file.0 as usize].is_some());
        }
    }
    reasons
}

/// For a document that visitors meet only if a link leads to it: why they do not if none does.
fn reason_if_unreached(graph: &Graph, file: FileId) -> Option<&'static str> {
    let source = graph.source();
    match graph.node(file)?.format {
        Format::Css => Some("no page loads this style sheet"),
        Format::Svg => Some("no page loads or links to this SVG file"),
        Format::Html
            if source.path(file).ends_with("/404.html") && !source.serves_as_error_page(file) =>
        {
            Some("nothing links to this error page, and the host never serves it")
        }
        _ => None,
    }
}

/// By file, for those that need a link: how far each is from the documents that need none.
fn distances_from_pages(graph: &Graph) -> Vec<Option<u32>> {
    let needs_link: Vec<_> =
        graph.files().map(|file| reason_if_unreached(graph, file).is_some()).collect();
    let needy_target =
        |target| graph.file_of(target).filter(|file: &FileId| needs_link[file.0 as usize]);
    let by_link: Vec<_> = graph.link_ids().map(|id| needy_target(graph.link(id).target)).collect();
    let entered: HashSet<FileId> = graph
        .documents_in_parallel()
        .filter(|(file, _)| !needs_link[file.0 as usize])
        .flat_map_iter(|(_, node)| node.uses.iter().filter_map(|used| by_link[used.link.index()]))
        .collect();
    graph.distances_from(entered, |_, link| needy_target(link.target).is_some())
}
