//! Requests one URL: past the private-address guard, within the connection limits, and with retries.

mod address;
mod body;
mod failure;
mod guard;
mod pinned_dns;
mod pools;
mod reply;
mod request_chain;
mod retry;
mod routes;
mod throttle;
mod tls;
mod trust;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use reqwest::header::{ACCEPT, ACCEPT_ENCODING, HeaderValue};
use reqwest::{Method, StatusCode, redirect};
use tokio::time::sleep;
use url::{Origin, Url};

pub(crate) use body::BodyNeed;
pub(crate) use failure::Failure;
pub(crate) use reply::{Reply, is_html, media_type};
pub(crate) use request_chain::{Cookies, RedirectError, RequestChain};

use crate::{Error, NetworkOptions};
use guard::Guard;
use pinned_dns::PinnedDns;
use pools::{Pool, Pools};
use retry::Backoff;
use routes::Routes;
use throttle::Throttle;
use tls::Tls;
use trust::Trust;

/// hyper stops at 100 headers, which a page with many cookies or preloads exceeds.
const MAX_HEADERS: usize = 1000;
/// Chrome's limit. Over HTTP/2, hyper stops at 16 KB, which one long security policy exceeds.
const MAX_HEADER_BYTES: u32 = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocols {
    Any,
    Http1Only,
}

/// What the caller wants of a URL.
pub(crate) struct RequestPlan<'a> {
    /// GET, or HEAD, which GET follows unless it settles the matter.
    pub(crate) first_method: Method,
    /// Whether a visitor would navigate there. Some applications answer 404 unless asked for HTML.
    pub(crate) is_navigation: bool,
    /// Given the media type of a successful answer, how much of its body to read.
    pub(crate) body_need: &'a dyn Fn(Option<&str>) -> BodyNeed,
}

