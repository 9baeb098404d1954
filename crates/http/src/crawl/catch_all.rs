//! What a server does with a path that does not exist, if it does not say 404.

use std::sync::LazyLock;

use regex::bytes::Regex;
use url::Url;

use super::fetcher::{Fetcher, is_under, page_key};
use super::page_template::PageTemplate;
use super::seeds::StartPage;
use super::{Response, byte_regex};
use crate::client::{Reply, RequestChain};

/// The name of a page that no site has. It is fixed, so that runs and server logs are repeatable.
const IMPOSSIBLE_NAME: &str = "linkproofnosuchpage";

static TITLE: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"(?i)<title[^>]*>([^<]*)"));
static SAYS_NOT_FOUND: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)\b404\b|not[ _-]?found|/error(\.\w+|/)?$"));
/// Stricter, for a page that has no other to be compared with. A site's own name may hold "404".
static ERROR_TITLE: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)\b(page|404)\W+not found|^\W*(not found|404)\W*$"));

pub(super) struct CatchAll {
    behaviour: Behaviour,
    /// The only directory that it applies to. `None` is the whole origin.
    directory: Option<Url>,
    /// Whether it leads to the start page, as a single-page application's does.
    is_start_page: bool,
    start_key: String,
    /// The paths that exist whatever they answer: the start's, and the directories above it.
    home_keys: Vec<String>,
}

enum Behaviour {
    Serves {
        content_type: Option<String>,
        page: PageTemplate,
        /// A title that says "not found" identifies the page even if its layout varies.
        error_title: Option<PageTemplate>,
    },
    Redirects {
        status: u16,
        target: Url,
        /// Where the redirects end, which may be further on.
        end: Url,
        is_error_page: bool,
    },
}

/// Where asking for an impossible path led.
struct Probe {
    /// The status and target of the first redirect that dropped the impossible name.
    redirect: Option<(u16, Url)>,
    end: Url,
    /// `None` if the end is on another origin.
    reply: Option<Reply>,
}

impl CatchAll {
    /// Asks for an impossible path in `directory`. `None` means that the server refuses it.
    pub(super) async fn detect(
        fetcher: &Fetcher<'_>,
        directory: &Url,
        start: &StartPage,
    ) -> Option<Self> {
        let first = probe(fetcher, directory, start, 1).await?;
        let first_body = first.reply.as_ref().and_then(|reply| reply.body.clone());
        let first_body = first_body.unwrap_or_default();
        let says_not_found =
            SAYS_NOT_FOUND.is_match(title(&first_body)) && title(&first_body) != title(&start.body);

        let (behaviour, is_start_page) = if let Some((status, target)) = first.redirect {
            let is_start_page = is_same_page(&first.end, &start.url);
            let is_error_page = !is_start_page
                && (says_not_found || SAYS_NOT_FOUND.is_match(first.end.path().as_bytes()));
            (Behaviour::Redirects { status, target, end: first.end, is_error_page }, is_start_page)
        } else {
            let content_type = first.reply?.media_type();
            let second = probe(fetcher, directory, start, 2).await;
            let second_body = second.and_then(|probe| probe.reply?.body);
            let second_body = second_body.unwrap_or_else(|| first_body.clone());
            let template =
                |first, second| PageTemplate { first, second, path_word: IMPOSSIBLE_NAME };
            let error_title = says_not_found
                .then(|| template(title(&first_body).to_vec(), title(&second_body).to_vec()));
            let page = template(first_body, second_body);
            let is_start_page = page.matches(&start.url, &start.body);
            (Behaviour::Serves { content_type, page, error_title }, is_start_page)
        };
        let homes = start.hops.iter().map(|(url, _)| url).chain([&fetcher.root, directory]);
        let home_keys = homes.map(page_key).chain([""]).map(str::to_owned).collect();
        Some(Self {
            behaviour,
            directory: None,
            is_start_page,
            start_key: page_key(&start.url).to_owned(),
            home_keys,
        })
    }

    pub(super) fn limited_to(self, directory: Url) -> Self {
        Self { directory: Some(directory), ..self }
    }

    pub(super) fn covers(&self, url: &Url) -> bool {
        self.directory.as_ref().is_none_or(|directory| is_under(url, directory))
    }

    pub(super) fn redirects_to(&self, page: &Url) -> bool {
        matches!(&self.behaviour, Behaviour::Redirects { end, .. } if is_same_page(end, page))
    }

    pub(super) fn serves_start_page(&self) -> bool {
        self.is_start_page && matches!(self.behaviour, Behaviour::Serves { .. })
    }

