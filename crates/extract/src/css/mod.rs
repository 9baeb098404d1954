//! The URLs that CSS loads: `url()`, `@import` and `image-set()`.

mod skim;

use std::borrow::Cow;
use std::cell::OnceCell;

use cssparser::{ParseError, Parser, Token};
use foldhash::HashSet;
use memchr::memmem;

pub(crate) use self::skim::next_keyword;
use crate::limits::{MAX_CSS_DEPTH, MAX_LINKS};
use crate::{
    Document, FontFace, LimitExceeded, Link, LinkBase, Load, LoadKind, Options, Role, Span,
};

/// The properties whose `url()` names an element, such as a gradient, and not an image.
#[rustfmt::skip]
const REFERENCE_PROPERTIES: &[&str] = &[
    "clip-path", "fill", "filter", "marker", "marker-end", "marker-mid", "marker-start", "mask",
    "stroke",
];

/// The construct of a link that loads another style sheet.
pub(crate) const IMPORT: &str = "@import";

/// The kind of file that CSS is written in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CssSource {
    StyleSheet,
    Page,
}

/// The URLs that a style sheet, `<style>` element or `style` attribute loads.
#[derive(Default)]
pub(crate) struct CssLinks<'a> {
    /// Each link, with the construct that holds it.
    pub(crate) links: Vec<(Link<'a>, &'static str)>,
    /// Their indexes point into `links`.
    pub(crate) font_faces: Vec<FontFace>,
}

pub(crate) fn read_style_sheet<'a>(
    text: &'a str,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    let CssLinks { links, font_faces } = find_links(text, CssSource::StyleSheet)?;
    let imports = links.iter().enumerate().filter(|(_, (_, construct))| *construct == IMPORT);
    let loads = imports.map(|(link, _)| Load { link, kind: LoadKind::StyleSheet }).collect();
    let links =
        links.into_iter().map(|(link, construct)| link.held_by(construct, None, options.details));
    Ok(Document { links: links.collect(), font_faces, loads, ..Document::default() })
}

pub(crate) fn find_links(css: &str, source: CssSource) -> Result<CssLinks<'_>, LimitExceeded> {
    read_statements(css, source, |from| skim::next_statement(css.as_bytes(), from))
}

/// Tokenises some of the top-level statements. `next_statement` takes the end of one and returns
/// the start of the next to read.
#[inline]
fn read_statements(
    css: &str,
    source: CssSource,
    next_statement: impl Fn(usize) -> Option<usize>,
) -> Result<CssLinks<'_>, LimitExceeded> {
    let mut walker = Walker {
        css,
        start: 0,
        source,
        used_properties: OnceCell::new(),
        found: CssLinks::default(),
        last_font_source_list: 0,
        is_too_deep: false,
        refusal: None,
    };
    while walker.start < css.len()
        && walker.can_go_on()
        && let Some(start) = next_statement(walker.start)
    {
        walker.start = start;
        let mut parser = Parser::new(&css[start..]);
        parser.set_nested_block_limit(MAX_CSS_DEPTH);
        walker.statement(&mut parser, TokenContext::default());
        walker.start = walker.offset(&parser);
    }
    walker.refusal.map_or(Ok(walker.found), Err)
}

/// The statement and function that enclose a token.
#[derive(Clone, Copy, Default)]
struct TokenContext<'a> {
    statement: Statement,
    /// The name of the custom property that the statement sets.
    custom_property: Option<&'a str>,
    in_font_face: bool,
    /// The name of the enclosing function, if a string in it is a URL.
    url_function: Option<&'static str>,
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
    CustomProperty,
    /// Its URLs are not loaded, as in `@namespace url(…)` or `@supports (mask: url(…))`.
    LoadsNothing,
    Other,
}

