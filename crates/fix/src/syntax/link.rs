//! One link in a source file, whatever the file's language.

use compact_str::CompactString;
use linkproof_extract::{Format, Options, Role, Span, extract};

/// One use of a URL in a source file.
#[derive(Debug)]
pub(crate) struct SourceLink {
    /// The URL, with its escapes and character references decoded.
    pub(crate) href: CompactString,
    /// The place of the URL alone. A reference link has the place of its definition.
    pub(crate) span: Span,
    pub(crate) kind: LinkKind,
    pub(crate) presence: Presence,
}

/// How a generator treats the path of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    /// It is a URL, as in raw HTML.
    Url,
    /// It is in Markdown's own syntax, where some generators accept the path of a source file.
    Markdown,
    /// It always names a source file, as in `{% link a.md %}` or `xref:a.adoc[]`.
    CrossReference,
}

/// Whether a link in a source shows up on the built page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    /// It shows up once.
    Once,
    /// The theme or a plugin decides, as for a value in the front matter or a bare URL.
    Optional,
    /// It is a definition that no link seems to use.
    UnusedDefinition,
}

impl SourceLink {
    /// A link without escapes. `url` is a slice of `text`.
    pub(crate) fn plain(url: &str, text: &str, kind: LinkKind, presence: Presence) -> Self {
        Self { href: url.into(), span: Span::of(url, text), kind, presence }
    }
}

/// The links in HTML or in standard Markdown.
pub(super) fn parse(text: &str, format: Format, url_attributes: &[String]) -> Vec<SourceLink> {
    let options = Options { url_attributes, ..Options::default() };
    let links = extract(text, format, &options).unwrap_or_default().links.into_iter();
    let located = links.filter_map(|link| {
        let span = Span::of(text.get(link.span?.range())?.trim_ascii(), text);
        let before = &text[..span.start as usize];
        let opener = before.trim_end_matches(['<', '>', ' ', '\t', '\r', '\n']);
        let is_markdown = !link.is_attribute && (opener.ends_with("](") || opener.ends_with("]:"));
        let is_bare = !is_markdown && !link.is_attribute && !before.ends_with('<');
        let presence = match link.role {
            Role::Unchecked if is_markdown => Presence::UnusedDefinition,
            Role::Hyperlink if is_bare => Presence::Optional,
            _ => Presence::Once,
        };
        let kind = if is_markdown { LinkKind::Markdown } else { LinkKind::Url };
        Some(SourceLink { href: link.href.trim_ascii().into(), span, kind, presence })
    });
    located.collect()
}

/// `word` without the punctuation of its sentence, if it is an HTTP URL.
pub(super) fn bare_url(word: &str) -> Option<&str> {
    let is_url = word.starts_with("http://") || word.starts_with("https://");
    is_url.then(|| word.trim_end_matches(['.', ',', ';', ':', ')']))
}

/// The width of the blanks that start `line`.
pub(super) fn indentation(line: &str) -> usize {
    let blanks = line.bytes().map_while(|byte| match byte {
        b' ' => Some(1),
        b'\t' => Some(4),
        _ => None,
    });
    blanks.sum()
}
