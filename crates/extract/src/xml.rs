//! XHTML pages and SVG files, where `<script/>` is empty and every tag makes an element.

use quick_xml::NsReader;
use quick_xml::events::{BytesPI, Event};
use quick_xml::name::{NamespaceResolver, QName, ResolveResult};

use crate::html::{
    Element, Facts, Namespace, Surroundings, Tag, TagBuffer, foreign_text, has_ignore_class,
};
use crate::{
    Document, LimitExceeded, LineCounter, Link, LinkBase, Options, Role, Span, attribute_value,
};

pub(crate) fn read<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    let mut reader = NsReader::from_str(text);
    // A browser would stop at these; reading on finds the links that the author meant.
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
        (false, true, true);

    let mut facts = Facts::new(text, options);
    let mut buffer = TagBuffer::new(options);
    let mut open = vec![Scope::default()];
    let mut declares_entities = false;
    let syntax_error = loop {
        let start = reader.buffer_position() as usize;
        let scope = open.last().copied().unwrap_or_default();
        match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => {
                let names = reader.resolver();
                let Some(tag) = buffer.lex_xml(text, start, |name| is_xlink(names, name))? else {
                    continue;
                };
                let namespace = scope.namespace_of(&tag, names.resolve_element(element.name()).0);
                let mut inner = scope.inside(&tag, namespace);
                let class = element.try_get_attribute("class").ok().flatten();
                inner.ignored |= class.is_some_and(|class| has_ignore_class(&class.value));
                if !scope.inert {
                    let surroundings = Surroundings {
                        namespace,
                        ignored: inner.ignored,
                        is_xml: true,
                        ..Surroundings::html_at(start)
                    };
                    facts.start_tag(&tag, surroundings, foreign_text(text, &tag));
                }
                open.extend((!tag.self_closing).then_some(inner));
            }
            Ok(Event::End(end)) => {
                if end.local_name().into_inner() == "a" {
                    facts.anchor_end_tag();
                }
                open.pop();
            }
            Ok(Event::PI(instruction)) if open.len() == 1 => {
                if let Some(link) = style_sheet(&instruction, text) {
                    facts.link(link.held_by(instruction.target(), Some("href"), options.details));
                }
            }
            Ok(Event::DocType(doctype)) => declares_entities |= doctype.contains("<!ENTITY"),
            Ok(Event::Eof) => break None,
            Ok(_) => {}
            Err(error) => {
                break Some(format!(
                    "line {}: {error}",
                    LineCounter::new(text).position(start as u32).line
                ));
            }
        }
    };
    let mut document = Document { syntax_error, ..facts.finish()? };
    document.links.iter_mut().for_each(|link| finish_link(link, text, declares_entities));
    Ok(document)
}

/// The namespace that a prefix stands for, unless the document declares none or uses an entity.
fn declared(bound: ResolveResult<'_>) -> Option<&str> {
    match bound {
        ResolveResult::Bound(name) if !name.0.starts_with('&') => Some(name.0),
        _ => None,
    }
}

fn is_xlink(names: &NamespaceResolver, attribute: &str) -> bool {
    declared(names.resolve_attribute(QName(attribute)).0)
        .map_or(attribute.starts_with("xlink:"), |name| name == "http://www.w3.org/1999/xlink")
}

/// The CSS of an `<?xml-stylesheet?>`. A browser skips one that is malformed.
fn style_sheet<'a>(instruction: &BytesPI<'_>, text: &'a str) -> Option<Link<'a>> {
    if instruction.target() != "xml-stylesheet" {
        return None;
    }
    let attributes: Vec<_> = instruction.attributes().collect::<Result<_, _>>().ok()?;
    let given = |name| {
        let attribute = attributes.iter().find(|attribute| attribute.key == QName(name))?;
        Some(&*attribute.value).filter(|value| !value.is_empty())
    };
    let span = Span::of(given("href")?, text);
    given("type").is_none_or(|name| name == "text/css").then(|| Link {
        base: LinkBase::OwnUrl,
        ..Link::new(attribute_value(text, span), span, Role::Resource)
    })
}

/// Applies what XML does to an attribute's value beyond what HTML does (XML §3.3.3).
fn finish_link(link: &mut Link<'_>, text: &str, declares_entities: bool) {
    if link.span.is_some_and(|span| text[span.range()].contains(['\t', '\n', '\r'])) {
        link.href = link.href.replace(['\t', '\n'], " ").into();
        link.is_attribute = false;
    }
    // The document's own entities are never expanded.
    if declares_entities && link.href.split_once('&').is_some_and(|(_, rest)| rest.contains(';')) {
        link.role = Role::Unchecked;
    }
}

/// What holds for the children of an element.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// For a document that declares none, or declares it by an entity.
    namespace: Namespace,
    inert: bool,
    ignored: bool,
}

impl Scope {
    fn namespace_of(self, tag: &Tag<'_>, bound: ResolveResult<'_>) -> Namespace {
        match declared(bound) {
            Some("http://www.w3.org/1999/xhtml") => Namespace::Html,
            Some("http://www.w3.org/2000/svg") => Namespace::Svg,
            Some(_) => Namespace::Other,
            None if tag.element == Element::Svg => Namespace::Svg,
            None => self.namespace,
        }
    }

    fn inside(self, tag: &Tag<'_>, namespace: Namespace) -> Self {
        Self {
            namespace,
            inert: self.inert || (tag.element == Element::Template && namespace == Namespace::Html),
            ignored: self.ignored || tag.is_marked_ignored(),
        }
    }
}
