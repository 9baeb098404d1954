//! Why a whole run could not be done. What befalls a single URL is data, not an error.

use std::io;
use std::path::PathBuf;

/// Why a crawl or a check could not be done. No variant holds a credential.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Several hosts were tried, and there was no sign of any of them.
    #[error("this machine seems to have no network: none of {hosts} hosts could be reached")]
    NoNetwork {
        /// How many hosts were tried.
        hosts: usize,
    },
    /// The proxy took no connection.
    #[error("the proxy {proxy} could not be reached")]
    ProxyUnreachable {
        /// The proxy's host and port.
        proxy: String,
    },
    /// A proxy's address cannot be used. It is not shown, since it may hold a password.
    #[error("the proxy for {scheme} links is not a valid http:// or https:// address")]
    InvalidProxy {
        /// The scheme of the links that would go through it.
        scheme: &'static str,
    },
    /// The user agent cannot be sent in a header.
    #[error("the user agent holds a character that a header cannot")]
    InvalidUserAgent,
    /// The first page of a crawl could not be read.
    #[error("could not read {url}: {reason}")]
    StartUnreadable {
        /// The start URL, or the URL that it redirects to.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// The URL that the caller named, or one that it redirects to, is at a private address.
    #[error("{url} is at a private address and was not contacted; --allow-private permits it")]
    PrivateAddress {
        /// The URL, without its query.
        url: String,
    },
    /// The start URL redirects to another host or directory, which the user did not ask to crawl.
    #[error(
        "{url} redirects out of its directory, to {target}; if that is the site, check it instead"
    )]
    StartLeaves {
        /// The start URL.
        url: String,
        /// Where it leads, without the query, where a sign-in service puts its tokens.
        target: String,
    },
    /// The temporary file that holds a crawl's pages failed.
    #[error("could not keep the crawled pages in a temporary file: {0}")]
    Spool(io::Error),
    /// The cache could not be written.
    #[error("could not save the cache {}: {cause}", path.display())]
    CacheNotSaved {
        /// The cache file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The client could not be set up.
    #[error("could not start the HTTP client: {0}")]
    Setup(io::Error),
}
