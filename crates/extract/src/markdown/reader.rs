//! Turns the parser's events into a [`Document`].

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use foldhash::HashSet;
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Parser, RefDefs, Tag, TagEnd};

use super::bare_urls::BareUrls;
use super::embedded_html::{self, Piece, StartTag, heading_level};
use super::footnotes::Footnotes;
use super::slug::{SlugRule, Slugs};
use super::switches::Switches;
use super::{Dialect, Flavor, destination, front_matter, skim};
use crate::html::link_text::Words;
use crate::limits::MAX_METADATA_BYTES;
use crate::{
    Anchor, AnchorKind, AnchorSet, Document, LimitExceeded, Link, LinkBase, Options, Remark,
    RemarkKind, Role, Span, attribute_value, html,
};

const HEADING_ELEMENTS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

pub(crate) fn read<'a>(
    text: &'a str,
    flavor: Flavor,
    options: &Options<'_>,
) -> Result<Document<'a>, LimitExceeded> {
    if text.len() > MAX_METADATA_BYTES {
        return Err(LimitExceeded::MetadataSize);
    }
    read_blocks(text, flavor, options, options.parser == crate::Parser::Auto)
}

/// If `skims` is set, the parser does not get the blocks of plain prose.
fn read_blocks<'a>(
    text: &'a str,
    flavor: Flavor,
    options: &Options<'_>,
    skims: bool,
) -> Result<Document<'a>, LimitExceeded> {
    let dialect = flavor.dialect();
    let start = front_matter::length(text, dialect.front_matter);
    let bare_urls = if dialect.has_bare_urls { BareUrls::of(text) } else { BareUrls::default() };
    let has_url = |part: Range<usize>| bare_urls.may_start_in(start + part.start..start + part.end);
    let body = &text[start..];
    let body = if skims { skim::without_plain_blocks(body, has_url) } else { body.into() };
    let body = &*without_trailing_tabs(&body);
    let mut reader = MarkdownReader {
        text,
        body,
        dialect,
        options: *options,
        bare_urls,
        state: State::default(),
    };
    let (mut undefined, mut contents) = (Vec::new(), Vec::new());
    let on_undefined = |link: BrokenLink<'_>| {
        undefined.extend(undefined_reference(&link, body, start));
        None
    };
    let mut events =
        Parser::new_with_broken_link_callback(body, dialect.extensions, Some(on_undefined))
            .into_offset_iter();
    while let Some((event, range)) = events.next() {
        let range = start + range.start..start + range.end;
        // Paragraphs between `<h1>` and `</h1>` are the heading's text, however plain they are.
        if skims && reader.state.heading.is_some() && matches!(event, Event::Start(Tag::Paragraph))
        {
            return read_blocks(text, flavor, options, false);
        }
        if flavor == Flavor::Source && !matches!(event, Event::Start(_) | Event::End(_)) {
            contents.push(range.clone());
        }
        reader.event(event, range, events.reference_definitions())?;
    }
    drop(events);
    if flavor == Flavor::Source {
        reader.add_unused_definitions(&contents);
    }
    Ok(reader.finish(undefined, flavor == Flavor::Source))
}

/// `text` with spaces in place of the tabs that end its lines. pulldown-cmark does not close a code
/// block at a fence with a tab after it, and keeps such a tab in a heading.
fn without_trailing_tabs(text: &str) -> Cow<'_, str> {
    let (mut cleaned, mut at) = (Cow::Borrowed(text), 0);
    while let Some(length) = memchr::memchr(b'\t', &text.as_bytes()[at..]) {
        let (tab, rest) = (at + length, text[at + length..].trim_start_matches([' ', '\t']));
        at = text.len() - rest.len();
        if rest.is_empty() || rest.starts_with(['\n', '\r']) {
            cleaned.to_mut().replace_range(tab..at, &" ".repeat(at - tab));
        }
    }
    cleaned
}

struct MarkdownReader<'a, 'p, 'o> {
    text: &'a str,
    /// The text that is parsed. It lacks the front matter, and is otherwise equally long.
    body: &'p str,
    dialect: &'static Dialect,
    options: Options<'o>,
    bare_urls: BareUrls<'a>,
    state: State<'a, 'p>,
}

