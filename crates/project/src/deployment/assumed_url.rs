//! Infers the URL that a site was built for, from its pages and its sitemap.

use linkproof_extract::{Format, Options, Role};
use linkproof_files::{
    FileId, FileIndex, Headers, RawPage, ReadBuffer, SITEMAP_NAMES, SitePath, SiteUrl,
    decoded_path, file_path, format_by_name, is_error_page,
};
use rayon::prelude::*;
use url::Url;

use super::page_clues::{PageClues, is_public};
use crate::guess::ClueSource;

const SAMPLED_PAGES: usize = 8;
const SAMPLED_LOCATIONS: usize = 64;

/// The change in the sampled links if a site is served at another path.
pub(super) struct MoveEffect {
    /// The number of root-relative links that stop working. An absolute link that leaves the new
    /// path becomes external, and does not count.
    pub(super) broken: usize,
    pub(super) repaired: usize,
    /// The URL path of one broken link, of a resource if possible.
    pub(super) example: Option<String>,
    /// The page that holds the example, or else the first page.
    pub(super) page: String,
}

/// The shallowest pages of a site, the root page first.
pub(super) struct Sample<'a> {
    files: &'a FileIndex,
    index_files: &'a [String],
    pages: Vec<PageClues>,
}

impl<'a> Sample<'a> {
    pub(super) fn take(files: &'a FileIndex, index_files: &'a [String]) -> Self {
        let mut sample = Self { files, index_files, pages: Vec::new() };
        // Redirect pages are skipped, so more pages are read than are kept.
        for batch in sample.shallowest_pages(4 * SAMPLED_PAGES).chunks(SAMPLED_PAGES) {
            if sample.pages.len() < SAMPLED_PAGES {
                let pages: Vec<_> = batch
                    .par_iter()
                    .with_max_len(1)
                    .filter_map(|&file| PageClues::read(files, file))
                    .collect();
                sample.pages.extend(pages);
            }
        }
        sample.pages.truncate(SAMPLED_PAGES);
        sample
    }

    fn shallowest_pages(&self, count: usize) -> Vec<FileId> {
        let root = self.file_for("");
        let rank = |file: FileId| {
            let path = self.files.path(file);
            let is_wanted = format_by_name(path).is_some_and(Format::is_page)
                && !is_error_page(self.files.path_text(file));
            is_wanted.then(|| (Some(file) != root, memchr::memchr_iter(b'/', path).count(), file))
        };
        let mut ranks: Vec<_> =
            (0..self.files.file_count()).into_par_iter().map(FileId).filter_map(rank).collect();
        if count < ranks.len() {
            ranks.select_nth_unstable(count);
            ranks.truncate(count);
        }
        ranks.sort_unstable();
        ranks.into_iter().map(|(.., file)| file).collect()
    }

    /// The root as the assumed path, if more root-relative links work there than under `served`.
    pub(super) fn assumes_root_and_not(&self, served: &SiteUrl) -> Option<(SiteUrl, ClueSource)> {
        if served.root().path() == "/" {
            return None;
        }
        let root = SiteUrl::default();
        let effect = self.effect_of_moving(&root, served);
        (effect.broken > effect.repaired).then_some((root, ClueSource::LinksOf(effect.page)))
    }

    /// Compares the links of these pages and the error page under two paths of one origin.
    pub(super) fn effect_of_moving(&self, from: &SiteUrl, to: &SiteUrl) -> MoveEffect {
        let error_page =
            self.files.get(b"404.html").and_then(|file| PageClues::read(self.files, file));
        let pages = || self.pages.iter().chain(&error_page);
        let works_only = |url: &Url, site, other| {
            self.file_under(site, url).is_some() && self.file_under(other, url).is_none()
        };
        let root_relative =
            || pages().flat_map(|page| page.root_relative.iter().map(|link| (page.file, link)));
        let broken = || root_relative().filter(|(_, (url, _))| works_only(url, from, to));
        let absolute = pages().flat_map(|page| &page.absolute).flat_map(|href| Url::parse(href));
        let absolute = absolute.filter(|url| from.is_on_origin(url) || from.unalias(url).is_some());
        let example = broken().min_by_key(|(_, (_, role))| !role.is_resource());
        let page = example.map(|(file, _)| file).or(self.pages.first().map(|page| page.file));
        MoveEffect {
            broken: broken().count(),
            repaired: absolute.filter(|url| works_only(url, to, from)).count()
                + root_relative().filter(|(_, (url, _))| works_only(url, to, from)).count(),
            example: example.map(|(_, (url, _))| url.path().to_owned()),
            page: page.map_or("", |page| self.files.path_text(page)).to_owned(),
        }
    }

