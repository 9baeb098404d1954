//! Where a crawl begins: the start page, and the files that a site is expected to have.

use url::Url;

use super::site::{Site, canonical, directory_of};
use super::{Hint, Response};
use crate::Error;
use crate::client::{Chain, Cookies, Failure};

/// A URL that no page need name, already followed to its end.
pub(super) struct Seed {
    pub(super) url: Url,
    pub(super) hint: Hint,
    /// Each hop's answer, in order.
    pub(super) hops: Vec<(Url, Response)>,
}

/// Follows the start URL to its page, and moves the site's root there. Also returns the cookies
/// that were set on the way, which is how a protected preview lets the rest of the crawl in.
pub(super) async fn enter(site: &mut Site<'_>, start: &Url) -> Result<(Seed, Cookies), Error> {
    let mut chain = Chain::new(start.clone(), Cookies::default());
    let mut hops = Vec::new();
    loop {
        let url = canonical(&chain.url);
        let unreadable = |reason| Error::StartUnreadable { url: url.to_string(), reason };
        site.root = directory_of(&url);
        let outcome = site.fetch(&mut chain, Hint::Page, false).await;
        hops.push((url.clone(), Response::new(&outcome, &site.spool)?));

        let reply = outcome.map_err(|failure| match failure {
            Failure::Private => {
                Error::PrivateAddress { url: url[..url::Position::AfterPath].to_owned() }
            }
            _ => unreadable(failure.to_string()),
        })?;
        // A sign-in page would otherwise be checked in the site's place, and pass.
        if reply.status.is_success() && !url.path().starts_with(directory_of(start).path()) {
            return Err(leaves(start, url));
        }
        if reply.status.is_success() {
            return Ok((Seed { url, hint: Hint::Page, hops }, chain.cookies));
        }
        let location = reply.location().ok_or_else(|| unreadable(reply.describe_status()))?;
        chain.follow(&location).map_err(|dead_end| unreadable(dead_end.to_string()))?;
        if chain.url.host() != start.host() {
            return Err(leaves(start, canonical(&chain.url)));
        }
    }
}

fn leaves(start: &Url, mut target: Url) -> Error {
    target.set_query(None);
    Error::StartLeaves { url: start[..url::Position::AfterPath].to_owned(), target: target.into() }
}

/// The sitemap and `robots.txt`, if the site has them.
pub(super) async fn guess(site: &Site<'_>, cookies: &Cookies) -> Result<Vec<Seed>, Error> {
    let robots = (site.root.path() == "/").then_some(("robots.txt", Hint::Robots));
    let mut seeds = Vec::new();
    for (name, hint) in [("sitemap.xml", Hint::Sitemap)].into_iter().chain(robots) {
        if let Ok(url) = site.root.join(name) {
            seeds.extend(probe(site, Chain::new(url, cookies.clone()), hint).await?);
        }
    }
    Ok(seeds)
}

/// A guess that is absent, refused or redirected to nowhere leaves no trace. One that fails in
/// another way is kept as unreadable, since it may name pages that nothing else does.
async fn probe(site: &Site<'_>, mut chain: Chain, hint: Hint) -> Result<Option<Seed>, Error> {
    let mut seed = Seed { url: chain.url.clone(), hint, hops: Vec::new() };
    loop {
        let outcome = site.fetch(&mut chain, hint, false).await;
        if outcome.as_ref().is_ok_and(|reply| reply.status.is_client_error()) {
            return Ok(None);
        }
        seed.hops.push((chain.url.clone(), Response::new(&outcome, &site.spool)?));
        let Some(location) = outcome.ok().and_then(|reply| reply.location()) else {
            return Ok(Some(seed));
        };
        if chain.follow(&location).is_err() || !site.shares_origin(&chain.url) {
            return Ok(None);
        }
    }
}
