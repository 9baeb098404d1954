//! nginx or an object store. The other hosts are described by how they differ from this one.

use super::profile::{Evidence, Profile};
use super::routes::Action::{Serve, ToSlash};
use super::routes::Probe::{Exact, Index};
use super::routes::Routes;

pub(super) const PROFILE: Profile = Profile {
    name: "plain",
    evidence: Evidence::NONE,
    owns_config: |_, _| true,
    build_directories: |_, _| Vec::new(),
    configure: super::netlify::configure,
    routes: Routes {
        bare: &[(Exact, Serve), (Index, ToSlash)],
        slash: &[(Index, Serve)],
        html: &[],
        index: &[],
    },
    index_files: &["index.html"],
    ignores_case: false,
    hidden_paths: &[],
    hides_name: |_| false,
    platform_paths: &[],
};
