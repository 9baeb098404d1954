//! The rules that are off by default. They need every link, so they read the site again.

use foldhash::{HashMap, HashSet};
use linkproof_extract::{Format, Link, LinkDetails, Role};
use linkproof_site::{FileId, Graph, Node, Outcome, Reading, Resolved, Verdict, is_error_page};

use crate::faults::{link_cause, name_of, up_to};
use crate::findings::{Place, Recorder};
use crate::{Cause, Finding, Level, Rule, link_types};

pub(crate) fn check(recorder: &Recorder<'_>) -> Vec<Finding> {
    let graph = recorder.graph;
    if !Rule::ALL.iter().any(|&rule| rule.text().level == Level::Off && recorder.policy.is_on(rule))
    {
        return Vec::new();
    }
    let mut surveys = graph.survey(true, |file, reading| Survey::of(recorder, file, reading));
    let mut findings: Vec<_> =
        surveys.iter_mut().flat_map(|survey| survey.findings.drain(..)).collect();

    let steps: HashSet<_> =
        surveys.iter().flat_map(|survey| &survey.steps).map(|step| step.order).collect();
    for survey in &surveys {
        let is_unanswered =
            |step: &&Step| !steps.contains(&(step.order.0, step.order.1, !step.order.2));
        findings.extend(
            survey
                .steps
                .iter()
                .filter(is_unanswered)
                .filter_map(|step| recorder.record(step.cause.clone(), survey.file, step.place)),
        );
    }

    let reached = reached_from_root(graph, &surveys);
    let listed: HashSet<_> = surveys.iter().flat_map(|survey| &survey.listed).collect();
    let has_sitemap = graph.documents().any(|(_, node)| node.format == Format::Sitemap)
        && graph.site_url().has_origin();
    for (file, _) in graph.documents().filter(|&(file, node)| is_content_page(graph, file, node)) {
        let mut report = |rule, message| {
            findings.extend(recorder.record(Cause::new(rule, message, ""), file, Place::Document))
        };
        if graph.root_page().is_some() && !reached.contains(&file) {
            report(Rule::OrphanPage, "no chain of links leads here from the root page");
        }
        if has_sitemap && !listed.contains(&file) {
            report(Rule::PageNotInSitemap, "no sitemap lists this page");
        }
    }
    findings
}

fn is_content_page(graph: &Graph, file: FileId, node: &Node) -> bool {
    node.format.is_page() && !node.is_redirect_page() && !is_error_page(&graph.source().path(file))
}

fn reached_from_root(graph: &Graph, surveys: &[Survey]) -> HashSet<FileId> {
    let mut unvisited: HashMap<_, _> =
        surveys.iter().map(|survey| (survey.file, &survey.leads_to)).collect();
    let mut pending: Vec<_> = graph.root_page().into_iter().collect();
    let mut reached: HashSet<_> = pending.iter().copied().collect();
    while let Some(file) = pending.pop() {
        pending.extend(
            unvisited.remove(&file).into_iter().flatten().filter(|&&next| reached.insert(next)),
        );
    }
    reached
}

/// What one document contributes.
struct Survey {
    file: FileId,
    findings: Vec<Finding>,
    /// The documents that a visitor can go to from it.
    leads_to: HashSet<FileId>,
    /// The files that it lists, if it is a sitemap.
    listed: Vec<FileId>,
    steps: Vec<Step>,
}

/// A link that puts two pages in order.
struct Step {
    /// The earlier page, the later one, and whether it is the earlier one that says so.
    order: (FileId, FileId, bool),
    /// The finding if the other page does not say so too.
    cause: Cause,
    place: Place,
}

