//! Help for a dead absolute link into the repository whose Markdown is being checked.

use linkproof_files::decoded_path;
use linkproof_site::Fault;

use super::suggestion::Help;
use super::targets::{Targets, Wanted};
use crate::written_link::UrlParts;

/// The help that a relative link to the same place would get. The link stays absolute.
pub(super) fn help(targets: &Targets<'_>, fault: &Fault, href: &str) -> Option<Help> {
    // A built site has other files than its repository.
    let site = targets.graph.site();
    site.repository()?;
    match fault {
        Fault::MissingInRepository(path) => for_path(targets, path, href),
        Fault::MissingAnchorInRepository(missing) => {
            let (path, name) = &**missing;
            targets.anchor_on_page(site.file_at(path)?, name)
        }
        _ => None,
    }
}

fn for_path(targets: &Targets<'_>, path: &str, href: &str) -> Option<Help> {
    let parts = Some(UrlParts::of(href)).filter(|parts| !parts.origin.is_empty())?;
    let mut slashes = parts.path.match_indices('/').map(|(slash, _)| slash);
    let root = slashes.find(|slash| decoded_path(&parts.path[slash + 1..]) == path)?;
    let fragment = parts.fragment.strip_prefix('#');
    let mut help = targets.for_path(Wanted { path, fragment, names_source: false })?;
    if let Some(suggestion) = &mut help.suggestion {
        suggestion.branch_url = Some([parts.origin, &parts.path[..root]].concat());
    }
    Some(help)
}
