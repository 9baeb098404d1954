//! GitHub Pages, which reads no rules.

use super::plain;
use super::profile::{Evidence, Pipeline, Profile};
use super::routes::Action::{Serve, ToSlash};
use super::routes::Probe::{Exact, Index, Page};

pub(super) const PROFILE: Profile = Profile {
    name: "github-pages",
    evidence: Evidence {
        origin_suffixes: &[".github.io"],
        pipelines: &[Pipeline {
            path: ".github/workflows",
            marks: &[
                "actions/deploy-pages",
                "actions-gh-pages",
                "github-pages-deploy-action",
                "ghaction-github-pages",
                "mkdocs gh-deploy",
            ],
        }],
        site_files: &["CNAME"],
        ..Evidence::NONE
    },
    routes: &[("", Exact, Serve), ("", Page, Serve), ("", Index, ToSlash), ("/", Index, Serve)],
    ..plain::PROFILE
};
