//! What a page's inline scripts do with fragments.

use std::collections::BTreeMap;

use memchr::memmem;

use crate::ScriptHints;

pub(super) fn read_scripts(
    hints: &mut ScriptHints,
    scripts: &[&str],
    page: &str,
    has_refresh: bool,
) {
    hints.forwards_fragment =
        has_refresh && scripts.iter().any(|script| script.contains("location.hash"));
    hints.redoc |= scripts
        .iter()
        .any(|script| script.contains("Redoc.init(") || script.contains("Redoc.hydrate("));
    // mdBook's redirect pages lack its comment.
    if let Some(moved) = scripts.iter().find_map(|script| fragment_map(script))
        && (has_refresh || memmem::find(page.as_bytes(), b"Book generated using mdBook").is_some())
    {
        let without_hash =
            |(old, new): (String, String)| Some((old.strip_prefix('#')?.to_owned(), new));
        hints.moved_fragments = moved.into_iter().filter_map(without_hash).collect();
    }
}

/// The JSON object in `const fragmentMap = {…};`.
fn fragment_map(script: &str) -> Option<BTreeMap<String, String>> {
    let (_, rest) = script.split_once("fragmentMap")?;
    let object = rest.trim_start().strip_prefix('=')?;
    serde_json::Deserializer::from_str(object).into_iter().next()?.ok()
}