pub(crate) struct Client<'a> {
    options: &'a NetworkOptions,
    user_agent: HeaderValue,
    trust: Trust,
    guard: Guard,
    routes: Routes,
    tls: Tls,
    pools: Pools,
    throttles: RefCell<HashMap<Origin, Rc<Throttle>>>,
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
            guard: Guard {
                names: Arc::new(PinnedDns::new(options)),
                backoff: Backoff::new(options),
            },
            routes: Routes::new(&options.proxies),
            tls: Tls::from_system()?,
            pools: Pools::new(options),
            throttles: RefCell::default(),
        };
        // Options that reqwest rejects should fail the run, not each of its links.
        client
            .open_pool(Protocols::Any)
            .map_err(|error| Error::Setup(io::Error::other(error.to_string())))?;
        Ok(client)
    }

    /// The connections to the host of `url`, to hold on to between requests. Hold no other host's
    /// while fetching: hosts wait for each other's places.
    pub(crate) fn pool_of(&self, url: &Url) -> Rc<Pool> {
        self.pools.of(url.host_str().unwrap_or_default())
    }

    /// Whether `url` may well answer on a machine that has no network.
    pub(crate) fn needs_no_network(&self, url: &Url) -> bool {
        address::is_loopback(url) || self.trust.covers(url)
    }

    pub(crate) fn is_proxied(&self, url: &Url) -> bool {
        matches!(self.routes.proxy_for(url), Ok(Some(_)))
    }

    /// Whether this machine has looked up the host name of `url` and found it.
    pub(crate) fn has_resolved(&self, url: &Url) -> bool {
        url.domain().is_some_and(|name| self.guard.names.pinned(name).is_some())
    }

    /// Asks for the chain's current URL. A redirect is returned, not followed, so that every hop
    /// passes the guard and gets only the headers that are meant for it.
    pub(crate) async fn fetch(
        &self,
        chain: &mut RequestChain,
        plan: &RequestPlan<'_>,
    ) -> Result<Reply, Failure> {
        let url = &chain.url;
        if !is_http(url) {
            return Err(Failure::InvalidUrl);
        }
        let pool = self.pool_of(url);
        // The turn lasts through the retries, so that a struggling host gets fewer requests.
        let turn =
            pool.turn(|| self.open_pool(Protocols::Any).ok()).await.ok_or(Failure::NotConnected)?;

        let may_be_private = self.options.allow_private
            || (self.options.allow_private_origin && self.trust.covers(url));
        self.guard.admit(url, self.routes.proxy_for(url)?.as_ref(), may_be_private).await?;
        if url.scheme() == "https" && !self.tls.has_roots {
            return Err(Failure::NoRootCertificates);
        }
        let throttle = Rc::clone(self.throttles.borrow_mut().entry(url.origin()).or_default());
        if throttle.is_given_up() {
            return Err(Failure::GivenUp);
        }

        let mut outcome = self.send_until_settled(turn.http, &throttle, chain, plan).await;
        // IIS asks for this where it wants Windows authentication or a client certificate.
        if matches!(outcome, Err(Failure::Http1Required))
            && let Ok(http1) = self.open_pool(Protocols::Http1Only)
        {
            outcome = self.send_until_settled(&http1, &throttle, chain, plan).await;
        }
        throttle.record(&outcome);
        outcome
    }

    /// Unpacks a body that is itself a gzip file, as a sitemap may be.
    pub(crate) fn unpack_gzip_file(&self, reply: &mut Reply) -> Result<(), Failure> {
        match &mut reply.body {
            Some(bytes) if bytes.starts_with(&[0x1F, 0x8B]) => {
                body::gunzip(bytes, self.options.body_limit)
            }
            _ => Ok(()),
        }
    }

    async fn send_until_settled(
        &self,
        http: &reqwest::Client,
        throttle: &Throttle,
        chain: &mut RequestChain,
        plan: &RequestPlan<'_>,
    ) -> Result<Reply, Failure> {
        let mut method = plan.first_method.clone();
        let mut backoff = Backoff::new(self.options);
        let cookies_before = Rc::clone(&chain.cookies);
        loop {
            throttle.wait_out_pause().await;
            let outcome = self.send(http, &method, chain, plan).await;
            match outcome.as_ref().ok().and_then(retry::requested_wait) {
                Some(wait) if wait > retry::LONGEST_WAIT => return outcome,
                Some(wait) => throttle.pause_for(wait),
                None => {}
            }
            if method == Method::HEAD && !head_is_enough(&outcome, plan) {
                method = Method::GET;
                chain.cookies = Rc::clone(&cookies_before);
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
        chain: &mut RequestChain,
        plan: &RequestPlan<'_>,
    ) -> Result<Reply, Failure> {
        let mut headers = self.trust.headers_for(&chain.url);
        if plan.is_navigation {
            let html_first = "text/html,application/xhtml+xml,*/*;q=0.8";
            headers.entry(ACCEPT).or_insert(HeaderValue::from_static(html_first));
        }
        headers.entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip"));
        chain.add_cookies(&mut headers);
        let sent = http.request(method.clone(), chain.url.clone()).headers(headers).send().await;
        let response =
            sent.map_err(|error| Failure::of_request(&error, self.is_proxied(&chain.url)))?;
        if response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED
            && self.is_proxied(&chain.url)
        {
            return Err(Failure::ProxyRefused);
        }
        chain.store_cookies(response.headers());

        let mut reply =
            Reply { status: response.status(), headers: response.headers().clone(), body: None };
        if method == Method::GET {
            let need = plan.body_need_of(&reply);
            reply.body = body::read(response, need, self.options.body_limit).await?;
        }
        Ok(reply)
    }

    fn open_pool(&self, protocols: Protocols) -> reqwest::Result<reqwest::Client> {
        let mut tls = self.tls.config.clone();
        tls.alpn_protocols = match protocols {
            Protocols::Any => vec![b"h2".into(), b"http/1.1".into()],
            Protocols::Http1Only => vec![b"http/1.1".into()],
        };
        self.routes
            .install(reqwest::Client::builder())
            .tls_backend_preconfigured(tls)
            // `body` decodes, since reqwest passes on any coding that it does not know.
            .no_decompression()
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
            .http2_max_header_list_size(MAX_HEADER_BYTES)
            .http1_title_case_headers()
            .build()
    }
}

impl RequestPlan<'_> {
    fn body_need_of(&self, reply: &Reply) -> BodyNeed {
        if reply.status.is_success() {
            (self.body_need)(reply.media_type().as_deref())
        } else {
            BodyNeed::Nothing
        }
    }
}

/// Servers mishandle HEAD in every way, from a redirect to hanging up, so only a success is believed.
fn head_is_enough(outcome: &Result<Reply, Failure>, plan: &RequestPlan<'_>) -> bool {
    match outcome {
        Ok(reply) => reply.status.is_success() && plan.body_need_of(reply) == BodyNeed::Nothing,
        // After any other failure, the server has not seen the method.
        Err(failure) => !matches!(failure, Failure::TimedOut | Failure::NoAnswer),
    }
}
