//! What happens when a visitor follows a link.

pub(crate) mod fragment;

use linkproof_extract::{Format, Role};
use url::ParseError;

use self::fragment::Landing;
use crate::graph::target::MAX_REDIRECTS;
use crate::url::joiner::split_fragment;
use crate::{FileId, Graph, Node, Outcome, Resolved, TargetId};

/// Instant refreshes that are followed in search of the page that they started from.
const MAX_REFRESHES: usize = 100;

/// What following a link gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<'a> {
    /// It lands on a file, and on this anchor if it names one.
    Lands(FileId, Option<&'a str>),
    /// It leaves the site.
    External,
    /// Nothing can be proved of it, beyond the file that it asks for.
    Unchecked(Option<FileId>),
    /// It goes wrong.
    Fault(Fault),
}

/// How a link goes wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// The host has nothing there.
    MissingFile,
    /// The file has no such anchor. The name is percent-decoded.
    MissingAnchor(FileId, Box<str>),
    /// The file is a redirect page that does not pass this fragment on.
    LostFragment(FileId, Box<str>),
    /// The page has no `map` of this name.
    MissingMap(FileId, Box<str>),
    /// Only the single-page fallback answers.
    OnlyFallback(FileId),
    /// The URL does not parse, for this reason.
    InvalidUrl(Box<str>),
    /// A relative link leaves the site's path.
    OutsideSite,
    /// The redirects never end.
    RedirectLoop,
    /// It names the visitor's own machine.
    Local,
}

impl Verdict<'_> {
    /// The file that the link leads to.
    pub fn file(&self) -> Option<FileId> {
        match *self {
            Self::Lands(file, _)
            | Self::Fault(
                Fault::MissingAnchor(file, _)
                | Fault::LostFragment(file, _)
                | Fault::MissingMap(file, _)
                | Fault::OnlyFallback(file),
            ) => Some(file),
            Self::Unchecked(file) => file,
            Self::External | Self::Fault(_) => None,
        }
    }
}

