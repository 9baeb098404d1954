//! A correction for a link, as data. The help line, the JSON report and `fix` all use it.

use linkproof_site::up_to;

use crate::syntax::without_markup_extension;

/// A change that would repair a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suggestion {
    /// The change.
    pub change: Change,
    /// Whether it follows from facts alone. Otherwise it is a guess, which a person should check.
    pub is_certain: bool,
    /// Whether the link starts at its source file's directory, and not at its page's URL.
    pub(crate) is_from_source_directory: bool,
    /// For an absolute link into the repository, the URL that the change's path continues.
    pub(crate) branch_url: Option<String>,
}

impl Suggestion {
    /// The link `href` with the change made. An absolute link into the repository stays absolute.
    pub fn apply_to(&self, href: &str) -> String {
        self.branch_url.clone().unwrap_or_default() + &self.change.apply_to(href)
    }
}

/// The part of a link that changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The fragment becomes the name of this anchor.
    Anchor(String),
    /// Everything before the query and the fragment becomes this URL path, which starts with `/`.
    Path(String),
    /// Both change, as for a link to a renamed heading of a page that moved.
    PathAndAnchor {
        /// As in [`Self::Path`].
        path: String,
        /// As in [`Self::Anchor`].
        anchor: String,
    },
    /// This scheme goes in front: `https://` or `mailto:`.
    Scheme(&'static str),
    /// The whole link becomes this absolute URL.
    Url(String),
}

impl Change {
    pub(super) fn to(path: String, anchor: Option<String>) -> Self {
        match anchor {
            Some(anchor) => Self::PathAndAnchor { path, anchor },
            None => Self::Path(path),
        }
    }

    /// The link `href` with the change made.
    pub fn apply_to(&self, href: &str) -> String {
        let href = href.trim();
        // MyST and Antora write `#a.md` for a link to a source file that they cannot find.
        let is_source = |link: &&str| without_markup_extension(up_to(link, *b"#")).is_some();
        let unresolved = href.strip_prefix('#').filter(is_source);
        match self {
            Self::Anchor(name) => format!("{}#{name}{}", up_to(href, *b"#"), text_directive(href)),
            Self::Path(path) => {
                let href = unresolved.unwrap_or(href);
                [path, &href[up_to(href, *b"?#").len()..]].concat()
            }
            Self::PathAndAnchor { path, anchor } => {
                Self::Anchor(anchor.clone()).apply_to(&Self::Path(path.clone()).apply_to(href))
            }
            Self::Scheme(scheme) => [scheme, href].concat(),
            Self::Url(url) => url.clone(),
        }
    }
}

/// The end of the link's fragment that names a text to highlight, from its `:~:` on.
pub(crate) fn text_directive(href: &str) -> &str {
    let fragment = &href[up_to(href, *b"#").len()..];
    fragment.find(":~:").map_or("", |start| &fragment[start..])
}

/// A line of help, and the suggestion that it describes.
#[derive(Clone, Debug)]
pub(crate) struct Help {
    pub(crate) text: String,
    pub(crate) suggestion: Option<Suggestion>,
    /// Whether it reads the link from the place that its page had before a move.
    pub(super) is_before_move: bool,
}

impl Help {
    pub(super) fn certain(text: String, change: Change) -> Self {
        let suggestion = Suggestion {
            change,
            is_certain: true,
            is_from_source_directory: false,
            branch_url: None,
        };
        Self { text, suggestion: Some(suggestion), is_before_move: false }
    }

    pub(super) fn guess(text: String, change: Change) -> Self {
        Self::certain(text, change).certain_if(false)
    }

    pub(super) fn without_suggestion(text: impl Into<String>) -> Self {
        Self { text: text.into(), suggestion: None, is_before_move: false }
    }

    pub(crate) fn certain_change(&self) -> Option<&Change> {
        let suggestion = self.suggestion.as_ref()?;
        suggestion.is_certain.then_some(&suggestion.change)
    }

    /// Turns the suggestion into a guess unless `is_certain`.
    pub(super) fn certain_if(mut self, is_certain: bool) -> Self {
        if let Some(suggestion) = &mut self.suggestion {
            suggestion.is_certain &= is_certain;
        }
        self
    }
}
