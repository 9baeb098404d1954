//! A page with the text of its server-side includes put in, as a browser gets it.

use std::borrow::Cow;
use std::io;

use encoding_rs::{Encoding, UTF_8};
use linkproof_extract::{
    Decoded, Document, Format, Link, LinkBase, Remark, RemarkKind, Role, Span, decode,
};

use crate::files::FileId;
use crate::files::read_buffer::ReadBuffer;
use crate::includes::{DIRECTIVE_START, IncludeTarget, Includes, includes_in};
use crate::source::Source;

/// As deep as Apache nests includes.
const MAX_DEPTH: usize = 10;
const MAX_INCLUDES: usize = 1000;
const MAX_INCLUDED_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SpliceError {
    #[error("its includes are over the nesting limit of {MAX_DEPTH} levels, at {0}")]
    Depth(String),
    #[error("it is over the limit of {MAX_INCLUDES} includes")]
    Count,
    #[error("its includes are over the limit of {} MiB", MAX_INCLUDED_BYTES >> 20)]
    Size,
    #[error("it includes {0}: {1}")]
    Unreadable(String, io::Error),
}

/// Where each part of a spliced text is written.
#[derive(Clone, Debug)]
pub struct Splices {
    parts: Vec<Part>,
    encoding: &'static Encoding,
    /// Whether something is put in that cannot be seen, and may have anchors.
    pub(crate) has_unknown_text: bool,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    /// Where it starts in the spliced text.
    start: u32,
    file: FileId,
    in_file: Span,
    /// For a part of another file, the offset of the page's directive that leads to it.
    directive: Option<u32>,
}

impl Splices {
    /// The file in which `span` of the spliced text starts, and its place in that file's text.
    pub fn origin(&self, span: Span) -> (FileId, Span) {
        let part = self.part_at(span.start);
        let in_file =
            |offset: u32| part.in_file.end.min(part.in_file.start + (offset - part.start));
        (part.file, Span { start: in_file(span.start), end: in_file(span.end) })
    }

    /// The offset in the page's own text for one in the spliced text. Included text is at its directive.
    pub(super) fn offset_in_page(&self, offset: u32) -> u32 {
        let own = || self.origin(Span { start: offset, end: offset }).1.start;
        self.part_at(offset).directive.unwrap_or_else(own)
    }

    fn part_at(&self, offset: u32) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.start <= offset) - 1]
    }

    /// The text of one of the files. The host joins bytes, so a page's legacy encoding holds for all.
    pub(crate) fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        let content_type = format!("text/html; charset={}", self.encoding.name());
        decode(bytes, Format::Html, (self.encoding != UTF_8).then_some(&content_type)).text
    }
}

/// A page's text with its includes in the place of their directives.
#[derive(Debug)]
pub(crate) struct SplicedText {
    /// The text of the page's own file.
    pub(super) own_text: String,
    pub(crate) splices: Splices,
    pub(super) text: String,
    failures: Vec<Failure>,
}

/// An include that the host cannot make. Its directive stays in the text.
#[derive(Debug)]
struct Failure {
    /// Of its path, in the spliced text.
    span: Span,
    /// The URL of the file that holds it.
    base: String,
    target: IncludeTarget,
}

impl SplicedText {
    pub(crate) fn new(
        source: &dyn Source,
        includes: &Includes,
        page: FileId,
        Decoded { text, encoding, .. }: Decoded<'_>,
    ) -> Result<Self, SpliceError> {
        let splices = Splices { parts: Vec::new(), encoding, has_unknown_text: false };
        let spliced =
            Self { own_text: text.to_string(), splices, text: String::new(), failures: Vec::new() };
        let mut splicer = Splicer { source, includes, spliced, count: 0, bytes: 0 };
        splicer.add_file(page, &text, 0, None)?;
        Ok(splicer.spliced)
    }

    /// Adds what the directives mean to the facts of the spliced text.
    pub(super) fn amend<'a>(&'a self, document: &mut Document<'a>) {
        // The host fills in a variable there.
        for link in document.links.iter_mut().filter(|link| link.href.contains(DIRECTIVE_START)) {
            link.role = Role::Unchecked;
        }
        for &Failure { span, ref base, target } in &self.failures {
            if let IncludeTarget::Refused(why) = target {
                document
                    .remarks
                    .push(Remark { kind: RemarkKind::InvalidRule(why.to_owned()), span });
                continue;
            }
            let mut link = Link::new(&self.text[span.range()], span, Role::Resource);
            link.base = LinkBase::Local(document.local_bases.len() as u32);
            document.local_bases.push(base.clone());
            document.links.push(link);
        }
    }
}

struct Splicer<'a> {
    source: &'a dyn Source,
    includes: &'a Includes,
    spliced: SplicedText,
    count: usize,
    bytes: usize,
}

impl Splicer<'_> {
    /// Adds the `text` of `file`, which is `depth` includes below the page's `directive`.
    fn add_file(
        &mut self,
        file: FileId,
        text: &str,
        depth: usize,
        directive: Option<u32>,
    ) -> Result<(), SpliceError> {
        let add_part = |spliced: &mut SplicedText, in_file: Span| {
            let start = spliced.text.len() as u32;
            spliced.splices.parts.push(Part { start, file, in_file, directive });
            spliced.text += &text[in_file.range()];
        };
        let targets = self.includes.targets.get(&file).into_iter().flatten();
        let mut done = 0;
        for (&target, include) in targets.zip(includes_in(text)) {
            self.count += 1;
            if self.count > MAX_INCLUDES {
                return Err(SpliceError::Count);
            }
            self.count_bytes(include.directive.range().len())?;
            let Span { start, end } = include.directive;
            add_part(&mut self.spliced, Span { start: done.min(start), end: start });
            done = end;
            match target {
                IncludeTarget::File(included) => {
                    self.include(included, depth + 1, directive.unwrap_or(start))?;
                }
                IncludeTarget::Unknown => {
                    self.spliced.splices.has_unknown_text = true;
                    add_part(&mut self.spliced, include.directive);
                }
                IncludeTarget::Missing | IncludeTarget::Refused(_) => {
                    let value = Span::of(include.value, text);
                    let shift = |offset: u32| self.spliced.text.len() as u32 + (offset - start);
                    let span = Span { start: shift(value.start), end: shift(value.end) };
                    let base = self.source.url(file).map(String::from).unwrap_or_default();
                    self.spliced.failures.push(Failure { span, base, target });
                    add_part(&mut self.spliced, include.directive);
                }
            }
        }
        add_part(&mut self.spliced, Span::new(done as usize..text.len()));
        Ok(())
    }

    fn include(&mut self, file: FileId, depth: usize, directive: u32) -> Result<(), SpliceError> {
        let path = || self.source.path(file).into_owned();
        if depth > MAX_DEPTH {
            return Err(SpliceError::Depth(path()));
        }
        let mut buffer = ReadBuffer::default();
        let bytes = self.source.read(file, &mut buffer);
        let bytes = bytes.map_err(|cause| SpliceError::Unreadable(path(), cause))?;
        self.count_bytes(bytes.len())?;
        self.add_file(file, &self.spliced.splices.decode(bytes), depth, Some(directive))
    }

    fn count_bytes(&mut self, added: usize) -> Result<(), SpliceError> {
        self.bytes += added;
        if self.bytes > MAX_INCLUDED_BYTES { Err(SpliceError::Size) } else { Ok(()) }
    }
}
