//! Keeps the few loads of a document that a browser might refuse, with the policies for them.

use linkproof_extract::{Format, Load, LoadKind, SecurityPolicy, Span};
use linkproof_files::ParsedPage;

use super::link::{Use, links_with_uses};
use super::skipped_markup::{covers, skipped_by_current_browsers};

/// The loads of one document that need a closer look.
#[derive(Debug, Default)]
pub(crate) struct Loads {
    pub(crate) loads: Vec<(Use, LoadKind)>,
    pub(crate) policies: Vec<PagePolicy>,
}

/// One Content Security Policy header or `<meta>` element.
#[derive(Debug)]
pub(crate) struct PagePolicy {
    pub(crate) text: String,
    /// The offset from which it surely applies. A `<meta>` does not affect earlier elements.
    pub(crate) start: u32,
}

impl Loads {
    /// Most pages have no policy, no frame and no `http:` resource, and so keep nothing.
    pub(super) fn of(page: &ParsedPage<'_>, uses: &[Use]) -> Self {
        let document = &page.document;
        if document.loads.is_empty()
            || !matches!(page.format, Format::Html | Format::Xhtml | Format::Css)
        {
            return Self::default();
        }
        let last_end = document.policies.iter().filter_map(|policy| Some(policy.span?.end)).max();
        let skipped = last_end
            .map_or_else(Vec::new, |end| skipped_by_current_browsers(&page.text[..end as usize]));
        let is_live =
            |policy: &&SecurityPolicy| policy.span.is_none_or(|span| !covers(&skipped, span.start));
        let policies = document.policies.iter().filter(is_live).take(MAX_POLICIES).map(|policy| {
            let start_of =
                |span: Span| if is_in_head(page.text, span) { span.end } else { u32::MAX };
            PagePolicy { text: policy.text.clone(), start: policy.span.map_or(0, start_of) }
        });
        let policies: Vec<_> = policies.collect();

        let keeps_all = !policies.is_empty()
            || page.format == Format::Css
            || page.base_url().is_some_and(|base| base.scheme() == "http" && page.has_other_base());
        let is_kept = |load: &&Load| {
            let scheme = document.links[load.link].href.trim_ascii_start().get(.."http:".len());
            keeps_all
                || matches!(load.kind, LoadKind::Frame | LoadKind::Object)
                || (load.kind.is_active()
                    && scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("http:")))
        };
        let mut links = links_with_uses(page, uses).enumerate();
        let loads = document.loads.iter().filter(is_kept).filter_map(|load| {
            let (_, (_, used)) = links.find(|&(index, _)| index == load.link)?;
            Some((used?, load.kind))
        });
        Self { loads: loads.collect(), policies }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.loads.is_empty() && self.policies.is_empty()
    }
}

/// Each load is tested against each policy, and no real page has nearly this many.
const MAX_POLICIES: usize = 8;

/// Browsers ignore a policy outside `<head>`, which ends at the first tag that belongs in a body.
fn is_in_head(html: &str, span: Span) -> bool {
    const HEAD_TAGS: [&str; 9] =
        ["html", "head", "meta", "title", "link", "base", "script", "style", "noscript"];
    html[..span.start as usize].split('<').skip(1).all(|tag| {
        let name = tag.split(|next: char| !next.is_ascii_alphanumeric()).next().unwrap_or_default();
        name.is_empty() || HEAD_TAGS.iter().any(|known| known.eq_ignore_ascii_case(name))
    })
}
