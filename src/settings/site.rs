//! The site that a run reads, and the previous deploy that it is compared with.

use std::fmt;
use std::path::{Path, PathBuf};

use linkproof_files::without_secrets;
use linkproof_site::is_markdown;
use url::Url;

use super::options::Options;
use super::values::{as_url, may_hold_credentials};
use crate::Error;
use crate::files::destination::STANDARD_STREAM;

#[derive(Clone, Debug)]
pub(crate) enum Site {
    /// The project's build directory, which is yet to be found.
    Inferred,
    Directory(PathBuf),
    /// A site to crawl.
    Served(RemoteUrl),
    /// The repository's Markdown.
    Repository,
}

#[derive(Clone, Debug)]
pub(crate) enum PreviousDeploy {
    /// A directory, a graph, a sitemap or a list of URLs.
    Stored(PathBuf),
    /// A git revision, which the repository's Markdown is compared with.
    Revision(String),
    /// The live site, or its sitemap.
    Served(RemoteUrl),
}

impl fmt::Display for PreviousDeploy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(path) if path == STANDARD_STREAM => write!(formatter, "standard input"),
            Self::Stored(path) => write!(formatter, "{}", path.display()),
            Self::Revision(revision) => write!(formatter, "the revision {revision}"),
            // A user name, a password or a query could be a secret.
            Self::Served(RemoteUrl { url, .. }) => {
                write!(formatter, "{}{}", url.origin().ascii_serialization(), url.path())
            }
        }
    }
}

/// A URL that the run will request.
#[derive(Clone)]
pub(crate) struct RemoteUrl {
    pub(crate) url: Url,
    /// The config that chose the URL, if it is not trusted to name a private address.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub(crate) untrusted_config: Option<PathBuf>,
}

/// Decides between a site and Markdown, and tells which. Afterwards the Markdown's paths are in
/// `markdown`, and the options of the other kind of run are gone from `config`.
pub(super) fn choose_markdown(given: &mut Options, config: &mut Options) -> bool {
    let is_markdown_file = |path: &PathBuf| {
        is_markdown(path.as_os_str().as_encoded_bytes()) && !path.is_dir() && as_url(path).is_none()
    };
    let is_default = config.markdown.is_some() && config.site.is_none();
    let is_chosen = match &given.site {
        _ if given.markdown.is_some() => true,
        Some(path) => is_markdown_file(path),
        None => is_default,
    };
    if is_chosen != is_default {
        (config.since, config.output, config.graph) = (None, None, None);
    }
    if is_chosen {
        let mut paths = given.markdown.take().unwrap_or_default();
        paths.extend(given.site.take().into_iter().chain(given.more_paths.drain(..)));
        given.markdown = Some(paths).filter(|paths| !paths.is_empty());
        config.markdown.get_or_insert_default();
        (config.site, config.sources) = (None, Vec::new());
    } else {
        config.markdown = None;
    }
    is_chosen
}

/// Refuses the flags that describe a built site. A config may have them, for its other run.
pub(super) fn refuse_site_flags(given: &Options) -> Result<(), Error> {
    let flags = [
        ("--site-url", given.site_url.is_some()),
        ("--host", given.host.is_some()),
        ("--mount", !given.mount.is_empty()),
        ("--external-prefix", !given.external_prefix.is_empty()),
        ("--index-file", !given.index_file.is_empty()),
        ("--header", !given.header.is_empty()),
        ("--url-attribute", !given.url_attribute.is_empty()),
        ("--sources", !given.sources.is_empty()),
    ];
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => Err(Error::FlagOfBuiltSite(flag)),
        None => Ok(()),
    }
}

impl Site {
    /// `untrusted_config` is the config that chose the site, if it was loaded automatically.
    pub(super) fn new(options: &Options, untrusted_config: Option<&Path>) -> Result<Self, Error> {
        if options.markdown.is_some() {
            return Ok(Self::Repository);
        }
        if !options.more_paths.is_empty() {
            return Err(Error::InvalidOptions(
                "only one site can be checked at a time; for the Markdown in several paths, pass --markdown",
            ));
        }
        let Some(site) = &options.site else { return Ok(Self::Inferred) };
        match RemoteUrl::parse(site, untrusted_config) {
            Some(url) => url.map(Self::Served).map_err(Error::InvalidStartUrl),
            None if is_mistyped_url(site) => Err(Error::InvalidOptions(
                "the site is neither a directory nor a URL that starts with http:// or https://",
            )),
            None => Ok(Self::Directory(site.to_owned())),
        }
    }
}

impl PreviousDeploy {
    /// `untrusted_config` is the config that chose `old`, if it was loaded automatically.
    pub(super) fn new(
        old: &Path,
        site: &Site,
        untrusted_config: Option<&Path>,
    ) -> Result<Self, Error> {
        if matches!(site, Site::Repository) {
            return Ok(Self::Revision(old.to_string_lossy().into_owned()));
        }
        if matches!(site, Site::Served(_)) {
            return Err(Error::InvalidOptions(
                "--since needs the directory of the new build, since a crawl asks only for what is linked",
            ));
        }
        match RemoteUrl::parse(old, untrusted_config) {
            Some(url) => url.map(Self::Served).map_err(|cause| Error::UnusablePreviousDeploy {
                old: "the URL".to_owned(),
                cause: cause.to_string(),
            }),
            None if is_mistyped_url(old) => Err(Error::InvalidOptions(
                "--since is neither a path nor a URL that starts with http:// or https://",
            )),
            None => Ok(Self::Stored(old.to_owned())),
        }
    }
}

impl RemoteUrl {
    /// Returns `None` for a path on disk.
    fn parse(
        text: &Path,
        untrusted_config: Option<&Path>,
    ) -> Option<Result<Self, url::ParseError>> {
        let untrusted_config = untrusted_config.map(Path::to_owned);
        Some(as_url(text)?.parse().map(|url| Self { url, untrusted_config }))
    }
}

impl fmt::Debug for RemoteUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", without_secrets(&self.url))
    }
}

/// The error for a missing directory would repeat the text, and with it a password.
fn is_mistyped_url(path: &Path) -> bool {
    may_hold_credentials(&path.to_string_lossy()) && !path.exists()
}
