//! Works out how a site is deployed: its build directory, its URL and its host.
//! `docs/deployment.md` states the rules.

pub(crate) mod build_directory;
pub(super) mod github_root_site;
pub(crate) mod guess;
pub(super) mod host;
mod page_clues;
pub(super) mod project;
pub(super) mod read_the_docs;
pub(super) mod site_url;

use crate::host::Host;

/// The directory index file names to go by while the host is not known.
fn index_names(named: &[String]) -> Vec<String> {
    if named.is_empty() {
        Host::Plain.index_files().iter().map(|&name| name.to_owned()).collect()
    } else {
        named.to_vec()
    }
}
