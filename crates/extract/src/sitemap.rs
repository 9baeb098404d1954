//! Sitemaps (sitemaps.org/protocol.html) and the feeds that can stand in for them.

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape::resolve_xml_entity};

use crate::{Document, Link, MAX_SITEMAP_BYTES, Options, Remark, RemarkKind, Role, Span};

const MAX_ENTRIES: usize = 50_000;
const MAX_LOCATION_CHARACTERS: usize = 2047;

pub(crate) fn read_sitemap<'a>(text: &'a str, options: &Options<'_>) -> Document<'a> {
    let mut document = Document::default();
    let fault = if text.len() > MAX_SITEMAP_BYTES {
        Some((format!("the sitemap is over {} MB unpacked", MAX_SITEMAP_BYTES >> 20), 0))
    } else if text.trim_start().starts_with('<') {
        read_xml(text, options, &mut document.links).err()
    } else {
        let entry = |url| {
            Link::new(url, Span::of(url, text), Role::SitemapEntry).held_by(
                "line",
                None,
                options.details,
            )
        };
        document.links.extend(
            text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).map(entry),
        );
        None
    };
    let mut remark = |message, span| {
        document.remarks.push(Remark { kind: RemarkKind::InvalidSitemap(message), span })
    };
    let entries = document
        .links
        .iter_mut()
        .filter(|link| matches!(link.role, Role::SitemapEntry | Role::Sitemap));
    for (index, entry) in entries.enumerate() {
        let span = entry.span.unwrap_or_default();
        if index == MAX_ENTRIES {
            remark(format!("the sitemap has more than {MAX_ENTRIES} entries"), span);
        }
        if !entry.href.split_once("://").is_some_and(|(scheme, _)| {
            !scheme.is_empty() && scheme.bytes().all(|b| b.is_ascii_alphabetic())
        }) {
            remark("the location is not an absolute URL".to_owned(), span);
            entry.role = Role::Unchecked;
        } else if entry.href.chars().count() > MAX_LOCATION_CHARACTERS {
            remark(format!("the location is over {MAX_LOCATION_CHARACTERS} characters long"), span);
        }
    }
    if let Some((message, offset)) = fault {
        let offset = text.floor_char_boundary(offset);
        remark(message, Span::new(offset..offset));
    }
    document
}

pub(crate) fn read_feed<'a>(text: &'a str, options: &Options<'_>) -> Document<'a> {
    let mut links = Vec::new();
    let syntax_error = read_xml(text, options, &mut links).err().map(|(message, _)| message);
    for link in links.iter_mut().filter(|link| link.role == Role::SitemapEntry) {
        link.role = Role::Hyperlink;
    }
    Document { links, syntax_error, ..Document::default() }
}

/// Collects links up to the first fault, which it returns with its offset. Entities that the
/// document defines are faults: none is ever expanded or fetched.
fn read_xml(
    text: &str,
    options: &Options<'_>,
    links: &mut Vec<Link<'_>>,
) -> Result<(), (String, usize)> {
    let mut reader = Reader::from_str(text);
    let mut open: Vec<String> = Vec::new();
    let mut content = String::new();
    let mut content_start = 0;
    let (mut has_root, mut has_xml_base) = (false, false);
    loop {
        let start = reader.buffer_position() as usize;
        let malformed = |why: &dyn std::fmt::Display| {
            (format!("the XML is malformed, and is read no further: {why}"), start)
        };
        let event = reader.read_event().map_err(|error| match error {
            Error::IllFormed(IllFormedError::UnclosedReference) => {
                malformed(&"an & is not written as &amp;")
            }
            other => malformed(&other),
        })?;
        let end = reader.buffer_position() as usize;
        let mut add = |href: String, span, role, element: &str, attribute| {
            let role = if has_xml_base && !href.contains("://") { Role::Unchecked } else { role };
            links.push(Link::new(href, span, role).held_by(element, attribute, options.details));
        };
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let name = tag.local_name().into_inner();
                if open.is_empty() && std::mem::replace(&mut has_root, true) {
                    return Err(malformed(&"it has a second root element"));
                }
                if open.is_empty()
                    && !matches!(name, "urlset" | "sitemapindex" | "rss" | "feed" | "RDF")
                {
                    return Err((
                        format!("the root element <{name}> is not that of a sitemap or feed"),
                        start,
                    ));
                }
                if let Some((attribute, role)) = attribute_link(open.last(), tag)
                    && let Some(found) =
                        tag.try_get_attribute(attribute).map_err(|error| malformed(&error))?
                {
                    let href = found
                        .normalized_value(XmlVersion::Implicit1_0)
                        .map_err(|error| malformed(&error))?;
                    add(
                        href.into_owned(),
                        Span::of(&found.value, text),
                        role,
                        name,
                        Some(attribute),
                    );
                }
                has_xml_base |= matches!(tag.try_get_attribute("xml:base"), Ok(Some(_)));
                if matches!(event, Event::Start(_)) {
                    open.push(name.to_owned());
                }
                content.clear();
                content_start = end;
            }
            Event::End(_) => {
                if let [.., parent, name] = &open[..]
                    && let Some(role) = text_link(parent, name)
                    && (name == "loc" || !content.trim().is_empty())
                {
                    let written = text[content_start..start].trim();
                    let cdata =
                        written.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
                    add(
                        content.trim().to_owned(),
                        Span::of(cdata.map_or(written, str::trim), text),
                        role,
                        name,
                        None,
                    );
                }
                open.pop();
                content.clear();
            }
            // Hugo writes a blank line first, and its sitemaps must still be read.
            Event::Decl(_) if !text[..start].trim().is_empty() => {
                return Err(malformed(&"something comes before its declaration"));
            }
            Event::Text(part) if open.is_empty() && !part.trim().is_empty() => {
                return Err(malformed(&"it has text outside its root element"));
            }
            Event::Eof if !has_root => return Err(malformed(&"it has no root element")),
            Event::Text(part) => content.push_str(part),
            Event::CData(part) => content.push_str(part),
            Event::GeneralRef(entity) => {
                match entity.resolve_char_ref().map_err(|error| malformed(&error))? {
                    Some(character) => content.push(character),
                    None => content.push_str(resolve_xml_entity(entity).ok_or_else(|| {
                        malformed(&format_args!("&{}; is not one of XML's own entities", &**entity))
                    })?),
                }
            }
            Event::Eof => {
                return open.last().map_or(Ok(()), |name| {
                    Err(malformed(&format_args!("<{name}> is not closed")))
                });
            }
            _ => {}
        }
    }
}

fn text_link(parent: &str, name: &str) -> Option<Role> {
    match (parent, name) {
        ("url", "loc") | ("item", "link") => Some(Role::SitemapEntry),
        ("sitemap", "loc") => Some(Role::Sitemap),
        ("image", "loc") => Some(Role::Resource),
        ("channel", "link") => Some(Role::Hyperlink),
        _ => None,
    }
}

fn attribute_link(parent: Option<&String>, tag: &BytesStart<'_>) -> Option<(&'static str, Role)> {
    let rel = || tag.try_get_attribute("rel").ok().flatten();
    match (parent?.as_str(), tag.local_name().into_inner()) {
        ("entry", "link") if rel().is_none_or(|rel| rel.value == "alternate") => {
            Some(("href", Role::SitemapEntry))
        }
        (_, "link") => Some(("href", Role::Hyperlink)),
        ("item", "enclosure") => Some(("url", Role::Resource)),
        _ => None,
    }
}