impl Statement {
    fn begun_by(token: &Token<'_>) -> Self {
        match token {
            Token::AtKeyword(name) if name.eq_ignore_ascii_case("import") => Self::Import,
            Token::AtKeyword(name) if name.eq_ignore_ascii_case("font-face") => Self::FontFace,
            Token::AtKeyword(_) => Self::LoadsNothing,
            Token::Ident(name) if name.starts_with("--") => Self::CustomProperty,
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
    /// The offset in `css` at which the current parser starts.
    start: usize,
    source: CssSource,
    used_properties: OnceCell<HashSet<&'a str>>,
    found: CssLinks<'a>,
    /// The index of the first link of the latest `src`, which overrides the earlier ones.
    last_font_source_list: usize,
    is_too_deep: bool,
    refusal: Option<LimitExceeded>,
}

impl<'a> Walker<'a> {
    fn can_go_on(&self) -> bool {
        self.refusal.is_none() && !self.is_too_deep
    }

    fn offset(&self, parser: &Parser<'_>) -> usize {
        self.start + parser.position().byte_index()
    }

    /// Reads one statement, up to a `;` or the end of a `{}` block. Returns whether another may
    /// follow.
    fn statement(&mut self, parser: &mut Parser<'_>, mut context: TokenContext<'a>) -> bool {
        while self.can_go_on() {
            parser.skip_whitespace();
            let start = self.offset(parser);
            let Ok(token) = parser.next().cloned() else { break };
            let written = &self.css[start..self.offset(parser)];
            let importing = context.statement == Statement::Import;
            if context.statement == Statement::NotBegun {
                context.statement = Statement::begun_by(&token);
                context.custom_property =
                    (context.statement == Statement::CustomProperty).then_some(written);
                if context.statement == Statement::FontSourceList {
                    self.last_font_source_list = self.found.links.len();
                }
            }
            match token {
                Token::Semicolon => return true,
                Token::UnquotedUrl(url) => {
                    let inner = written.split_once('(').map_or(written, |(_, inner)| inner);
                    let inner = inner.strip_suffix(')').unwrap_or(inner).trim_ascii();
                    self.url(&url, inner, "url", context);
                }
                Token::QuotedString(url) => {
                    if let Some(construct) = context.url_function.or(importing.then_some(IMPORT)) {
                        let inner = &written[1..];
                        let inner = inner.strip_suffix(&written[..1]).unwrap_or(inner);
                        self.url(&url, inner, construct, context);
                    }
                }
                Token::Function(name) => {
                    let url_function = match &*name.to_ascii_lowercase() {
                        "url" => Some("url"),
                        "image-set" | "-webkit-image-set" => Some("image-set"),
                        _ => None,
                    };
                    self.nested(parser, TokenContext { url_function, ..context });
                }
                Token::ParenthesisBlock | Token::SquareBracketBlock => self.nested(parser, context),
                Token::CurlyBracketBlock => {
                    if context.statement == Statement::FontFace && !context.in_font_face {
                        self.font_face(parser);
                    } else {
                        self.nested(parser, TokenContext::default());
                    }
                    return true;
                }
                _ => {}
            }
            // Only the first thing after `@import` is its URL; conditions follow.
            if importing && context.statement == Statement::Import && context.url_function.is_none()
            {
                context.statement = Statement::LoadsNothing;
            }
        }
        false
    }

    fn nested(&mut self, parser: &mut Parser<'_>, mut context: TokenContext<'a>) {
        let mut is_entered = false;
        // `statement` accepts any tokens, so a parse error means nothing here.
        let _: Result<(), ParseError<()>> = parser.parse_nested_block(|inner| {
            is_entered = true;
            while self.statement(inner, context) {
                context.statement = Statement::NotBegun;
            }
            Ok(())
        });
        if !is_entered {
            // The nesting limit was reached. That matters only if a URL may follow.
            self.is_too_deep = true;
            let rest = self.css[self.offset(parser)..].to_ascii_lowercase();
            if context.url_function.is_some()
                || ["url(", "image-set(", "@import"].iter().any(|word| rest.contains(word))
            {
                self.refusal = Some(LimitExceeded::CssDepth);
            }
        }
    }

    fn font_face(&mut self, parser: &mut Parser<'_>) {
        let first = self.found.links.len();
        self.nested(parser, TokenContext { in_font_face: true, ..TokenContext::default() });
        let links = &self.found.links;
        if links.len() - first > 1 {
            let in_effect = self.last_font_source_list.max(first)..links.len();
            let usable = in_effect.filter(|&index| !is_obsolete_font(&links[index].0.href));
            let font_face = FontFace { sources: first..links.len(), usable: usable.collect() };
            self.found.font_faces.push(font_face);
        }
    }

    /// Whether this CSS itself uses the custom property in a `var()`.
    fn uses(&self, property: Option<&str>) -> bool {
        let used = self.used_properties.get_or_init(|| {
            let arguments = memmem::find_iter(self.css.as_bytes(), "var(")
                .map(|at| self.css[at + "var(".len()..].trim_start());
            arguments.filter_map(|rest| rest.split([')', ',', ' ', '(']).next()).collect()
        });
        property.is_some_and(|name| used.contains(name))
    }

    fn url(
        &mut self,
        url: &str,
        written: &'a str,
        construct: &'static str,
        context: TokenContext<'_>,
    ) {
        if url.is_empty() || context.statement == Statement::LoadsNothing {
            return;
        }
        if self.found.links.len() == MAX_LINKS {
            self.refusal = Some(LimitExceeded::Links);
        }
        let is_local = url.starts_with('#');
        let role = match (self.source, context.statement) {
            // It names an element of whichever page loads the style sheet.
            (CssSource::StyleSheet, _) if is_local => Role::Unchecked,
            // It is resolved against whichever style sheet uses the property.
            (_, Statement::CustomProperty)
                if !url.starts_with('/')
                    && !url.contains(':')
                    && !self.uses(context.custom_property) =>
            {
                Role::Unchecked
            }
            _ if context.in_font_face => Role::Font,
            (_, Statement::Reference) => Role::SvgReference,
            _ => Role::Resource,
        };
        let base = if is_local { LinkBase::OwnUrl } else { LinkBase::Document };
        let href = if url == written { Cow::Borrowed(written) } else { Cow::Owned(url.to_owned()) };
        let link = Link { base, ..Link::new(href, Span::of(written, self.css), role) };
        let construct = if context.statement == Statement::Import { IMPORT } else { construct };
        self.found.links.push((link, construct));
    }
}

/// Only Internet Explorer reads Embedded OpenType, and Chromium and Firefox read no SVG font.
fn is_obsolete_font(url: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    path.ends_with(".eot") || path.ends_with(".svg")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "{", "}", "}", "(", ")", "[", "]", ";", ";", "\"", "'", "/*", "*/", "/", "*", "\\", "\\31", "\n",
        "\r\n", " ", "a", "é", ":", "<!--", "url(a)", "URL('b')", "url(", "u\\72l(c)", "\\url(d)",
        "@import", "@\\69mport 'e'", "image-set('f')", "@font-face", "@namespace", "src:", "fill:",
        "--x:", "var(--x)",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn skimming_finds_what_tokenising_every_statement_finds(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..64),
        ) {
            let css = pieces.concat();
            let skimmed = find_links(&css, CssSource::Page).unwrap();
            let whole = read_statements(&css, CssSource::Page, Some).unwrap();
            prop_assert_eq!((skimmed.links, skimmed.font_faces), (whole.links, whole.font_faces));
        }
    }
}
