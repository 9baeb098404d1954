//! What is said once for a whole run, when one setting would change many findings.

use std::collections::BTreeMap;

use linkproof_site::{Fault, Graph, Host, Use, candidate_files, decoded_path};
use url::{Position, Url};

use crate::findings::Findings;

/// How many leading segments of a dead link are tried as the site's path.
const DEEPEST_SITE_PATH: usize = 4;

/// The settings that would mend many of the findings.
pub fn advice(graph: &Graph, findings: &Findings) -> Vec<String> {
    let Some(host) = graph.source().host() else { return Vec::new() };
    let mut dead = findings.slots_by(|finding| finding.cause_number, (None, 0));
    for finding in findings.all().iter().filter(|finding| {
        matches!(finding.cause.fault, Some(Fault::MissingFile | Fault::OutsideSite))
    }) {
        let (link, links) = &mut dead[finding.cause_number as usize];
        (*link, *links) = (finding.link(), *links + 1);
    }
    let with_url = |(used, links): (Option<Use>, _)| {
        Some((graph.target_url(graph.link(used?.link).target)?, links))
    };
    let dead: Vec<_> = dead.into_iter().filter_map(with_url).collect();
    site_url_advice(graph, &dead).into_iter().chain(host_advice(graph, host, &dead)).collect()
}

fn site_url_advice(graph: &Graph, dead: &[(Url, usize)]) -> Option<String> {
    let site = graph.site_url();
    let source = graph.source();
    let is_file = |path: &str| {
        candidate_files(path, source.index_files()).any(|path| source.file_at(&path).is_some())
    };
    let mut mended: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (url, links) in dead {
        let prefixes = url
            .path()
            .match_indices('/')
            .take(DEEPEST_SITE_PATH + 1)
            .map(|(slash, _)| url.path().split_at(slash + 1));
        // As a site URL, `//a/` would name a host.
        for (prefix, _) in prefixes
            .take_while(|(prefix, _)| !prefix.starts_with("//"))
            .filter(|(prefix, rest)| *prefix != site.root().path() && is_file(&decoded_path(rest)))
        {
            let (all_links, targets) = mended.entry(prefix).or_default();
            (*all_links, *targets) = (*all_links + links, *targets + 1);
        }
    }
    let (prefix, (links, targets)) = mended.into_iter().rev().max_by_key(|&(_, counts)| counts)?;
    let is_many =
        links >= 3 && targets >= 2 && 2 * links > dead.iter().map(|(_, links)| links).sum();
    let origin = if site.has_origin() { &site.root()[..Position::BeforePath] } else { "" };
    is_many.then(|| format!("{links} of these links would work if the site is published at {origin}{prefix}; if it is, pass --site-url {origin}{prefix}"))
}

fn host_advice(graph: &Graph, host: Host, dead: &[(Url, usize)]) -> Option<String> {
    let lacks_only_html = |url: &Url| {
        let path = graph.site_url().relative_path(url.path());
        path.is_some_and(|path| {
            graph.source().file_at(&format!("{}.html", decoded_path(path))).is_some()
        })
    };
    let links: usize = dead
        .iter()
        .filter(|(url, _)| !host.appends_html() && lacks_only_html(url))
        .map(|(_, links)| links)
        .sum();
    let hosts: Vec<_> =
        Host::ALL.into_iter().filter(|host| host.appends_html()).map(Host::name).collect();
    let count = if links == 1 { "1 link fails".to_owned() } else { format!("{links} links fail") };
    (links > 0).then(|| format!("{count} only because \".html\" is left off; --host {} would serve them, as would vercel with cleanUrls", hosts.join(", ")))
}

/// On GitHub Pages without `.nojekyll`: the linked files that Jekyll would leave out.
pub fn jekyll_notice(graph: &Graph) -> Option<String> {
    let source = graph.source();
    if source.host() != Some(Host::GithubPages) || source.file_at(".nojekyll").is_some() {
        return None;
    }
    let is_dropped = |name: &str| {
        name.starts_with(['_', '.', '#'])
            || name.ends_with('~')
            || matches!(name, "node_modules" | "vendor")
    };
    let mut dropped = graph
        .files()
        .filter(|&file| graph.is_linked(file))
        .map(|file| source.path(file))
        .filter(|path| path.split('/').any(is_dropped));
    let first = dropped.next()?;
    let others = Some(dropped.count())
        .filter(|&count| count > 0)
        .map_or(String::new(), |count| format!(" and {count} more"));
    Some(format!(
        "the site has no .nojekyll, so if it is deployed from a branch, Jekyll drops linked files: {first}{others}"
    ))
}
