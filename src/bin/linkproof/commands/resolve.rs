//! `resolve`: references against a base, as the URL Standard joins them.

use std::io::Write as _;

use linkproof::{RunStatus, Url};
use linkproof_report::InertJson;
use serde_json::{Value, json};

use super::open_output;
use crate::args::{PlainFormat, ResolveArgs};
use crate::console;

pub(super) fn run(args: &ResolveArgs) -> anyhow::Result<RunStatus> {
    let resolved: Vec<_> =
        args.references.iter().map(|reference| (reference, args.base.join(reference))).collect();
    open_output(args.output.clone())?.write(|out| match args.format {
        PlainFormat::Text => {
            resolved.iter().flat_map(|(_, url)| url).try_for_each(|url| writeln!(out, "{url}"))
        }
        PlainFormat::Json => {
            let object = |(reference, url): &(&String, Result<Url, _>)| match url {
                Ok(url) => components(reference, url),
                Err(error) => json!({ "href": reference, "error": format!("{error}") }),
            };
            writeln!(InertJson(out), "{:#}", Value::from_iter(resolved.iter().map(object)))
        }
    })?;
    let mut status = RunStatus::Passed;
    for (reference, url) in resolved {
        if let Err(error) = url {
            console::error(&format!("\"{reference}\" is not a valid URL: {error}"));
            status = RunStatus::Failed;
        }
    }
    Ok(status)
}

fn components(reference: &str, url: &Url) -> Value {
    let mut object = json!({
        "href": reference,
        "url": url.as_str(),
        "scheme": url.scheme(),
        "username": Some(url.username()).filter(|name| !name.is_empty()),
        "password": url.password(),
        "host": url.host_str(),
        "port": url.port(),
        "path": url.path(),
        "query": url.query(),
        "query_pairs": url.query().map(|_| url.query_pairs().collect::<Vec<_>>()),
        "fragment": url.fragment(),
    });
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
