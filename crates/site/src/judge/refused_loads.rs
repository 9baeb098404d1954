//! Finds the resources that exist, but that a browser refuses to load: mixed content, loads that a
//! Content Security Policy blocks, and frames that their own headers forbid.

use content_security_policy::{
    CspList, Destination, Directive, Initiator, ParserMetadata, PolicyDisposition, PolicySource,
    Request, Response, Violation,
};
use foldhash::{HashMap, HashSet};
use linkproof_extract::{Format, LoadKind};
use linkproof_files::{FileId, LinkForm, is_local};
use rayon::prelude::*;
use url::{Origin, Url};

use super::Verdicts;
use super::verdict::Verdict;
use crate::graph::Graph;
use crate::graph::link::{LinkId, LinkPlace, Use};
use crate::graph::loads::PagePolicy;
use crate::graph::node::Node;
use crate::graph::skipped_markup::{covers, media_elements, skipped_by_current_browsers};
use crate::wording::up_to;

/// A link whose target a browser does not load.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RefusedLoad {
    /// The document that holds the link.
    pub from: FileId,
    /// The link.
    pub used: Use,
    /// The way in which its target is used.
    pub kind: LoadKind,
    /// The reason why it is refused.
    pub refusal: Refusal,
}

/// The reason why a browser refuses a load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is an `http:` URL on an `https:` page.
    MixedContent,
    /// The page's Content Security Policy does not allow it in the directive of this name.
    Policy(String),
    /// The framed file is served with this `X-Frame-Options` value.
    FrameOptions(String),
    /// The `frame-ancestors` of the framed file's policy leaves out the site itself.
    FrameAncestors,
}

/// One load of a page. An `@import` counts for each page that uses its style sheet.
struct PageLoad<'a> {
    policies: &'a [PagePolicy],
    /// The offset in the page of the element that starts the load.
    offset: u32,
    from: FileId,
    used: Use,
    kind: LoadKind,
    has_integrity: bool,
}

/// The inputs that decide a load. Pages share their policy and most resources, so few are distinct.
#[derive(PartialEq, Eq, Hash)]
struct Question<'a> {
    link: LinkId,
    kind: LoadKind,
    policies: Vec<&'a str>,
    is_upgraded: bool,
    has_integrity: bool,
}

/// Every refused load, once each. A link that is dead anyway is left out.
pub fn refused_loads(graph: &Graph, verdicts: &Verdicts) -> Vec<RefusedLoad> {
    let importing: HashSet<_> = (graph.documents())
        .filter(|(_, node)| node.format == Format::Css && !node.rare_facts().loads.is_empty())
        .map(|(file, _)| file)
        .collect();
    let reaches_import: Vec<_> = if importing.is_empty() {
        Vec::new()
    } else {
        let is_importing =
            |id| graph.file_of(graph.link(id).target).is_some_and(|file| importing.contains(&file));
        graph.link_ids().map(is_importing).collect()
    };
    let pages = graph.documents_in_parallel().filter(|(_, node)| node.format.is_page());
    let loads: Vec<_> = pages
        .flat_map_iter(|(page, node)| loads_of(graph, page, node, &reaches_import))
        .filter(|load| !matches!(verdicts.get(load.used.link), Verdict::Fault(_)))
        .map(|load| (Question::of(&load), load))
        .collect();
    let questions: HashSet<_> = loads.iter().map(|(question, _)| question).collect();
    let refusals: HashMap<_, _> = (questions.into_par_iter())
        .filter_map(|question| Some((question, question.refusal(graph)?)))
        .collect();
    if refusals.is_empty() {
        return Vec::new();
    }
    let mut seen = HashSet::default();
    let refused = loads.iter().filter_map(|(question, load)| {
        let PageLoad { from, used, kind, .. } = *load;
        let refusal = refusals.get(question).filter(|_| seen.insert((from, used.place())))?.clone();
        Some(RefusedLoad { from, used, kind, refusal })
    });
    let refused: Vec<_> = refused.collect();
    let by_document = refused.par_chunk_by(|left, right| left.from == right.from);
    by_document.flat_map_iter(|refused| attempted_loads(graph, refused)).collect()
}

/// Keeps the loads that a current browser would try at all. They are all in one document.
fn attempted_loads(graph: &Graph, refused: &[RefusedLoad]) -> Vec<RefusedLoad> {
    let attempted = graph.read_text_again(refused[0].from, |text| {
        let (skipped, players) = (skipped_by_current_browsers(text), media_elements(text));
        let is_attempted = |load: &&RefusedLoad| {
            load.used.place().offset().is_some_and(|offset| {
                let is_fallback = load.kind == LoadKind::Object && covers(&players, offset);
                !is_fallback && !covers(&skipped, offset)
            })
        };
        refused.iter().filter(is_attempted).cloned().collect()
    });
    attempted.unwrap_or_default()
}

