//! Asks for one URL: safely, in its turn, and again if the answer may get better.

mod address;
mod chain;
mod failure;
mod guard;
mod names;
mod pace;
mod pools;
mod reply;
mod retry;
mod routes;
mod tls;
mod trust;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use reqwest::header::{ACCEPT, HeaderValue};
use reqwest::{Method, redirect};
use tokio::time::sleep;
use url::{Origin, Url};

pub use chain::MAX_REDIRECTS;
pub(crate) use chain::{Chain, Cookies, DeadEnd};
pub(crate) use failure::Failure;
pub(crate) use reply::Reply;
pub(crate) use trust::has_credentials;

use crate::{Error, NetworkOptions};
use guard::Guard;
use names::Names;
use pace::Pace;
use pools::{Pool, Pools};
use retry::Backoff;
use routes::Routes;
use tls::Tls;
use trust::Trust;

/// hyper stops at 100 headers, which a page with many cookies or preloads exceeds.
const MAX_HEADERS: usize = 1000;

/// What the caller wants of a URL.
pub(crate) struct Question<'a> {
    /// Whether to try HEAD before GET.
    pub(crate) head_first: bool,
    /// Whether a visitor would navigate there. Some applications answer 404 unless asked for HTML.
    pub(crate) is_navigation: bool,
    /// Given the `Content-Type` of a successful answer, whether to read its body.
    pub(crate) wants_body: &'a dyn Fn(Option<&str>) -> bool,
}

pub(crate) struct Client<'a> {
    options: &'a NetworkOptions,
    user_agent: HeaderValue,
    trust: Trust,
    guard: Guard,
    routes: Routes,
    tls: Tls,
    pools: Pools,
    paces: RefCell<HashMap<Origin, Rc<Pace>>>,
}

pub(crate) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

impl<'a> Client<'a> {
    pub(crate) fn new(options: &'a NetworkOptions, trusted: Option<&Url>) -> Result<Self, Error> {
        let client = Self {
            options,
            user_agent: options.user_agent.parse().map_err(|_| Error::InvalidUserAgent)?,
            trust: Trust::new(trusted, &options.request_headers),
            guard: Guard { names: Arc::new(Names::new(options)), backoff: Backoff::new(options) },
            routes: Routes::new(&options.proxies)?,
            tls: Tls::from_system()?,
            pools: Pools::new(options),
            paces: RefCell::default(),
        };
        // Options that reqwest rejects should fail the run, not each of its links.
        client.open_pool().map_err(|error| Error::Setup(io::Error::other(error.to_string())))?;
        Ok(client)
    }

    /// The connections to the host of `url`, to hold on to between requests. Hold no other host's
    /// while fetching: hosts wait for each other's places.
    pub(crate) fn pool_of(&self, url: &Url) -> Rc<Pool> {
        self.pools.of(url.host_str().unwrap_or_default())
    }

    /// Whether `url` may well answer on a machine that has no network.
    pub(crate) fn is_nearby(&self, url: &Url) -> bool {
        address::is_loopback(url) || self.trust.covers(url)
    }

    pub(crate) fn is_proxied(&self, url: &Url) -> bool {
        self.routes.proxy_for(url).is_some()
    }

    /// Whether this machine has looked up the host name of `url` and found it.
    pub(crate) fn has_resolved(&self, url: &Url) -> bool {
        url.domain().is_some_and(|name| self.guard.names.pinned(name).is_some())
    }

