//! Extracts the links, anchors and base of one file, each with its offset in the text.
//!
//! This crate reads no directory and resolves no link.
//!
//! ```
//! use linkproof_extract::{Format, Options, decode, extract};
//!
//! let page = decode(b"<h1 id=top>Caf\xE9</h1><a href='a?b&amp;c'>", Format::Html, None);
//! let document = extract(&page.text, Format::Html, &Options::default())?;
//! assert_eq!(document.links[0].href, "a?b&c");
//! assert!(document.targets.contains("top"));
//! # Ok::<(), linkproof_extract::LimitExceeded>(())
//! ```

mod anchor_set;
mod byte_search;
mod character_references;
mod css;
mod document;
mod encoding;
mod html;
mod json;
mod limits;
mod link_header;
mod llms_txt;
mod manifest;
mod markdown;
mod position;
mod refresh;
mod robots;
mod srcset;
mod xml;

pub use anchor_set::{AnchorId, AnchorSet};
pub use character_references::attribute_value;
pub use document::{
    Anchor, AnchorKind, Base, Document, FontFace, Generator, Integrity, Link, LinkBase,
    LinkDetails, Load, LoadKind, Refresh, Remark, RemarkKind, Role, ScriptHints, SecurityPolicy,
    SyntaxError,
};
pub use encoding::{Decoded, decode};
pub use html::link_text::{LinkTexts, MAX_LINK_TEXT_CHARACTERS};
pub use html::regions::{Region, Regions};
pub use html::visible_text::{Heading, TextRun, VisibleText, visible_text};
pub use json::json_string;
pub use limits::{
    LimitExceeded, MAX_ATTRIBUTES, MAX_BASE_BYTES, MAX_DEPTH, MAX_FILE_BYTES, MAX_SITEMAP_BYTES,
};
pub use link_header::link_header;
pub use markdown::Flavor;
pub use markdown::visible_text::visible_markdown;
pub use position::{LineCounter, Position, Span, trimmed_lines};
pub use refresh::{RefreshHeader, refresh_header};
pub use xml::sitemap::is_feed;

/// The language that a document is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    /// An HTML page.
    Html,
    /// An HTML page in XML syntax.
    Xhtml,
    /// A Markdown file, as this program renders it.
    Markdown(Flavor),
    /// An SVG image.
    Svg,
    /// A style sheet.
    Css,
    /// A web app manifest.
    Manifest,
    /// A declared sitemap: XML, RSS, Atom or plain text.
    Sitemap,
    /// An RSS or Atom feed that is not declared as a sitemap.
    Feed,
    /// A `robots.txt` file.
    Robots,
    /// An `llms.txt` file.
    LlmsTxt,
    /// Text that this crate does not parse, such as a host's redirect rules.
    Text,
}

impl Format {
    /// Whether a visitor reads this as a page, as opposed to an asset.
    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Xhtml | Self::Markdown(_))
    }
}

/// The HTML parser to use. Both give the same links and anchors at the same positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parser {
    /// The scanner, which leaves pages with unusual markup to html5ever.
    #[default]
    Auto,
    /// html5ever for every page. Markdown is parsed whole, even where it is plain prose.
    Html5ever,
}

/// How to read a document.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The HTML parser to use.
    pub parser: Parser,
    /// Whether to also collect the title and each link's [`LinkDetails`], which a plain check does
    /// not need.
    pub details: bool,
    /// Further attributes that hold a URL, such as `data-bg`. A name that ends in `srcset`
    /// holds a list of them.
    pub url_attributes: &'a [String],
}

/// Extracts the links and anchors of `text`. In malformed XML, it continues after the
/// [`Document::syntax_error`].
///
/// # Errors
///
/// If the document exceeds one of the limits in [`LimitExceeded`].
pub fn extract<'a>(
    text: &'a str,
    format: Format,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    if u32::try_from(text.len()).is_err() {
        return Err(LimitExceeded::FileSize);
    }
    match format {
        // Exports of WordPress save the answers of its API as `index.html`.
        Format::Html if json::is_json(text) => Ok(Document::default()),
        Format::Html => html::read(text, options),
        Format::Xhtml | Format::Svg => xml::page::read(text, options),
        Format::Markdown(flavor) => markdown::read(text, flavor, options),
        Format::Css => css::read_style_sheet(text, options),
        Format::Manifest => manifest::read(text, options),
        Format::Sitemap => xml::sitemap::read_sitemap(text, options),
        Format::Feed => xml::sitemap::read_feed(text, options),
        Format::Robots => robots::read(text, options),
        Format::LlmsTxt => llms_txt::read(text, options),
        Format::Text => Ok(Document::default()),
    }
}
