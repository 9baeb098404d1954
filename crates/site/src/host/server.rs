//! Answers a request from a directory's files and rules, as its host would.

use std::collections::BTreeMap;

use linkproof_extract::{Document, Format, LinkBase, Role, decode};
use url::Url;

use super::headers_file::{self, HeaderRule};
use super::hosts::{Action, Probe, Profile, Routes, Step};
use super::pattern::Pattern;
use super::redirect_rule::{Effect, RedirectRule, RuleSink};
use super::rule_index::RuleIndex;
use super::{netlify_toml, redirects_file, vercel_json};
use crate::files::file_index::FileIndex;
use crate::files::names::{extension, format_by_name};
use crate::url::path::file_path;
use crate::{
    Answer, DirectoryOptions, FileId, Headers, Host, OpenError, ReadBuffer, SiteUrl, encoded_path,
};

pub(crate) struct Server {
    pub(crate) files: FileIndex,
    pub(crate) site_url: SiteUrl,
    profile: &'static Profile,
    routes: Routes,
    index_files: Vec<String>,
    /// The directory under which the project's server functions answer.
    functions: Option<&'static str>,
    redirects: RuleIndex<RedirectRule>,
    header_rules: RuleIndex<HeaderRule>,
    rule_documents: Vec<(FileId, Document<'static>)>,
}

/// What the files alone make of a path from the site's root.
enum Route {
    File(FileId),
    Moved(Vec<u8>),
    Missing,
}

impl Server {
    pub(crate) fn new(
        files: FileIndex,
        DirectoryOptions { host, index_files, project, .. }: DirectoryOptions,
        site_url: SiteUrl,
        configuration: Option<FileId>,
        notices: &mut Vec<String>,
    ) -> Result<Self, OpenError> {
        let profile = host.profile();
        let (redirects, header_rules) = Default::default();
        let mut server = Self {
            files,
            site_url,
            profile,
            routes: profile.routes,
            index_files,
            functions: profile.functions.filter(|name| project.join(name).is_dir()),
            redirects,
            header_rules,
            rule_documents: Vec::new(),
        };
        if let Some((file, dialect)) = server.files.get(b"_redirects").zip(profile.redirects) {
            server.read_redirects(file, |text, sink| redirects_file::read(text, dialect, sink))?;
        }
        if let Some((file, path)) = configuration.zip(host.configuration_file()) {
            let routes = server.read_redirects(file, |text, sink| match host {
                Host::Vercel => vercel_json::read(text, sink, notices),
                _ => netlify_toml::read(text, sink).map(|()| profile.routes),
            })?;
            server.routes = routes.map_err(|cause| OpenError::BadConfiguration { path, cause })?;
        }
        if let Some((file, dialect)) = server.files.get(b"_headers").zip(profile.headers) {
            let mut headers = headers_file::read(&server.text_of(file)?, dialect, &server.site_url);
            server.place_link_headers(&mut headers.document, headers.link_patterns);
            server.header_rules = headers.rules;
            server.rule_documents.push((file, headers.document));
        }
        Ok(server)
    }

    fn text_of(&self, file: FileId) -> Result<String, OpenError> {
        let mut buffer = ReadBuffer::default();
        let path = String::from_utf8_lossy(self.files.path(file)).into_owned().into();
        let bytes = self
            .files
            .read(file, &mut buffer)
            .map_err(|cause| OpenError::Unreadable { path, cause })?;
        Ok(decode(bytes, Format::Text, None).text.into_owned())
    }

    fn read_redirects<T>(
        &mut self,
        file: FileId,
        read: impl FnOnce(&str, &mut RuleSink<'_>) -> T,
    ) -> Result<T, OpenError> {
        let text = self.text_of(file)?;
        let mut sink = RuleSink {
            site_url: &self.site_url,
            rules: &mut self.redirects,
            document: Document::default(),
        };
        let result = read(&text, &mut sink);
        self.rule_documents.push((file, sink.document));
        Ok(result)
    }

    /// A path-relative `Link` header means something else on each page that it is sent with. It
    /// is one link, so it is placed on a page where it is dead if there is one.
    fn place_link_headers(&self, document: &mut Document<'static>, patterns: Vec<Pattern>) {
        let mut relative = RuleIndex::default();
        for (index, (link, pattern)) in document.links.iter_mut().zip(patterns).enumerate() {
            if link.role != Role::Unchecked
                && !link.href.starts_with('/')
                && Url::parse(&link.href).is_err()
            {
                relative.push(
                    pattern,
                    String::new(),
                    (index, std::mem::replace(&mut link.role, Role::Unchecked)),
                );
            }
        }
        let is_page = |file: &FileId| {
            !relative.is_empty()
                && format_by_name(self.files.path(*file)).is_some_and(Format::is_page)
        };
        let mut placed = BTreeMap::new();
        for page in
            (0..self.files.len()).map(FileId).filter(is_page).filter_map(|file| self.url_of(file))
        {
            for (&(index, role), _) in relative.matches(&page) {
                let is_dead = page
                    .join(&document.links[index].href)
                    .is_ok_and(|url| self.answer(&url) == Answer::Missing);
                if is_dead || !placed.contains_key(&index) {
                    placed.insert(index, (role, page.clone()));
                }
            }
        }
        for (index, (role, page)) in placed {
            let link = &mut document.links[index];
            (link.role, link.base) = (role, LinkBase::Local(document.local_bases.len() as u32));
            document.local_bases.push(page.into());
        }
    }

    pub(crate) fn rule_document(&self, file: FileId) -> Option<&Document<'static>> {
        self.rule_documents.iter().find(|(known, _)| *known == file).map(|(_, document)| document)
    }

