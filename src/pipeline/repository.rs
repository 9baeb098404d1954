//! Reads a repository's Markdown in place of a built site.

use std::path::Path;

use linkproof_hosts::Host;
use linkproof_project::{Generator, Repository};
use linkproof_site::{Directory, ReadOptions, RepositorySite, SiteReader};

use super::notice::Notice;
use super::observer::{RunLog, Stage};
use super::read::{SiteAsRead, path_prefix};
use crate::{Error, Settings};

pub(super) fn read(
    repository: RepositorySite,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<SiteAsRead, Error> {
    for notice in repository.notices() {
        log.notice(Notice::Repository(notice.clone()));
    }
    if !repository.has_checked_files() {
        return Err(Error::NoMarkdown);
    }
    let root = path_prefix(repository.root());
    let (graph, notes) = log.stage(Stage::Reading, |progress| {
        let read = ReadOptions { progress, ..settings.reading.clone() };
        linkproof_rules::read(Box::new(repository), read, &settings.policy, None)
    });
    Ok(SiteAsRead { graph, notes, root, old_build: None })
}

/// The repository to check in place of `directory`, which is the working directory. That is only
/// right if nothing points to a site, because a site that was not built must not pass.
pub(super) fn in_place_of(directory: &Directory, settings: &Settings) -> Option<RepositorySite> {
    let is_page = |file| directory.format(file).is_some_and(|format| format.is_page());
    let options = &settings.directory;
    if directory.server().host() != Host::Plain
        || options.host.is_some()
        || options.site_url.is_some()
        || !options.mounts.is_empty()
        || settings.previous_deploy.is_some()
        || (0..directory.file_count()).map(linkproof_files::FileId).any(is_page)
    {
        return None;
    }
    let working_directory = Path::new(".").canonicalize().ok()?;
    let checkout = Repository::around(&working_directory)?;
    let is_project =
        |top: &Path| top.join("package.json").exists() || !Generator::in_project(top).is_empty();
    if is_project(&working_directory) || is_project(checkout.root()) {
        return None;
    }
    RepositorySite::open(&settings.repository).ok().filter(RepositorySite::has_checked_files)
}
