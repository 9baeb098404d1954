//! A site's own word on where it is published.

use linkproof_extract::{Format, Options, Role, decode, extract};
use rayon::prelude::*;
use url::Url;

use crate::files::file_index::FileIndex;
use crate::files::names::{SITEMAPS, format_by_name};
use crate::url::path::file_path;
use crate::url::site_url::is_local;
use crate::{FileId, Headers, ReadBuffer, SiteUrl, is_error_page, outgoing_links};

const SAMPLED_PAGES: usize = 8;
const SAMPLED_LOCATIONS: usize = 64;

/// The site URL, and what gave it.
pub(super) fn infer(files: &FileIndex, index_files: &[String]) -> Option<(SiteUrl, &'static str)> {
    let mut evidence = Evidence { files, index_files, pages: Vec::new() };
    evidence.sample_pages();
    let from = |site: Option<SiteUrl>, source| {
        Some((site.filter(|site| *site != SiteUrl::default())?, source))
    };
    let by_sitemap = || from(evidence.by_sitemap(), "the sitemap");
    match from(evidence.by_canonical_links(), "the pages' canonical links") {
        Some(found) if found.0.has_origin() => Some(found),
        // They give only a path, to which the sitemap may add the origin.
        Some(found) => by_sitemap()
            .filter(|(site, _)| site.root().path() == found.0.root().path())
            .or(Some(found)),
        None => by_sitemap()
            .or_else(|| from(evidence.by_root_relative_links(), "the root page's links")),
    }
}

struct Evidence<'a> {
    files: &'a FileIndex,
    index_files: &'a [String],
    pages: Vec<Page>,
}

struct Page {
    file: FileId,
    canonical: Option<Url>,
    sitemap: Option<Url>,
    root_relative: Vec<(Url, Role)>,
}

