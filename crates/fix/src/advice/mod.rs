//! Advice for a whole run: one setting that would remove many of its findings.

mod trial;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use linkproof_compare::Moves;
use linkproof_extract::Role;
use linkproof_files::{SiteUrl, decoded_path, split_name};
use linkproof_hosts::{Host, Server};
use linkproof_project::{Clue, Setting};
use linkproof_rules::{Findings, Rule};
use linkproof_site::{DirectoryNotice, Graph, LinkId, grouped};
use rayon::prelude::*;
use url::Url;

use self::trial::Trial;
use crate::suggest::file_search::{FileSearch, files_under};

/// The number of leading segments of a dead link that are tried as the site's path.
const DEEPEST_SITE_PATH: usize = 4;
/// The most paths that advice names as another build's.
const NAMED_PATHS: usize = 5;

/// The settings that would remove many of the findings.
pub fn advice(graph: &Graph, findings: &Findings) -> Vec<String> {
    let Some(host) = graph.server().map(Server::host) else { return Vec::new() };
    let dead = DeadLinks::of(graph, findings);
    let of_paths = dead.site_url_advice().or_else(|| dead.other_build_advice(findings.moves()));
    let of_host = dead.passed_over_host_advice().or_else(|| dead.host_advice(host));
    of_paths.into_iter().chain(of_host).collect()
}

/// The links that are reported because nothing is at their URLs.
struct DeadLinks<'a> {
    graph: &'a Graph,
    /// The number of findings on each link.
    reported: HashMap<LinkId, usize>,
    urls: Vec<DeadUrl>,
}

struct DeadUrl {
    url: Url,
    role: Role,
    links: usize,
}

/// Dead links that one setting might repair.
#[derive(Default)]
struct Tally<'a> {
    links: usize,
    paths: BTreeSet<&'a str>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, dead: &'a DeadUrl) {
        self.links += dead.links;
        self.paths.insert(dead.url.path());
    }

    fn is_many(&self) -> bool {
        self.links >= 3 && self.paths.len() >= 2
    }
}

impl<'a> DeadLinks<'a> {
    fn of(graph: &'a Graph, findings: &Findings) -> Self {
        let mut reported = HashMap::default();
        for finding in findings.all() {
            if [Rule::MissingFile, Rule::OutsideSite].contains(&finding.cause.rule)
                && let Some(used) = finding.link()
            {
                *reported.entry(used.link).or_default() += 1;
            }
        }
        let with_url = |(&id, &links): (&LinkId, &usize)| {
            let link = graph.link(id);
            let url = graph.target_url(link.target)?;
            Some(DeadUrl { url, role: link.role, links })
        };
        Self { graph, urls: reported.par_iter().filter_map(with_url).collect(), reported }
    }

    fn site_url_advice(&self) -> Option<String> {
        let (site, site_url) = (self.graph.site(), self.graph.site_url());
        let is_file = |path: &str| {
            self.graph
                .site_path(&decoded_path(path))
                .candidate_files()
                .any(|path| site.file_at(&path).is_some())
        };
        let mut by_prefix: BTreeMap<&str, Tally<'_>> = BTreeMap::new();
        let mut known_files = HashMap::default();
        for dead in &self.urls {
            let path = dead.url.path();
            for (slash, _) in path.match_indices('/').take(DEEPEST_SITE_PATH + 1) {
                let (prefix, rest) = path.split_at(slash + 1);
                // As a site URL, `//a/` would name a host.
                if !prefix.starts_with("//")
                    && prefix != site_url.root().path()
                    && *known_files.entry(rest).or_insert_with(|| is_file(rest))
                {
                    by_prefix.entry(prefix).or_default().add(dead);
                }
            }
        }
        let (prefix, tally) = (by_prefix.into_iter())
            .min_by_key(|(_, tally)| Reverse((tally.links, tally.paths.len())))?;
        if !tally.is_many() || 2 * tally.links <= self.reported.values().sum() {
            return None;
        }
        let setting = Setting::SiteUrl(SiteUrl::at(site_url.root(), prefix));
        let trial = Trial::of_gain(self.graph, &setting, &self.reported)?;
        Some(format!(
            "{} of these links would work if the site is published at {setting}{}; if it is, pass --site-url {setting}",
            grouped(trial.repaired),
            losses(trial)
        ))
    }

