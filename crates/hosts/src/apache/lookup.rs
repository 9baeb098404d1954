//! Follows one request through Apache: the walk to a file, the rules, and the directory index.

use linkproof_files::{FileId, extension, file_path, split_name};
use url::Url;

use super::config::{Configs, DirectoryConfig};
use super::paths::{escaped, normalized, path_in_site, with_query};
use super::request::{Ending, Entry, Request, Visit, Visitor};
use crate::static_files::StaticFiles;

/// Apache's `LimitInternalRecursion`, for both internal redirects and nested subrequests.
const MAX_RECURSION: usize = 10;
/// The most paths that are looked up for one request. Indexes and fallbacks can multiply them.
const MAX_LOOKUPS: usize = 200;
const SCRIPT_EXTENSIONS: [&[u8]; 4] = [b"cgi", b"php", b"pl", b"py"];

#[derive(PartialEq)]
pub(super) struct Response {
    pub(super) ending: Ending,
    /// The last path that a rewrite or `FallbackResource` served in place of the requested one.
    pub(super) substitute: Option<String>,
}

/// Answers `url`. `depth` is 0 for a browser's request, and 1 for a server-side include.
pub(super) fn respond(
    configs: &Configs,
    files: &StaticFiles,
    url: &Url,
    visitor: Visitor,
    depth: usize,
) -> Response {
    let visit = Visit::new(files, url, visitor);
    let mut lookup = Lookup { configs, files, visit, lookups_left: MAX_LOOKUPS, substitute: None };
    Response { ending: lookup.run(depth), substitute: lookup.substitute }
}

struct Lookup<'a> {
    configs: &'a Configs,
    files: &'a StaticFiles,
    visit: Visit<'a>,
    lookups_left: usize,
    substitute: Option<String>,
}

impl<'a> Lookup<'a> {
    fn run(&mut self, depth: usize) -> Ending {
        let mut path = self.visit.url.path().to_owned();
        let mut query = self.visit.url.query().unwrap_or_default().to_owned();
        for _ in 0..=MAX_RECURSION {
            let request = match self.look_up(&path, &query, depth) {
                Ok(request) => request,
                Err(ending) => return ending,
            };
            let Some(target) = request.rewritten_to else { return self.serve(&request) };
            path = target.split('#').next().unwrap_or_default().to_owned();
            query = request.query;
            self.visit.is_internally_redirected = true;
            self.substitute = Some(path.clone());
        }
        Ending::Refused
    }

    /// Runs every step that comes before the response is written, in the order of Apache's hooks.
    fn look_up(&mut self, path: &str, query: &str, depth: usize) -> Result<Request, Ending> {
        if depth > MAX_RECURSION || self.lookups_left == 0 {
            return Err(Ending::Refused);
        }
        self.lookups_left -= 1;
        let decoded = normalized(path).ok_or(Ending::Refused)?;
        let path = String::from_utf8(decoded).map_err(|_| self.without_rules(path))?;
        let (file_end, entry) = self.walk(&path).ok_or(Ending::Unknown)?;
        let query = query.to_owned();
        let mut request = Request { path, query, file_end, entry, depth, rewritten_to: None };
        let config = self.config_for(&request);
        let name = request.file_name();
        if name.starts_with(".ht") || config.is_denied.is_on_for(name) {
            return Err(Ending::Refused);
        }
        if entry == Entry::Nothing
            && config.options.has_multi_views()
            && let Some(variant) = self.variant_for(&request)
        {
            request = self.subrequest(&request, &variant).map_err(|_| Ending::NotFound)?;
            request.depth = depth;
        }
        if request.rewritten_to.is_none() {
            config.rewrite.apply(&mut self.visit, &mut request)?;
        }
        // A redirect is matched against the path as it was before any rewrite, and overrides it.
        if let Some(ending) = config
            .redirects
            .iter()
            .rev()
            .find_map(|rules| rules.apply(self.visit.visitor, &request))
        {
            return Err(ending);
        }
        match request.entry {
            Entry::Directory if !request.path.ends_with('/') && config.adds_slash => {
                Err(Ending::Redirect(with_query(escaped(&request.path) + "/", &request.query)))
            }
            _ if request.rewritten_to.is_some() => Ok(request),
            Entry::Directory if request.path.ends_with('/') => {
                Ok(self.first_file(&request, &config.index_files)?.unwrap_or(request))
            }
            Entry::Nothing if let Some(fallback) = &config.fallback => {
                let found = self.first_file(&request, std::slice::from_ref(fallback));
                self.substitute = Some(fallback.clone());
                Ok(found?.unwrap_or(request))
            }
            _ => Ok(request),
        }
    }

