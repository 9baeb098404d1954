//! Checks links to other sites. Only proof makes a link broken.

mod cache;
mod connectivity;

use std::collections::HashSet;

use futures_util::future::join_all;
use futures_util::stream::{FuturesUnordered, StreamExt};
use reqwest::Method;
use url::Url;

pub use cache::{Cache, CacheNotice};

use crate::client::{
    BodyNeed, Client, Cookies, Failure, RedirectChain, RedirectError, Reply, RequestPlan, is_html,
};
use crate::crawl::has_placeholder;
use crate::{Error, LookupError, NetworkOptions, Progress, runtime};
use connectivity::Connectivity;

/// How many cached URLs may be asked again, to tell dead hosts from a dead network.
const MAX_RECHECKS: usize = 3;

/// A distinct external URL, and what links ask of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// An `http` or `https` URL without a fragment.
    pub url: Url,
    /// The fragments to look for, if the answer is HTML.
    pub fragments: Vec<String>,
}

/// What is known of an external URL. A reason is a short clause that names no URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExternalStatus {
    /// The URL leads to a document.
    Good {
        /// The requested fragments that its HTML lacks. A script may still create them.
        missing_fragments: Vec<String>,
    },
    /// The URL is gone: 404, 410, endless redirects, or a host name that does not exist.
    Broken(String),
    /// Nothing was proved either way.
    Unverified(String),
}

/// Given an HTML body, its `Content-Type` and some fragments, says of each whether it is there.
pub type HasFragments<'a> = dyn Fn(&[u8], &str, &[String]) -> Vec<bool> + Sync + 'a;

/// As [`check_external`], reading pages as the link graph does.
///
/// # Errors
///
/// As [`check_external`].
pub fn check_external_links(
    requests: &[Request],
    options: &NetworkOptions,
    cache: Option<&mut Cache>,
    progress: &dyn Fn(Progress),
) -> Result<Vec<ExternalStatus>, Error> {
    check_external(requests, options, cache, &linkproof_site::has_fragments, progress)
}

/// Asks for each URL that `cache` cannot vouch for, and returns the answers in the order of
/// `requests`. The cache is brought up to date, but not saved.
///
/// # Errors
///
/// [`Error::NoNetwork`] if two or more hosts were tried and there was no sign of any,
/// [`Error::ProxyUnreachable`] if nothing got through the proxy, or an error for bad options.
pub fn check_external(
    requests: &[Request],
    options: &NetworkOptions,
    mut cache: Option<&mut Cache>,
    has_fragments: &HasFragments<'_>,
    progress: &dyn Fn(Progress),
) -> Result<Vec<ExternalStatus>, Error> {
    let (cached, unknown): (Vec<_>, Vec<_>) =
        (requests.iter().enumerate()).partition(|(_, request)| {
            cache.as_ref().is_some_and(|cache| cache.has_good_answer(request))
        });
    let mut answers = vec![ExternalStatus::Good { missing_fragments: Vec::new() }; requests.len()];
    progress(Progress { done: cached.len(), total: requests.len() });
    if unknown.is_empty() {
        return Ok(answers);
    }

    let checker = &Checker {
        client: Client::new(options, options.trusted_origin.as_ref())?,
        connectivity: Connectivity::default(),
        has_fragments,
    };
    let endings = runtime::block_on(async {
        let mut checks: FuturesUnordered<_> = (unknown.into_iter())
            .map(|(index, request)| async move { (index, checker.check(request).await) })
            .collect();
        let mut endings = Vec::new();
        while let Some(ending) = checks.next().await {
            endings.push(ending);
            progress(Progress { done: cached.len() + endings.len(), total: requests.len() });
        }
        checker.recheck_cached_hosts(cached.iter().map(|(_, request)| &request.url)).await;
        Ok(endings)
    })?;
    checker.connectivity.verify()?;

    for (index, ending) in endings {
        answers[index] = ending.into_answer(checker.connectivity.names_resolve());
        if let Some(cache) = &mut cache {
            cache.record(&requests[index], &answers[index]);
        }
    }
    Ok(answers)
}

/// Where following a URL ended.
enum Ending {
    Found { missing_fragments: Vec<String> },
    Gone(String),
    Unproved(String),
    RedirectError(RedirectError),
    Failed(Failure),
}

