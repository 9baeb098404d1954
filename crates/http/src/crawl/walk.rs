//! From the seeds to every URL that they lead to.
//!
//! Requests overlap, but answers are taken in the order of asking. So what is fetched, and where
//! a limit cuts the crawl, never depends on which answer came first.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use futures_util::stream::{FuturesOrdered, StreamExt};
use linkproof_site::ReadBuffer;
use url::Url;

use super::frontier::{Frontier, Visit};
use super::response::content_type;
use super::seeds::Seed;
use super::site::Site;
use super::{Hint, Response};
use crate::client::{Chain, Cookies, without_credentials};
use crate::{Error, Progress};

/// How far requests may run ahead of the oldest unanswered one.
const LOOKAHEAD: usize = 256;

/// The limit on pages also limits URLs of every kind, or endless redirects and style sheets
/// would escape it.
const URLS_PER_PAGE: usize = 10;
const LEAST_URL_LIMIT: usize = 1000;

pub(super) struct Walk<'a> {
    site: &'a Site<'a>,
    /// Every visit starts with the start page's cookies. A shared jar would make one page's
    /// answer depend on when another page, such as `/logout`, was fetched.
    cookies: Cookies,
    frontier: Frontier,
    responses: BTreeMap<Url, Response>,
    pages: HashSet<Url>,
    max_pages: usize,
    buffer: ReadBuffer<'static>,
}

/// What a visit has to ask the server, given what is known.
enum Need {
    Nothing,
    Answer,
    Body,
}

impl<'a> Walk<'a> {
    pub(super) fn new(site: &'a Site<'a>, cookies: Cookies, max_pages: usize) -> Self {
        Self {
            site,
            cookies,
            frontier: Frontier::new(max_pages.saturating_mul(URLS_PER_PAGE).max(LEAST_URL_LIMIT)),
            responses: BTreeMap::new(),
            pages: HashSet::new(),
            max_pages,
            buffer: ReadBuffer::default(),
        }
    }

    pub(super) fn plant(&mut self, seed: Seed) {
        // Of two answers for one URL the later counts: it had the cookie.
        for (url, response) in seed.hops.into_iter().rev() {
            self.responses.entry(url).or_insert(response);
        }
        self.frontier.offer(self.visit(seed.url, seed.hint));
    }

    /// Returns the responses, and whether a limit cut the crawl short.
    pub(super) async fn run(
        mut self,
        progress: &dyn Fn(Progress),
    ) -> Result<(BTreeMap<Url, Response>, bool), Error> {
        let mut fetches = FuturesOrdered::new();
        loop {
            let visit = if fetches.len() < LOOKAHEAD
                && let Some(visit) = self.frontier.next()
            {
                let head_first = match self.need_of(&visit) {
                    Need::Nothing => None,
                    Need::Answer => Some(!self.site.expects_body(&visit.chain.url, visit.hint)),
                    Need::Body => Some(false),
                };
                if let Some(head_first) = head_first {
                    self.frontier.begin_fetch(&visit.chain.url);
                    fetches.push_back(fetch(self.site, visit, head_first));
                    continue;
                }
                visit
            } else if let Some(fetched) = fetches.next().await {
                let (visit, response) = fetched?;
                self.record(&visit, response);
                visit
            } else {
                return Ok((self.responses, self.frontier.has_overflowed()));
            };

            if self.is_page_too_many(&visit) {
                self.responses.remove(&visit.chain.url);
                return Ok((self.responses, true));
            }
            self.go_on_from(visit)?;
            let done = self.responses.len();
            progress(Progress { done, total: self.frontier.urls_named().max(done) });
        }
    }

    fn visit(&self, url: Url, hint: Hint) -> Visit {
        Visit { chain: Chain::new(url, self.cookies.clone()), hint }
    }

    /// A redirect that sets a cookie may lead back to a URL that will now answer differently.
    fn has_new_cookies(&self, visit: &Visit) -> bool {
        !Rc::ptr_eq(&visit.chain.cookies, &self.cookies)
    }

    fn need_of(&self, visit: &Visit) -> Need {
        let url = &visit.chain.url;
        match self.responses.get(url) {
            None => Need::Answer,
            Some(Response::Document { headers, body: None })
                if self.site.wants_body(url, content_type(headers), visit.hint) =>
            {
                Need::Body
            }
            Some(Response::Document { .. }) => Need::Nothing,
            Some(_) if self.has_new_cookies(visit) => Need::Answer,
            Some(_) => Need::Nothing,
        }
    }

    fn record(&mut self, visit: &Visit, response: Response) {
        let url = &visit.chain.url;
        let is_document = matches!(response, Response::Document { .. });
        self.frontier.end_fetch(url);
        if self.responses.insert(url.clone(), response).is_some() && is_document {
            // Visits under other hints saw only the answer that this one replaces.
            for hint in self.frontier.hints_of(url).into_iter().filter(|&hint| hint != visit.hint) {
                self.frontier.insist(self.visit(url.clone(), hint));
            }
        }
    }

    fn is_page_too_many(&mut self, Visit { chain, hint }: &Visit) -> bool {
        if *hint == Hint::Page && self.responses.get(&chain.url).is_some_and(Response::has_body) {
            self.pages.insert(chain.url.clone());
        }
        self.pages.len() > self.max_pages
    }

    /// Queues whatever the answer to `visit` leads to.
    fn go_on_from(&mut self, mut visit: Visit) -> Result<(), Error> {
        let (site, url) = (self.site, &visit.chain.url);
        match self.responses.get(url) {
            Some(Response::Document { headers, body: Some(body) })
                if site.wants_body(url, content_type(headers), visit.hint) =>
            {
                let bytes = site.spool.read(*body, &mut self.buffer).map_err(Error::Spool)?;
                for (link, hint) in site.reader.links(&site.root, url, headers, bytes, visit.hint) {
                    if site.shares_origin(&link) {
                        self.frontier.offer(self.visit(without_credentials(&link), hint));
                    }
                }
            }
            Some(Response::Redirect { location, .. }) => {
                if visit.chain.follow(location).is_err() || !site.shares_origin(&visit.chain.url) {
                    return Ok(());
                }
                visit.chain.url = without_credentials(&visit.chain.url);
                if self.has_new_cookies(&visit) {
                    self.frontier.insist(visit);
                } else {
                    self.frontier.offer(visit);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

async fn fetch(
    site: &Site<'_>,
    mut visit: Visit,
    head_first: bool,
) -> Result<(Visit, Response), Error> {
    let outcome = site.fetch(&mut visit.chain, visit.hint, head_first).await;
    let response = site.response_for(&visit.chain.url, visit.hint, &outcome)?;
    Ok((visit, response))
}
