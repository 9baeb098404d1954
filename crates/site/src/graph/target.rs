//! Follows a request for a URL through the host's redirects to its outcome.

use linkproof_files::{FileId, LinkForm, is_error_page, is_local};
use linkproof_hosts::{Answer, Fallback, MAX_LOCATION_BYTES, MAX_REDIRECTS};
use url::{ParseError, Url};

use super::address::{Address, AddressKind};
use crate::reader::SiteReader;

/// The request that a link makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetId {
    /// The URL that is this file's own path, and gives this file.
    FilePath(FileId),
    /// No request, since the link stays within this document.
    SameDocument(FileId),
    /// Any other URL, by its number in the graph. The number differs from run to run.
    Stored(u32),
}

/// One distinct URL, with the outcome of requesting it.
#[derive(Debug)]
pub(crate) struct Target {
    /// The URL as the parser writes it or, if it does not parse, as it is written.
    pub(super) text: Box<str>,
    pub(crate) outcome: Outcome,
    pub(crate) chain: Option<Box<RedirectChain>>,
}

/// The redirects and rules that a request passes through.
#[derive(Debug, Default)]
pub struct RedirectChain {
    /// Each URL that the host redirected to, in order.
    pub locations: Vec<Url>,
    /// The fragment of the last location that had one. It replaces the link's.
    pub fragment: Option<String>,
    /// The last fixed target of a rule on the way. It is checked as a link of its own.
    pub rule_target: Option<Url>,
}

/// How a request ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// At a file of the site.
    File(FileId),
    /// At the response that the host gives for any missing URL.
    Fallback(Fallback),
    /// The host has nothing there.
    Missing,
    /// The redirects never end.
    Loop,
    /// Somewhere that this run cannot check, such as a server function.
    NoVerdict,
    /// A relative link left the site's path.
    Outside,
    /// On another site, or in another scheme.
    External,
    /// At a `tel:` or `mailto:` address.
    Contact,
    /// On the visitor's own machine.
    Local,
    /// The request is never made, since the URL does not parse.
    Invalid(ParseError),
}

impl Outcome {
    /// The outcome of requesting `url` from `site`, for a link of this `form`.
    pub fn of_request(site: &dyn SiteReader, url: &Url, form: LinkForm) -> Self {
        let kind = if matches!(form, LinkForm::Absolute | LinkForm::SchemeRelative) {
            AddressKind::Absolute
        } else {
            AddressKind::Relative
        };
        let own_url = site.site_url().unalias(url).unwrap_or_else(|| url.clone());
        RedirectChain::default().follow(site, own_url, kind)
    }
}

impl Target {
    /// Asks the host for `address`, and follows its redirects.
    pub(crate) fn request(site: &dyn SiteReader, Address { mut text, kind }: Address) -> Self {
        let is_external = kind == AddressKind::Inline
            || (kind == AddressKind::Absolute && site.site_url().is_plainly_elsewhere(&text));
        let url = match kind {
            _ if is_external => return Self { text, outcome: Outcome::External, chain: None },
            AddressKind::Invalid(error) => Err(error),
            _ => Url::parse(&text),
        };
        let url = match url {
            Ok(url) => url,
            Err(error) => return Self { text, outcome: Outcome::Invalid(error), chain: None },
        };
        if url.as_str() != &*text {
            text = url.as_str().into();
        }
        let mut chain = RedirectChain::default();
        let outcome = chain.follow(site, site.site_url().unalias(&url).unwrap_or(url), kind);
        let is_direct = chain.locations.is_empty() && chain.rule_target.is_none();
        Self { text, outcome, chain: (!is_direct).then(|| Box::new(chain)) }
    }
}

impl RedirectChain {
    fn follow(&mut self, site: &dyn SiteReader, mut url: Url, kind: AddressKind) -> Outcome {
        let is_relative = kind == AddressKind::Relative;
        let wants_error_page = names_error_page(&url);
        loop {
            let is_first = self.locations.is_empty();
            if !site.site_url().is_on_any_origin(&url) || (url.scheme() == "file" && !is_relative) {
                return match url.scheme() {
                    "tel" | "mailto" if is_first => Outcome::Contact,
                    _ if is_local(&url) => Outcome::Local,
                    _ => Outcome::External,
                };
            }
            if site.is_other_deploy(&url) {
                return Outcome::External;
            }
            let (location, is_fixed) = match site.answer(&url) {
                Answer::Redirect { location, is_fixed } => (location, is_fixed),
                // A rule that leads to the error page tells the visitor that the URL is dead.
                Answer::File(file) if !wants_error_page && is_error_page(site.path(file)) => {
                    self.rule_target.take_if(|target| names_error_page(target));
                    return Outcome::Fallback(Fallback::Redirect(file));
                }
                Answer::File(file) => return Outcome::File(file),
                Answer::Fallback(fallback) => return Outcome::Fallback(fallback),
                Answer::Missing
                    if !is_relative
                        && is_first
                        && site.directory().is_some_and(|directory| {
                            directory.sibling_repository(&url).is_some()
                        }) =>
                {
                    return Outcome::External;
                }
                Answer::Missing => return Outcome::Missing,
                Answer::NoVerdict => return Outcome::NoVerdict,
                Answer::Outside if is_relative && is_first => return Outcome::Outside,
                Answer::Outside => return Outcome::External,
                Answer::DeadRewrite { target } => {
                    self.rule_target = url.join(&target).ok();
                    return Outcome::Missing;
                }
            };
            if self.locations.len() == MAX_REDIRECTS || location.len() > MAX_LOCATION_BYTES {
                return Outcome::Loop;
            }
            url = match url.join(&location) {
                Ok(next) => next,
                Err(_) if is_fixed => return Outcome::NoVerdict,
                Err(_) => return Outcome::Missing,
            };
            if is_fixed {
                self.rule_target = Some(url.clone());
            }
            if let Some(fragment) = url.fragment() {
                self.fragment = Some(fragment.to_owned());
            }
            self.locations.push(url.clone());
            url.set_fragment(None);
        }
    }
}

/// Whether `url` asks for an error page on purpose.
pub(crate) fn names_error_page(url: &Url) -> bool {
    url.path().contains("404")
}
