//! A document of the graph as a JSON object.

use linkproof_extract::Position;

use crate::document::{AnchorView, DocumentView, LinkView};
use crate::json_object::JsonObject;

pub(crate) fn document_members(document: &DocumentView<'_>, object: &mut JsonObject<'_>) {
    object.string("path", &document.path);
    object.optional_string("url", document.url);
    object.string("encoding", document.encoding);
    object.optional_string("title", document.title);
    if let Some(reach) = &document.reach {
        if let Some(depth) = &reach.depth {
            object.value("depth", depth);
        }
        object.value("incoming", &reach.incoming);
    }
    if let Some(base) = &document.base {
        object.value("base", base);
    }
    object.objects("anchors", &document.anchors, anchor_members);
    object.objects("links", &document.links, link_members);
}

fn anchor_members(anchor: &AnchorView<'_>, object: &mut JsonObject<'_>) {
    object.string("name", anchor.name);
    object.value("kind", &anchor.kind);
    object.string("element", &anchor.element);
    position_members(anchor.position, object);
    object.value("incoming", &anchor.incoming);
}

fn link_members(view: &LinkView<'_>, object: &mut JsonObject<'_>) {
    let LinkView { link, destination, .. } = view;
    object.string("element", link.element());
    object.optional_string("attribute", link.attribute());
    object.string("href", &link.href);
    object.optional_string("url", destination.url.as_deref());
    if let Some(position) = view.position {
        position_members(position, object);
    }
    if let Some(details) = &link.details {
        object.optional_list("rel", &details.rel);
        object.optional_list("rev", &details.rev);
        details.attributes.iter().for_each(|(name, value)| object.string(name, value));
    }
    object.optional_string("title", view.plain_title.as_deref());
    object.value("status", &view.status);
    object.optional_string("file", destination.path.as_deref());
    object.optional_string("fragment", destination.fragment.as_deref());
    object.optional_list("redirects", &destination.redirects);
}

fn position_members(position: Position, object: &mut JsonObject<'_>) {
    object.value("line", &position.line);
    object.value("column", &position.column);
}
