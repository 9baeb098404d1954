//! `resolve`: references against a base, as the URL Standard joins them.

use linkproof::Url;
use serde_json::{Value, json};

use crate::args::ResolveArgs;
use crate::output::Output;
use crate::values::PlainFormat;
use crate::{Status, console};

pub(crate) fn run(args: &ResolveArgs) -> anyhow::Result<Status> {
    let resolved: Vec<_> =
        args.references.iter().map(|reference| (reference, args.base.join(reference))).collect();
    Output::open(args.output.as_deref())?.write(|out| match args.format {
        PlainFormat::Text => {
            resolved.iter().flat_map(|(_, url)| url).try_for_each(|url| writeln!(out, "{url}"))
        }
        PlainFormat::Json => {
            let object = |(reference, url): &(&String, Result<Url, _>)| match url {
                Ok(url) => components(reference, url),
                Err(error) => json!({ "href": reference, "error": format!("{error}") }),
            };
            writeln!(out, "{:#}", Value::from_iter(resolved.iter().map(object)))
        }
    })?;
    let mut status = Status::Clean;
    for (reference, url) in resolved {
        if let Err(error) = url {
            console::error(&format!("\"{reference}\" is no valid URL: {error}"));
            status = Status::Findings;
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
    object
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}