    /// The project has signs of several hosts, and one that was not taken would serve more links.
    fn passed_over_host_advice(&self) -> Option<String> {
        let notices = self.graph.site().directory().filter(|_| !self.urls.is_empty())?.notices();
        let guesses = notices.iter().flat_map(|notice| match notice {
            DirectoryNotice::Inferred(inferences) => &inferences.guesses[..],
            _ => &[],
        });
        let clues = guesses.flat_map(|guess| &guess.passed_over);
        let trials =
            clues.filter(|clue| matches!(clue.setting, Setting::Host(_))).filter_map(|clue| {
                Some((clue, Trial::of_gain(self.graph, &clue.setting, &self.reported)?))
            });
        let (Clue { setting, source }, trial) =
            trials.min_by_key(|(_, trial)| Reverse(trial.repaired))?;
        Some(format!(
            "{} of these links would work on {setting}, which {source} points to{}; if the site is there, pass --host {setting}",
            grouped(trial.repaired),
            losses(trial)
        ))
    }

    fn host_advice(&self, host: Host) -> Option<String> {
        let lacks_only_html = |dead: &DeadUrl| {
            self.graph.site_url().relative_path(dead.url.path()).is_some_and(|path| {
                self.graph.site().file_at(&format!("{}.html", decoded_path(path))).is_some()
            })
        };
        if host.appends_html() || !self.urls.iter().any(lacks_only_html) {
            return None;
        }
        if let Some(setting) = host.html_setting() {
            let repaired = self.urls.iter().filter(|dead| lacks_only_html(dead));
            let links = repaired.map(|dead| dead.links).sum();
            return Some(html_left_off(links, setting));
        }
        let other = Host::ALL.into_iter().find(|host| host.appends_html())?;
        let trial = Trial::of_gain(self.graph, &Setting::Host(other), &self.reported)?;
        let advice = html_left_off(trial.repaired, &format!("--host {}", other.name()));
        Some(format!("{advice}{}, as would any host that adds \".html\"", losses(trial)))
    }

    /// Only hyperlinks count: a folder of images that the site lacks is simply missing.
    fn other_build_advice(&self, moves: &Moves) -> Option<String> {
        let mut by_directory: BTreeMap<&str, Tally<'_>> = BTreeMap::new();
        for dead in self.urls.iter().filter(|dead| dead.role == Role::Hyperlink) {
            if let Some(directory) = self.top_directory(&dead.url) {
                by_directory.entry(directory).or_default().add(dead);
            }
        }
        // Leaving out a directory whose pages only moved would hide dead links.
        let files = FileSearch::new(self.graph);
        let is_own_page = |url_path: &&str| {
            let path =
                decoded_path(self.graph.site_url().relative_path(url_path).unwrap_or(url_path));
            let name = self.graph.site_path(&path).page_name();
            let mut same_name = files.with_last_name(split_name(name).1);
            moves.had_page(name) || same_name.any(|file| self.graph.is_page(file))
        };
        let mut lacking: Vec<_> = (by_directory.into_iter())
            .filter(|(directory, tally)| tally.is_many() && !self.has_directory(directory))
            .filter(|(_, tally)| !tally.paths.iter().any(is_own_page))
            .collect();
        lacking.sort_by_key(|(_, tally)| Reverse(tally.links));
        lacking.truncate(NAMED_PATHS);
        let first = lacking.first()?.0;
        let links = grouped(lacking.iter().map(|(_, tally)| tally.links).sum());
        let directories: Vec<_> = lacking.iter().map(|&(directory, _)| directory).collect();
        Some(format!(
            "{links} of these links lead under {}/, which the site lacks; if another build is served there, check it too with --mount {first}/=DIR, or leave it out with --external-prefix {first}/",
            directories.join("/, ")
        ))
    }

    /// The path of `url` to the end of its first segment that is not in the site's own path.
    fn top_directory<'u>(&self, url: &'u Url) -> Option<&'u str> {
        let (path, site_path) = (url.path(), self.graph.site_url().root().path());
        let mut ends = path.match_indices('/').map(|(slash, _)| slash);
        let end = ends.find(|&slash| !site_path.starts_with(&path[..=slash]));
        let is_file_name = split_name(path).1.contains('.');
        match end {
            Some(end) => Some(&path[..end]).filter(|directory| !directory.ends_with('/')),
            None if is_file_name || path.ends_with('/') => None,
            None => Some(path),
        }
    }

    /// Whether the site or a mount has a top directory of this URL path's last name.
    fn has_directory(&self, url_path: &str) -> bool {
        let site = self.graph.site();
        let (_, name) = split_name(url_path);
        let served = self.graph.site_url().served_path(url_path);
        let directory = format!("{}/", decoded_path(served.as_deref().unwrap_or(name)));
        files_under(site, &directory).next().is_some()
    }
}

fn html_left_off(links: usize, remedy: &str) -> String {
    let (fail, them) = if links == 1 { ("link fails", "it") } else { ("links fail", "them") };
    format!(
        "{} {fail} only because \".html\" is left off; {remedy} would serve {them}",
        grouped(links)
    )
}

fn losses(trial: Trial) -> String {
    match trial.lost {
        0 => String::new(),
        lost => format!(", though {} more would fail or go unchecked", grouped(lost)),
    }
}
