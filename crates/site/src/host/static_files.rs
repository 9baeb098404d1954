//! A site's files as its host serves them before any rule applies.

use url::Url;

use super::file_names::index_directory;
use super::profile::Profile;
use super::routes::{Action, Probe, Routes, Step};
use crate::files::file_index::FileIndex;
use crate::files::names::extension;
use crate::url::path::file_path;
use crate::{Answer, FileId, SiteUrl, encoded_path};

pub(crate) struct StaticFiles {
    pub(super) index: FileIndex,
    pub(super) site_url: SiteUrl,
    pub(super) routes: Routes,
    pub(super) index_files: Vec<String>,
    pub(super) ignores_case: bool,
    /// The directory under which the project's server functions answer.
    pub(super) functions: Option<&'static str>,
    profile: &'static Profile,
}

/// What the files make of a path from the site's root.
enum Route {
    File(FileId),
    Moved(Vec<u8>),
    Missing,
}

impl StaticFiles {
    pub(super) fn new(index: FileIndex, site_url: SiteUrl, profile: &'static Profile) -> Self {
        let index_files = profile.index_files.iter().map(|&name| name.to_owned()).collect();
        let Profile { routes, ignores_case, .. } = *profile;
        Self { index, site_url, routes, index_files, ignores_case, functions: None, profile }
    }

    pub(super) fn publishes(&self, path: &[u8]) -> bool {
        let mut names = path.split(|&byte| byte == b'/');
        let is_hidden_path = |first: &[u8]| {
            first == b".."
                || self.profile.hidden_paths.iter().any(|hidden| hidden.as_bytes() == first)
        };
        !names.clone().next().is_some_and(is_hidden_path) && !names.any(self.profile.hides_name)
    }

    /// The URL that the host settles on for a file.
    pub(super) fn url_of(&self, file: FileId) -> Option<Url> {
        let path = self.index.path(file);
        let settle = |start: &[u8]| {
            let mut path = start.to_vec();
            for _ in 0..3 {
                match self.route(&path) {
                    Route::Moved(next) => path = next,
                    Route::File(served) if served == file => return Some(path),
                    _ => break,
                }
            }
            None
        };
        let settled =
            index_directory(path, &self.index_files).and_then(settle).or_else(|| settle(path));
        // Joining spares parsing the host again.
        let relative = ["./", &encoded_path(settled.as_deref().unwrap_or(path))].concat();
        self.site_url.root().join(&relative).ok()
    }

    pub(super) fn answer(&self, url: &Url) -> Answer {
        let Some(relative) = self.site_url.relative_path(url.path()) else {
            return Answer::Outside;
        };
        match self.route(&file_path(relative)) {
            // Hosts disagree on whether an escaped slash separates directories.
            Route::File(_) if relative.contains("%2F") || relative.contains("%2f") => {
                Answer::NoVerdict
            }
            Route::File(file) => Answer::File(file),
            Route::Moved(path) => {
                let query = &url[url::Position::AfterPath..url::Position::AfterQuery];
                Answer::Redirect {
                    location: [self.site_url.root().path(), &encoded_path(&path), query].concat(),
                    is_fixed: false,
                }
            }
            Route::Missing
                if self.profile.platform_paths.iter().any(|path| relative.starts_with(path)) =>
            {
                Answer::NoVerdict
            }
            Route::Missing
                if self.functions.is_some() && self.functions == relative.split('/').next() =>
            {
                Answer::NoVerdict
            }
            Route::Missing => Answer::Missing,
        }
    }

    pub(super) fn served_as_named(&self, path: &[u8]) -> Option<FileId> {
        match self.route(path) {
            Route::File(file) if self.index.path(file) == path => Some(file),
            _ => None,
        }
    }

    fn route(&self, path: &[u8]) -> Route {
        let routes = &self.routes;
        if path.is_empty() {
            return self
                .first_step(&[(Probe::Index, Action::Serve)], path, path)
                .unwrap_or(Route::Missing);
        }
        if let Some(name) = path.strip_suffix(b"/") {
            return self.first_step(routes.slash, path, name).unwrap_or(Route::Missing);
        }
        let by_shape = match index_directory(path, &self.index_files) {
            Some(directory) => self.first_step(
                routes.index,
                path,
                directory.strip_suffix(b"/").unwrap_or(directory),
            ),
            None => path
                .strip_suffix(b".html")
                .and_then(|name| self.first_step(routes.html, path, name)),
        };
        by_shape.or_else(|| self.first_step(routes.bare, path, path)).unwrap_or(Route::Missing)
    }

    fn first_step(&self, steps: &[Step], path: &[u8], name: &[u8]) -> Option<Route> {
        let directory = || if name.is_empty() { Vec::new() } else { [name, b"/"].concat() };
        steps.iter().find_map(|&(probe, action)| {
            let holds = |condition: bool| condition.then_some(None);
            let file = match probe {
                Probe::Exact => Some(self.published(path)?),
                Probe::Page => Some(self.published(&[name, b".html"].concat())?),
                Probe::Index => Some(self.index_files.iter().find_map(|index| {
                    self.published(&[&directory(), index.as_bytes()].concat())
                })?),
                Probe::Directory => holds(self.index.has_directory(&directory()))?,
                Probe::Dotted => holds(extension(name).is_some())?,
                Probe::Dotless => holds(extension(name).is_none())?,
                Probe::Always => None,
            };
            Some(match action {
                Action::Serve => Route::File(file?),
                Action::ToBare => Route::Moved(name.to_vec()),
                Action::ToSlash => Route::Moved(directory()),
                Action::NotFound => Route::Missing,
            })
        })
    }

    fn published(&self, path: &[u8]) -> Option<FileId> {
        let file =
            if self.ignores_case { self.index.get_in_any_case(path) } else { self.index.get(path) };
        file.filter(|_| self.publishes(path))
    }
}
