//! GitLab Pages, and its reading of `_redirects`.

use super::plain;
use super::profile::{Evidence, Pipeline, Profile};
use super::routes::Action::{NotFound, Serve, ToSlash};
use super::routes::Probe::{Directory, Exact, Index, Page};
use super::routes::Routes;
use super::rules::redirects_file::{self, Dialect, Splats, UNLIMITED};

pub(super) const PROFILE: Profile = Profile {
    name: "gitlab-pages",
    evidence: Evidence {
        origin_suffixes: &[".gitlab.io"],
        pipelines: &[Pipeline { path: ".gitlab-ci.yml", marks: &["\npages:", " pages:"] }],
        ..Evidence::NONE
    },
    configure: |setup| {
        setup.read_site_file("_redirects", |file| redirects_file::read(file, &REDIRECTS))
    },
    routes: Routes {
        bare: &[(Exact, Serve), (Directory, ToSlash), (Page, Serve)],
        slash: &[(Index, Serve), (Directory, NotFound), (Page, Serve)],
        ..plain::PROFILE.routes
    },
    ..plain::PROFILE
};

const REDIRECTS: Dialect = Dialect {
    statuses: &[200, 301, 302],
    has_trailing_comments: false,
    has_netlify_options: false,
    splats: Splats::WholeSegments,
    ignores_case: true,
    includes_site_path: true,
    max_rules: [UNLIMITED, UNLIMITED, 1000],
    max_bytes: 64 << 10,
    ..Dialect::NETLIFY
};