impl Ending {
    /// What a missing name means is only known once every other name has been tried.
    fn into_answer(self, other_names_resolve: bool) -> ExternalStatus {
        match self {
            Self::Found { missing_fragments } => ExternalStatus::Good { missing_fragments },
            Self::Gone(reason) => ExternalStatus::Broken(reason),
            Self::Unproved(reason) => ExternalStatus::Unverified(reason),
            Self::RedirectError(end @ RedirectError::NotHttp) => {
                ExternalStatus::Unverified(end.to_string())
            }
            Self::RedirectError(end) => ExternalStatus::Broken(end.to_string()),
            Self::Failed(Failure::Lookup(error @ LookupError::NoSuchName)) => {
                if other_names_resolve {
                    ExternalStatus::Broken(error.to_string())
                } else {
                    ExternalStatus::Unverified(
                        "the host name was not found, but nor was any other".into(),
                    )
                }
            }
            Self::Failed(failure) => ExternalStatus::Unverified(failure.to_string()),
        }
    }
}

struct Checker<'a> {
    client: Client<'a>,
    connectivity: Connectivity,
    has_fragments: &'a HasFragments<'a>,
}

impl Checker<'_> {
    async fn check(&self, Request { url, fragments }: &Request) -> Ending {
        match self
            .follow(url, fragments, if fragments.is_empty() { Method::HEAD } else { Method::GET })
            .await
        {
            // The real value is for the crawled site alone, and the placeholder proves nothing.
            Ending::Gone(_) | Ending::RedirectError(_) | Ending::Failed(Failure::Lookup(_))
                if has_placeholder(url.as_str()) =>
            {
                Ending::Unproved(
                    "it repeats the start URL's query, which no other site is sent".into(),
                )
            }
            ending => ending,
        }
    }

    async fn follow(&self, url: &Url, fragments: &[String], first_method: Method) -> Ending {
        let mut chain = RedirectChain::new(url.clone(), Cookies::default());
        let mut _open_connections;
        loop {
            _open_connections = self.client.pool_of(&chain.url);
            let fragments = if chain.has_replaced_fragment { &[] } else { fragments };
            let plan = RequestPlan {
                first_method: first_method.clone(),
                is_navigation: true,
                body_need: &|media_type| {
                    if !fragments.is_empty() && is_html(media_type) {
                        BodyNeed::Whole
                    } else {
                        BodyNeed::Nothing
                    }
                },
            };
            let outcome = self.client.fetch(&mut chain, &plan).await;
            self.connectivity.observe(&self.client, &chain.url, outcome.as_ref().err());
            let reply = match outcome {
                Ok(reply) => reply,
                Err(failure) => break Ending::Failed(failure),
            };
            match reply.location().map(|location| chain.follow(&location)) {
                Some(Ok(())) => {}
                Some(Err(error)) => break Ending::RedirectError(error),
                None => break self.judge(&reply, fragments),
            }
        }
    }

    fn judge(&self, reply: &Reply, fragments: &[String]) -> Ending {
        if reply.is_gone() {
            return Ending::Gone(reply.describe_status());
        }
        if !reply.status.is_success() {
            return Ending::Unproved(reply.describe_status());
        }
        let mut missing_fragments = Vec::new();
        if let (Some(body), Some(content_type)) = (&reply.body, reply.content_type()) {
            let mut is_there = (self.has_fragments)(body, &content_type, fragments).into_iter();
            missing_fragments
                .extend(fragments.iter().filter(|_| is_there.next() != Some(true)).cloned());
        }
        Ending::Found { missing_fragments }
    }

    /// With a warm cache only the bad links are asked, and they alone look like having no network.
    /// A few of the run's own links that were good last time settle it.
    async fn recheck_cached_hosts(&self, cached: impl Iterator<Item = &Url>) {
        if self.connectivity.is_in_doubt() {
            let mut hosts = HashSet::new();
            let rechecked = cached
                .filter(|url| !self.client.needs_no_network(url) && hosts.insert(url.host_str()))
                .take(MAX_RECHECKS);
            join_all(rechecked.map(|url| self.follow(url, &[], Method::HEAD))).await;
        }
    }
}