/// The loads of `page`, and the imports of its style sheets. `reaches_import` says, by link, whether
/// it leads to a style sheet with an `@import`, and is empty if none does.
fn loads_of<'a>(
    graph: &'a Graph,
    page: FileId,
    node: &'a Node,
    reaches_import: &[bool],
) -> Vec<PageLoad<'a>> {
    let own = &node.rare_facts().loads;
    let offset_of = |used: Use| match used.place() {
        LinkPlace::Attribute(offset) | LinkPlace::Text(offset) => offset,
        LinkPlace::Header(_) => 0,
    };
    let with_integrity: HashSet<_> =
        node.rare_facts().integrity.iter().map(|(used, _)| used.place()).collect();
    let load = |offset, from, &(used, kind): &(Use, LoadKind)| PageLoad {
        policies: &own.policies,
        offset,
        from,
        used,
        kind,
        has_integrity: from == page && with_integrity.contains(&used.place()),
    };
    let mut loads: Vec<_> =
        own.loads.iter().map(|entry| load(offset_of(entry.0), page, entry)).collect();
    if reaches_import.is_empty() {
        return loads;
    }
    let mut seen = HashSet::default();
    for &first in node.uses.iter().filter(|used| reaches_import[used.link.index()]) {
        let mut pending = vec![first];
        while let Some(used) = pending.pop() {
            let link = graph.link(used.link);
            let Some(file) = graph
                .file_of(link.target)
                .filter(|&file| link.role.is_resource() && seen.insert(file))
            else {
                continue;
            };
            let imports = graph.node(file).map_or(&[][..], |node| &node.rare_facts().loads.loads);
            loads.extend(imports.iter().map(|entry| load(offset_of(first), file, entry)));
            pending.extend(
                imports
                    .iter()
                    .map(|&(used, _)| used)
                    .filter(|used| reaches_import[used.link.index()]),
            );
        }
    }
    loads
}

impl<'a> Question<'a> {
    fn of(load: &PageLoad<'a>) -> Self {
        let applying = load.policies.iter().filter(|policy| policy.start <= load.offset);
        let upgrades = |policy: &PagePolicy| {
            let directives = policy.text.split([';', ',']);
            let mut names = directives.filter_map(|text| text.split_ascii_whitespace().next());
            names.any(|name| name.eq_ignore_ascii_case("upgrade-insecure-requests"))
        };
        Self {
            link: load.used.link,
            kind: load.kind,
            policies: applying.map(|policy| policy.text.as_str()).collect(),
            is_upgraded: !load.kind.is_active() || load.policies.iter().any(upgrades),
            has_integrity: load.has_integrity,
        }
    }

    fn refusal(&self, graph: &Graph) -> Option<Refusal> {
        let (link, site_url) = (graph.link(self.link), graph.site_url());
        let mut url = match graph.target_url(link.target) {
            Some(url) if matches!(url.scheme(), "http" | "https") => url,
            // The graph does not keep the text of a `data:` URL, and a policy only needs its scheme.
            None if self.kind == LoadKind::Image => Url::parse("data:,").ok()?,
            _ => return None,
        };
        if url.scheme() == "http" && site_url.root().scheme() == "https" {
            if !self.is_upgraded && site_url.has_origin() && !is_local(&url) {
                return Some(Refusal::MixedContent);
            }
            url.set_scheme("https").ok()?;
        }
        let is_relative = matches!(link.form, LinkForm::PageRelative | LinkForm::RootRelative);
        let is_own = site_url.is_on_origin(&site_url.unalias(&url).unwrap_or_else(|| url.clone()));
        // Where the site's origin is not known for sure, any URL gets the benefit of `'self'`.
        let may_be_own = url.has_host() && (is_own || (!is_relative && !site_url.has_origin()));
        let origin = if may_be_own { url.origin() } else { site_url.root().origin() };
        let is_decided = |directive: &Directive| {
            let has_source = |start: &str| {
                directive.value.iter().any(|source| source.to_ascii_lowercase().starts_with(start))
            };
            let has_exemption = matches!(self.kind, LoadKind::Script | LoadKind::StyleSheet)
                && (has_source("'nonce-") || (self.has_integrity && has_source("'sha")));
            // Chromium lets a source name an IP address, which the standard does not.
            let names_address = url.domain().is_none()
                && url
                    .host_str()
                    .is_some_and(|host| directive.value.iter().any(|source| source.contains(host)));
            !(has_exemption || names_address || (is_own && may_name_site(graph, directive)))
        };
        let request = self.request(&url, origin.clone());
        let (_, violations) =
            parse(self.policies.iter().copied()).should_request_be_blocked(&request);
        if let Some(violation) =
            violations.iter().find(|violation| is_decided(&violation.directive))
        {
            return Some(Refusal::Policy(written_directive(violation).to_owned()));
        }
        self.refusal_to_be_framed(graph, &url, &origin)
    }