impl Evidence<'_> {
    fn sample_pages(&mut self) {
        let root = self.file_for("");
        let mut pages: Vec<_> = (0..self.files.len())
            .into_par_iter()
            .map(FileId)
            .filter_map(|file| {
                let path = self.files.path(file);
                let format = format_by_name(path).filter(|format| format.is_page())?;
                (!str::from_utf8(path).is_ok_and(is_error_page)).then(|| {
                    (Some(file) != root, memchr::memchr_iter(b'/', path).count(), file, format)
                })
            })
            .collect();
        // Redirect pages are passed over, so more are looked at than are kept.
        let looked_at = pages.len().min(4 * SAMPLED_PAGES);
        if looked_at < pages.len() {
            pages.select_nth_unstable(looked_at);
        }
        pages[..looked_at].sort_unstable();
        for batch in pages[..looked_at].chunks(SAMPLED_PAGES) {
            if self.pages.len() < SAMPLED_PAGES {
                let read =
                    batch.par_iter().filter_map(|&(_, _, file, format)| self.page(file, format));
                self.pages.extend(read.collect::<Vec<_>>());
            }
        }
        self.pages.truncate(SAMPLED_PAGES);
    }

    fn page(&self, file: FileId, format: Format) -> Option<Page> {
        const TOP: usize = 1 << 20;
        let mut buffer = ReadBuffer::default();
        let bytes = self.files.read_start(file, TOP, &mut buffer).ok()?;
        let text = decode(bytes, format, None).text;
        let document = extract(&text, format, &Options::default())
            .ok()
            .filter(|document| document.refresh.is_none())?;
        let unknown = SiteUrl::default();
        let mut page = Page { file, canonical: None, sitemap: None, root_relative: Vec::new() };
        for link in document.links.iter().filter(|link| link.role != Role::Unchecked) {
            let href = link.href.trim_ascii();
            let url = || {
                if href.starts_with('/') { unknown.root().join(href) } else { Url::parse(href) }
                    .ok()
                    .filter(is_public)
            };
            if link.role == Role::Sitemap {
                page.sitemap = unknown.root().join(href).ok();
            }
            if link.role == Role::Canonical {
                page.canonical = page.canonical.or_else(url);
            } else if href.starts_with('/') && !href.starts_with("//") && document.base.is_none() {
                page.root_relative.extend(url().map(|url| (url, link.role)));
            }
        }
        Some(page)
    }

    /// The file that some host would serve for a URL path from the site's root.
    fn file_for(&self, path: &str) -> Option<FileId> {
        let path = file_path(path);
        let stem = path.strip_suffix(b"/").unwrap_or(&path);
        let slash: &[u8] = if stem.is_empty() { b"" } else { b"/" };
        let index = || {
            self.index_files
                .iter()
                .find_map(|name| self.files.get(&[stem, slash, name.as_bytes()].concat()))
        };
        self.files.get(&path).or_else(index).or_else(|| self.files.get(&[stem, b".html"].concat()))
    }

    fn file_under(&self, site: &SiteUrl, url: &Url) -> Option<FileId> {
        self.file_for(site.relative_path(url.path())?)
    }

    /// Of the candidates, the shortest under which the most of `urls` are files.
    fn best(&self, candidates: impl Iterator<Item = SiteUrl>, urls: &[&Url]) -> Option<SiteUrl> {
        let scored = candidates.map(|site| {
            let found = urls
                .iter()
                .filter(|url| site.is_on_origin(url) && self.file_under(&site, url).is_some())
                .count();
            (std::cmp::Reverse(found), site.root().path().len(), site)
        });
        scored
            .filter(|(found, ..)| found.0 > 0)
            .min_by_key(|&(found, length, _)| (found, length))
            .map(|(.., site)| site)
    }

    /// Whether taking `site` would break more root-relative links than it mends.
    fn is_contradicted(&self, site: &SiteUrl) -> bool {
        let links = || self.pages.iter().flat_map(|page| &page.root_relative);
        let found = |site: &SiteUrl| {
            links().filter(|(url, _)| self.file_under(site, url).is_some()).count()
        };
        found(site) < found(&SiteUrl::default())
    }

    fn by_canonical_links(&self) -> Option<SiteUrl> {
        let claims: Vec<_> = self
            .pages
            .iter()
            .filter_map(|page| Some((page.file, page.canonical.as_ref()?)))
            .collect();
        let candidates = claims.iter().flat_map(|&(file, url)| {
            prefixes(url).filter(move |site| self.file_under(site, url) == Some(file))
        });
        let site =
            self.best(candidates, &claims.iter().map(|&(_, url)| url).collect::<Vec<_>>())?;
        // A page that was first published elsewhere says nothing of this site. The root page does.
        let agreeing: Vec<_> = claims
            .iter()
            .filter(|&&(file, url)| {
                site.is_on_origin(url) && self.file_under(&site, url) == Some(file)
            })
            .collect();
        let is_exact = |&&(file, url): &&(FileId, &Url)| {
            url.path().ends_with('/') || file_path(url.path()).ends_with(self.files.path(file))
        };
        let root_agrees = claims
            .iter()
            .any(|&(file, url)| Some(file) == self.file_for("") && site.is_on_origin(url));
        let is_supported =
            agreeing.len() > 1 || agreeing.iter().any(is_exact) || site.root().path() == "/";
        (root_agrees || (is_supported && !self.is_contradicted(&site))).then_some(site)
    }

    fn by_sitemap(&self) -> Option<SiteUrl> {
        let declared =
            self.files.get(b"robots.txt").map(|robots| self.locations(robots, Format::Robots));
        let linked = self.pages.iter().filter_map(|page| page.sitemap.as_ref());
        let declared = declared
            .iter()
            .flatten()
            .chain(linked)
            .filter_map(|url| prefixes(url).find_map(|site| self.file_under(&site, url)));
        let usual = SITEMAPS.iter().filter_map(|path| self.files.get(path));
        usual.chain(declared).take(SAMPLED_PAGES).find_map(|sitemap| {
            let locations = self.locations(sitemap, Format::Sitemap);
            let locations: Vec<_> = locations.iter().collect();
            // A sitemap of `/stable/`, `/beta/` and `/nightly/` is that of a larger site.
            let holds_most = |site: &SiteUrl| {
                2 * locations.iter().filter(|url| site.relative_path(url.path()).is_some()).count()
                    > locations.len()
            };
            let candidates = locations
                .iter()
                .take(SAMPLED_PAGES)
                .flat_map(|url| prefixes(url))
                .filter(holds_most);
            self.best(candidates, &locations).filter(|site| !self.is_contradicted(site))
        })
    }

    /// The first few pages or sitemaps that `file` lists by absolute URL.
    fn locations(&self, file: FileId, format: Format) -> Vec<Url> {
        let (mut buffer, unknown) = (ReadBuffer::default(), SiteUrl::default());
        let bytes = self.files.read(file, &mut buffer).unwrap_or_default();
        let links =
            outgoing_links(unknown.root(), &Headers::default(), bytes, format, &Options::default());
        let is_location = |(url, role): &(Url, Role)| {
            matches!(role, Role::Sitemap | Role::SitemapEntry) && is_public(url)
        };
        links.into_iter().filter(is_location).map(|(url, _)| url).take(SAMPLED_LOCATIONS).collect()
    }

    fn by_root_relative_links(&self) -> Option<SiteUrl> {
        let links =
            &self.pages.first().filter(|page| Some(page.file) == self.file_for(""))?.root_relative;
        let urls: Vec<_> = links.iter().map(|(url, _)| url).collect();
        let holds_all =
            |site: &SiteUrl| urls.iter().all(|url| site.relative_path(url.path()).is_some());
        let site = self.best(prefixes(urls.first()?).filter(holds_all), &urls)?;
        let has_resource = links
            .iter()
            .any(|(url, role)| role.is_resource() && self.file_under(&site, url).is_some());
        (has_resource && links.iter().any(|(_, role)| *role == Role::Hyperlink)).then_some(site)
    }
}

fn is_public(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && !is_local(url)
        && url.username().is_empty()
        && url.password().is_none()
}

/// Each site that `url` could be in, shortest first.
fn prefixes(url: &Url) -> impl Iterator<Item = SiteUrl> {
    const DEEPEST: usize = 12;
    let path = url.path();
    let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
    ends.take(DEEPEST).map(|end| SiteUrl::at(url, &path[..end]))
}
