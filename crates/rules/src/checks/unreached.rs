//! What no visitor is led to.

use linkproof_extract::{Format, Role};
use linkproof_site::{FileId, Graph, is_error_page};

use super::definition::{
    Check, Definition, JudgedSite, Level, Occurrence, Place, RuleText, Wording,
};

pub(super) const ORPHAN_PAGE: Definition = Definition {
    text: RuleText {
        name: "orphan-page",
        level: Level::Off,
        summary: "A page that cannot be reached from the root page.",
        explanation: "No chain of links leads to it. Error pages and redirect pages are exempt.",
        example: "drafts/old.html",
    },
    checks: &[Check::Site(orphan_page)],
};

fn orphan_page(site: &JudgedSite<'_>) -> Vec<Occurrence> {
    let Some(root) = site.graph.root_page() else { return Vec::new() };
    let distances = site.graph.distances_from([root], |node, link| {
        (node.format.is_page() || node.format == Format::Svg)
            && (link.role.is_resource()
                || matches!(link.role, Role::Hyperlink | Role::Refresh | Role::Translation))
    });
    let message = "no chain of links leads here from the root page";
    report_content_pages(site.graph, message, |page| distances[page.0 as usize].is_none())
}

/// Reports the pages that `is_at_fault` picks, other than error pages and redirect pages.
pub(super) fn report_content_pages(
    graph: &Graph,
    message: &str,
    is_at_fault: impl Fn(FileId) -> bool,
) -> Vec<Occurrence> {
    let pages = graph.files().filter(|&file| {
        graph.is_page(file)
            && is_at_fault(file)
            && !graph.is_redirect_page(file)
            && !is_error_page(&graph.source().path(file))
    });
    let occurrence = |file| {
        let wording = Wording::about(&format!("/{}", graph.source().path(file)), message);
        Occurrence { file, place: Place::Document, wording }
    };
    pages.map(occurrence).collect()
}
