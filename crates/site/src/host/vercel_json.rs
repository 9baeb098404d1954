//! The routing settings of `vercel.json`.

use linkproof_extract::{Span, json_string};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::hosts::{Routes, vercel_routes};
use super::pattern::{Piece, placeholder};
use super::redirect_rule::{Effect, RuleSink, Stated};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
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

pub(super) fn read(
    text: &str,
    sink: &mut RuleSink<'_>,
    notices: &mut Vec<String>,
) -> Result<Routes, String> {
    let file: File<'_> = serde_json::from_str(text).map_err(|error| error.to_string())?;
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
    let redirects = file.redirects.iter().map(|rule| (rule, Effect::Redirect));
    for (raw, effect) in redirects.chain(file.rewrites.iter().map(|rule| (rule, Effect::Rewrite))) {
        let rule = serde_json::from_str::<Rule<'_>>(raw.get()).ok();
        let Some((rule, (to, to_span))) =
            rule.and_then(|rule| json_string(rule.destination, text).map(|to| (rule, to)))
        else {
            sink.reject(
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
                sink.add(stated(
                    pieces,
                    to,
                    to_span,
                    if is_conditional { Effect::Conditional } else { effect },
                ));
            }
            Err(pieces) => {
                notices.push(format!("vercel.json: the source \"{}\" is in a syntax that linkproof does not read, so links that it might match are unchecked", rule.source));
                sink.add(stated(pieces, String::new(), to_span, Effect::Uncertain));
            }
        }
    }
    if file.routes.is_some() {
        notices.push("vercel.json: linkproof does not read \"routes\", so links that no file answers are unchecked".to_owned());
        sink.add(stated(
            vec![Piece::Splat(String::new())],
            String::new(),
            Span::default(),
            Effect::Uncertain,
        ));
    }
    sink.document.links.sort_by_key(|link| link.span);
    Ok(vercel_routes(file.clean_urls, file.trailing_slash))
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
