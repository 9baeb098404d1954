//! The URLs of the two kinds of `<script>` that hold JSON: import maps and JSON-LD.

use serde_json::value::RawValue;

use super::url_shape::{has_url_prefix, looks_like_url};
use crate::json::{items, json_string, members};
use crate::limits::{MAX_JSON_DEPTH, MAX_METADATA_BYTES};
use crate::{LimitExceeded, Link, Role};

/// The properties of schema.org whose strings are addresses. `@id` is only a name.
#[rustfmt::skip]
const URL_PROPERTIES: &[&str] = &[
    "contentUrl", "discussionUrl", "downloadUrl", "embedUrl", "image", "installUrl", "item",
    "license", "logo", "mainEntityOfPage", "photo", "relatedLink", "sameAs", "screenshot",
    "significantLink", "thumbnail", "thumbnailUrl", "url",
];

/// The links of `script`, a slice of `page`, in source order. A script that is not JSON has none.
pub(super) fn links(
    media_type: &str,
    script: &str,
    page: &str,
) -> Result<Vec<Link<'static>>, LimitExceeded> {
    let is_import_map = media_type.eq_ignore_ascii_case("importmap");
    if !is_import_map && !media_type.eq_ignore_ascii_case("application/ld+json") {
        return Ok(Vec::new());
    }
    if script.len() > MAX_METADATA_BYTES {
        return Err(LimitExceeded::MetadataSize);
    }
    let Ok(root) = serde_json::from_str(script) else { return Ok(Vec::new()) };
    let mut links = Vec::new();
    if is_import_map {
        links.extend(import_map(root, page));
    } else {
        JsonLd { page, links: &mut links }.value(root, "", 0)?;
    }
    links.sort_by_key(|link| link.span);
    Ok(links)
}

/// HTML §8.1.5.3. A target that ends in `/` is a prefix, and a bare name is ignored.
fn import_map(root: &RawValue, page: &str) -> impl Iterator<Item = Link<'static>> {
    let root = members(root);
    let scopes = root.get("scopes").map(|scopes| members(scopes)).unwrap_or_default();
    let maps = root.get("imports").copied().into_iter().chain(scopes.into_values());
    maps.flat_map(|map| members(map).into_values())
        .filter_map(move |target| json_string(target, page))
        .filter(|(href, _)| has_url_prefix(href) && !href.ends_with('/'))
        .map(|(href, span)| Link::new(href, span, Role::Resource))
}

struct JsonLd<'a> {
    page: &'a str,
    links: &'a mut Vec<Link<'static>>,
}

impl JsonLd<'_> {
    fn value(&mut self, value: &RawValue, property: &str, depth: u8) -> Result<(), LimitExceeded> {
        if depth > MAX_JSON_DEPTH {
            return Err(LimitExceeded::JsonDepth);
        }
        for item in items(value) {
            self.value(item, property, depth + 1)?;
        }
        for (name, member) in members(value) {
            if name != "@context" {
                self.value(member, &name, depth + 1)?;
            }
        }
        // Without a slash it may be a name, such as `example.com` or `Apache-2.0`.
        if URL_PROPERTIES.contains(&property)
            && let Some((href, span)) = json_string(value, self.page)
            && href.contains('/')
            && looks_like_url(&href)
        {
            self.links.push(Link::new(href, span, Role::StructuredData));
        }
        Ok(())
    }
}
