//! The URLs of a web app manifest.

use crate::json::{Object, items, json_string, members};
use crate::{Document, Link, Options, Role};

pub(crate) fn read<'a>(text: &'a str, options: &Options<'_>) -> Document<'a> {
    let manifest: Object<'_> = match serde_json::from_str(text) {
        Ok(manifest) => manifest,
        Err(error) => {
            return Document { syntax_error: Some(error.to_string()), ..Document::default() };
        }
    };
    let mut links = Vec::new();
    let mut add = |object: &Object<'_>, holder: &str, member: &str, role: Role| {
        if let Some((href, span)) = object.get(member).and_then(|value| json_string(value, text)) {
            links.push(Link::new(href, span, role).held_by(holder, Some(member), options.details));
        }
    };
    add(&manifest, "manifest", "start_url", Role::Hyperlink);
    for images in ["icons", "screenshots"] {
        objects(&manifest, images).for_each(|image| add(&image, images, "src", Role::Resource));
    }
    for shortcut in objects(&manifest, "shortcuts") {
        add(&shortcut, "shortcuts", "url", Role::Hyperlink);
        objects(&shortcut, "icons").for_each(|icon| add(&icon, "icons", "src", Role::Resource));
    }
    links.sort_by_key(|link| link.span);
    Document { links, ..Document::default() }
}

/// The objects of an array. A browser passes over members of the wrong type.
fn objects<'a>(object: &Object<'a>, member: &str) -> impl Iterator<Item = Object<'a>> {
    object.get(member).map(|array| items(array)).unwrap_or_default().into_iter().map(members)
}
