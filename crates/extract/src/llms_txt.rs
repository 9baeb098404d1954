//! The links of an `llms.txt` (llmstxt.org), which is Markdown.

use pulldown_cmark::{CowStr, Event, LinkType, Parser, Tag};

use crate::limits::{MAX_ENTRIES, MAX_METADATA_BYTES};
use crate::{Document, LimitExceeded, Link, Options, Role, Span};

pub(crate) fn read<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    if text.len() > MAX_METADATA_BYTES {
        return Err(LimitExceeded::MetadataSize);
    }
    let mut links = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        let Event::Start(Tag::Link { link_type, dest_url, .. }) = event else { continue };
        if link_type == LinkType::Email || dest_url.is_empty() {
            continue;
        }
        if links.len() == MAX_ENTRIES {
            return Err(LimitExceeded::Entries);
        }
        // A URL with an escape in it is a copy, so it takes the place of its whole link.
        let link = match dest_url {
            CowStr::Borrowed(url) if text.as_bytes().as_ptr_range().contains(&url.as_ptr()) => {
                Link::new(url, Span::of(url, text), Role::Hyperlink)
            }
            copy => Link::new(copy.into_string(), Span::new(range), Role::Hyperlink),
        };
        links.push(link.held_by("link", None, options.details));
    }
    // A reference link has the place of its definition.
    links.sort_by_key(|link| link.span);
    links.dedup();
    Ok(Document { links, ..Document::default() })
}
