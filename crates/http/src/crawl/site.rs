//! The site as the crawl sees it: which URLs belong to it, and how each is asked for.

use url::Url;

use super::spool::Spool;
use super::{Hint, Reader};
use crate::client::{Chain, Client, Failure, Question, Reply};

pub(super) struct Site<'a> {
    pub(super) client: Client<'a>,
    pub(super) reader: &'a dyn Reader,
    pub(super) spool: Spool,
    pub(super) root: Url,
}

impl Site<'_> {
    pub(super) fn shares_origin(&self, url: &Url) -> bool {
        // A `blob:` URL has the origin of the URL inside it.
        url.scheme() == self.root.scheme() && url.origin() == self.root.origin()
    }

    pub(super) fn wants_body(&self, url: &Url, content_type: Option<&str>, hint: Hint) -> bool {
        self.is_under_root(url) && self.reader.wants_body(url, content_type, hint)
    }

    fn is_under_root(&self, url: &Url) -> bool {
        self.shares_origin(url) && url.path().starts_with(self.root.path())
    }

    /// Whether the body will probably be wanted, so that HEAD would be a wasted request.
    pub(super) fn expects_body(&self, url: &Url, hint: Hint) -> bool {
        self.is_under_root(url) && (hint != Hint::Resource || self.wants_body(url, None, hint))
    }

    pub(super) async fn fetch(
        &self,
        chain: &mut Chain,
        hint: Hint,
        head_first: bool,
    ) -> Result<Reply, Failure> {
        // Credentials that a page or a redirect writes into a URL are neither sent nor shown.
        chain.url = canonical(&chain.url);
        let url = chain.url.clone();
        let question = Question {
            head_first,
            is_navigation: hint == Hint::Page,
            wants_body: &|content_type| self.wants_body(&url, content_type, hint),
        };
        self.client.fetch(chain, &question).await
    }
}

/// The form in which a crawl knows a URL: without fragment, user name or password.
pub(super) fn canonical(url: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(None);
    // These fail only for a URL that cannot have credentials.
    let _ = url.set_username("");
    let _ = url.set_password(None);
    url
}

pub(super) fn directory_of(url: &Url) -> Url {
    url.join("./").unwrap_or_else(|_| url.clone())
}
