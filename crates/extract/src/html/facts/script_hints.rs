//! What a page's inline scripts do with fragments.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use crate::{Document, Generator};

static LOCATION_HASH: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("location.hash"));
static REDOC: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("Redoc."));
static FRAGMENT_MAP: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("fragmentMap"));

/// The generator that `<meta name=generator>` names.
pub(super) fn generator(content: &str) -> Option<Generator> {
    if content == "rustdoc" {
        Some(Generator::Rustdoc)
    } else {
        content.contains("mkdocs-material").then_some(Generator::Material)
    }
}

pub(super) fn read_scripts(document: &mut Document<'_>, scripts: &[&str], page: &str) {
    let after = |finder: &Finder<'_>| {
        scripts.iter().find_map(|script| {
            Some(&script[finder.find(script.as_bytes())? + finder.needle().len()..])
        })
    };
    let has_refresh = document.refresh.is_some();
    document.scripts.forwards_fragment = has_refresh && after(&LOCATION_HASH).is_some();
    if after(&REDOC).is_some_and(|call| call.starts_with("init(") || call.starts_with("hydrate(")) {
        document.scripts.generator = Some(Generator::Redoc);
    }
    // mdBook's redirect pages lack its comment.
    if let Some(moved) = after(&FRAGMENT_MAP).and_then(assigned_object)
        && (has_refresh || memmem::find(page.as_bytes(), b"Book generated using mdBook").is_some())
    {
        let without_hash =
            |(old, new): (String, String)| Some((old.strip_prefix('#')?.to_owned(), new));
        document.moved_fragments = moved.into_iter().filter_map(without_hash).collect();
    }
}

/// The JSON object in `= {…};`.
fn assigned_object(script: &str) -> Option<BTreeMap<String, String>> {
    serde_json::Deserializer::from_str(script.trim_start().strip_prefix('=')?)
        .into_iter()
        .next()?
        .ok()
}
