//! The rules that are on by default: what each fault and remark of the graph is called, and said.

use std::ops::Range;

use foldhash::HashMap;
use linkproof_extract::{Format, RemarkKind, Role};
use linkproof_site::{
    Fault, FileId, Graph, Node, Outcome, Resolved, TargetId, Verdict, decoded_path,
};
use rayon::prelude::*;
use url::Url;

use crate::cause::SharedCause;
use crate::findings::{Place, Recorder};
use crate::{Cause, ExternalAnswers, Finding, Level, Rule, contact};

/// A link's state in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It works.
    Ok,
    /// A rule whose default level is error fires on it.
    Broken,
    /// It leads to another origin or scheme.
    External,
    /// Nothing could be proved.
    Unchecked,
}

impl Status {
    /// That of `link`, whose verdict is `verdict`.
    pub fn of(
        graph: &Graph,
        link: &Resolved<'_>,
        verdict: &Verdict<'_>,
        external: Option<&ExternalAnswers>,
    ) -> Self {
        match verdict {
            Verdict::Lands(..) => Self::Ok,
            Verdict::External | Verdict::Fault(Fault::Local)
                if external.is_some_and(|answers| answers.is_broken(graph, link)) =>
            {
                Self::Broken
            }
            Verdict::Fault(fault) if rule_of(fault, link.role).text().level == Level::Error => {
                Self::Broken
            }
            Verdict::External | Verdict::Fault(Fault::Local) => Self::External,
            Verdict::Unchecked(_) | Verdict::Fault(_) => Self::Unchecked,
        }
    }
}

/// The causes that a thread has lately worded, so that a dead link in a footer is worded once.
type KnownCauses<'a> = HashMap<(TargetId, Option<&'a str>, Role, Fault), SharedCause>;

const MOST_KNOWN_CAUSES: usize = 4096;

/// The most links that a thread takes at once, so that all of them share a huge index page.
const LINKS_AT_ONCE: usize = 2048;

/// The findings of every document, in the order of the documents.
pub(crate) fn check(recorder: &Recorder<'_>) -> Vec<Finding> {
    let documents: Vec<_> = recorder.graph.documents().collect();
    let parts: Vec<_> = documents
        .par_iter()
        .flat_map_iter(|&(file, node)| {
            let count = node.open_links(file).len();
            let starts = (0..count.max(1)).step_by(LINKS_AT_ONCE);
            starts.map(move |start| (file, node, start..count.min(start + LINKS_AT_ONCE)))
        })
        .collect();
    let checked = parts.into_par_iter().with_max_len(256).map_init(
        KnownCauses::default,
        |known, (file, node, links)| {
            let mut findings =
                if links.start == 0 { check_remarks(recorder, file, node) } else { Vec::new() };
            check_links(recorder, (file, node), links, known, &mut findings);
            findings
        },
    );
    checked.flatten_iter().collect()
}

fn check_remarks(recorder: &Recorder<'_>, file: FileId, node: &Node) -> Vec<Finding> {
    let remarks =
        node.remarks().iter().map(|remark| (remark_cause(&remark.kind), Place::Span(remark.span)));
    let header_base = node.header_base().map(|header| {
        let message = format!(
            "the {} header changes where this link goes, but browsers ignore it",
            header.name
        );
        (
            Cause::new(Rule::HeaderBase, message, header.name),
            Place::Link {
                index: header.link,
                offset: header.offset,
                attribute_length: None,
                is_marked_ignored: false,
            },
        )
    });
    remarks
        .chain(header_base)
        .filter_map(|(cause, place)| recorder.record(cause, file, place))
        .collect()
}