impl Graph {
    /// What following `link` gives.
    pub fn verdict(&self, link: &Resolved<'_>) -> Verdict<'_> {
        let verdict = self.follow(link);
        let Verdict::Fault(fault) = &verdict else { return verdict };
        let detour = link.target.and_then(|target| self.target(target).detour);
        // A fault in a rule's own target is reported once, on the rule.
        let is_the_rules = detour.is_some_and(|detour| {
            detour.has_fixed_hop
                && match fault {
                    Fault::MissingAnchor(..) | Fault::LostFragment(..) => detour.fragment.is_some(),
                    Fault::RedirectLoop => link.role != Role::RedirectTarget,
                    Fault::Local => !link.role.is_resource(),
                    _ => true,
                }
        });
        if is_the_rules || self.is_in_shipped_template(link) {
            Verdict::Unchecked(verdict.file())
        } else {
            verdict
        }
    }

    /// Whether `link` is a placeholder in a theme's template, which is a file that nothing links to.
    pub fn is_in_shipped_template(&self, link: &Resolved<'_>) -> bool {
        !self.is_linked(link.from) && self.root_page() != Some(link.from) && self.is_templated(link)
    }

    fn follow(&self, link: &Resolved<'_>) -> Verdict<'_> {
        let outcome = self.outcome(link.from, link.target);
        let fault = match (link.role, outcome) {
            (Role::Unchecked, _) | (_, Outcome::NoVerdict) => return Verdict::Unchecked(None),
            (_, Outcome::External | Outcome::Contact) => return Verdict::External,
            (Role::ImageMap, _) => return self.image_map(link),
            (Role::Refresh, Outcome::File(_)) if self.refreshes_forever(link.from) => {
                Fault::RedirectLoop
            }
            (Role::Font, Outcome::File(file)) if link.fragment.is_some() => {
                return Verdict::Unchecked(Some(file));
            }
            (_, Outcome::File(file)) => {
                return self.land(file, self.final_fragment(link), MAX_REDIRECTS);
            }
            (_, Outcome::Fallback(file)) => Fault::OnlyFallback(file),
            (_, Outcome::Missing) => Fault::MissingFile,
            (_, Outcome::Loop) => Fault::RedirectLoop,
            (_, Outcome::Outside) => Fault::OutsideSite,
            (_, Outcome::Local) => Fault::Local,
            (_, Outcome::Invalid(ParseError::RelativeUrlWithoutBase)) => {
                Fault::InvalidUrl("it is relative, and the document has no base URL".into())
            }
            (_, Outcome::Invalid(error)) => Fault::InvalidUrl(error.to_string().into()),
        };
        Verdict::Fault(fault)
    }

    fn outcome(&self, from: FileId, target: Option<TargetId>) -> Outcome {
        target.map_or(Outcome::File(from), |target| self.target(target).outcome)
    }

    /// The link's fragment, unless a redirect replaced it.
    #[inline]
    pub fn final_fragment<'a>(&'a self, link: &Resolved<'a>) -> Option<&'a str> {
        link.target.and_then(|target| self.target(target).fragment()).or(link.fragment)
    }

    fn image_map(&self, link: &Resolved<'_>) -> Verdict<'_> {
        let name = link.fragment.unwrap_or_default();
        let extras = self.node(link.from).and_then(|node| node.extras.as_ref());
        if extras.is_some_and(|extras| extras.image_maps.contains(name)) {
            return Verdict::Lands(link.from, None);
        }
        Verdict::Fault(Fault::MissingMap(link.from, name.into()))
    }

    fn refreshes_forever(&self, start: FileId) -> bool {
        let next = |&file: &FileId| {
            let refresh = self.node(file)?.refresh().filter(|refresh| refresh.instant)?;
            match self.outcome(file, refresh.target) {
                // Going to a fragment of the same page loads nothing.
                Outcome::File(next) if next != file || refresh.fragment.is_none() => Some(next),
                _ => None,
            }
        };
        std::iter::successors(next(&start), next).take(MAX_REFRESHES).any(|file| file == start)
    }

    /// Looks for a fragment, as written, in `file` and in the pages that it passes it on to.
    fn land(&self, file: FileId, written: Option<&str>, hops_left: usize) -> Verdict<'_> {
        let Some(written) = written.filter(|written| !written.is_empty()) else {
            return Verdict::Lands(file, None);
        };

        let node =
            self.node(file).filter(|node| node.format.is_page() || node.format == Format::Svg);
        let Some(node) = node.filter(|_| hops_left > 0) else {
            return Verdict::Unchecked(Some(file));
        };
        if let Some(anchor) = fragment::find_written(&node.anchors, written) {
            return Verdict::Lands(file, Some(anchor));
        }
        let parsed = fragment::as_parsed(written);
        let name = fragment::without_directive(&parsed);
        match fragment::without_anchor(name, node.format.is_page())
            .or_else(|| self.by_script(node, name))
        {
            Some(Landing::Anchor(anchor)) => Verdict::Lands(file, Some(anchor)),
            Some(Landing::Page) => Verdict::Lands(file, None),
            Some(Landing::Unknown) => Verdict::Unchecked(Some(file)),
            None => self.pass_on(file, node, name, hops_left - 1),
        }
    }

    fn by_script<'a>(&self, node: &'a Node, name: &str) -> Option<Landing<'a>> {
        let extras = node.extras.as_ref();
        if extras.is_some_and(|extras| extras.syntax_error.is_some()) {
            return Some(Landing::Unknown);
        }
        fragment::by_script(&node.anchors, node.scripts, name).or_else(|| {
            let prefixed = fragment::find(&node.anchors, &fragment::user_content(name))?;
            self.ships_user_content_script().then_some(Landing::Anchor(prefixed))
        })
    }

    /// The verdict on a fragment that `file` does not have itself.
    fn pass_on(&self, file: FileId, node: &Node, name: &str, hops_left: usize) -> Verdict<'_> {
        let missing = |fault: fn(FileId, Box<str>) -> Fault| {
            Verdict::Fault(fault(file, fragment::decoded(name).into()))
        };
        let Some(extras) = &node.extras else { return missing(Fault::MissingAnchor) };
        let moved = &extras.moved_fragments;
        if let Ok(entry) = moved.binary_search_by(|(old, _)| old.as_str().cmp(name)) {
            let (request, new_name) = split_fragment(&moved[entry].1);
            let target = (!request.is_empty()).then(|| self.target_from(file, request));
            return match self.outcome(file, target) {
                Outcome::File(next) => self.land(next, new_name, hops_left),
                Outcome::External | Outcome::NoVerdict | Outcome::Outside => {
                    Verdict::Unchecked(Some(file))
                }
                _ => missing(Fault::MissingAnchor),
            };
        }
        let Some(refresh) = extras.refresh.as_ref().filter(|_| node.is_redirect_page()) else {
            return missing(Fault::MissingAnchor);
        };
        let arrives = node.scripts.forwards_fragment
            || refresh.fragment.as_ref().is_some_and(|own| fragment::as_parsed(own) == name);
        match self.outcome(file, refresh.target) {
            _ if !arrives => missing(Fault::LostFragment),
            Outcome::File(next) => self.land(next, Some(name), hops_left),
            // If the refresh is dead, the finding is on the redirect page.
            _ => Verdict::Unchecked(Some(file)),
        }
    }
}
