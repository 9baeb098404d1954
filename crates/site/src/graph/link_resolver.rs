//! Where each link of one document goes, by its base and its role.

use linkproof_extract::{Link, LinkBase, Role};

use crate::graph::resolver::{BaseResolver, Targets};
use crate::url::joiner::split_fragment;
use crate::{FileId, Reading, Resolved, Source, is_error_page, judge::fragment};

pub(crate) struct LinkResolver<'a> {
    reading: &'a Reading<'a>,
    from: FileId,
    pub(crate) by_base: BaseResolver<'a>,
    base_is_own_url: bool,
    is_error_page: bool,
}

impl<'a> LinkResolver<'a> {
    pub(crate) fn new(
        reading: &'a Reading<'a>,
        from: FileId,
        source: &'a dyn Source,
        targets: &'a Targets,
    ) -> Self {
        Self {
            reading,
            from,
            by_base: BaseResolver::new(targets, source, reading.joiner(reading.base_url())),
            base_is_own_url: reading.url.is_some() && !reading.has_other_base(),
            is_error_page: is_error_page(&source.path(from)),
        }
    }

    /// A quick test for a hyperlink that is only the name of an anchor of its own document.
    #[inline]
    pub(crate) fn names_own_anchor(&self, link: &Link<'_>) -> bool {
        link.href.strip_prefix('#').is_some_and(|name| {
            (link.role, link.base) == (Role::Hyperlink, LinkBase::Document)
                && self.base_is_own_url
                && fragment::is_plain(name)
                && self.reading.document.targets.contains(name)
        })
    }

    #[inline]
    pub(crate) fn resolve<'l>(&mut self, link: &'l Link<'_>) -> Resolved<'l> {
        let reading = self.reading;
        let (request, fragment) = split_fragment(&link.href);
        let target = match link.base {
            _ if link.role == Role::ImageMap => None,
            LinkBase::Document if request.is_empty() && self.base_is_own_url => None,
            LinkBase::OwnUrl if request.is_empty() => None,
            LinkBase::Document => Some(self.by_base.resolve(request)),
            _ => {
                let base = reading.base_of(link, reading.base_url());
                Some(self.by_base.resolve_against(&reading.joiner(base.as_deref()), request))
            }
        };
        let role = match link.role {
            // Generators give an error page the address that it would have as an ordinary page.
            Role::Canonical | Role::SharedAs | Role::Translation if self.is_error_page => {
                Role::Unchecked
            }
            role => role,
        };
        Resolved { from: self.from, target, fragment, role }
    }
}