fn check_links<'a>(
    recorder: &Recorder<'_>,
    (file, node): (FileId, &'a Node),
    links: Range<usize>,
    known: &mut KnownCauses<'a>,
    findings: &mut Vec<Finding>,
) {
    let graph = recorder.graph;
    let sitemap_url = (node.format == Format::Sitemap).then(|| graph.source().url(file)).flatten();
    for open in links.map(|number| node.open_link(file, number)) {
        let link = &open.resolved;
        let place = Place::Link {
            index: open.index,
            offset: open.offset,
            attribute_length: open.attribute_length,
            is_marked_ignored: open.ignored,
        };
        let record = |cause| recorder.record(cause, file, place);
        match (graph.verdict(link), link.target) {
            (Verdict::Fault(fault), Some(target)) => {
                if known.len() == MOST_KNOWN_CAUSES {
                    known.clear();
                }
                findings.extend(recorder.record_with(
                    rule_of(&fault, link.role),
                    file,
                    place,
                    || {
                        let cause = known.entry((target, link.fragment, link.role, fault.clone()));
                        let word = || recorder.causes.share(fault_cause(graph, link, fault));
                        cause.or_insert_with(word).clone()
                    },
                ));
            }
            (Verdict::Fault(fault), None) => {
                findings.extend(record(fault_cause(graph, link, fault)))
            }
            (Verdict::External, _) => findings.extend(contact_cause(graph, link).and_then(record)),
            (Verdict::Lands(..) | Verdict::Unchecked(_), _) => {}
        }
        if open.moves_with_error_page {
            let message = "the error page is served at any depth, where this link goes elsewhere";
            findings.extend(record(link_cause(graph, link, Rule::RelativeLinkIn404, message)));
        }
        if let Some(directory) =
            sitemap_url.as_ref().and_then(|sitemap| left_directory(graph, sitemap, link))
        {
            let message = format!("the location is outside the sitemap's directory, {directory}");
            findings.extend(record(link_cause(graph, link, Rule::InvalidSitemap, message)));
        }
    }
}

fn rule_of(fault: &Fault, role: Role) -> Rule {
    match fault {
        Fault::OnlyFallback(_)
            if !role.is_resource() && !matches!(role, Role::Sitemap | Role::Feed) =>
        {
            Rule::CatchAllLink
        }
        Fault::MissingFile | Fault::OnlyFallback(_) => Rule::MissingFile,
        Fault::MissingAnchor(..) | Fault::LostFragment(..) | Fault::MissingMap(..) => {
            Rule::MissingAnchor
        }
        Fault::InvalidUrl(_) => Rule::InvalidUrl,
        Fault::OutsideSite => Rule::OutsideSite,
        Fault::RedirectLoop => Rule::RedirectLoop,
        Fault::Local if role.is_resource() || matches!(role, Role::Canonical | Role::SharedAs) => {
            Rule::LocalResource
        }
        Fault::Local => Rule::LocalLink,
    }
}

/// A cause that is about the link's URL.
pub(crate) fn link_cause(
    graph: &Graph,
    link: &Resolved<'_>,
    rule: Rule,
    message: impl Into<String>,
) -> Cause {
    let url = graph.display_url(link);
    let subject = subject_of(graph, url.as_deref().unwrap_or_default());
    Cause { url, ..Cause::new(rule, message, subject) }
}

/// A URL without its fragment. An internal one is a path from the site's root, without its query.
fn subject_of(graph: &Graph, url: &str) -> String {
    let site = graph.site_url();
    match url.strip_prefix(site.display(site.root().as_str())) {
        Some(path) => format!("/{}", decoded_path(up_to(path, &['#', '?']))),
        None => up_to(url, &['#']).to_owned(),
    }
}

pub(crate) fn up_to<'a>(text: &'a str, ends: &[char]) -> &'a str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

