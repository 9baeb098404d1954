//! Reads the previous deploy that `--since` names, and compares the site with it.

mod old_build;
mod sitemaps;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use linkproof_compare::{Comparison, Inventory, SiteSentences, UrlList};
use linkproof_extract::{Format, LimitExceeded, MAX_FILE_BYTES, decode};
use linkproof_files::GZIP_SIGNATURE;
use linkproof_hosts::Server;
use linkproof_project::Repository;
use linkproof_rules::OldFindings;
use linkproof_site::{Graph, OwnRepository, ReadOptions, SiteReader};

pub(super) use self::old_build::OldBuild;
use super::notice::Notice;
use super::observer::{RunLog, Stage};
use crate::files::destination::STANDARD_STREAM;
use crate::settings::site::PreviousDeploy;
use crate::{Error, Settings};

/// The result of comparing with the previous deploy. Without `--since` it is empty.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) comparison: Option<Comparison>,
    /// Present with `--only-new`.
    pub(super) old_findings: Option<OldFindings>,
}

pub(super) fn compare(
    graph: &Graph,
    old_build: Option<OldBuild>,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<Changes, Error> {
    match &settings.previous_deploy {
        None => Ok(Changes::default()),
        Some(PreviousDeploy::Served(start)) => {
            let (name, list) = sitemaps::fetch(start, settings)?;
            compare_with_list(graph, list, &name, settings, log)
        }
        Some(PreviousDeploy::Revision(revision)) => {
            let repository = graph.site().repository().expect("only --markdown names a revision");
            let old =
                repository.at_revision(revision).map_err(|cause| unusable(revision, cause))?;
            compare_with_site(graph, None, Box::new(old), None, revision, settings, log)
        }
        Some(PreviousDeploy::Stored(old)) => {
            let Some(OldBuild { directory, new_sentences }) = old_build else {
                return compare_with_file(graph, old, settings, log);
            };
            let checkout = settings.reports_only_new.then(|| separate_checkout(old, settings));
            let name = old.display().to_string();
            if settings.reports_only_new && !settings.directory.mounts.is_empty() {
                log.notice(Notice::NoOldMounts);
            }
            compare_with_site(
                graph,
                new_sentences,
                Box::new(directory),
                checkout.flatten(),
                &name,
                settings,
                log,
            )
        }
    }
}

fn unusable(old: impl ToString, cause: impl ToString) -> Error {
    Error::UnusablePreviousDeploy { old: old.to_string(), cause: cause.to_string() }
}

/// The checkout that `old` was built in, unless it is the current one. That one cannot tell whether
/// a link into the repository worked before the change.
fn separate_checkout(old: &Path, settings: &Settings) -> Option<OwnRepository> {
    let around = |path: &Path| Repository::around(&path.canonicalize().ok()?);
    let checkout = around(old)?;
    let is_current =
        around(Path::new(".")).is_some_and(|current| current.root() == checkout.root());
    if is_current { None } else { OwnRepository::of(&checkout, settings.repository.forge) }
}

/// If `new_sentences` were collected, so are those of `old`.
fn compare_with_site(
    graph: &Graph,
    new_sentences: Option<SiteSentences>,
    old: Box<dyn SiteReader>,
    checkout: Option<OwnRepository>,
    name: &str,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<Changes, Error> {
    let old_sentences = SiteSentences::default();
    let inspector = new_sentences.is_some().then_some(&old_sentences as _);
    let (previous, notes) = log.stage(Stage::Reading, |progress| {
        let own_repository = checkout.map(Arc::new);
        let options = ReadOptions { progress, own_repository, ..settings.reading.clone() };
        if settings.reports_only_new {
            let (graph, notes) = linkproof_rules::read(old, options, &settings.policy, inspector);
            (graph, Some(notes))
        } else {
            (Graph::read(old, options, inspector), None)
        }
    });
    let inventory = Inventory::of_graph(&previous, old_sentences);
    let changes = Changes {
        comparison: Some(Comparison::of(graph, new_sentences.unwrap_or_default(), &inventory)),
        old_findings: notes.map(|notes| OldFindings::of_graph(&previous, notes, &settings.policy)),
    };
    match previous.unreadable().first() {
        // A change may repair a Markdown file that could not be read, or add the first one.
        _ if previous.site().repository().is_some() => Ok(changes),
        Some(file) => Err(unusable(name, file)),
        None if inventory.is_empty() => Err(unusable(name, "it has no page")),
        None => Ok(changes),
    }
}

fn compare_with_file(
    graph: &Graph,
    old: &Path,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<Changes, Error> {
    let name = old.display().to_string();
    let bytes = read_file(old).map_err(|cause| unusable(&name, cause))?;
    let text = decode(&bytes, Format::Text, None).text;
    let refuse = |cause| unusable(&name, cause);
    let list = match text.trim_start().chars().next() {
        Some('{' | '[') => {
            let host = graph.server().map(Server::host);
            let inventory = Inventory::of_stored_graph(&text, host).map_err(refuse)?;
            let old_findings =
                settings.reports_only_new.then(|| OldFindings::of_stored_graph(&text));
            return Ok(Changes {
                comparison: Some(Comparison::of(graph, SiteSentences::default(), &inventory)),
                old_findings: old_findings.transpose().map_err(refuse)?,
            });
        }
        first if first == Some('<') || bytes.starts_with(GZIP_SIGNATURE) => {
            sitemaps::read(old, &bytes, graph.site_url())?
        }
        _ => {
            let is_csv = old.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
            UrlList::parse(&text, is_csv, graph.site_url()).map_err(refuse)?
        }
    };
    compare_with_list(graph, list, &name, settings, log)
}

fn compare_with_list(
    graph: &Graph,
    list: UrlList,
    name: &str,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<Changes, Error> {
    if settings.reports_only_new {
        let cause = "it holds no links, so --only-new needs the old build's directory or graph";
        return Err(unusable(name, cause));
    }
    let listed = list.on_site(graph).map_err(|cause| unusable(name, cause))?;
    if let Some(url) = listed.assumed_url {
        log.notice(Notice::ListedOrigin { list: name.to_owned(), url });
    }
    if listed.other_urls > 0 {
        log.notice(Notice::ListedElsewhere { list: name.to_owned(), urls: listed.other_urls });
    }
    let comparison = Comparison::of(graph, SiteSentences::default(), &listed.inventory);
    Ok(Changes { comparison: Some(comparison), old_findings: None })
}

/// Reads a file within the usual size limit. A graph in a regular file may be larger.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut input: Box<dyn Read> =
        if path == STANDARD_STREAM { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    if input.by_ref().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        if !bytes.starts_with(b"{") || !fs::metadata(path).is_ok_and(|file| file.is_file()) {
            return Err(io::Error::other(LimitExceeded::FileSize));
        }
        input.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