    /// Whether only the body can tell an answer of this type from the catch-all page.
    pub(super) fn serves(&self, media_type: Option<&str>) -> bool {
        matches!(&self.behaviour, Behaviour::Serves { content_type, .. }
            if content_type.as_deref() == media_type)
    }

    /// What to record for `url`, if it was answered as the impossible path was.
    pub(super) fn recognise(&self, url: &Url, reply: &Reply) -> Option<Response> {
        if !self.covers(url) {
            return None;
        }
        let is_home = self.home_keys.iter().any(|key| key == page_key(url));
        match &self.behaviour {
            Behaviour::Serves { page, error_title, .. } => {
                let body = reply.body.as_deref()?;
                let exists = if self.is_start_page {
                    is_home
                } else {
                    // The start page is known to differ from this one, under any of its names.
                    let is_start = page_key(url) == self.start_key;
                    (is_home && !is_start) || is_named_404(url)
                };
                let has_error_title =
                    error_title.as_ref().is_some_and(|it| it.matches(url, title(body)));
                if exists || !(has_error_title || page.matches(url, body)) {
                    return None;
                }
            }
            Behaviour::Redirects { status, target, is_error_page, .. } => {
                let location = url.join(&reply.location()?).ok()?;
                // `/old` may well have moved (301) to the page that unknown paths are sent to (302).
                let is_alike =
                    is_same_page(&location, target) && (*is_error_page || reply.status == *status);
                if !is_alike || is_home || is_same_page(url, target) {
                    return None;
                }
                if *is_error_page {
                    return Some(Response::Gone { status: reply.status.as_u16() });
                }
            }
        }
        Some(Response::CatchAll { is_start_page: self.is_start_page })
    }
}

/// Whether asking for `requested` gave the page for paths that do not exist.
pub(super) fn is_error_page(requested: &Url, start: &StartPage, catch_alls: &[CatchAll]) -> bool {
    let answers_any_path = catch_alls.iter().any(|catch_all| catch_all.is_start_page);
    !requested.path().contains("404")
        && (is_named_404(&start.url)
            || (answers_any_path && ERROR_TITLE.is_match(title(&start.body))))
}

/// Whether `reply` sends the visitor of `url` to a page named `404`.
pub(super) fn redirects_to_404_page(url: &Url, reply: &Reply) -> bool {
    let target = reply.location().and_then(|location| url.join(&location).ok());
    // A page about the status code may move like any other.
    !url.path().contains("404")
        && target.is_some_and(|to| to.host() == url.host() && is_named_404(&to))
}

/// Whether the server fails for an impossible path beside the chain's URL as it did in `reply`.
pub(super) async fn fails_alike_for_any_path(
    fetcher: &Fetcher<'_>,
    chain: &RequestChain,
    reply: &Reply,
) -> bool {
    let Ok(url) = chain.url.join(&format!("{IMPOSSIBLE_NAME}1")) else { return false };
    let outcome =
        fetcher.fetch_page_with_body(&mut RequestChain::new(url, chain.cookies.clone())).await;
    outcome.is_ok_and(|other| other.status == reply.status)
}

async fn probe(
    fetcher: &Fetcher<'_>,
    directory: &Url,
    start: &StartPage,
    number: u8,
) -> Option<Probe> {
    let url = directory.join(&format!("{IMPOSSIBLE_NAME}{number}")).ok()?;
    let mut chain = RequestChain::new(url, start.cookies.clone());
    let mut redirect = None;
    while fetcher.shares_origin(&chain.url) {
        let reply = fetcher.fetch_page_with_body(&mut chain).await.ok()?;
        if reply.status.is_success() {
            return Some(Probe { redirect, end: chain.url, reply: Some(reply) });
        }
        chain.follow(&reply.location()?).ok()?;
        // A redirect that keeps the name, as to `/en/NAME`, says nothing yet.
        if redirect.is_none() && !chain.url.path().contains(IMPOSSIBLE_NAME) {
            redirect = Some((reply.status.as_u16(), chain.url.clone()));
        }
    }
    Some(Probe { redirect, end: chain.url, reply: None })
}

fn is_same_page(left: &Url, right: &Url) -> bool {
    left.origin() == right.origin() && page_key(left) == page_key(right)
}

fn is_named_404(url: &Url) -> bool {
    page_key(url).ends_with("/404")
}

pub(super) fn title(body: &[u8]) -> &[u8] {
    TITLE.captures(body).and_then(|found| found.get(1)).map_or(&[], |text| text.as_bytes())
}
