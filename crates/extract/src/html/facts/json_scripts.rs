//! The URLs of the two kinds of `<script>` that hold JSON: import maps and JSON-LD.

use serde_json::value::RawValue;

use super::url_shape::{has_url_prefix, looks_like_url};
use crate::json::{MemberName, items, json_string, members};
use crate::limits::MAX_JSON_DEPTH;
use crate::{LimitExceeded, Link, Role};

/// The properties of schema.org whose strings are addresses. `@id` is only a name.
#[rustfmt::skip]
const URL_PROPERTIES: &[&str] = &[
    "contentUrl", "discussionUrl", "downloadUrl", "embedUrl", "image", "installUrl", "item",
    "license", "logo", "mainEntityOfPage", "photo", "relatedLink", "sameAs", "screenshot",
    "significantLink", "thumbnail", "thumbnailUrl", "url",
];

/// HTML §8.1.5.3. A target that ends in `/` is a prefix, and a bare name is ignored.
pub(super) fn import_map(script: &str, page: &str) -> Result<Vec<Link<'static>>, LimitExceeded> {
    let root = members(script);
    let scopes = root.get("scopes").map(|scopes| members(scopes.get())).unwrap_or_default();
    let maps = root.get("imports").copied().into_iter().chain(scopes.into_values());
    let links = maps
        .flat_map(|map| members(map.get()).into_values())
        .filter_map(|target| json_string(target, page))
        .filter(|(href, _)| has_url_prefix(href) && !href.ends_with('/'))
        .map(|(href, span)| Link::new(href, span, Role::Resource));
    Ok(links.collect())
}

/// The links of `script`, a slice of `page`. A script that is not JSON has none.
pub(super) fn json_ld(script: &str, page: &str) -> Result<Vec<Link<'static>>, LimitExceeded> {
    let mut reader = JsonLd { page, links: Vec::new() };
    reader.children(script, "", 0)?;
    Ok(reader.links)
}

struct JsonLd<'a> {
    page: &'a str,
    links: Vec<Link<'static>>,
}

impl JsonLd<'_> {
    fn children(&mut self, json: &str, property: &str, depth: u8) -> Result<(), LimitExceeded> {
        for item in items(json) {
            self.value(item, property, depth + 1)?;
        }
        for (MemberName(name), member) in members(json) {
            if name != "@context" {
                self.value(member, &name, depth + 1)?;
            }
        }
        Ok(())
    }

    fn value(&mut self, value: &RawValue, property: &str, depth: u8) -> Result<(), LimitExceeded> {
        if depth > MAX_JSON_DEPTH {
            return Err(LimitExceeded::JsonDepth);
        }
        self.children(value.get(), property, depth)?;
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
