//! XHTML pages and SVG files, where `<script/>` is empty and every tag makes an element.

use super::reader::{Name, Piece, XmlReader};
use super::style_sheet;
use crate::html::{
    Element, Facts, Namespace, Surroundings, Tag, TagBuffer, foreign_text, has_ignore_class,
};
use crate::{Document, LimitExceeded, Options, Role, Span};

pub(crate) fn read<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    let mut reader = XmlReader::new(text);
    let mut facts = Facts::new(text, options);
    let mut buffer = TagBuffer::new(options);
    let mut open: Vec<Scope> = Vec::new();
    while let Some((piece, written)) = reader.next()? {
        match piece {
            Piece::Start { name } => {
                let outer = open.last().copied().unwrap_or_default();
                let place = Span::of(written, text).range();
                // The lexer is HTML's, and must not run past the end of a malformed tag.
                let lexed = buffer
                    .lex_xml(&text[..place.end], place.start, |name| is_xlink(&reader, name))?;
                let Some(tag) = lexed else {
                    open.push(outer);
                    continue;
                };
                let scope = outer.inside(&tag, name, &reader);
                if !outer.is_inert {
                    let surroundings = Surroundings {
                        namespace: scope.namespace,
                        ignored: scope.is_ignored,
                        is_xml: true,
                        ..Surroundings::html_at(place.start)
                    };
                    facts.start_tag(&tag, surroundings, foreign_text(text, &tag));
                }
                open.push(scope);
            }
            Piece::End => {
                if open.pop().is_some_and(|scope| scope.is_anchor) {
                    facts.anchor_end_tag();
                }
            }
            Piece::Instruction(instruction) => {
                if let Some(link) = style_sheet::link(instruction, text, options) {
                    facts.link(link);
                }
            }
            Piece::Text | Piece::CData(_) => {}
        }
    }
    let mut document = facts.finish()?;
    for link in &mut document.links {
        let written = link.span.map_or("", |span| &text[span.range()]);
        // XML §3.3.3 turns more white space into spaces than HTML does.
        if memchr::memchr3(b'\t', b'\n', b'\r', written.as_bytes()).is_some() {
            link.href = link.href.replace(['\t', '\n'], " ").into();
            link.is_attribute = false;
        }
        if reader.doctype.is_used_by(written) {
            link.role = Role::Unchecked;
        }
    }
    Ok(Document { syntax_error: reader.first_error, ..document })
}

/// The namespace that a prefix stands for, unless the document declares none or uses an entity.
fn declared<'a>(reader: &XmlReader<'a>, prefix: &str) -> Option<&'a str> {
    reader.namespace(prefix).filter(|namespace| !namespace.starts_with('&'))
}

fn is_xlink(reader: &XmlReader<'_>, attribute: &str) -> bool {
    let prefix = Name::new(attribute).prefix;
    declared(reader, prefix)
        .map_or(prefix == "xlink", |name| name == "http://www.w3.org/1999/xlink")
}

/// What holds for an element and its children.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// A child has it too, if the child's own is not declared or is declared by an entity.
    namespace: Namespace,
    is_anchor: bool,
    /// Its children are in a `<template>`.
    is_inert: bool,
    is_ignored: bool,
}

impl Scope {
    fn inside(self, tag: &Tag<'_>, name: Name<'_>, reader: &XmlReader<'_>) -> Self {
        let namespace = match declared(reader, name.prefix) {
            Some("http://www.w3.org/1999/xhtml") => Namespace::Html,
            Some("http://www.w3.org/2000/svg") => Namespace::Svg,
            Some(_) => Namespace::Other,
            None if tag.element == Element::Svg => Namespace::Svg,
            None => self.namespace,
        };
        let is_marked =
            tag.is_marked_ignored() || reader.attribute("class").is_some_and(has_ignore_class);
        Self {
            namespace,
            is_anchor: name.local == "a",
            is_inert: self.is_inert
                || (tag.element == Element::Template && namespace == Namespace::Html),
            is_ignored: self.is_ignored || is_marked,
        }
    }
}
