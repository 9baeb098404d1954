//! Where a request for a URL ends.

use url::{ParseError, Url};

use crate::url::site_url::is_local;
use crate::{Answer, FileId, Source};

/// The most redirects that are followed: as many as browsers follow.
pub const MAX_REDIRECTS: usize = 20;
/// A rule that repeats its splat makes a URL grow without end.
const MAX_LOCATION_BYTES: usize = 32 << 10;

/// One of a graph's distinct [`Target`]s. The number differs from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetId(pub(crate) u32);

impl TargetId {
    /// Marks the URL that is a file's own path and gives that file. Most targets are such, and need
    /// nothing stored.
    const IS_FILE: u32 = 1 << 31;

    pub(crate) fn of_file(file: FileId) -> Self {
        Self(file.0 | Self::IS_FILE)
    }

    #[inline]
    pub(crate) fn as_file(self) -> Option<FileId> {
        (self.0 & Self::IS_FILE != 0).then_some(FileId(self.0 & !Self::IS_FILE))
    }
}

/// What asking for a URL gives.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// How the request ends.
    pub outcome: Outcome,
    /// The URL that was asked for, unless it is a file's own path or there is none.
    pub url: Option<&'a str>,
    pub(crate) detour: Option<&'a Detour>,
}

/// What only some targets have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detour {
    /// The URL, if the parser spells it differently from the memo's key.
    pub(crate) url: Option<String>,
    pub(crate) redirects: Vec<String>,
    /// The fragment of the last `Location` that had one. It replaces the link's.
    pub(crate) fragment: Option<String>,
    /// Whether the way led through a rule's fixed target, which is a link in its own right.
    pub(crate) has_fixed_hop: bool,
}

/// How a request ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// At a file of the site.
    File(FileId),
    /// At the file that answers for whatever is missing.
    Fallback(FileId),
    /// At nothing.
    Missing,
    /// Never.
    Loop,
    /// Where this run cannot see.
    NoVerdict,
    /// A relative link left the site's path.
    Outside,
    /// On another site, or in another scheme.
    External,
    /// At a `tel:` or `mailto:` address.
    Contact,
    /// On the visitor's own machine.
    Local,
    /// It is never made, since the URL does not parse.
    Invalid(ParseError),
}

impl<'a> Target<'a> {
    /// Each URL that the host redirected to, in order.
    pub fn redirects(self) -> &'a [String] {
        self.detour.map_or(&[], |detour| &detour.redirects)
    }

    /// The fragment that a redirect put in place of the link's.
    #[inline]
    pub(crate) fn fragment(self) -> Option<&'a str> {
        self.detour?.fragment.as_deref()
    }
}

/// Asks the host for the URL that is written `text`, and follows its redirects.
pub(crate) fn request(
    source: &dyn Source,
    text: &str,
    is_relative: bool,
) -> (Outcome, Option<Box<Detour>>) {
    let url = match Url::parse(text) {
        Ok(url) => url,
        Err(error) => return (Outcome::Invalid(error), None),
    };
    let mut detour =
        Detour { url: (url.as_str() != text).then(|| url.to_string()), ..Detour::default() };
    let url = source.site_url().unalias(&url).unwrap_or(url);
    let outcome = follow(source, url, is_relative, &mut detour);
    let has_detour = detour.url.is_some() || !detour.redirects.is_empty();
    (outcome, has_detour.then(|| Box::new(detour)))
}

fn follow(source: &dyn Source, mut url: Url, is_relative: bool, detour: &mut Detour) -> Outcome {
    loop {
        if !source.site_url().is_on_origin(&url) || (url.scheme() == "file" && !is_relative) {
            return match url.scheme() {
                "tel" | "mailto" if detour.redirects.is_empty() => Outcome::Contact,
                _ if is_local(&url) => Outcome::Local,
                _ => Outcome::External,
            };
        }
        let (location, is_fixed) = match source.answer(&url) {
            Answer::File(file) => return Outcome::File(file),
            Answer::Fallback(file) => return Outcome::Fallback(file),
            Answer::Missing => return Outcome::Missing,
            Answer::NoVerdict | Answer::DeadRewrite { .. } => return Outcome::NoVerdict,
            Answer::Outside if is_relative && detour.redirects.is_empty() => {
                return Outcome::Outside;
            }
            Answer::Outside => return Outcome::External,
            Answer::Redirect { location, .. }
                if detour.redirects.len() == MAX_REDIRECTS
                    || location.len() > MAX_LOCATION_BYTES =>
            {
                return Outcome::Loop;
            }
            Answer::Redirect { location, is_fixed } => (location, is_fixed),
        };
        detour.has_fixed_hop |= is_fixed;
        url = match url.join(&location) {
            Ok(next) => next,
            Err(_) if is_fixed => return Outcome::NoVerdict,
            Err(_) => return Outcome::Missing,
        };
        detour.redirects.push(url.to_string());
        detour.fragment = url.fragment().map(str::to_owned).or(detour.fragment.take());
        url.set_fragment(None);
    }
}
