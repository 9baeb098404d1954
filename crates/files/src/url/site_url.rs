//! Where a site is published.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

use super::path::canonical_path;
use super::path_prefix::{PathPrefix, PathPrefixes};
use super::plain_url::host_of_plain_url;

/// A placeholder for an unknown origin, which is never shown. RFC 2606 reserves the name.
const UNKNOWN_ORIGIN: &str = "https://0.linkproof.invalid";

/// The URL of a site's root directory, or its path alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteUrl {
    root: Url,
    /// Whether `http:` and `https:`, a leading `www.` and a trailing dot all lead to this site, as
    /// they do for a published address.
    has_twins: bool,
    /// Another address whose links mean the same files.
    alias: Option<Box<SiteUrl>>,
    shared_origin: Option<Box<SharedOrigin>>,
    /// The URLs of the builds that are mounted on other origins.
    other_origins: Vec<SiteUrl>,
}

/// The paths on the site's origin that belong to the site or to other deploys. The longest matching
/// prefix decides.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SharedOrigin {
    /// The site's path, and those of its mounts.
    own: PathPrefixes,
    external: PathPrefixes,
}

/// The error for a value that is not a site URL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}; a site URL looks like https://example.org/docs/ or /docs/")]
pub struct BadSiteUrl(String);

/// An external prefix that would leave nothing of a build to check.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the external prefix {0} is the path of the site itself, or of a mount")]
pub struct OwnPathIsExternal(PathPrefix);

impl SiteUrl {
    /// The site under `root`, a directory's URL, on exactly that origin.
    pub fn exactly(root: Url) -> Self {
        Self { root, has_twins: false, alias: None, shared_origin: None, other_origins: Vec::new() }
    }

    /// Adds an `alias` by which links may also name the site. A preview's pages link to the
    /// production address, for example.
    #[must_use]
    pub fn also_at(self, alias: Option<Self>) -> Self {
        Self { alias: alias.filter(Self::has_origin).map(Box::new), ..self }
    }

    /// The same site, with the paths of its mounts and those that other deploys own.
    ///
    /// # Errors
    ///
    /// If a path is both the site's and external.
    pub fn sharing_origin(
        self,
        mounts: Vec<PathPrefix>,
        external: &[PathPrefix],
    ) -> Result<Self, OwnPathIsExternal> {
        if mounts.is_empty() && external.is_empty() {
            return Ok(self);
        }
        let own: PathPrefixes =
            mounts.into_iter().chain([PathPrefix::of(self.root.path())]).collect();
        for prefix in external {
            if own.longest_covering(prefix.as_str()) == Some(prefix.as_str().len()) {
                return Err(OwnPathIsExternal(prefix.clone()));
            }
        }
        let shared = SharedOrigin { own, external: external.iter().cloned().collect() };
        Ok(Self { shared_origin: Some(Box::new(shared)), ..self })
    }

    /// The same site, with builds on other origins that are checked along with it.
    #[must_use]
    pub fn with_other_origins(self, other_origins: Vec<Self>) -> Self {
        Self { other_origins, ..self }
    }

    /// The URLs of the builds that are mounted on other origins.
    pub fn other_origins(&self) -> &[Self] {
        &self.other_origins
    }

    /// Whether `url` is on the site's origin, or on that of a mounted build.
    pub fn is_on_any_origin(&self, url: &Url) -> bool {
        self.is_on_origin(url) || self.other_origins.iter().any(|other| other.is_on_origin(url))
    }

    /// Whether an external prefix gives this path of the origin to another deploy.
    pub fn is_external_path(&self, path: &str) -> bool {
        self.shared_origin.as_ref().is_some_and(|shared| {
            let external = shared.external.longest_covering(path);
            external.is_some() && external > shared.own.longest_covering(path)
        })
    }

    /// Whether some paths of the origin belong to other deploys.
    pub fn has_external_paths(&self) -> bool {
        self.shared_origin.as_ref().is_some_and(|shared| !shared.external.is_empty())
    }

    /// `url` at this site's own address, if it names the site by a twin host or by the alias.
    pub fn unalias(&self, url: &Url) -> Option<Url> {
        if self.is_on_any_origin(url) {
            return None;
        }
        let mut sites = std::iter::once(self).chain(&self.other_origins);
        if let Some(site) = sites.find(|site| site.is_on_twin(url)) {
            let mut own = url.clone();
            own.set_host(site.root.host_str()).ok()?;
            return Some(own);
        }
        let alias = self.alias.as_ref()?;
        if !alias.is_on_origin(url) && !alias.is_on_twin(url) {
            return None;
        }
        let (path, query) = (alias.relative_path(url.path())?, &url[url::Position::AfterPath..]);
        Url::parse(&[self.root.as_str(), path, query].concat()).ok()
    }

    /// Whether the host of `url` differs from the site's by at most `www.` and a trailing dot.
    fn is_on_twin(&self, url: &Url) -> bool {
        self.has_twins
            && matches!(url.scheme(), "http" | "https")
            && url.port() == self.root.port()
            && url.domain().is_some_and(|domain| self.has_similar_domain(domain))
    }

    fn has_similar_domain(&self, domain: &str) -> bool {
        fn bare(domain: &str) -> &str {
            let domain = domain.strip_suffix('.').unwrap_or(domain);
            domain.strip_prefix("www.").unwrap_or(domain)
        }
        self.root.domain().is_some_and(|own| bare(own) == bare(domain))
    }

    /// A shortcut for the commonest external link: whether `url` needs no parsing, and is neither on
    /// a host of this site nor on the visitor's machine. `false` only means that it must be parsed.
    pub fn is_plainly_elsewhere(&self, url: &str) -> bool {
        let mut sites = [self].into_iter().chain(self.alias.as_deref()).chain(&self.other_origins);
        host_of_plain_url(url).is_some_and(|host| {
            !host.ends_with("localhost") && !sites.any(|site| site.has_similar_domain(host))
        })
    }

    /// The site at `path` on the origin of `url`. A host serves it under both HTTP schemes, or
    /// redirects from one to the other.
    pub fn at(url: &Url, path: &str) -> Self {
        let mut root = url.clone();
        root.set_path(&format!("{}/", path.trim_end_matches('/')));
        root.set_query(None);
        root.set_fragment(None);
        Self { root, has_twins: true, alias: None, shared_origin: None, other_origins: Vec::new() }
    }

    /// The URL of the root directory. An unknown origin is a placeholder here, which
    /// [`Self::display`] removes.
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
            || (self.has_twins && matches!(url.scheme(), "http" | "https"));
        is_same_scheme && url.host() == self.root.host() && url.port() == self.root.port()
    }

    /// The rest of a URL's path after the site's path, if it is under that. `/docs` counts as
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

    /// As [`Self::relative_path`], and also for the path of a mount beside the site, which then
    /// starts with `../`.
    pub fn served_path<'a>(&self, path: &'a str) -> Option<Cow<'a, str>> {
        if let Some(relative) = self.relative_path(path) {
            return Some(Cow::Borrowed(relative));
        }
        self.shared_origin.as_ref()?.own.longest_covering(path)?;
        let mut own = self.root.path().split('/').filter(|segment| !segment.is_empty()).peekable();
        let mut rest = path.trim_start_matches('/');
        while let Some((segment, after)) = rest.split_once('/')
            && own.next_if(|own| canonical_path(own) == canonical_path(segment)).is_some()
        {
            rest = after.trim_start_matches('/');
        }
        Some(Cow::Owned("../".repeat(own.count()) + rest))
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
pub fn is_local(url: &Url) -> bool {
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