    /// Asks for the chain's current URL. A redirect is returned, not followed, so that every hop
    /// passes the guard and gets only the headers that are meant for it.
    pub(crate) async fn fetch(
        &self,
        chain: &mut Chain,
        question: &Question<'_>,
    ) -> Result<Reply, Failure> {
        let url = &chain.url;
        if !is_http(url) {
            return Err(Failure::InvalidUrl);
        }
        let pool = self.pool_of(url);
        // The turn lasts through the retries, so that a struggling host gets fewer requests.
        let turn = pool.turn(|| self.open_pool().ok()).await.ok_or(Failure::NotConnected)?;

        let may_be_private = self.options.allow_private
            || (self.options.allow_private_origin && self.trust.covers(url));
        self.guard.admit(url, self.routes.proxy_for(url).as_ref(), may_be_private).await?;
        if url.scheme() == "https" && !self.tls.has_roots {
            return Err(Failure::NoRootCertificates);
        }
        let pace = Rc::clone(self.paces.borrow_mut().entry(url.origin()).or_default());
        if pace.is_given_up() {
            return Err(Failure::GivenUp);
        }

        let outcome = self.send_until_settled(turn.http, &pace, chain, question).await;
        pace.record(&outcome);
        outcome
    }

    async fn send_until_settled(
        &self,
        http: &reqwest::Client,
        pace: &Pace,
        chain: &mut Chain,
        question: &Question<'_>,
    ) -> Result<Reply, Failure> {
        let mut method = if question.head_first { Method::HEAD } else { Method::GET };
        let mut backoff = Backoff::new(self.options);
        loop {
            pace.wait_out_pause().await;
            let outcome = self.send(http, &method, chain, question).await;
            match outcome.as_ref().ok().and_then(retry::requested_wait) {
                Some(wait) if wait > retry::LONGEST_WAIT => return outcome,
                Some(wait) => pace.pause_for(wait),
                None => {}
            }
            if method == Method::HEAD && !head_is_enough(&outcome, question) {
                method = Method::GET;
            } else if retry::is_worth_retrying(&outcome)
                && let Some(delay) = backoff.next()
            {
                sleep(delay).await;
            } else {
                return outcome;
            }
        }
    }

    async fn send(
        &self,
        http: &reqwest::Client,
        method: &Method,
        chain: &mut Chain,
        question: &Question<'_>,
    ) -> Result<Reply, Failure> {
        let mut headers = self.trust.headers_for(&chain.url);
        if question.is_navigation {
            let html_first = "text/html,application/xhtml+xml,*/*;q=0.8";
            headers.entry(ACCEPT).or_insert(HeaderValue::from_static(html_first));
        }
        chain.add_cookies(&mut headers);
        let sent = http.request(method.clone(), chain.url.clone()).headers(headers).send().await;
        let response =
            sent.map_err(|error| Failure::of_request(&error, self.is_proxied(&chain.url)))?;
        chain.store_cookies(response.headers());

        let mut reply =
            Reply { status: response.status(), headers: response.headers().clone(), body: None };
        if method == Method::GET {
            if question.is_after_body_of(&reply) {
                reply.body = Some(reply::read_body(response, self.options.body_limit).await?);
            } else {
                reply::discard_body(response).await;
            }
        }
        Ok(reply)
    }

    fn open_pool(&self) -> reqwest::Result<reqwest::Client> {
        self.routes
            .install(reqwest::Client::builder())
            .tls_backend_preconfigured(self.tls.config.clone())
            .dns_resolver(Arc::clone(&self.guard.names))
            .redirect(redirect::Policy::none())
            .user_agent(self.user_agent.clone())
            .timeout(self.options.timeout)
            .connect_timeout(self.options.timeout / 2)
            .pool_max_idle_per_host(self.pools.connections_per_host)
            // Old servers get away with these faults in a browser.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_HEADERS)
            .http1_title_case_headers()
            .build()
    }
}

impl Question<'_> {
    fn is_after_body_of(&self, reply: &Reply) -> bool {
        reply.status.is_success() && (self.wants_body)(reply.content_type().as_deref())
    }
}

/// Servers mishandle HEAD in every way, from 404 to hanging up, so only good news is believed.
fn head_is_enough(outcome: &Result<Reply, Failure>, question: &Question<'_>) -> bool {
    match outcome {
        Ok(reply) if reply.status.is_success() => !question.is_after_body_of(reply),
        Ok(reply) => reply.location().is_some(),
        // After any other failure, the server has not seen the method.
        Err(failure) => !matches!(failure, Failure::TimedOut | Failure::NoAnswer),
    }
}
