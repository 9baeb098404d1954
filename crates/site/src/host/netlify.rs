//! Netlify, and `netlify.toml`.

use std::collections::BTreeMap;

use linkproof_extract::{LineCounter, Span};
use serde::{Deserialize, de::IgnoredAny};
use toml::Spanned;

use super::profile::{Evidence, Profile};
use super::routes::Action::{Serve, ToBare};
use super::routes::Probe::{Index, Page};
use super::routes::Routes;
use super::rules::file::RuleFile;
use super::rules::redirects_file::{Dialect, UNLIMITED, Written, state};
use super::rules::{headers_file, redirects_file};
use super::setup::Setup;
use super::{github_pages, plain};
use crate::OpenError;

pub(super) const PROFILE: Profile = Profile {
    name: "netlify",
    evidence: Evidence {
        origin_suffixes: &[".netlify.app"],
        config_files: &["netlify.toml"],
        rule_files: &["_redirects", "_headers"],
        ..Evidence::NONE
    },
    configure,
    routes: Routes { slash: &[(Page, ToBare), (Index, Serve)], ..github_pages::PROFILE.routes },
    ignores_case: true,
    hidden_paths: &["_redirects", "_headers"],
    hides_name: |name| name.starts_with(b".") && name != b".well-known",
    platform_paths: &[".netlify/"],
    ..plain::PROFILE
};

const HEADERS: headers_file::Dialect = headers_file::Dialect {
    has_cloudflare_options: false,
    max_rules: UNLIMITED,
    max_line_characters: UNLIMITED,
};

pub(super) fn configure(setup: &mut Setup) -> Result<(), OpenError> {
    setup.read_site_file("_redirects", |file| redirects_file::read(file, &Dialect::NETLIFY))?;
    setup.read_file(setup.config, read_config)?;
    setup.read_site_file("_headers", |file| headers_file::read(file, &HEADERS))
}

#[derive(Deserialize)]
struct Config {
    #[serde(default)]
    redirects: Vec<Spanned<Redirect>>,
}

#[derive(Deserialize)]
struct Redirect {
    from: Option<String>,
    to: Option<Spanned<String>>,
    status: Option<Status>,
    #[serde(default)]
    force: bool,
    #[serde(default)]
    query: BTreeMap<String, String>,
    #[serde(default)]
    conditions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Status {
    Number(u16),
    Text(String),
}

fn read_config(file: &mut RuleFile<'_>) -> Result<(), String> {
    let text = file.text;
    let config: Config = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start as u32);
        format!("line {}: {}", LineCounter::new(text).position(offset).line, error.message())
    })?;
    for redirect in config.redirects {
        let span = Span::new(redirect.span());
        let redirect = redirect.into_inner();
        let (Some(from), Some(to)) = (redirect.from, redirect.to) else {
            file.reject("the rule needs both \"from\" and \"to\"", span);
            continue;
        };
        let from =
            if from.starts_with('/') || from.contains("://") { from } else { format!("/{from}") };
        let written = Written {
            from: &from,
            query: redirect.query.into_iter().collect(),
            to: to.get_ref(),
            to_span: Span::of(text[to.span()].trim_matches(['"', '\'']), text),
            status: redirect.status.map(|status| match status {
                Status::Number(code) => code,
                Status::Text(code) => code.trim().parse().unwrap_or_default(),
            }),
            is_forced: redirect.force,
            has_conditions: !redirect.conditions.is_empty(),
        };
        match state(written, &Dialect::NETLIFY, file) {
            Ok(rule) => rule.into_iter().for_each(|rule| file.add(rule)),
            Err(why) => file.reject(why, span),
        }
    }
    Ok(())
}