    /// The URL that the pages were built for, unless that is the root of an unknown origin.
    pub(super) fn site_url(&self) -> Option<(SiteUrl, ClueSource)> {
        let says_something = |site: &SiteUrl| *site != SiteUrl::default();
        let by_canonical_links = self.by_canonical_links().filter(says_something);
        if let Some(site) = by_canonical_links {
            // If they give only a path, the sitemap may add the origin.
            if !site.has_origin()
                && let Some(full) = self.by_sitemap()
                && full.root().path() == site.root().path()
            {
                return Some((full, ClueSource::Sitemap));
            }
            return Some((site, ClueSource::CanonicalLinks));
        }
        if let Some(site) = self.by_sitemap().filter(says_something) {
            return Some((site, ClueSource::Sitemap));
        }
        self.by_root_relative_links()
    }

    /// The file that some host would serve for a URL path from the site's root.
    fn file_for(&self, path: &str) -> Option<FileId> {
        SitePath::new(&decoded_path(path), self.index_files)
            .candidate_files()
            .find_map(|candidate| self.files.get(candidate.as_bytes()))
    }

    fn file_under(&self, site: &SiteUrl, url: &Url) -> Option<FileId> {
        self.file_for(site.relative_path(url.path())?)
    }

    /// The candidate under which the most of `urls` lead to files. The shortest wins a tie.
    fn best(&self, candidates: impl Iterator<Item = SiteUrl>, urls: &[&Url]) -> Option<SiteUrl> {
        let mut distinct = Vec::new();
        for site in candidates {
            if !distinct.contains(&site) {
                distinct.push(site);
            }
        }
        let scored = distinct.into_iter().map(|site| {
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

    /// Whether taking `site` would break more root-relative links than it repairs.
    fn is_contradicted(&self, site: &SiteUrl) -> bool {
        let links = || self.pages.iter().flat_map(|page| &page.root_relative);
        let found = |site: &SiteUrl| {
            links().filter(|(url, _)| self.file_under(site, url).is_some()).count()
        };
        site.root().path() != "/" && found(site) < found(&SiteUrl::default())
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
        let usual = SITEMAP_NAMES.iter().filter_map(|name| self.files.get(name.as_bytes()));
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
        if self.files.allow_format(file, format).is_err() {
            return Vec::new();
        }
        let (mut buffer, unknown) = (ReadBuffer::default(), SiteUrl::default());
        let bytes = self.files.read(file, &mut buffer).unwrap_or_default();
        let headers = Headers::default();
        let raw = RawPage::of_response(bytes, format, unknown.root(), &headers);
        let locations = raw.parse(&Options::default(), None, |page| {
            let links = page.document.links.iter();
            let listed =
                links.filter(|link| matches!(link.role, Role::Sitemap | Role::SitemapEntry));
            let urls = listed.filter_map(|link| page.url_of(link).ok());
            urls.filter(is_public).take(SAMPLED_LOCATIONS).collect()
        });
        locations.unwrap_or_default()
    }

    /// Tries the root page, or the shallowest pages if it is missing, and then the error page. The
    /// error page is shown at any depth, so it may be the only one whose links are not relative.
    fn by_root_relative_links(&self) -> Option<(SiteUrl, ClueSource)> {
        let ask = |page: &PageClues| {
            let site = self.path_of_links(page).filter(|site| !self.is_contradicted(site))?;
            Some((site, ClueSource::LinksOf(self.files.path_text(page.file).to_owned())))
        };
        let by_pages = match self.pages.first() {
            Some(root) if Some(root.file) == self.file_for("") => ask(root),
            _ => self.pages.iter().find_map(ask),
        };
        by_pages.or_else(|| ask(&PageClues::read(self.files, self.files.get(b"404.html")?)?))
    }

    /// The path under which the root-relative links of `page` find more files than they leave out.
    fn path_of_links(&self, page: &PageClues) -> Option<SiteUrl> {
        let links = &page.root_relative;
        let mut urls: Vec<_> = links.iter().map(|(url, _)| url).collect();
        urls.sort_unstable_by_key(|url| url.path());
        urls.dedup_by_key(|url| url.path());
        // A prefix that most of the sorted URLs share is also a prefix of the middle one.
        let site = self.best(prefixes(urls.get(urls.len() / 2)?), &urls)?;
        let is_inside = |url: &Url| site.relative_path(url.path()).is_some();
        let is_found = |url: &Url| self.file_under(&site, url).is_some();
        let found: Vec<_> = urls.iter().filter(|url| is_found(url)).collect();
        let outside = urls.iter().filter(|url| !is_inside(url)).count();
        // Links of one kind alone may share a mistake, such as a folder of styles that has moved.
        let has_both_kinds = links.iter().any(|(url, role)| role.is_resource() && is_found(url))
            && links.iter().any(|(url, role)| *role == Role::Hyperlink && is_inside(url));
        let is_application = !page.has_internal_hyperlink
            && found.len() > 1
            && found.iter().any(|url| url.path().ends_with(".js"));
        let is_supported = found.len() > outside && (has_both_kinds || is_application);
        (is_supported && site != SiteUrl::default()).then_some(site)
    }
}

/// Each site URL that `url` could lie under, the shortest first.
fn prefixes(url: &Url) -> impl Iterator<Item = SiteUrl> {
    const DEEPEST: usize = 12;
    let path = url.path();
    let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
    ends.take(DEEPEST).map(|end| SiteUrl::at(url, &path[..end]))
}
