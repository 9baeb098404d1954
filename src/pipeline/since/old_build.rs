//! Opens the directory of the previous deploy, before the pages of either deploy are read.

use std::path::Path;

use linkproof_compare::SiteSentences;
use linkproof_extract::Format;
use linkproof_files::{FileId, Mount, SiteUrl, decoded_path};
use linkproof_site::{Directory, DirectoryOptions, PageInspector, SiteReader};

use super::unusable;
use crate::settings::site::PreviousDeploy;
use crate::{Error, Settings};

/// The directory that `--since` names.
pub(in crate::pipeline) struct OldBuild {
    pub(super) directory: Directory,
    /// Present if a page seems to have moved. Finding out where to takes the text of every page,
    /// which is then collected while they are first read.
    pub(super) new_sentences: Option<SiteSentences>,
}

impl OldBuild {
    /// Gives `None` unless `--since` names a directory.
    pub(in crate::pipeline) fn open(
        new: &Directory,
        settings: &Settings,
    ) -> Result<Option<Self>, Error> {
        let old = match &settings.previous_deploy {
            Some(PreviousDeploy::Stored(old)) if old.is_dir() => {
                open_directory(new, old, settings)?
            }
            _ => return Ok(None),
        };
        let has_moves = has_page_absent_from(&old, new) && has_page_absent_from(new, &old);
        Ok(Some(Self { directory: old, new_sentences: has_moves.then(SiteSentences::default) }))
    }

    pub(in crate::pipeline) fn inspector_of_new_build(&self) -> Option<&dyn PageInspector> {
        self.new_sentences.as_ref().map(|sentences| sentences as _)
    }
}

/// Whether `site` has a page at a path where `other` has no file.
fn has_page_absent_from(site: &Directory, other: &Directory) -> bool {
    (0..site.file_count()).map(FileId).any(|file| {
        other.file_at(site.path(file)).is_none() && site.format(file).is_some_and(Format::is_page)
    })
}

fn open_directory(new: &Directory, old: &Path, settings: &Settings) -> Result<Directory, Error> {
    let mut options =
        DirectoryOptions { host: Some(new.server().host()), ..settings.directory.clone() };
    // The mounts are builds of the change, so they say nothing about what was broken before it.
    let mounts = std::mem::take(&mut options.mounts);
    if settings.reports_only_new {
        // An old link into a mount was not dead just because `old` lacks that build.
        let site_url = new.site_url();
        let is_in_old = |mount: &Mount| {
            let path = site_url.relative_path(mount.path.as_str());
            path.is_some_and(|path| old.join(&*decoded_path(path)).is_dir())
        };
        let absent = mounts
            .into_iter()
            .filter(|mount| mount.url_on_other_origin(site_url).is_none() && !is_in_old(mount));
        options.external_prefixes.extend(absent.map(|mount| mount.path));
    }
    // The old build's own URL resolves its links best. Paths are compared from its root either way.
    let root = new.site_url().root();
    let at_same_url =
        DirectoryOptions { site_url: Some(SiteUrl::at(root, root.path())), ..options.clone() };
    Directory::open(old, options)
        .or_else(|_| Directory::open(old, at_same_url))
        .map_err(|cause| unusable(old.display(), cause))
}