#[derive(Default)]
struct State<'a, 'p> {
    /// Each link, with the offset at which it is used. A reference link's URL is elsewhere.
    links: Vec<(usize, Link<'a>)>,
    anchors: Vec<Anchor<'a>>,
    title: Option<String>,
    slugs: Slugs,
    switches: Switches,
    footnotes: Footnotes,
    heading: Option<OpenHeading>,
    open_links: Vec<OpenLink<'p>>,
    /// The number of open images. An image's text is only its `alt`.
    image_depth: usize,
    quote_depth: usize,
    in_code_block: bool,
    /// Whether an HTML block left a comment open, which hides what follows.
    in_comment: bool,
    /// The end of the open table cell.
    cell_end: Option<usize>,
    /// The end of the last event, which is the end of a link's text when the link ends.
    read_to: usize,
}

struct OpenHeading {
    level: u8,
    start: usize,
    /// The text that a reader sees.
    text: String,
    /// The text as comrak collects it: with each `alt`, and with a space for each line break.
    collected: String,
}

struct OpenLink<'a> {
    link_type: LinkType,
    href: CowStr<'a>,
    title: CowStr<'a>,
    label: CowStr<'a>,
    text: Words,
    /// The text of the first image inside it.
    alt: Option<Words>,
}

impl<'a> OpenLink<'a> {
    fn new(link_type: LinkType, href: CowStr<'a>, title: CowStr<'a>, label: CowStr<'a>) -> Self {
        Self { link_type, href, title, label, text: Words::default(), alt: None }
    }
}