    fn serve(&self, request: &Request) -> Ending {
        let config = self.config_for(request);
        match request.entry {
            Entry::File(file) if request.path_info().is_empty() => Ending::File(file),
            Entry::File(file) if is_script(self.files, file) => Ending::Unknown,
            Entry::File(file) if config.accepts_path_info => Ending::File(file),
            Entry::Directory if config.options.lists_directories() => Ending::Unknown,
            _ => Ending::NotFound,
        }
    }

    /// Looks up `target`, which may be relative, on behalf of `request`.
    fn subrequest(&mut self, request: &Request, target: &str) -> Result<Request, Ending> {
        let (target, query) = target.split_once('?').unwrap_or((target, &request.query));
        let directory = if target.starts_with('/') { "" } else { split_name(&request.path).0 };
        self.look_up(&(escaped(directory) + target), query, request.depth + 1)
    }

    /// The subrequest for the first of `targets` that is a file.
    fn first_file(
        &mut self,
        request: &Request,
        targets: &[String],
    ) -> Result<Option<Request>, Ending> {
        let mut outcome = Ok(None);
        for target in targets {
            match self.subrequest(request, target) {
                Ok(found) if matches!(found.entry, Entry::File(_)) => return Ok(Some(found)),
                Ok(_) | Err(Ending::NotFound) => {}
                Err(Ending::Refused) => outcome = Err(Ending::Refused),
                Err(ending) => return Err(ending),
            }
        }
        outcome
    }

    /// Finds the file that `MultiViews` serves for a missing name, such as `a.html` for `a`. A
    /// browser prefers HTML.
    fn variant_for(&self, request: &Request) -> Option<String> {
        let start =
            format!("{}.", path_in_site(&self.files.site_url, &request.path[..request.file_end])?);
        let index = &self.files.index;
        let names = index.starting_with(start.as_bytes()).map(|file| index.path(file));
        let extensions = names.filter_map(|name| str::from_utf8(&name[start.len()..]).ok());
        let best = extensions
            .filter(|extensions| !extensions.contains('/'))
            .min_by_key(|extensions| (!extensions.starts_with("htm"), *extensions != "html"))?;
        Some(escaped(&format!(
            "{}.{best}{}",
            &request.path[..request.file_end],
            request.path_info()
        )))
    }

    /// Finds the first segment of `path` that is not a directory. Gives `None` outside the site.
    fn walk(&self, path: &str) -> Option<(usize, Entry)> {
        // If the whole path exists, each segment before its last is a directory.
        match self.visit.entry_at(path)? {
            Entry::Nothing => {}
            entry => return Some((path.len(), entry)),
        }
        let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        let mut entries = ends.filter_map(|end| Some((end, self.visit.entry_at(&path[..end])?)));
        let first_other = entries.find(|&(_, entry)| entry != Entry::Directory);
        Some(first_other.unwrap_or((path.len(), Entry::Directory)))
    }

    fn config_for(&self, request: &Request) -> &'a DirectoryConfig {
        let path = &request.path[..request.file_end];
        match request.entry {
            Entry::Directory => self.configs.at(&[path, "/"].concat()),
            _ => self.configs.at(path),
        }
    }

    /// Rules are not tried on a path that is not valid UTF-8.
    fn without_rules(&self, path: &str) -> Ending {
        let in_site = self.files.site_url.served_path(path);
        let file = in_site.and_then(|path| self.files.index.get(&file_path(&path)));
        file.map_or(Ending::NotFound, Ending::File)
    }
}

pub(super) fn is_script(files: &StaticFiles, file: FileId) -> bool {
    extension(files.index.path(file))
        .is_some_and(|extension| SCRIPT_EXTENSIONS.contains(&extension))
}
