//! Vercel, and `vercel.json`.

use linkproof_extract::{Span, json_string};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::notice::HostNotice;
use super::plain;
use super::profile::{Evidence, Profile};
use super::routes::Action::{Serve, ToBare, ToSlash};
use super::routes::Probe::{Always, Dotless, Dotted, Exact, Index, Page};
use super::routes::{Routes, Step};
use super::rules::file::{RuleFile, Stated};
use super::rules::pattern::{Piece, placeholder};
use super::rules::redirect::Effect;
use super::setup::Setup;
use crate::OpenError;

pub(super) const PROFILE: Profile = Profile {
    name: "vercel",
    evidence: Evidence {
        origin_suffixes: &[".vercel.app"],
        config_files: &["vercel.json"],
        ..Evidence::NONE
    },
    configure,
    routes: vercel_routes(false, None),
    platform_paths: &["_vercel/"],
    ..plain::PROFILE
};

fn configure(setup: &mut Setup) -> Result<(), OpenError> {
    setup.rules.tidies_first = true;
    setup.files.functions = setup.project.join("api").is_dir().then_some("api");
    if let Some(routes) = setup.read_file(setup.config, read_config)? {
        setup.files.routes = routes;
    }
    Ok(())
}

/// Vercel's routes under its `cleanUrls` and `trailingSlash` settings.
const fn vercel_routes(clean_urls: bool, trailing_slash: Option<bool>) -> Routes {
    let tidy: &[Step] = match (clean_urls, trailing_slash) {
        (false, _) => &[],
        (true, Some(true)) => &[(Always, ToSlash)],
        (true, _) => &[(Always, ToBare)],
    };
    let bare: &[Step] = match (clean_urls, trailing_slash) {
        (false, Some(true)) => &[(Exact, Serve), (Dotless, ToSlash), (Index, Serve)],
        (false, _) => &[(Exact, Serve), (Index, Serve)],
        (true, Some(true)) => &[(Exact, Serve), (Dotless, ToSlash), (Page, Serve), (Index, Serve)],
        (true, _) => &[(Exact, Serve), (Page, Serve), (Index, Serve)],
    };
    let slash: &[Step] = match (clean_urls, trailing_slash) {
        (_, Some(false)) => &[(Always, ToBare)],
        (false, Some(true)) => &[(Dotted, ToBare), (Index, Serve)],
        (false, None) => &[(Index, Serve)],
        (true, Some(true)) => &[(Dotted, ToBare), (Index, Serve), (Page, Serve)],
        (true, None) => &[(Index, Serve), (Page, Serve)],
    };
    Routes { bare, slash, html: tidy, index: tidy }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config<'a> {
    #[serde(default)]
    clean_urls: bool,
    trailing_slash: Option<bool>,
    #[serde(default, borrow)]
    redirects: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    rewrites: Vec<&'a RawValue>,
    routes: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Rule<'a> {
    source: String,
    #[serde(borrow)]
    destination: &'a RawValue,
    has: Option<IgnoredAny>,
    missing: Option<IgnoredAny>,
}

fn read_config(file: &mut RuleFile<'_>) -> Result<Routes, String> {
    let text = file.text;
    let config: Config<'_> = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let stated = |pieces, to, to_span, effect| Stated {
        pieces,
        ignores_trailing_slash: false,
        ignores_case: false,
        includes_site_path: false,
        to,
        to_span,
        effect,
        beats_files: effect == Effect::Redirect,
        query: Vec::new(),
    };
    let redirects = config.redirects.iter().map(|rule| (rule, Effect::Redirect));
    for (raw, effect) in redirects.chain(config.rewrites.iter().map(|rule| (rule, Effect::Rewrite)))
    {
        let rule = serde_json::from_str::<Rule<'_>>(raw.get()).ok();
        let Some((rule, (to, to_span))) =
            rule.and_then(|rule| json_string(rule.destination, text).map(|to| (rule, to)))
        else {
            file.reject(
                "the rule needs a \"source\" and a \"destination\"",
                Span::of(raw.get(), text),
            );
            continue;
        };
        match pieces_of(&rule.source) {
            Ok(pieces) => {
                let is_conditional = rule.has.is_some() || rule.missing.is_some();
                // A condition can fill a placeholder too, and then the target is unknown.
                let to = if is_conditional
                    && to.split('/').any(|segment| placeholder(segment).is_some())
                {
                    String::new()
                } else {
                    template(&to)
                };
                file.add(stated(
                    pieces,
                    to,
                    to_span,
                    if is_conditional { Effect::Conditional } else { effect },
                ));
            }
            Err(pieces) => {
                file.notices.push(HostNotice::UnreadPattern {
                    file: file.name.to_owned(),
                    pattern: rule.source,
                });
                file.add(stated(pieces, String::new(), to_span, Effect::Uncertain));
            }
        }
    }
    if config.routes.is_some() {
        file.notices.push(HostNotice::UnreadSetting { file: file.name.to_owned(), key: "routes" });
        file.add(stated(
            vec![Piece::Splat(String::new())],
            String::new(),
            Span::default(),
            Effect::Uncertain,
        ));
    }
    file.document.links.sort_by_key(|link| link.span);
    Ok(vercel_routes(config.clean_urls, config.trailing_slash))
}

/// Reads `:name`, `:name*`, `:name+` and `(.*)`. For richer syntax, the error is a pattern that
/// matches at least as much.
fn pieces_of(mut source: &str) -> Result<Vec<Piece>, Vec<Piece>> {
    let (mut pieces, mut groups) = (Vec::new(), 0);
    loop {
        let (literal, rest) = source
            .split_at(source.find([':', '(', '*', '?', '+', '{', '\\']).unwrap_or(source.len()));
        let name = placeholder(rest);
        let after_name = &rest[name.map_or(0, |name| 1 + name.len())..];
        let own_name = name.map_or_else(|| format!("_{}", groups + 1), str::to_owned);
        let before_slash = literal.strip_suffix('/');
        let (literal, piece, length) = match (after_name.chars().next(), name, before_slash) {
            (None, None, _) => {
                pieces.push(Piece::Literal(literal.to_owned()));
                return Ok(pieces);
            }
            _ if after_name.starts_with("(.*)") => (literal, Piece::Splat(own_name), 4),
            (Some('*'), Some(_), Some(literal)) => (literal, Piece::Tail(own_name), 1),
            (Some('+'), Some(_), _) if after_name.len() == 1 => (literal, Piece::Rest(own_name), 1),
            (None | Some('/' | '.' | '-'), Some(_), _) => (literal, Piece::Segment(own_name), 0),
            _ => {
                pieces.extend([
                    Piece::Literal(before_slash.unwrap_or(literal).to_owned()),
                    Piece::Splat(String::new()),
                ]);
                return Err(pieces);
            }
        };
        groups += 1;
        pieces.extend([Piece::Literal(literal.to_owned()), piece]);
        source = &after_name[length..];
    }
}

/// A destination with plain `:name` placeholders. `$1` becomes `:_1`.
fn template(destination: &str) -> String {
    let mut parts = destination.split(':');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let part = format!(":{part}");
        let (name, rest) = part.split_at(placeholder(&part).map_or(0, |name| 1 + name.len()));
        plain.extend([
            name,
            rest.strip_prefix(['*', '+']).filter(|_| !name.is_empty()).unwrap_or(rest),
        ]);
    }
    (1..=9).fold(plain, |plain, group| plain.replace(&format!("${group}"), &format!(":_{group}")))
}
