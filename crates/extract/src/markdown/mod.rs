//! The one Markdown reader. pulldown-cmark parses, and the modules here add what it leaves out:
//! the position of each URL, bare URLs, heading slugs and the HTML inside.

mod bare_urls;
mod destination;
mod embedded_html;
mod footnotes;
mod front_matter;
mod reader;
mod skim;
mod slug;
mod switches;
pub(crate) mod visible_text;

use pulldown_cmark::Options as Extensions;

pub(crate) use self::reader::read;
use self::slug::SlugRule;

/// The program that renders a Markdown file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flavor {
    /// GitHub's view of a file in a repository.
    GitHub,
    /// GitLab's view of a file in a repository.
    GitLab,
    /// A site generator, which keeps all HTML. A reference link is listed once for each use, and a
    /// definition that no link uses has [`Role::Unchecked`](crate::Role::Unchecked).
    Source,
    /// CommonMark with no extensions.
    CommonMark,
}

/// The ways in which flavors differ.
struct Dialect {
    extensions: Extensions,
    /// The lines that can open and close front matter.
    front_matter: &'static [&'static str],
    has_bare_urls: bool,
    /// Whether only a few HTML elements and attributes survive.
    is_sanitized: bool,
    slugs: SlugRule,
    /// Whether the names of HTML anchors are put in lower case.
    lowercases_anchors: bool,
}

const GFM: Extensions = Extensions::ENABLE_TABLES
    .union(Extensions::ENABLE_FOOTNOTES)
    .union(Extensions::ENABLE_STRIKETHROUGH)
    .union(Extensions::ENABLE_TASKLISTS);

const GITHUB: Dialect = Dialect {
    extensions: GFM,
    front_matter: &["---"],
    has_bare_urls: true,
    is_sanitized: true,
    slugs: SlugRule::GitHub,
    lowercases_anchors: true,
};

const GITLAB: Dialect = Dialect {
    extensions: GFM.union(Extensions::ENABLE_MATH),
    front_matter: &["---", "+++", ";;;"],
    slugs: SlugRule::Comrak,
    lowercases_anchors: false,
    ..GITHUB
};

const SOURCE: Dialect = Dialect {
    front_matter: &["---", "+++"],
    is_sanitized: false,
    lowercases_anchors: false,
    ..GITHUB
};

const COMMON_MARK: Dialect =
    Dialect { extensions: Extensions::empty(), front_matter: &[], has_bare_urls: false, ..SOURCE };

impl Flavor {
    fn dialect(self) -> &'static Dialect {
        match self {
            Self::GitHub => &GITHUB,
            Self::GitLab => &GITLAB,
            Self::Source => &SOURCE,
            Self::CommonMark => &COMMON_MARK,
        }
    }
}