impl Survey {
    fn of(recorder: &Recorder<'_>, file: FileId, reading: &Reading<'_>) -> Self {
        let graph = recorder.graph;
        let mut survey = Self {
            file,
            findings: Vec::new(),
            leads_to: HashSet::default(),
            listed: Vec::new(),
            steps: Vec::new(),
        };
        for anchor in reading
            .document
            .anchors
            .iter()
            .filter(|anchor| reading.format.is_page() && !anchor.name.is_ascii())
        {
            let cause = Cause::new(
                Rule::NonAsciiAnchor,
                format!("the anchor \"{}\" is not ASCII", anchor.name),
                &*anchor.name,
            );
            survey.findings.extend(recorder.record(cause, file, Place::Span(anchor.span)));
        }
        for (index, (link, resolved)) in graph.resolve(file, reading).enumerate() {
            let Some(details) = &link.details else { continue };
            let place = Place::of_link(index, link);
            let landing = match resolved.target.map(|target| graph.target(target).outcome) {
                Some(Outcome::File(landing)) if resolved.role != Role::Unchecked => Some(landing),
                _ => None,
            };
            for (rule, message) in link_faults(graph, link, details, &resolved, landing) {
                survey.findings.extend(recorder.record(
                    link_cause(graph, &resolved, rule, message),
                    file,
                    place,
                ));
            }
            let Some(landing) =
                landing.filter(|&landing| landing != file && graph.node(landing).is_some())
            else {
                continue;
            };
            match resolved.role {
                Role::SitemapEntry => survey.listed.push(landing),
                Role::Hyperlink | Role::Refresh | Role::Resource | Role::Translation
                    if reading.format.is_page() || reading.format == Format::Svg =>
                {
                    survey.leads_to.insert(landing);
                }
                _ => {}
            }
            for is_next in directions(details) {
                let (own, other) =
                    if is_next { ("next", "previous") } else { ("previous", "next") };
                let message = format!(
                    "{} is this page's {own}, but does not name it as its {other}",
                    name_of(graph, landing)
                );
                let order = if is_next { (file, landing, true) } else { (landing, file, false) };
                survey.steps.push(Step {
                    order,
                    cause: link_cause(graph, &resolved, Rule::OneWayRelation, message),
                    place,
                });
            }
        }
        survey
    }
}

/// For each type that orders the two pages: whether the target comes later.
fn directions(details: &LinkDetails) -> impl Iterator<Item = bool> {
    let is_next = |link_type: &String| match link_type.as_str() {
        "next" => Some(true),
        "prev" | "previous" => Some(false),
        _ => None,
    };
    details
        .rel
        .iter()
        .filter_map(is_next)
        .chain(details.rev.iter().filter_map(is_next).map(|is_next| !is_next))
}

fn link_faults(
    graph: &Graph,
    link: &Link<'_>,
    details: &LinkDetails,
    resolved: &Resolved<'_>,
    landing: Option<FileId>,
) -> Vec<(Rule, String)> {
    let mut faults = Vec::new();
    let href = link.href.trim_ascii();
    if details.attribute.as_deref() == Some("href") && href.is_empty() {
        faults.push((Rule::EmptyHref, "the href is empty".to_owned()));
    }
    if details.element == "link"
        && details.after_body
        && let Some(link_type) =
            details.rel.iter().find(|name| !link_types::is_allowed_in_body(name))
    {
        faults.push((
            Rule::LinkOutsideHead,
            format!("a <link rel=\"{link_type}\"> belongs in the head"),
        ));
    }
    for link_type in
        details.rel.iter().chain(&details.rev).filter(|name| !link_types::is_known(name))
    {
        faults.push((Rule::UnknownRel, format!("\"{link_type}\" is no known link type")));
    }
    if href.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http:"))
        && graph.verdict(resolved) != Verdict::Fault(linkproof_site::Fault::Local)
    {
        faults.push((Rule::InsecureLink, format!("{} is not encrypted", up_to(href, &['#']))));
    }
    if let Some(target) = resolved
        .target
        .filter(|_| resolved.role != Role::Unchecked && resolved.role != Role::RedirectTarget)
    {
        let shown = |url| graph.site_url().display(url);
        let url = graph.target_url(target).unwrap_or_default();
        let asked = shown(&url);
        let works = matches!(graph.target(target).outcome, Outcome::File(_) | Outcome::External);
        if let Some(last) = graph.target(target).redirects().last().filter(|_| works) {
            faults.push((Rule::RedirectedLink, format!("{asked} redirects to {}", shown(last))));
        } else if landing.and_then(|file| graph.node(file)).is_some_and(Node::is_redirect_page) {
            faults.push((Rule::RedirectedLink, format!("{asked} is a redirect page")));
        }
    }
    faults
}
