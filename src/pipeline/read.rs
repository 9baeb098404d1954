//! Reads a built site from the disk.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use linkproof_files::with_slashes;
use linkproof_project::Repository;
use linkproof_rules::PageNotes;
use linkproof_site::{Directory, Graph, OwnRepository, ReadOptions};

use super::notice::Notice;
use super::observer::{RunLog, Stage};
use super::repository;
use super::since::OldBuild;
use crate::settings::site::Site;
use crate::{Error, Settings};

pub(super) struct SiteAsRead {
    pub(super) graph: Graph,
    pub(super) notes: PageNotes,
    /// The site's directory or URL, as a prefix for the paths in reports.
    pub(super) root: String,
    pub(super) old_build: Option<OldBuild>,
}

/// Reads the directory `site`, or else the one that the project builds its site into.
pub(super) fn directory(
    site: Option<&Path>,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<SiteAsRead, Error> {
    let options = settings.directory.clone();
    let directory = match site {
        Some(site) => Directory::open(site, options)?,
        None => Directory::find(options)?,
    };
    let site = &directory.location().to_owned();
    if matches!(settings.site, Site::Inferred)
        && site == "."
        && let Some(repository) = repository::in_place_of(&directory, settings)
    {
        log.notice(Notice::MarkdownInferred);
        return repository::read(repository, settings, log);
    }
    for notice in directory.notices() {
        log.notice(Notice::Directory(notice.clone()));
    }
    let old_build = OldBuild::open(&directory, settings)?;
    let (graph, notes) = log.stage(Stage::Reading, |progress| {
        let own_repository = own_repository(site, settings).map(Arc::new);
        let read = ReadOptions { progress, own_repository, ..settings.reading.clone() };
        let inspector = old_build.as_ref().and_then(OldBuild::inspector_of_new_build);
        linkproof_rules::read(Box::new(directory), read, &settings.policy, inspector)
    });
    let has_page = graph.documents().any(|(file, _)| graph.is_page(file));
    if !has_page && graph.unreadable().is_empty() {
        return Err(Error::NoPages(site.to_owned()));
    }
    Ok(SiteAsRead { graph, notes, root: path_prefix(site), old_build })
}

/// The repository of the site's project. The site may be a checkout of its own inside that, such as
/// a worktree of the deployed branch.
fn own_repository(site: &Path, settings: &Settings) -> Option<OwnRepository> {
    let (site, working_directory) =
        (site.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
    let checkout = match Repository::around(&working_directory) {
        Some(own) if site.starts_with(own.root()) => own,
        own => Repository::around(&site).or(own)?,
    };
    OwnRepository::of(&checkout, settings.repository.forge)
}

/// A directory as a prefix for paths that an editor or a CI system can open.
pub(crate) fn path_prefix(directory: &Path) -> String {
    let working_directory = std::env::current_dir().unwrap_or_default();
    let relative = directory.strip_prefix(working_directory).unwrap_or(directory);
    let path: PathBuf = relative.components().filter(|step| *step != Component::CurDir).collect();
    let path = with_slashes(&path);
    if path.is_empty() || path.ends_with('/') { path } else { path + "/" }
}