    pub(crate) fn has_header_rules(&self) -> bool {
        !self.header_rules.is_empty()
    }

    pub(crate) fn apply_header_rules(&self, url: &Url, headers: &mut Headers) {
        for (rule, captures) in self.header_rules.matches(url) {
            rule.apply(&captures, headers);
        }
    }

    pub(crate) fn publishes(&self, path: &[u8]) -> bool {
        let mut names = path.split(|&byte| byte == b'/');
        let is_hidden_path = |first: &[u8]| {
            first == b".."
                || self.profile.hidden_paths.iter().any(|hidden| hidden.as_bytes() == first)
        };
        !names.clone().next().is_some_and(is_hidden_path) && !names.any(self.profile.hides_name)
    }

    /// The URL that the host settles on for a file.
    pub(crate) fn url_of(&self, file: FileId) -> Option<Url> {
        let path = self.files.path(file);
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
        let settled = self.index_directory(path).and_then(settle).or_else(|| settle(path));
        // Joining spares parsing the host again.
        let relative = ["./", &encoded_path(settled.as_deref().unwrap_or(path))].concat();
        self.site_url.root().join(&relative).ok()
    }

    /// For the path of an index file, that of its directory: empty, or ending in `/`.
    fn index_directory<'a>(&self, path: &'a [u8]) -> Option<&'a [u8]> {
        self.index_files.iter().find_map(|name| {
            path.strip_suffix(name.as_bytes())
                .filter(|rest| rest.is_empty() || rest.ends_with(b"/"))
        })
    }

    pub(crate) fn answer(&self, url: &Url) -> Answer {
        let from_files = self.answer_from_files(url);
        let is_tidying = self.profile.tidies_first && matches!(from_files, Answer::Redirect { .. });
        let is_answered =
            matches!(from_files, Answer::File(_) | Answer::Redirect { .. } | Answer::NoVerdict);
        if !self.redirects.is_empty() && !is_tidying {
            let mut is_uncertain = false;
            for (rule, captures) in self.redirects.matches(url) {
                let Some(target) =
                    rule.target(captures, url).filter(|_| rule.beats_files || !is_answered)
                else {
                    continue;
                };
                match self.apply(rule, target, url) {
                    None => is_uncertain = true,
                    Some(Answer::Missing | Answer::Fallback(_)) if is_uncertain => break,
                    Some(answer) => return answer,
                }
            }
            if is_uncertain && !is_answered {
                return Answer::NoVerdict;
            }
        }
        if from_files == Answer::Missing
            && self.profile.falls_back_to_root
            && !self.has_error_page_for(url)
            && let Route::File(root) = self.route(b"")
        {
            return Answer::Fallback(root);
        }
        from_files
    }

    pub(crate) fn served_as_named(&self, path: &[u8]) -> Option<FileId> {
        match self.redirects.is_empty().then(|| self.route(path))? {
            Route::File(file) if self.files.path(file) == path => Some(file),
            _ => None,
        }
    }

    /// Nothing if the rule may not apply.
    fn apply(&self, rule: &RedirectRule, target: String, url: &Url) -> Option<Answer> {
        Some(match rule.effect {
            Effect::Conditional | Effect::Uncertain => return None,
            Effect::Error => Answer::Missing,
            Effect::Redirect if !rule.is_catch_all => {
                Answer::Redirect { location: target, is_fixed: rule.is_fixed }
            }
            Effect::Redirect | Effect::Rewrite => match self.rewritten(url, &target) {
                Answer::File(file)
                    if rule.is_catch_all && self.answer_from_files(url) != Answer::File(file) =>
                {
                    Answer::Fallback(file)
                }
                Answer::File(file) => Answer::File(file),
                Answer::Missing if !rule.is_fixed => Answer::Missing,
                _ if rule.effect == Effect::Redirect => {
                    Answer::Redirect { location: target, is_fixed: rule.is_fixed }
                }
                _ => Answer::NoVerdict,
            },
        })
    }

    /// The file behind `target`. No further rule applies to it.
    fn rewritten(&self, url: &Url, target: &str) -> Answer {
        let Some(target) =
            url.join(target).ok().filter(|target| self.site_url.is_on_origin(target))
        else {
            return Answer::NoVerdict;
        };
        match self.answer_from_files(&target) {
            Answer::Redirect { location, .. } => target
                .join(&location)
                .map_or(Answer::Missing, |tidied| self.answer_from_files(&tidied)),
            answer => answer,
        }
    }

    fn has_error_page_for(&self, url: &Url) -> bool {
        let path = file_path(self.site_url.relative_path(url.path()).unwrap_or_default());
        let mut directories = memchr::memchr_iter(b'/', &path).map(|slash| slash + 1).chain([0]);
        directories.any(|end| self.files.get(&[&path[..end], b"404.html"].concat()).is_some())
    }

    fn answer_from_files(&self, url: &Url) -> Answer {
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
        let by_shape = match self.index_directory(path) {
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
                Probe::Directory => holds(self.files.has_directory(&directory()))?,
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
        let file = if self.profile.ignores_case {
            self.files.get_in_any_case(path)
        } else {
            self.files.get(path)
        };
        file.filter(|_| self.publishes(path))
    }
}