fn fault_cause(graph: &Graph, link: &Resolved<'_>, fault: Fault) -> Cause {
    let mut cause = link_cause(graph, link, rule_of(&fault, link.role), "");
    let asked = up_to(cause.url.as_deref().unwrap_or_default(), &['#']);
    let path = |file: &FileId| name_of(graph, *file);
    let redirected = link
        .target
        .and_then(|target| graph.target(target).redirects().last())
        .map(|url| graph.site_url().display(url));
    cause.message = match &fault {
        Fault::MissingFile => match redirected {
            Some(last) => format!("{asked} redirects to {last}, which does not exist"),
            None => format!("{asked} does not exist"),
        },
        Fault::OnlyFallback(file) => {
            format!("{asked} does not exist; the host answers with {} instead", path(file))
        }
        Fault::MissingAnchor(file, name) => format!("{} has no anchor \"{name}\"", path(file)),
        Fault::LostFragment(file, name) => {
            format!("{} is a redirect page that drops the fragment \"{name}\"", path(file))
        }
        Fault::MissingMap(..) if link.fragment.is_none() => {
            "a usemap must be # and the name of a map".to_owned()
        }
        Fault::MissingMap(file, name) => format!("{} has no image map \"{name}\"", path(file)),
        Fault::InvalidUrl(why) => {
            cause.subject = link.target.map_or("", |target| graph.invalid_text(target)).to_owned();
            let fragment = link.fragment.map_or(String::new(), |fragment| format!("#{fragment}"));
            format!("\"{}{fragment}\" is no valid URL: {why}", cause.subject)
        }
        Fault::OutsideSite => {
            format!("{asked} is outside the site, which is at {}", graph.site_url())
        }
        Fault::RedirectLoop => format!("{asked} redirects without end"),
        Fault::Local => format!("{} is on the visitor's own machine", redirected.unwrap_or(asked)),
    };
    if let Fault::MissingAnchor(file, name)
    | Fault::LostFragment(file, name)
    | Fault::MissingMap(file, name) = &fault
    {
        cause.subject = format!("/{}#{name}", graph.source().path(*file));
    }
    Cause { fault: Some(fault), ..cause }
}

/// A file's path. That of a crawl's root is empty.
pub(crate) fn name_of(graph: &Graph, file: FileId) -> String {
    Some(graph.source().path(file))
        .filter(|path| !path.is_empty())
        .map_or("the root page".to_owned(), Into::into)
}

fn contact_cause(graph: &Graph, link: &Resolved<'_>) -> Option<Cause> {
    link.target.filter(|&target| {
        graph.target(target).outcome == Outcome::Contact && !graph.is_in_shipped_template(link)
    })?;
    let url = graph.display_url(link)?;
    let (rule, why) = match url.split_once(':')? {
        ("tel", number) => (Rule::InvalidTel, contact::tel_fault(number)?),
        (_, recipients) => (Rule::InvalidMailto, contact::mailto_fault(recipients)?),
    };
    Some(link_cause(graph, link, rule, format!("{url} {why}")))
}

/// The sitemap's directory, if `link` is a location outside it.
fn left_directory(graph: &Graph, sitemap: &Url, link: &Resolved<'_>) -> Option<Url> {
    let site = graph.site_url();
    if !site.has_origin() || !matches!(link.role, Role::SitemapEntry | Role::Sitemap) {
        return None;
    }
    let location = Url::parse(&graph.target_url(link.target?)?).ok()?;
    let location = site.unalias(&location).unwrap_or(location);
    let directory = sitemap.join("./").ok()?;
    let is_inside =
        format!("{}/", decoded_path(location.path())).starts_with(&*decoded_path(directory.path()));
    (!site.is_on_origin(&location) || !is_inside).then_some(directory)
}

fn remark_cause(remark: &RemarkKind) -> Cause {
    match remark {
        RemarkKind::DuplicateAnchor(name) => Cause::new(
            Rule::DuplicateAnchor,
            format!("the page already has an anchor \"{name}\""),
            &**name,
        ),
        RemarkKind::CaseClash(name, earlier) => Cause::new(
            Rule::CaseClash,
            format!("the anchor \"{name}\" differs from \"{earlier}\" only in case"),
            &**name,
        ),
        RemarkKind::IdNameMismatch(id, name) => Cause::new(
            Rule::IdNameMismatch,
            format!("the name \"{name}\" differs from the id \"{id}\""),
            &**name,
        ),
        RemarkKind::NestedAnchor => {
            Cause::new(Rule::NestedAnchor, "this <a> starts before the previous one has ended", "")
        }
        RemarkKind::IgnoredBase(why) => {
            Cause::new(Rule::IgnoredBase, format!("this base is ignored: {why}"), "")
        }
        RemarkKind::LateBase => {
            Cause::new(Rule::LateBase, "this base comes after an element with a URL", "")
        }
        RemarkKind::InvalidSitemap(why) => Cause::new(Rule::InvalidSitemap, why, ""),
        RemarkKind::InvalidRule(why) => Cause::new(Rule::InvalidRedirectRule, why, ""),
    }
}
