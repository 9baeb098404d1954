//! A link's URL as users see it.

use linkproof_extract::Link;

use crate::{Graph, Reading, Resolved, judge::fragment};

impl Graph {
    /// The URL of `link` with its fragment, as users see it.
    pub fn display_url(&self, link: &Resolved<'_>) -> Option<String> {
        Some(match link.target {
            Some(target) => self.with_fragment(&self.target_url(target)?, link),
            None => self.with_fragment(self.source().url(link.from)?.as_str(), link),
        })
    }

    /// As [`Self::display_url`], and also for a link that carries its own content, such as `data:`.
    pub fn display_any_url(
        &self,
        reading: &Reading<'_>,
        link: &Link<'_>,
        resolved: &Resolved<'_>,
    ) -> Option<String> {
        let url = match (resolved.target, &reading.url) {
            (None, own) => own.as_ref()?.as_str().into(),
            (Some(target), _) => match self.target_url(target) {
                Some(url) => url,
                None => return reading.url_of(link).ok().map(String::from),
            },
        };
        Some(self.with_fragment(&url, resolved))
    }

    fn with_fragment(&self, url: &str, link: &Resolved<'_>) -> String {
        let url = self.site_url().display(url);
        link.fragment.map_or_else(
            || url.to_owned(),
            |written| [url, "#", &fragment::as_parsed(written)].concat(),
        )
    }
}
