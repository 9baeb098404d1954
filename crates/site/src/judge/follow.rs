//! Follows one link as a visitor's browser would.

use std::sync::OnceLock;

use encoding_rs::UTF_8;
use linkproof_extract::{Format, Role};
use linkproof_files::fragment::decoded;
use linkproof_files::{FileId, Joiner, ReadBuffer, is_error_page, split_fragment};
use linkproof_hosts::{Fallback, MAX_REDIRECTS};
use url::Url;

use super::external::ExternalFragment;
use super::fragment::{FragmentTargets, Landing, Redirect};
use super::quirks::{self, USER_CONTENT};
use super::typos;
use super::verdict::{FallbackResponse, Fault, UncheckedReason, Verdict};
use crate::graph::Graph;
use crate::graph::address::Address;
use crate::graph::link::ResolvedLink;
use crate::graph::target::{Outcome, Target};

/// The most instant refreshes that are followed when looking for a loop.
const MAX_REFRESHES: usize = 100;

pub(super) struct Judge<'a> {
    graph: &'a Graph,
    has_user_content_script: OnceLock<bool>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self { graph, has_user_content_script: OnceLock::new() }
    }

    pub(super) fn verdict(&self, link: &ResolvedLink<'_>) -> Verdict {
        let verdict = self.follow(link);
        let (Verdict::Fault(fault), Some(chain)) =
            (&verdict, self.graph.redirect_chain(link.target))
        else {
            return verdict;
        };
        // A fault at a rule's fixed target is reported once on the rule, and not on each link.
        let is_rule_at_fault = match fault {
            Fault::MissingAnchor(..) | Fault::LostFragment(..) => chain.fragment.is_some(),
            Fault::RedirectLoop => link.role != Role::RedirectTarget,
            Fault::MistypedScheme(_) | Fault::FolderAsHost(_) | Fault::UseOfOtherOrigin => false,
            Fault::Local => !link.role.is_resource(),
            _ => true,
        };
        if is_rule_at_fault && chain.rule_target.is_some() {
            return Verdict::ThroughDeadRule(fault.file());
        }
        verdict
    }

    fn follow(&self, link: &ResolvedLink<'_>) -> Verdict {
        if link.role == Role::Unchecked {
            return Verdict::NothingToCheck(None);
        }
        Verdict::Fault(match self.graph.outcome(link.target) {
            Outcome::File(file) => return self.arrive(file, link),
            Outcome::NoVerdict => return Verdict::Unchecked(None, UncheckedReason::Server),
            Outcome::External => return self.leave(link),
            Outcome::Contact => return Verdict::External,
            Outcome::Fallback(fallback) => self.fall_back(fallback, link.role),
            Outcome::Missing => Fault::MissingFile,
            Outcome::Loop => Fault::RedirectLoop,
            Outcome::Outside => Fault::OutsideSite,
            Outcome::Local => Fault::Local,
            Outcome::Invalid(error) => Fault::InvalidUrl(error),
        })
    }

    /// A fallback page can stand in for a hyperlink's target only if it can route: it keeps the
    /// path, is not the error page, and has a script.
    pub(super) fn fall_back(&self, fallback: Fallback, role: Role) -> Fault {
        let graph = self.graph;
        let needs_own_file = role.is_resource() || matches!(role, Role::Sitemap | Role::Feed);
        let (file, keeps_path) = match fallback {
            Fallback::Code => return Fault::OnlyFallback(FallbackResponse::Code),
            Fallback::CodeForResources(_) if needs_own_file => {
                return Fault::OnlyFallback(FallbackResponse::Code);
            }
            Fallback::CodeForResources(None) => return Fault::MissingFile,
            Fallback::CodeForResources(Some(file)) | Fallback::Page(file) => {
                (file, !graph.is_redirect_page(file))
            }
            Fallback::Redirect(file) => (file, false),
        };
        // An application may name its root page as the error page too.
        let is_error_page = is_error_page(graph.site().path(file))
            || (graph.root_page() != Some(file)
                && graph.server().is_some_and(|server| server.serves_as_error_page(file)));
        // A crawl does not keep the page that answers for missing URLs.
        let may_have_script = graph.server().is_none()
            || graph.node(file).is_some_and(|node| node.scripts.has_script);
        Fault::OnlyFallback(if is_error_page {
            FallbackResponse::ErrorPage(file)
        } else if needs_own_file {
            FallbackResponse::WrongKind(file)
        } else if !keeps_path {
            FallbackResponse::Redirect(file)
        } else if may_have_script {
            FallbackResponse::Router(file)
        } else {
            FallbackResponse::NoScript(file)
        })
    }

    fn leave(&self, link: &ResolvedLink<'_>) -> Verdict {
        let site = self.graph.site_url();
        let is_other_origin =
            |url: Url| url.has_host() && !site.is_on_origin(&site.unalias(&url).unwrap_or(url));
        if let Some(own) = self.graph.own_link(link.target) {
            // A built site numbers its files differently from its repository.
            let node_of = |file| self.graph.site().repository().and_then(|_| self.graph.node(file));
            own.verdict(self.graph.final_fragment(link), |file| Some(&node_of(file)?.anchors))
        } else if let Some(typo) = typos::find(self.graph, link) {
            Verdict::Fault(typo)
        } else if link.role == Role::SvgUse
            && site.has_origin()
            && self.graph.target_url(link.target).is_some_and(is_other_origin)
        {
            Verdict::Fault(Fault::UseOfOtherOrigin)
        } else {
            Verdict::External
        }
    }

    pub(super) fn arrive(&self, file: FileId, link: &ResolvedLink<'_>) -> Verdict {
        if let Some(repository) = self.graph.site().repository() {
            let (url, node) = (self.graph.target_text(link.target), self.graph.node(file));
            // An image's fragment is a hint, such as `#gh-dark-mode-only`.
            let fragment = link.fragment.filter(|_| !link.role.is_resource());
            return repository.land(file, url, fragment, node.map(|node| &node.anchors));
        }
        match link.role {
            _ if self.graph.is_lfs_pointer(file) => Verdict::Fault(Fault::LfsPointer(file)),
            Role::ImageMap => self.find_image_map(file, link.fragment.unwrap_or_default()),
            Role::Refresh if refreshes_forever(self.graph, file) => {
                Verdict::Fault(Fault::RedirectLoop)
            }
            Role::Font if link.fragment.is_some() => Verdict::NothingToCheck(Some(file)),
            Role::StructuredData => Verdict::Lands(file, None),
            _ => match self.land(file, self.graph.final_fragment(link), MAX_REDIRECTS) {
                Verdict::Fault(Fault::MissingAnchor(file, name)) => match self.graph.node(file) {
                    Some(node) if quirks::needs_no_anchor(link, node, &name) => {
                        Verdict::NothingToCheck(Some(file))
                    }
                    Some(node) if node.rare_facts().template_anchors.contains(&name) => {
                        Verdict::Unchecked(Some(file), UncheckedReason::ScriptFragment)
                    }
                    _ => Verdict::Fault(Fault::MissingAnchor(file, name)),
                },
                verdict => verdict,
            },
        }
    }

    fn find_image_map(&self, file: FileId, name: &str) -> Verdict {
        if self.graph.node(file).is_some_and(|node| node.rare_facts().image_maps.contains(name)) {
            return Verdict::Lands(file, None);
        }
        Verdict::Fault(Fault::MissingMap(file, name.into()))
    }

    /// Looks up a fragment in `file`, and follows redirect pages that forward it.
    pub(super) fn land(&self, file: FileId, fragment: Option<&str>, hops_left: usize) -> Verdict {
        let graph = self.graph;
        let (Some(written), false) = (fragment, fragment == Some("")) else {
            return Verdict::Lands(file, None);
        };
        let unchecked = |reason| Verdict::Unchecked(Some(file), reason);
        let missing = |name: &str| Verdict::Fault(Fault::MissingAnchor(file, decoded(name).into()));
        let Some(node) = graph.node(file) else {
            return match graph.site().unparsed_page(file).map(|page| page.find_fragment(written)) {
                Some(ExternalFragment::Found) => Verdict::Lands(file, None),
                Some(ExternalFragment::Missing) => missing(written),
                Some(ExternalFragment::Forwarded(_)) => {
                    unchecked(UncheckedReason::ForwardedFragment)
                }
                None => unchecked(UncheckedReason::FileFragment),
            };
        };
        if hops_left == 0 {
            return unchecked(UncheckedReason::ForwardedFragment);
        } else if !(node.format.is_page() || node.format == Format::Svg) {
            return unchecked(UncheckedReason::FileFragment);
        }
        let facts = node.rare_facts();
        let refresh = facts.refresh.filter(|_| graph.is_redirect_page(file));
        let refresh = refresh.map(|refresh| graph.link(refresh.link));
        let targets = FragmentTargets {
            anchors: &node.anchors,
            scripts: node.scripts,
            is_page: node.format.is_page(),
            is_cut_short: facts.syntax_error.is_some()
                || facts.splices.as_ref().is_some_and(|splices| splices.has_unknown_text),
            moved_fragments: &facts.moved_fragments,
            redirect: refresh.map(|link| Redirect { fragment: link.fragment }),
            has_user_content_script: &|| self.has_user_content_script(),
        };
        match targets.look_up(written) {
            Landing::Anchor(anchor) => Verdict::Lands(file, Some(anchor)),
            Landing::Page => Verdict::Lands(file, None),
            Landing::Unknown if targets.is_cut_short => unchecked(UncheckedReason::PartlyRead),
            Landing::Unknown if !targets.is_page => unchecked(UncheckedReason::FileFragment),
            Landing::Unknown => unchecked(UncheckedReason::ScriptFragment),
            Landing::Missing(name) => missing(&name),
            Landing::Lost(name) => Verdict::Fault(Fault::LostFragment(file, decoded(&name).into())),
            Landing::Forwarded(name) => match refresh.and_then(|link| graph.file_of(link.target)) {
                Some(next) => self.land(next, Some(&name), hops_left - 1),
                // If the refresh is dead, the finding is on the redirect page.
                None => unchecked(UncheckedReason::ForwardedFragment),
            },
            Landing::Moved { href, name } => {
                let (request, new_fragment) = split_fragment(href);
                match self.outcome_from(file, request) {
                    Outcome::File(next) => self.land(next, new_fragment, hops_left - 1),
                    Outcome::External | Outcome::NoVerdict | Outcome::Outside => {
                        unchecked(UncheckedReason::ForwardedFragment)
                    }
                    _ => missing(&name),
                }
            }
        }
    }

    /// The outcome of `request`, a URL that a script of `page` navigates to.
    fn outcome_from(&self, page: FileId, request: &str) -> Outcome {
        if request.is_empty() {
            return Outcome::File(page);
        }
        let site = self.graph.site();
        let (url, mut buffer) = (site.url(page), String::new());
        let address = Address::of(request, &Joiner::new(url.as_ref(), UTF_8), &mut buffer);
        Target::request(site, address.to_owned()).outcome
    }

    fn has_user_content_script(&self) -> bool {
        *self.has_user_content_script.get_or_init(|| {
            let (site, mut buffer) = (self.graph.site(), ReadBuffer::default());
            self.graph.files().any(|file| {
                let path = site.path(file);
                (path.ends_with(".js") || path.ends_with(".mjs"))
                    && site.read(file, &mut buffer).is_ok_and(|script| {
                        memchr::memmem::find(script, USER_CONTENT.as_bytes()).is_some()
                    })
            })
        })
    }
}

/// Whether instant refreshes lead from `start` back to it.
pub(super) fn refreshes_forever(graph: &Graph, start: FileId) -> bool {
    let next = |&file: &FileId| {
        let refresh = graph.node(file)?.rare_facts().refresh?;
        let link = graph.link(refresh.link);
        let next = graph.file_of(link.target)?;
        // Going to a fragment of the same page loads nothing.
        (refresh.is_instant && (next != file || link.fragment.is_none())).then_some(next)
    };
    std::iter::successors(next(&start), next).take(MAX_REFRESHES).any(|file| file == start)
}
