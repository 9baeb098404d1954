//! XHTML pages and SVG files, where `<script/>` is empty and every tag makes an element.

use quick_xml::{Reader, events::Event};

use crate::html::{Element, Facts, Namespace, Surroundings, Tag, TagBuffer, foreign_text};
use crate::{Document, LimitExceeded, Options, Span};

pub(crate) fn read<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    let mut reader = Reader::from_str(text);
    // A browser would stop at these; reading on finds the links that the author meant.
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
        (false, true, true);

    let mut facts = Facts::new(text, options);
    let mut buffer = TagBuffer::new(options);
    let mut open = vec![Scope::default()];
    let syntax_error = loop {
        let start = reader.buffer_position() as usize;
        let scope = open.last().copied().unwrap_or_default();
        match reader.read_event() {
            Ok(Event::Start(_) | Event::Empty(_)) => {
                let Some(lexed) = buffer.lex_xml(text, start)? else { continue };
                let inner = scope.inside(&lexed);
                let self_closing = lexed.self_closing;
                if !scope.inert {
                    let namespace = if lexed.element == Element::Svg {
                        Namespace::Svg
                    } else {
                        scope.namespace
                    };
                    let content =
                        if self_closing { Span::default() } else { foreign_text(text, &lexed) };
                    let surroundings = Surroundings {
                        namespace,
                        ignored: inner.ignored,
                        is_xml: true,
                        ..Surroundings::at(start)
                    };
                    facts.start_tag(&lexed, surroundings, content);
                }
                if !self_closing {
                    open.push(inner);
                }
            }
            Ok(Event::End(end)) => {
                if end.local_name().into_inner() == "a" {
                    facts.anchor_end_tag();
                }
                open.pop();
            }
            Ok(Event::Eof) => break None,
            Ok(_) => {}
            Err(error) => break Some(error.to_string()),
        }
    };
    Ok(Document { syntax_error, ..facts.finish()? })
}

/// What holds for the children of an element.
#[derive(Clone, Copy, Default)]
struct Scope {
    namespace: Namespace,
    inert: bool,
    ignored: bool,
}

impl Scope {
    fn inside(self, tag: &Tag<'_>) -> Self {
        Self {
            namespace: match tag.element {
                Element::Svg => Namespace::Svg,
                Element::Math => Namespace::MathMl,
                Element::ForeignObject => Namespace::Html,
                _ => self.namespace,
            },
            inert: self.inert
                || (tag.element == Element::Template && self.namespace == Namespace::Html),
            ignored: self.ignored || tag.is_marked_ignored(),
        }
    }
}
