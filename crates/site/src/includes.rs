//! Server-side includes: their directives, and which file each one puts in.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use linkproof_extract::Span;
use regex::bytes::{Regex, RegexBuilder};

use crate::files::FileId;

/// How every directive starts.
pub(crate) const DIRECTIVE_START: &str = "<!--#";

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"<!--#(?:exec|include)\s.*?-->"));
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"\s(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|(\S+))"#));

fn regex(source: &str) -> Regex {
    let mut builder = RegexBuilder::new(source);
    builder.unicode(false).case_insensitive(true).dot_matches_new_line(true);
    builder.build().expect("the expression is valid")
}

/// What the host puts into the pages of a site.
#[derive(Debug, Default)]
pub struct Includes {
    /// For each file whose directives the host runs: the target of each [`Include`], in order.
    pub(crate) targets: HashMap<FileId, Vec<IncludeTarget>>,
    pub(crate) included: HashSet<FileId>,
}

impl Includes {
    /// Whether some file includes `file`. It is then a page only if a link leads to it.
    pub fn is_included(&self, file: FileId) -> bool {
        self.included.contains(&file)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum IncludeTarget {
    File(FileId),
    Missing,
    /// The host will not include it, for this reason.
    Refused(&'static str),
    /// Its text cannot be known: it is a program's output, or is not in the site.
    Unknown,
}

/// One thing that a directive puts in. A directive can name several.
pub(crate) struct Include<'a> {
    pub(crate) directive: Span,
    pub(crate) kind: IncludeKind,
    /// A slice of the text.
    pub(crate) value: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IncludeKind {
    /// `virtual`
    Url,
    /// `file`
    Path,
    /// `cgi` or `cmd`
    Program,
}

/// The includes of a text. The host finds them anywhere, even in a script or a comment.
pub(crate) fn includes_in(text: &str) -> impl Iterator<Item = Include<'_>> {
    DIRECTIVE.find_iter(text.as_bytes()).flat_map(|directive| {
        let attributes = &text[directive.start()..directive.end() - "-->".len()];
        ATTRIBUTE.captures_iter(attributes.as_bytes()).filter_map(move |attribute| {
            let kind = match &attribute[1].to_ascii_lowercase()[..] {
                b"virtual" => IncludeKind::Url,
                b"file" => IncludeKind::Path,
                b"cgi" | b"cmd" => IncludeKind::Program,
                _ => return None,
            };
            let value = &attributes[attribute.iter().skip(2).flatten().next()?.range()];
            Some(Include { directive: Span::new(directive.range()), kind, value })
        })
    })
}
