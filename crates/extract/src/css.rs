//! The URLs that CSS loads: `url()`, `@import` and `image-set()`.

use cssparser::{ParseError, Parser, Token};
use foldhash::HashSet;

use crate::{Document, Link, LinkBase, Options, Role, Span};

/// What holds a piece of CSS.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    Sheet,
    Page,
}

pub(crate) fn read_sheet<'a>(text: &'a str, options: &Options<'_>) -> Document<'a> {
    let mut links = Vec::new();
    for_each_link(text, Holder::Sheet, |link, construct| {
        links.push(link.held_by(construct, None, options.details));
    });
    Document { links, ..Document::default() }
}

/// Calls `found` with each link and the construct that holds it.
pub(crate) fn for_each_link(
    css: &str,
    holder: Holder,
    found: impl FnMut(Link<'static>, &'static str),
) {
    // Most `style` attributes name no URL.
    if memchr::memchr2(b'(', b'@', css.as_bytes()).is_some() {
        let uses = memchr::memmem::find_iter(css.as_bytes(), "var(")
            .map(|at| css[at + "var(".len()..].trim_start());
        let used_properties =
            uses.filter_map(|rest| rest.split([')', ',', ' ', '(']).next()).collect();
        Walker { css, holder, used_properties, found }
            .block(&mut Parser::new(css), Place::default());
    }
}

/// What is known of the place of a token.
#[derive(Clone, Copy, Default)]
struct Place {
    statement: Statement,
    in_font_face: bool,
    /// The function in which a bare string is a URL.
    string_holder: Option<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Statement {
    #[default]
    NotBegun,
    Import,
    FontFace,
    /// A custom property that this piece of CSS does not use itself.
    UnusedProperty,
    /// Its URLs are not loaded, as in `@namespace url(…)` or `@supports (mask: url(…))`.
    LoadsNothing,
    Other,
}

impl Statement {
    fn begun_by(token: &Token<'_>, used_properties: &HashSet<&str>) -> Self {
        match token {
            Token::AtKeyword(name) if name.eq_ignore_ascii_case("import") => Self::Import,
            Token::AtKeyword(name) if name.eq_ignore_ascii_case("font-face") => Self::FontFace,
            Token::AtKeyword(_) => Self::LoadsNothing,
            Token::Ident(name) if name.starts_with("--") && !used_properties.contains(&**name) => {
                Self::UnusedProperty
            }
            // Internet Explorer's `behavior: url(#default#VML)`.
            Token::Ident(name) if name.ends_with("behavior") => Self::LoadsNothing,
            Token::CDO | Token::CDC => Self::NotBegun,
            _ => Self::Other,
        }
    }
}

struct Walker<'a, F> {
    css: &'a str,
    holder: Holder,
    used_properties: HashSet<&'a str>,
    found: F,
}

impl<F: FnMut(Link<'static>, &'static str)> Walker<'_, F> {
    fn block(&mut self, parser: &mut Parser<'_>, mut place: Place) {
        loop {
            parser.skip_whitespace();
            let start = parser.position().byte_index();
            let Ok(token) = parser.next().cloned() else { return };
            let written = &self.css[start..parser.position().byte_index()];
            let importing = place.statement == Statement::Import;
            if place.statement == Statement::NotBegun {
                place.statement = Statement::begun_by(&token, &self.used_properties);
            }
            match token {
                Token::Semicolon => place.statement = Statement::NotBegun,
                Token::UnquotedUrl(url) => {
                    let inner = written.split_once('(').map_or(written, |(_, inner)| inner);
                    let inner = inner.strip_suffix(')').unwrap_or(inner).trim_ascii();
                    self.url(&url, inner, "url", place);
                }
                Token::QuotedString(url) => {
                    if let Some(construct) = place.string_holder.or(importing.then_some("@import"))
                    {
                        let inner = &written[1..];
                        let inner = inner.strip_suffix(&written[..1]).unwrap_or(inner);
                        self.url(&url, inner, construct, place);
                    }
                }
                Token::Function(name) => {
                    let string_holder = match &*name.to_ascii_lowercase() {
                        "url" => Some("url"),
                        "image-set" | "-webkit-image-set" => Some("image-set"),
                        _ => None,
                    };
                    self.nested(parser, Place { string_holder, ..place });
                }
                Token::ParenthesisBlock | Token::SquareBracketBlock => self.nested(parser, place),
                Token::CurlyBracketBlock => {
                    let in_font_face = place.statement == Statement::FontFace;
                    self.nested(parser, Place { in_font_face, ..Place::default() });
                    place.statement = Statement::NotBegun;
                }
                _ => {}
            }
            // Only the first thing after `@import` is its URL; conditions follow.
            if importing && place.statement == Statement::Import && place.string_holder.is_none() {
                place.statement = Statement::LoadsNothing;
            }
        }
    }

    fn nested(&mut self, parser: &mut Parser<'_>, place: Place) {
        // The only error is cssparser's own limit of 75 nested blocks.
        let _: Result<(), ParseError<()>> = parser.parse_nested_block(|inner| {
            self.block(inner, place);
            Ok(())
        });
    }

    fn url(&mut self, url: &str, written: &str, construct: &'static str, place: Place) {
        if url.is_empty() || place.statement == Statement::LoadsNothing {
            return;
        }
        let is_local = url.starts_with('#');
        let role = match (self.holder, place.statement) {
            // It names an element of whichever page uses the sheet.
            (Holder::Sheet, _) if is_local => Role::Unchecked,
            // It is relative to whichever sheet uses the property.
            (_, Statement::UnusedProperty) if !url.starts_with('/') && !url.contains(':') => {
                Role::Unchecked
            }
            _ if place.in_font_face => Role::Font,
            _ => Role::Resource,
        };
        let base = if is_local { LinkBase::OwnUrl } else { LinkBase::Document };
        let link = Link { base, ..Link::new(url.to_owned(), Span::of(written, self.css), role) };
        (self.found)(
            link,
            if place.statement == Statement::Import { "@import" } else { construct },
        );
    }
}
