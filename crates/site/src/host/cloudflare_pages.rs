//! Cloudflare Pages, and its reading of `_redirects` and `_headers`.

use super::plain;
use super::profile::{Evidence, Profile};
use super::routes::Action::{Serve, ToBare, ToSlash};
use super::routes::Probe::{Exact, Index, Page};
use super::routes::Routes;
use super::rules::redirects_file::{Splats, UNLIMITED};
use super::rules::{headers_file, redirects_file};
use super::setup::Setup;
use crate::OpenError;

pub(super) const PROFILE: Profile = Profile {
    name: "cloudflare",
    evidence: Evidence { origin_suffixes: &[".pages.dev"], ..Evidence::NONE },
    configure,
    routes: Routes {
        bare: &[(Exact, Serve), (Page, Serve), (Index, ToSlash)],
        slash: &[(Index, Serve), (Page, ToBare)],
        html: &[(Exact, ToBare)],
        index: &[(Exact, ToSlash)],
    },
    hidden_paths: &["_redirects", "_headers", "_worker.js", "_routes.json", "functions"],
    hides_name: |name| matches!(name, b"node_modules" | b".git"),
    platform_paths: &["cdn-cgi/"],
    ..plain::PROFILE
};

const REDIRECTS: redirects_file::Dialect = redirects_file::Dialect {
    default_status: 302,
    statuses: &[200, 301, 302, 303, 307, 308],
    has_netlify_options: false,
    rules_beat_files: true,
    splats: Splats::OneAnywhere,
    ignores_trailing_slash: false,
    has_absolute_sources: false,
    discards_index_targets: true,
    max_rules: [2000, 100, UNLIMITED],
    max_line_characters: 1000,
    ..redirects_file::Dialect::NETLIFY
};

const HEADERS: headers_file::Dialect = headers_file::Dialect {
    has_cloudflare_options: true,
    max_rules: 100,
    max_line_characters: 2000,
};

fn configure(setup: &mut Setup) -> Result<(), OpenError> {
    setup.rules.has_nearest_error_pages = true;
    setup.rules.falls_back_to_root = true;
    setup.read_site_file("_redirects", |file| redirects_file::read(file, &REDIRECTS))?;
    setup.read_site_file("_headers", |file| headers_file::read(file, &HEADERS))
}