    fn request(&self, url: &Url, origin: Origin) -> Request {
        Request {
            url: url.clone(),
            current_url: url.clone(),
            origin,
            redirect_count: 0,
            destination: match self.kind {
                LoadKind::Script => Destination::Script,
                LoadKind::StyleSheet => Destination::Style,
                LoadKind::Frame => Destination::IFrame,
                LoadKind::Object => Destination::Object,
                LoadKind::Image => Destination::Image,
                LoadKind::Media => Destination::Video,
            },
            initiator: Initiator::None,
            nonce: String::new(),
            integrity_metadata: String::new(),
            parser_metadata: ParserMetadata::ParserInserted,
        }
    }

    /// Tests the headers of a framed file of the site against a parent on the same origin.
    fn refusal_to_be_framed(&self, graph: &Graph, url: &Url, origin: &Origin) -> Option<Refusal> {
        let target = graph.link(self.link).target;
        let file = graph.file_of(target)?;
        // An `object` that shows an image makes no frame.
        if self.kind != LoadKind::Frame && !(self.kind == LoadKind::Object && graph.is_page(file)) {
            return None;
        }
        let headers = graph.site().headers(file, Some(graph.last_location(target).unwrap_or(url)));
        let policies = parse(headers.all("content-security-policy"));
        // `frame-ancestors` replaces `X-Frame-Options` (HTML §7.7).
        if policies
            .0
            .iter()
            .any(|policy| policy.contains_a_directive_whose_name_is("frame-ancestors"))
        {
            let response = Response { url: url.clone(), redirect_count: 0 };
            let parents = vec![url.join("/").ok()?];
            let (_, violations) = policies
                .should_navigation_response_to_navigation_request_be_blocked(
                    &response, origin, &parents,
                );
            let is_refused =
                violations.iter().any(|violation| !may_name_site(graph, &violation.directive));
            return is_refused.then_some(Refusal::FrameAncestors);
        }
        let written: Vec<_> = headers
            .all("x-frame-options")
            .flat_map(|list| list.split(','))
            .map(str::trim)
            .collect();
        let values: HashSet<_> = written.iter().map(|value| value.to_ascii_lowercase()).collect();
        let is_conflict =
            values.len() > 1 && (values.contains("sameorigin") || values.contains("allowall"));
        (values.contains("deny") || is_conflict).then(|| Refusal::FrameOptions(written.join(", ")))
    }
}

fn parse<'a>(policies: impl Iterator<Item = &'a str>) -> CspList {
    let lists =
        policies.map(|text| CspList::parse(text, PolicySource::Header, PolicyDisposition::Enforce));
    let mut policies: Vec<_> = lists.flat_map(|list| list.0).collect();
    for directive in policies.iter_mut().flat_map(|policy| &mut policy.directive_set) {
        // Browsers ignore a source's query and fragment, where the crate ignores the whole source.
        for source in &mut directive.value {
            source.truncate(source.find(['?', '#']).unwrap_or(source.len()));
        }
        directive.value.retain(|source| !has_invalid_port(source));
    }
    CspList(policies)
}

/// Such a source matches nothing, and the crate has a debug assertion against it.
fn has_invalid_port(source: &str) -> bool {
    let after_scheme = source.split_once("://").map_or(source, |(_, rest)| rest);
    let port = up_to(after_scheme, *b"/").split_once(':').map_or("", |(_, port)| port);
    !matches!(port, "" | "*") && port.parse::<u16>().is_err()
}

/// The name of the directive that blocked a load. A violation has only the most specific name,
/// such as `script-src-elem`, even if the policy falls back to a more general one.
fn written_directive(violation: &Violation) -> &str {
    let specific = violation.directive.name.as_str();
    let general =
        if specific == "frame-src" { "child-src" } else { specific.trim_end_matches("-elem") };
    let is_written = |name: &&str| violation.policy.contains_a_directive_whose_name_is(name);
    [specific, general].into_iter().find(is_written).unwrap_or("default-src")
}

/// Whether a host in `directive` may be the site's own. The site may be served with or without
/// `www.`, and its origin may be unknown or that of a local preview.
fn may_name_site(graph: &Graph, directive: &Directive) -> bool {
    let site_url = graph.site_url();
    let is_known = site_url.has_origin() && !is_local(site_url.root());
    let domain = site_url.root().host_str().unwrap_or_default().trim_start_matches("www.");
    let mut hosts =
        directive.value.iter().filter(|source| !source.starts_with('\'') && !source.ends_with(':'));
    hosts.any(|host| !is_known || host.to_ascii_lowercase().contains(domain))
}
