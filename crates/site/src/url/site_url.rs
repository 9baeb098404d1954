//! Where a site is published.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

use crate::url::path::canonical_path;

/// Stands in for an origin that is not known, and is never shown. RFC 2606 reserves the name.
const UNKNOWN_ORIGIN: &str = "https://0.linkproof.invalid";

/// The URL of a site's root directory, or its path alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteUrl {
    root: Url,
    /// Whether `http:` and `https:` lead to the same site.
    either_scheme: bool,
    /// Another address whose links mean the same files.
    alias: Option<Box<SiteUrl>>,
}

/// A value that is no site URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}; a site URL looks like https://example.org/docs/ or /docs/")]
pub struct BadSiteUrl(String);

impl SiteUrl {
    /// The site under `root`, a directory's URL, on exactly that origin.
    pub fn exactly(root: Url) -> Self {
        Self { root, either_scheme: false, alias: None }
    }

    /// The same site, which links may also name by `alias`, as a preview's name the real site.
    #[must_use]
    pub fn also_at(self, alias: Option<Self>) -> Self {
        Self { alias: alias.filter(Self::has_origin).map(Box::new), ..self }
    }

    /// `url` at this site's own address, if it is under the alias.
    pub fn unalias(&self, url: &Url) -> Option<Url> {
        let alias = self
            .alias
            .as_ref()
            .filter(|alias| alias.is_on_origin(url) && !self.is_on_origin(url))?;
        let (path, query) = (alias.relative_path(url.path())?, &url[url::Position::AfterPath..]);
        Url::parse(&[self.root.as_str(), path, query].concat()).ok()
    }

    /// The site at `path` on the origin of `url`. A host serves it under both HTTP schemes, or
    /// redirects from one to the other.
    pub(crate) fn at(url: &Url, path: &str) -> Self {
        let mut root = url.clone();
        root.set_path(&format!("{}/", path.trim_end_matches('/')));
        root.set_query(None);
        root.set_fragment(None);
        Self { root, either_scheme: true, alias: None }
    }

    /// The URL of the root directory. If the origin is not known, it has a stand-in that
    /// [`Self::display`] takes off again.
    pub fn root(&self) -> &Url {
        &self.root
    }

    /// Whether more than the path is known.
    pub fn has_origin(&self) -> bool {
        self.display(self.root.as_str()) == self.root.as_str()
    }

    /// `url` as users see it: root-relative if it is on the site and the origin is not known.
    pub fn display<'a>(&self, url: &'a str) -> &'a str {
        url.strip_prefix(UNKNOWN_ORIGIN).filter(|path| path.starts_with('/')).unwrap_or(url)
    }

    /// The URL that [`Self::display`] gave as `shown`.
    pub fn parse_displayed(&self, shown: &str) -> Option<Url> {
        let origin = if shown.starts_with('/') { UNKNOWN_ORIGIN } else { "" };
        Url::parse(&[origin, shown].concat()).ok()
    }

    /// Whether the site's host answers for `url`.
    pub fn is_on_origin(&self, url: &Url) -> bool {
        let is_same_scheme = url.scheme() == self.root.scheme()
            || (self.either_scheme && matches!(url.scheme(), "http" | "https"));
        is_same_scheme && url.host() == self.root.host() && url.port() == self.root.port()
    }

    /// What is left of a URL's path after the site's own, if it is under that. `/docs` counts as
    /// under `/docs/`.
    pub fn relative_path<'a>(&self, path: &'a str) -> Option<&'a str> {
        let mut rest = path;
        for own in self.root.path().split('/').filter(|segment| !segment.is_empty()) {
            let segments = rest.trim_start_matches('/');
            let (segment, after) = segments.split_at(segments.find('/').unwrap_or(segments.len()));
            if segment != own && canonical_path(segment) != canonical_path(own) {
                return None;
            }
            rest = after;
        }
        Some(rest.trim_start_matches('/'))
    }
}

impl Default for SiteUrl {
    fn default() -> Self {
        Self::at(&Url::parse(UNKNOWN_ORIGIN).expect("the stand-in is a URL"), "/")
    }
}

impl FromStr for SiteUrl {
    type Err = BadSiteUrl;

    fn from_str(text: &str) -> Result<Self, BadSiteUrl> {
        let is_path = text.starts_with('/') && !text.starts_with("//");
        let parsed = if is_path { Self::default().root.join(text) } else { Url::parse(text) };
        let fault = match parsed {
            Err(url::ParseError::RelativeUrlWithoutBase) => {
                "it starts with neither a scheme nor a slash".to_owned()
            }
            Err(error) => error.to_string(),
            Ok(url) if !matches!(url.scheme(), "http" | "https") => {
                "its scheme is not http or https".to_owned()
            }
            Ok(url) if url.query().is_some() || url.fragment().is_some() => {
                "it has a query or a fragment".to_owned()
            }
            Ok(url) if !url.username().is_empty() || url.password().is_some() => {
                "it holds credentials".to_owned()
            }
            Ok(url) => return Ok(Self::at(&url, url.path())),
        };
        Err(BadSiteUrl(fault))
    }
}

impl fmt::Display for SiteUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.display(self.root.as_str()))
    }
}

/// Whether `url` names something on the visitor's own machine.
pub(crate) fn is_local(url: &Url) -> bool {
    match (url.scheme(), url.host()) {
        ("file", _) => true,
        ("http" | "https", Some(Host::Domain(name))) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        ("http" | "https", Some(Host::Ipv4(address))) => {
            address.is_loopback() || address.is_unspecified()
        }
        ("http" | "https", Some(Host::Ipv6(address))) => {
            address.to_canonical().is_loopback() || address.is_unspecified()
        }
        // A drive letter parses as a scheme.
        (scheme, _) => scheme.len() == 1 && url.path().starts_with(['/', '\\']),
    }
}
