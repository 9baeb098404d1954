//! The `[[redirects]]` of `netlify.toml`.

use std::collections::BTreeMap;

use linkproof_extract::{LineCounter, Span};
use serde::{Deserialize, de::IgnoredAny};
use toml::Spanned;

use super::hosts::NETLIFY_REDIRECTS;
use super::redirect_rule::RuleSink;
use super::redirects_file::{Written, state};

#[derive(Deserialize)]
struct File {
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

pub(super) fn read(text: &str, sink: &mut RuleSink<'_>) -> Result<(), String> {
    let file: File = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start as u32);
        format!("line {}: {}", LineCounter::new(text).position(offset).line, error.message())
    })?;
    for redirect in file.redirects {
        let span = Span::new(redirect.span());
        let redirect = redirect.into_inner();
        let (Some(from), Some(to)) = (redirect.from, redirect.to) else {
            sink.reject("the rule needs both \"from\" and \"to\"", span);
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
        match state(written, &NETLIFY_REDIRECTS, sink) {
            Ok(rule) => rule.into_iter().for_each(|rule| sink.add(rule)),
            Err(why) => sink.reject(why, span),
        }
    }
    Ok(())
}