impl<'a, 'p> MarkdownReader<'a, 'p, '_> {
    fn body_start(&self) -> usize {
        self.text.len() - self.body.len()
    }

    fn event(
        &mut self,
        event: Event<'p>,
        range: Range<usize>,
        definitions: &RefDefs<'_>,
    ) -> Result<(), LimitExceeded> {
        let read_to = if matches!(event, Event::Start(_)) { range.start } else { range.end };
        let state = &mut self.state;
        match event {
            Event::Text(_) if state.in_code_block => {}
            Event::Text(text) => {
                self.heading_text(&text);
                self.link_text(&text);
                self.find_bare_urls(&range);
            }
            Event::Code(text) | Event::InlineMath(text) => {
                self.heading_text(&text);
                self.link_text(&text);
            }
            Event::SoftBreak | Event::HardBreak => {
                state.heading.iter_mut().for_each(|heading| heading.collected.push(' '));
                self.link_text(" ");
            }
            Event::FootnoteReference(label) => {
                let number = state.footnotes.refer_to(&label);
                if let Some(heading) = &mut state.heading {
                    let _ = write!(heading.text, "{number}");
                }
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                state.footnotes.start_text(&label, range.start);
            }
            Event::End(TagEnd::FootnoteDefinition) => state.footnotes.end_text(range.end),
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                state.open_links.push(OpenLink::new(link_type, dest_url, title, id));
            }
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                state.open_links.push(OpenLink::new(link_type, dest_url, title, id));
                state.image_depth += 1;
            }
            Event::End(TagEnd::Link) => self.end_link(Role::Hyperlink, range, definitions),
            Event::End(TagEnd::Image) => {
                state.image_depth -= 1;
                self.end_link(Role::Resource, range, definitions);
            }
            Event::Start(Tag::Heading { level, .. }) => {
                self.start_heading(level as u8, range.start)
            }
            Event::End(TagEnd::Heading(_)) => self.end_heading(range.end),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if state.image_depth == 0 => {
                self.html(range)?;
            }
            Event::Start(Tag::CodeBlock(_)) => state.in_code_block = true,
            Event::End(TagEnd::CodeBlock) => state.in_code_block = false,
            Event::Start(Tag::BlockQuote(_)) => state.quote_depth += 1,
            Event::End(TagEnd::BlockQuote(_)) => state.quote_depth -= 1,
            Event::Start(Tag::TableCell) => state.cell_end = Some(range.end),
            Event::End(TagEnd::TableCell) => state.cell_end = None,
            _ => {}
        }
        self.state.read_to = read_to;
        Ok(())
    }

    fn is_hidden(&self) -> bool {
        self.state.image_depth > 0 || self.state.in_comment
    }

    fn link_text(&mut self, text: &str) {
        if let Some(open) = self.state.open_links.last_mut().filter(|_| self.options.details) {
            open.text.push(text);
        }
    }

    fn find_bare_urls(&mut self, run: &Range<usize>) {
        if self.is_hidden() || !self.state.open_links.is_empty() {
            return;
        }
        let block_end = self.state.cell_end.unwrap_or(self.text.len());
        while let Some((href, range)) = self.bare_urls.next_in(run, block_end) {
            let mut text = Words::default();
            text.push(&self.text[range.clone()]);
            let link = Link::new(href, Span::new(range.clone()), Role::Hyperlink);
            self.add_link(range.start, link, "", text.get());
        }
    }

    fn end_link(&mut self, role: Role, range: Range<usize>, definitions: &RefDefs<'_>) {
        let (text, Some(open)) = (self.text, self.state.open_links.pop()) else { return };
        if self.is_hidden() || open.link_type == LinkType::Email {
            return;
        }
        let body = &text[self.body_start()..];
        let written = match (&open.href, open.link_type) {
            // A URL with no escape in it is a slice of the text.
            (CowStr::Borrowed(url), _)
                if self.body.as_bytes().as_ptr_range().contains(&url.as_ptr()) =>
            {
                body.get(Span::of(url, self.body).range())
            }
            (_, LinkType::Autolink) => text.get(range.start + 1..range.end - 1),
            (_, LinkType::Inline) => text
                .get(self.state.read_to..range.end)
                .and_then(|rest| destination::after("](", rest)),
            _ => definitions.get(&open.label).and_then(|definition| {
                destination::after("]:", body.get(definition.span.clone())?)
            }),
        };
        let span = written.map_or(Span::new(range.clone()), |written| Span::of(written, text));
        let verbatim = written.filter(|written| *written == &*open.href);
        let href = verbatim.map_or_else(|| open.href.into_string().into(), Cow::Borrowed);
        let shown = open.text.get().or(open.alt.as_ref().and_then(Words::get));
        let shown = shown.filter(|_| role == Role::Hyperlink);
        self.add_link(range.start, Link::new(href, span, role), &open.title, shown);
        if let Some(outer) = self.state.open_links.last_mut() {
            outer.alt.get_or_insert(open.text);
        }
    }

    fn add_link(&mut self, used_at: usize, mut link: Link<'a>, title: &str, text: Option<&str>) {
        // A forge escapes a backslash, which a browser would otherwise take for a slash.
        if self.dialect.is_sanitized && link.href.contains('\\') {
            link.href = link.href.replace('\\', "%5C").into();
        }
        let (element, attribute) =
            if link.role == Role::Resource { ("img", "src") } else { ("a", "href") };
        let mut link = link.held_by(element, Some(attribute), self.options.details);
        if let Some(details) = &mut link.details {
            details.attributes.extend((!title.is_empty()).then(|| ("title", title.to_owned())));
            details.attributes.extend(text.map(|text| ("text", text.to_owned())));
        }
        self.state.links.push((used_at, link));
    }

    fn add_unused_definitions(&mut self, contents: &[Range<usize>]) {
        let (text, body_start, links) = (self.text, self.body_start(), &mut self.state.links);
        let used: HashSet<_> = links.iter().filter_map(|(_, link)| link.span).collect();
        for href in destination::of_definitions(text, &text[body_start..], contents) {
            let span = Span::of(href, text);
            if !used.contains(&span) {
                links.push((span.start as usize, Link::new(href, span, Role::Unchecked)));
            }
        }
    }

    fn start_heading(&mut self, level: u8, start: usize) {
        self.end_heading(start);
        if !self.is_hidden() {
            self.state.heading =
                Some(OpenHeading { level, start, text: String::new(), collected: String::new() });
        }
    }

    fn heading_text(&mut self, text: &str) {
        let is_hidden = self.is_hidden();
        let Some(heading) = &mut self.state.heading else { return };
        if !is_hidden {
            heading.text.push_str(text);
        }
        if self.dialect.slugs == SlugRule::Comrak {
            heading.collected.push_str(text);
        }
    }

    fn end_heading(&mut self, end: usize) {
        let state = &mut self.state;
        let Some(OpenHeading { level, start, text, collected }) = state.heading.take() else {
            return;
        };
        let element = HEADING_ELEMENTS[usize::from(level) - 1];
        let span = Span::new(start..start + self.text[start..end].trim_ascii_end().len());
        let (slug, other_spelling) = state.slugs.next(&text, &collected, self.dialect.slugs);
        for name in [slug].into_iter().chain(other_spelling).filter(|name| !name.is_empty()) {
            state.anchors.push(Anchor { name: name.into(), kind: AnchorKind::Id, element, span });
        }
        if self.options.details && state.title.is_none() {
            state.title = Some(text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }

    /// Reads the block of HTML, or the one inline tag, at `range`.
    fn html(&mut self, range: Range<usize>) -> Result<(), LimitExceeded> {
        let offset = range.start;
        let html = embedded_html::without_quote_markers(&self.text[range], self.state.quote_depth);
        if !self.dialect.is_sanitized {
            return self.add_html_links(&html, offset, |_| true);
        }
        for piece in embedded_html::pieces(&html, self.state.in_comment) {
            match piece {
                Piece::Text(range) if self.state.heading.is_some() => {
                    self.heading_text(&attribute_value(&html, Span::new(range)));
                }
                Piece::Comment { content, end } => {
                    self.state.in_comment = end.is_none();
                    if let Some(end) = end {
                        self.state.switches.comment(content, offset + end, self.text);
                    }
                }
                Piece::Start(tag) => self.start_tag(&tag, &html, offset)?,
                Piece::End { name, end } if heading_level(name).is_some() => {
                    self.end_heading(offset + end);
                }
                Piece::Text(_) | Piece::End { .. } => {}
            }
        }
        Ok(())
    }

    /// Takes a tag of `html`, which is at `offset` in the file.
    fn start_tag(
        &mut self,
        tag: &StartTag<'_>,
        html: &str,
        offset: usize,
    ) -> Result<(), LimitExceeded> {
        let start = tag.range.start;
        if let Some(level) = heading_level(tag.name) {
            self.start_heading(level, offset + start);
        }
        // A forge's script finds a `name` on any element, where a browser looks only at `a`.
        for (kind, value) in [(AnchorKind::Id, tag.id), (AnchorKind::Name, tag.anchor_name)] {
            let Some(value) = value.filter(|value| value.start < value.end) else { continue };
            let name = attribute_value(html, value);
            let name =
                if self.dialect.lowercases_anchors { name.to_lowercase() } else { name.into() };
            let element = &self.text[offset + start + 1..][..tag.name.len()];
            let span = shifted(value, offset);
            self.state.anchors.push(Anchor { name: name.into(), kind, element, span });
        }
        if tag.urls.is_empty() {
            return Ok(());
        }
        self.add_html_links(&html[tag.range.clone()], offset + start, |span| {
            let at = start + span.start as usize;
            tag.urls.iter().any(|value| value.start <= at && at <= value.end)
        })
    }

    /// Adds the links of `html`, which is at `offset` in the file, if `is_kept` accepts their spans.
    fn add_html_links(
        &mut self,
        html: &str,
        offset: usize,
        is_kept: impl Fn(Span) -> bool,
    ) -> Result<(), LimitExceeded> {
        let mut document = html::read(html, &self.options)?;
        if self.options.details {
            document.describe_plain_links(html);
        }
        for link in document.links {
            let Some(span) = link.span.filter(|&span| is_kept(span)) else { continue };
            // The document's local bases stay behind, so no link may point into them.
            let base = LinkBase::Document;
            let link = Link { span: Some(shifted(span, offset)), base, ..link.into_owned() };
            self.state.links.push((offset + span.start as usize, link));
        }
        Ok(())
    }

    fn finish(mut self, mut remarks: Vec<Remark>, lists_each_use: bool) -> Document<'a> {
        self.end_heading(self.text.len());
        let State { mut links, mut anchors, title, switches, footnotes, .. } = self.state;
        if self.dialect.is_sanitized {
            links.retain(|(used_at, _)| !footnotes.is_unused_at(*used_at));
            anchors.retain(|anchor| !footnotes.is_unused_at(anchor.span.start as usize));
            remarks.retain(|remark| !footnotes.is_unused_at(remark.span.start as usize));
        }
        let is_off = |span: Span| switches.is_off_at(span.start as usize);
        let marked = links.into_iter().map(|(used_at, link)| Link {
            ignored: link.ignored || switches.is_off_at(used_at) || link.span.is_some_and(is_off),
            ..link
        });
        let mut links: Vec<_> = marked.collect();
        // A definition is checked once, and is ignored only if each of its uses is.
        links.sort_by_key(|link| (link.span, link.ignored));
        if !lists_each_use {
            links.dedup_by_key(|link| link.span);
        }
        anchors.sort_by_key(|anchor| anchor.span.start);
        remarks.retain(|remark| !is_off(remark.span));
        remarks.sort_by_key(|remark| remark.span);
        remarks.dedup();
        let targets = AnchorSet::new(&anchors, |anchor| &anchor.name, |_, _| {});
        Document { links, anchors, targets, remarks, title, ..Document::default() }
    }
}

