//! Checks links to other sites. Only proof makes a link broken.

mod cache;
mod connectivity;
mod visit;

use std::collections::{BTreeSet, HashSet};

use futures_util::future::join_all;
use futures_util::stream::{FuturesUnordered, StreamExt};
use linkproof_site::ExternalAnswer;
use url::Url;

pub use cache::{Cache, CacheNotice};

use crate::client::{Client, Failure, RedirectError};
use crate::crawl::has_placeholder;
use crate::{Error, LookupError, NetworkOptions, Progress, runtime};
use connectivity::Connectivity;
use visit::{LinkFollower, VisitFailure};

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

/// Asks for each URL that `cache` has no good answer for, and returns the answers in the order of
/// `requests`. The cache is brought up to date, but not saved.
///
/// # Errors
///
/// [`Error::NoNetwork`] if two or more hosts were tried and there was no sign of any,
/// [`Error::ProxyUnreachable`] if nothing got through the proxy,
/// [`Error::InvalidProxy`] or [`Error::NoRootCertificates`] if a link needs what is lacking, or
/// an error for bad options.
pub fn check_external_links(
    requests: &[Request],
    options: &NetworkOptions,
    mut cache: Option<&mut Cache>,
    progress: &dyn Fn(Progress),
) -> Result<Vec<ExternalAnswer>, Error> {
    let (cached, unknown): (Vec<_>, Vec<_>) =
        (requests.iter().enumerate()).partition(|(_, request)| {
            cache.as_ref().is_some_and(|cache| cache.has_good_answer(request))
        });
    let mut answers = vec![ExternalAnswer::Good(BTreeSet::new()); requests.len()];
    progress(Progress { done: cached.len(), total: requests.len() });
    if unknown.is_empty() {
        return Ok(answers);
    }

    let follower = &LinkFollower {
        client: Client::new(options, options.trusted_origin.as_ref())?,
        connectivity: Connectivity::default(),
    };
    let results = runtime::block_on(async {
        let mut checks: FuturesUnordered<_> = (unknown.into_iter())
            .map(|(index, request)| async move {
                (index, follower.visit(&request.url, &request.fragments).await)
            })
            .collect();
        let mut results = Vec::new();
        while let Some(result) = checks.next().await {
            results.push(result);
            progress(Progress { done: cached.len() + results.len(), total: requests.len() });
        }
        recheck_cached_hosts(follower, cached.iter().map(|(_, request)| &request.url)).await;
        Ok(results)
    })?;
    follower.connectivity.verify()?;

    for (index, result) in results {
        answers[index] = match result {
            Ok(missing_fragments) => ExternalAnswer::Good(missing_fragments),
            Err(failure) => {
                answer_for(&requests[index].url, failure, follower.connectivity.names_resolve())
            }
        };
        if let Some(cache) = &mut cache {
            cache.record(&requests[index], &answers[index]);
        }
    }
    Ok(answers)
}

/// With a warm cache only the bad links are asked, and they alone look like having no network.
/// A few of the run's own links that were good last time settle it.
async fn recheck_cached_hosts<'a>(
    follower: &LinkFollower<'_>,
    cached: impl Iterator<Item = &'a Url>,
) {
    if follower.connectivity.is_in_doubt() {
        let mut hosts = HashSet::new();
        let rechecked = cached
            .filter(|url| !follower.client.needs_no_network(url) && hosts.insert(url.host_str()))
            .take(MAX_RECHECKS);
        join_all(rechecked.map(|url| follower.visit(url, &[]))).await;
    }
}

/// What a missing host name means is only known once every other name has been tried.
fn answer_for(url: &Url, failure: VisitFailure, other_names_resolve: bool) -> ExternalAnswer {
    let is_proof = match &failure {
        VisitFailure::Request(Failure::Lookup(LookupError::NoSuchName)) if !other_names_resolve => {
            return ExternalAnswer::Unverified(
                "the host name was not found, but nor was any other".into(),
            );
        }
        VisitFailure::Gone(_) => true,
        VisitFailure::Refused(_) => false,
        VisitFailure::Redirect(error) => *error != RedirectError::NotHttp,
        VisitFailure::Request(failure) => *failure == Failure::Lookup(LookupError::NoSuchName),
    };
    if !is_proof {
        ExternalAnswer::Unverified(failure.to_string())
    } else if has_placeholder(url.as_str()) {
        ExternalAnswer::Unverified(format!("{failure}, but was not sent the start URL's query"))
    } else {
        ExternalAnswer::Broken(failure.to_string())
    }
}
