//! Reads a served site, from one page and its sitemap.

mod frontier;
mod reader;
mod response;
mod seeds;
mod site;
mod spool;
mod walk;

use std::collections::BTreeMap;
use std::io;

use linkproof_site::ReadBuffer;
use url::Url;

pub use reader::{Hint, Reader};
pub use response::Response;
pub use spool::Body;

use crate::client::Client;
use crate::{Error, NetworkOptions, Progress, runtime};
use site::{Site, canonical, directory_of};
use spool::Spool;
use walk::Walk;

/// What a site answered for every URL on its origin that its documents name.
#[derive(Debug)]
pub struct Crawl {
    /// The page that the start URL led to.
    pub start: Url,
    /// That page's directory. Only documents under it were read.
    pub root: Url,
    /// The answer for each URL, and for each hop of a redirect. The keys have no fragment, user
    /// name or password.
    pub responses: BTreeMap<Url, Response>,
    /// Whether a limit ended the crawl, so that some URLs have no answer.
    pub cut_short: bool,
    spool: Spool,
}

impl Crawl {
    /// The answer for `url`, whatever its fragment, user name and password.
    pub fn response(&self, url: &Url) -> Option<&Response> {
        self.responses.get(url).or_else(|| self.responses.get(&canonical(url)))
    }

    /// Reads a body of this crawl into `buffer`. Many threads may do so at once.
    ///
    /// # Errors
    ///
    /// If the temporary file cannot be read.
    pub fn read_body<'a>(
        &self,
        body: Body,
        buffer: &'a mut ReadBuffer<'_>,
    ) -> io::Result<&'a [u8]> {
        self.spool.read(body, buffer)
    }
}

/// Crawls the site under the directory of the page that `start` leads to.
///
/// It begins at that page, `sitemap.xml` in the root, and `/robots.txt` if the root is `/`. URLs
/// elsewhere on the origin are asked for but not read, and other origins are not contacted. The
/// origin of `start` is the trusted one, whatever [`NetworkOptions::trusted_origin`] says.
///
/// The crawl is cut short if it meets more than `max_pages` pages, or more URLs of any kind than
/// ten times that (or 1,000, if that is more). A page is a body read for a [`Hint::Page`].
///
/// # Errors
///
/// [`Error::StartUnreadable`] or [`Error::StartLeaves`] if `start` leads to no page on its
/// host, [`Error::Spool`] if the disk fails, or an error for bad options.
pub fn crawl(
    start: &Url,
    max_pages: usize,
    options: &NetworkOptions,
    reader: &dyn Reader,
    progress: &dyn Fn(Progress),
) -> Result<Crawl, Error> {
    let client = Client::new(options, Some(start))?;
    let spool = Spool::new().map_err(Error::Spool)?;
    let start = canonical(start);
    let mut site = Site { client, reader, spool, root: directory_of(&start) };

    runtime::block_on(async move {
        let _open_connections = site.client.pool_of(&start);
        let (first_page, cookies) = seeds::enter(&mut site, &start).await?;
        let start = first_page.url.clone();
        let guessed = seeds::guess(&site, &cookies).await?;

        let mut walk = Walk::new(&site, cookies, max_pages);
        walk.plant(first_page);
        guessed.into_iter().for_each(|seed| walk.plant(seed));
        let (responses, cut_short) = walk.run(progress).await?;
        Ok(Crawl { start, root: site.root, responses, cut_short, spool: site.spool })
    })
}
