//! The URLs that CSS loads: `url()`, `@import` and `image-set()`.

use cssparser::{ParseError, Parser, Token};
use foldhash::HashSet;

use crate::limits::{MAX_CSS_DEPTH, MAX_LINKS};
use crate::{Document, FontFace, LimitExceeded, Link, LinkBase, Options, Role, Span};

/// The properties whose `url()` names an element, such as a gradient, and not a picture.
#[rustfmt::skip]
const REFERENCE_PROPERTIES: &[&str] = &[
    "clip-path", "fill", "filter", "marker", "marker-end", "marker-mid", "marker-start", "mask",
    "stroke",
];

/// What holds a piece of CSS.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    Sheet,
    Page,
}

/// What one piece of CSS loads.
#[derive(Default)]
pub(crate) struct CssLinks {
    /// Each link, with the construct that holds it.
    pub(crate) links: Vec<(Link<'static>, &'static str)>,
    /// Their indexes point into `links`.
    pub(crate) font_faces: Vec<FontFace>,
}

pub(crate) fn read_sheet<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    let CssLinks { links, font_faces } = find_links(text, Holder::Sheet)?;
    let links =
        links.into_iter().map(|(link, construct)| link.held_by(construct, None, options.details));
    Ok(Document { links: links.collect(), font_faces, ..Document::default() })
}

pub(crate) fn find_links(css: &str, holder: Holder) -> Result<CssLinks, LimitExceeded> {
    // Most `style` attributes name no URL.
    if memchr::memchr2(b'(', b'@', css.as_bytes()).is_none() {
        return Ok(CssLinks::default());
    }
    let uses = memchr::memmem::find_iter(css.as_bytes(), "var(")
        .map(|at| css[at + "var(".len()..].trim_start());
    let used_properties = uses.filter_map(|rest| rest.split([')', ',', ' ', '(']).next()).collect();
    let mut walker = Walker {
        css,
        holder,
        used_properties,
        found: CssLinks::default(),
        last_font_source_list: 0,
        is_too_deep: false,
        refusal: None,
    };
    let mut parser = Parser::new(css);
    parser.set_nested_block_limit(MAX_CSS_DEPTH);
    walker.block(&mut parser, Place::default());
    walker.refusal.map_or(Ok(walker.found), Err)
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
    /// The `src` of a font face.
    FontSourceList,
    /// One of [`REFERENCE_PROPERTIES`].
    Reference,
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
            Token::Ident(name) if name.eq_ignore_ascii_case("src") => Self::FontSourceList,
            Token::Ident(name)
                if REFERENCE_PROPERTIES.iter().any(|known| name.eq_ignore_ascii_case(known)) =>
            {
                Self::Reference
            }
            Token::CDO | Token::CDC => Self::NotBegun,
            _ => Self::Other,
        }
    }
}

struct Walker<'a> {
    css: &'a str,
    holder: Holder,
    used_properties: HashSet<&'a str>,
    found: CssLinks,
    /// The index of the first link of the latest `src`, which overrides the earlier ones.
    last_font_source_list: usize,
    is_too_deep: bool,
    refusal: Option<LimitExceeded>,
}

impl Walker<'_> {
    fn block(&mut self, parser: &mut Parser<'_>, mut place: Place) {
        while self.refusal.is_none() && !self.is_too_deep {
            parser.skip_whitespace();
            let start = parser.position().byte_index();
            let Ok(token) = parser.next().cloned() else { return };
            let written = &self.css[start..parser.position().byte_index()];
            let importing = place.statement == Statement::Import;
            if place.statement == Statement::NotBegun {
                place.statement = Statement::begun_by(&token, &self.used_properties);
                if place.statement == Statement::FontSourceList {
                    self.last_font_source_list = self.found.links.len();
                }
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
                    if place.statement == Statement::FontFace && !place.in_font_face {
                        self.font_face(parser);
                    } else {
                        self.nested(parser, Place::default());
                    }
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
        let mut is_entered = false;
        // The block's own verdict says nothing, since `block` takes any tokens.
        let _: Result<(), ParseError<()>> = parser.parse_nested_block(|inner| {
            is_entered = true;
            self.block(inner, place);
            Ok(())
        });
        if !is_entered {
            // Reading stops here, which is a loss only if a URL may follow.
            self.is_too_deep = true;
            let rest = self.css[parser.position().byte_index()..].to_ascii_lowercase();
            if place.string_holder.is_some()
                || ["url(", "image-set(", "@import"].iter().any(|word| rest.contains(word))
            {
                self.refusal = Some(LimitExceeded::CssDepth);
            }
        }
    }

    fn font_face(&mut self, parser: &mut Parser<'_>) {
        let first = self.found.links.len();
        self.nested(parser, Place { in_font_face: true, ..Place::default() });
        let links = &self.found.links;
        if links.len() - first > 1 {
            let in_effect = self.last_font_source_list.max(first)..links.len();
            let usable = in_effect.filter(|&index| !is_obsolete_font(&links[index].0.href));
            let font_face = FontFace { sources: first..links.len(), usable: usable.collect() };
            self.found.font_faces.push(font_face);
        }
    }

    fn url(&mut self, url: &str, written: &str, construct: &'static str, place: Place) {
        if url.is_empty() || place.statement == Statement::LoadsNothing {
            return;
        }
        if self.found.links.len() == MAX_LINKS {
            self.refusal = Some(LimitExceeded::Links);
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
            (_, Statement::Reference) => Role::SvgReference,
            _ => Role::Resource,
        };
        let base = if is_local { LinkBase::OwnUrl } else { LinkBase::Document };
        let link = Link { base, ..Link::new(url.to_owned(), Span::of(written, self.css), role) };
        let construct = if place.statement == Statement::Import { "@import" } else { construct };
        self.found.links.push((link, construct));
    }
}

/// Only Internet Explorer reads Embedded OpenType, and Chromium and Firefox read no SVG font.
fn is_obsolete_font(url: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    path.ends_with(".eot") || path.ends_with(".svg")
}
