//! The URLs of the graph's links.

use std::borrow::Cow;
use std::collections::BTreeSet;

use linkproof_extract::Link;
use linkproof_files::{ParsedPage, fragment};
use rayon::prelude::*;
use url::Url;

use super::Graph;
use super::link::ResolvedLink;
use super::target::{Outcome, Target, TargetId};

impl Graph {
    /// The URL of `target`. It has none if it does not parse, or carries its own content.
    pub fn target_url(&self, target: TargetId) -> Option<Url> {
        self.serialized_url(target)?.parse().ok()
    }

    /// The URL of `link` with its fragment.
    pub fn link_url(&self, link: &ResolvedLink<'_>) -> Option<Url> {
        let mut url = self.target_url(link.target)?;
        url.set_fragment(link.fragment);
        Some(url)
    }

    /// [`Self::target_url`] as text, without parsing it.
    fn serialized_url(&self, target: TargetId) -> Option<Cow<'_, str>> {
        match target {
            TargetId::FilePath(file) => {
                Some([self.site_url().root().as_str(), self.site().path(file)].concat().into())
            }
            TargetId::SameDocument(file) => Some(String::from(self.site().url(file)?).into()),
            TargetId::Stored(index) => {
                let target = &self.targets[index as usize];
                let is_invalid = matches!(target.outcome, Outcome::Invalid(_));
                (!is_invalid && !target.text.is_empty()).then_some(Cow::Borrowed(&target.text))
            }
        }
    }

    /// The URL of `link` with its fragment, as reports show it.
    pub fn display_url(&self, link: &ResolvedLink<'_>) -> Option<String> {
        let mut url = self.site_url().display(&self.serialized_url(link.target)?).to_owned();
        push_fragment(&mut url, link);
        Some(url)
    }

    /// Like [`Self::display_url`], but builds the URL in `buffer`. `written` is the same link in
    /// `page`, and supplies a `data:` or `javascript:` URL, which the graph does not store.
    pub fn write_url<'a>(
        &self,
        page: &ParsedPage<'_>,
        written: &Link<'_>,
        link: &ResolvedLink<'_>,
        buffer: &'a mut String,
    ) -> Option<&'a str> {
        let site_url = self.site_url();
        buffer.clear();
        match link.target {
            TargetId::FilePath(file) => {
                buffer.extend([site_url.display(site_url.root().as_str()), self.site().path(file)]);
            }
            TargetId::SameDocument(_) => {
                buffer.push_str(site_url.display(page.url.as_ref()?.as_str()));
            }
            TargetId::Stored(_) => {
                let Some(url) = self.serialized_url(link.target) else {
                    if !push_plain_data_url(buffer, &written.href) {
                        buffer.push_str(page.url_of(written).ok()?.as_str());
                    }
                    return Some(buffer);
                };
                buffer.push_str(site_url.display(&url));
            }
        }
        push_fragment(buffer, link);
        Some(buffer)
    }

    /// [`Self::display_url`], or the link as it is written if it does not parse.
    pub fn display_link(&self, link: &ResolvedLink<'_>) -> String {
        self.display_url(link).unwrap_or_else(|| match link.fragment {
            Some(fragment) => [self.target_text(link.target), "#", fragment].concat(),
            None => self.target_text(link.target).to_owned(),
        })
    }

    /// The text of a target that is not a file's own path: its URL, or how it is written if it does
    /// not parse.
    pub fn target_text(&self, target: TargetId) -> &str {
        let TargetId::Stored(index) = target else { return "" };
        &self.targets[index as usize].text
    }

    /// The other repositories of a GitHub Pages owner that absolute links are taken to lead to.
    pub fn sibling_repositories(&self) -> Vec<String> {
        let (site, site_url) = (self.site(), self.site_url());
        let Some(own_host) = site_url.root().host_str().filter(|_| site_url.has_origin()) else {
            return Vec::new();
        };
        let repository = |target: &Target| {
            if target.outcome != Outcome::External || !target.text.contains(own_host) {
                return None;
            }
            let url: Url = target.text.parse().ok()?;
            let url = site_url.unalias(&url).unwrap_or(url);
            if target.chain.is_some() || !site_url.is_on_origin(&url) || site.is_other_deploy(&url)
            {
                return None;
            }
            site.directory()?.sibling_repository(&url).map(str::to_owned)
        };
        let names: BTreeSet<_> = self.targets.par_iter().filter_map(repository).collect();
        names.into_iter().collect()
    }

    /// The last URL that `target` is redirected to.
    pub fn last_location(&self, target: TargetId) -> Option<&Url> {
        self.redirect_chain(target)?.locations.last()
    }

    /// [`Self::target_text`], or the last URL that `target` is redirected to.
    pub(crate) fn final_text(&self, target: TargetId) -> &str {
        self.last_location(target).map_or(self.target_text(target), Url::as_str)
    }

    /// The fragment of `link`, unless a redirect replaced it.
    #[inline]
    pub fn final_fragment<'a>(&'a self, link: &ResolvedLink<'a>) -> Option<&'a str> {
        let chain = self.redirect_chain(link.target);
        chain.and_then(|chain| chain.fragment.as_deref()).or(link.fragment)
    }
}

fn push_fragment(url: &mut String, link: &ResolvedLink<'_>) {
    if let Some(written) = link.fragment {
        url.extend(["#", &fragment::as_parsed(written)]);
    }
}

/// Appends `href` as the URL parser would write it, if it is a `data:` URL in which only line
/// breaks need to go. An inline image can be megabytes long, and the parser is slow on those.
fn push_plain_data_url(url: &mut String, href: &str) -> bool {
    let href = href.trim_ascii();
    let is_kept = |byte: u8| matches!(byte, b'\n' | b' '..=b'~') & !matches!(byte, b'#' | b'?');
    // The fold does not stop early, so that it compiles to vector instructions.
    let is_plain = href.starts_with("data:")
        && href["data:".len()..].starts_with(|first: char| first.is_ascii_alphabetic())
        && href.bytes().fold(true, |all, byte| all & is_kept(byte));
    if is_plain {
        url.extend(href.split('\n'));
    }
    is_plain
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_plain_data_url_is_written_as_the_url_parser_writes_it() {
        let mut plain = 0;
        for character in '\0'..='\u{100}' {
            for form in ["data:@/a", "data:a/b;c,@d", "data:a, @ \nb", "@data:a,b@", "data:a @"] {
                let (href, mut url) = (form.replace('@', &character.to_string()), String::new());
                if super::push_plain_data_url(&mut url, &href) {
                    assert_eq!(url, url::Url::parse(&href).unwrap().as_str(), "{href:?}");
                    plain += 1;
                }
            }
        }
        assert!(plain > 300, "{plain}");
    }
}