fn shifted(span: Span, offset: usize) -> Span {
    Span { start: span.start + offset as u32, end: span.end + offset as u32 }
}

/// The remark on a `[text][label]` or `[label][]` with no definition, unless its brackets mean
/// something else. `body` is the parser's text, which is at `offset` in the file.
fn undefined_reference(link: &BrokenLink<'_>, body: &str, offset: usize) -> Option<Remark> {
    let Range { start, mut end } = link.span;
    match link.link_type {
        LinkType::Reference => {}
        LinkType::Collapsed if body.get(end..)?.starts_with("[]") => end += "[]".len(),
        LinkType::Collapsed => {}
        _ => return None,
    }
    let (before, written, after) = (body.get(..start)?, body.get(start..end)?, &body[end..]);
    let text = written.trim_start_matches(['!', '[']);
    // These are `grid[0][1]`, citations such as `[1][2]`, footnotes, and `[tag][text](url)`.
    let is_index =
        before.ends_with(|last: char| last.is_ascii_alphanumeric() || "_])".contains(last));
    let is_citation = text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(']');
    let is_footnote = text.starts_with('^') || link.reference.starts_with('^');
    if is_index || is_citation || is_footnote || after.starts_with(['(', '[']) {
        return None;
    }
    let kind = RemarkKind::UndefinedReference((*link.reference).into());
    Some(Remark { kind, span: Span::new(offset + start..offset + end) })
}
