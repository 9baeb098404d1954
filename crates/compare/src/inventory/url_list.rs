//! Reads and writes lists of URLs.
//!
//! A list that linkproof writes has a line `URL<tab>title<tab>fingerprint` for each page, and a
//! line `URL#anchor` for each anchor.

use linkproof_files::{SiteUrl, decoded_path, without_credentials};
use linkproof_site::{Graph, Verdicts, Visitor};
use rayon::prelude::*;
use url::Url;

use super::fingerprints::Fingerprints;
use super::list_rows::for_each_row;
use super::{Content, Entry, EntryKind, Inventory, InventoryError, StoredPage, path_on, url_on};
use crate::fingerprint::Fingerprint;
use crate::outline::Section;
use crate::page_text::PageText;

/// The URLs of a text file or of sitemaps.
#[derive(Debug, Default)]
pub struct UrlList {
    urls: Vec<ListedUrl>,
}

#[derive(Debug)]
struct ListedUrl {
    url: Url,
    page: Option<Box<StoredPage>>,
}

/// The part of a list that is on the checked site.
pub struct ListedSite {
    /// The listed URLs that are on the site.
    pub inventory: Inventory<'static>,
    /// How many of its URLs are on other sites.
    pub other_urls: usize,
    /// The URL that the list gave for the site, whose own origin is not known.
    pub assumed_url: Option<SiteUrl>,
}

impl UrlList {
    /// Reads a list with one URL a line, or a table that a spreadsheet saved. A path in it is on
    /// the origin of `site`. `is_csv` says that it is such a table even if it has no heading row.
    ///
    /// # Errors
    ///
    /// If a line has no URL.
    pub fn parse(text: &str, is_csv: bool, site: &SiteUrl) -> Result<Self, InventoryError> {
        let mut list = Self::default();
        for_each_row(text, is_csv, &|cell| parse_url(cell, site), &mut |row| {
            let page = match Fingerprint::decode(row.last_cell) {
                Some((fingerprint, phrases)) => {
                    Some(StoredPage { fingerprint, phrases, ..StoredPage::default() })
                }
                None => (!row.title.is_empty()).then(|| StoredPage::titled(row.title)),
            };
            list.urls.push(ListedUrl { url: row.url, page: page.map(Box::new) });
        })?;
        Ok(list)
    }

    /// Adds a URL.
    pub fn push(&mut self, url: Url) {
        self.urls.push(ListedUrl { url, page: None });
    }

    /// Takes the URLs that are on the site of `graph`.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn on_site(self, graph: &Graph) -> Result<ListedSite, InventoryError> {
        let site = graph.site_url();
        let assumed_url = if site.has_origin() { None } else { self.origin_for(graph) };
        let listed = self.urls.len();
        let on_site = self.urls.into_iter().filter_map(|ListedUrl { url, page }| {
            let path = path_on(site, &url).or_else(|| path_on(assumed_url.as_ref()?, &url))?;
            Some(match url.fragment().filter(|name| !name.is_empty()) {
                Some(name) => (path, Some(decoded_path(name).into_owned()), None),
                None => (path, None, page),
            })
        });
        let mut rows: Vec<_> = on_site.collect();
        if rows.is_empty() {
            let other_site = InventoryError::OtherSite { site: site.to_string() };
            return Err(if listed == 0 { InventoryError::NoUrls } else { other_site });
        }
        let other_urls = listed - rows.len();
        rows.par_sort_by(|left, right| (&left.0, &left.1).cmp(&(&right.0, &right.1)));
        let entries = rows.chunk_by_mut(|left, right| left.0 == right.0).map(|rows| {
            let mut page = rows.iter_mut().find_map(|(.., page)| page.take());
            let mut names: Vec<_> =
                rows.iter_mut().filter_map(|(_, name, _)| name.take()).collect();
            names.dedup();
            for name in names {
                page.get_or_insert_default().outline.sections.push(Section::named(name));
            }
            let entry = Entry::at(std::mem::take(&mut rows[0].0), EntryKind::Page);
            Entry { content: page.map_or(Content::Unknown, Content::Stored), ..entry }
        });
        let inventory = Inventory { entries: entries.collect(), ..Default::default() };
        Ok(ListedSite { inventory, other_urls, assumed_url })
    }

    /// The sorted lines of the list for the site of `graph`.
    pub fn lines_of(graph: &Graph, verdicts: &Verdicts) -> Vec<String> {
        let (site, inventory) = (graph.site_url(), Inventory::of_graph(graph, Default::default()));
        let (fingerprints, linked) = rayon::join(
            || Fingerprints::of(&inventory, |_| true),
            || verdicts.incoming_links(graph),
        );
        let lines_of = |(index, entry): (usize, &Entry)| {
            let Some(mut url) = url_on(site, &entry.path) else { return Vec::new() };
            let title = match entry.content {
                Content::File(file) if entry.kind == EntryKind::Page => {
                    PageText::read(graph, file, |page| page.title())
                }
                _ => None,
            };
            let title = Vec::from_iter(title.iter().flat_map(|title| title.split_whitespace()));
            let fingerprint = Some(fingerprints.by_entry[index]).filter(|text| text.all_text != 0);
            let fingerprint = fingerprint.map(|text| text.encode(&fingerprints.own_phrases(index)));
            let cells =
                [site.display(url.as_str()), &title.join(" "), &fingerprint.unwrap_or_default()];
            let mut lines = vec![cells.join("\t").trim_end().to_owned()];
            let outline = inventory.outline(entry, &linked);
            for name in outline.anchor_names().filter(|name| !name.contains(char::is_control)) {
                url.set_fragment(Some(&name.replace('%', "%25").replace(' ', "%20")));
                lines.push(site.display(url.as_str()).to_owned());
            }
            lines
        };
        let entries = inventory.entries.par_iter().enumerate();
        let mut lines: Vec<_> = entries.flat_map_iter(lines_of).collect();
        lines.par_sort_unstable();
        lines
    }

    /// The one origin of the absolute URLs, if the site has a page for some path of theirs.
    fn origin_for(&self, graph: &Graph) -> Option<SiteUrl> {
        let (site, visitor) = (graph.site_url(), Visitor::new(graph));
        let absolute =
            || self.urls.iter().map(|listed| &listed.url).filter(|url| !site.is_on_origin(url));
        let first = absolute().next().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let assumed = SiteUrl::at(&without_credentials(first), site.root().path());
        let is_on_origin = |url: &Url| assumed.is_on_origin(url) || assumed.unalias(url).is_some();
        let mut paths = absolute().filter_map(|url| url_on(site, &path_on(&assumed, url)?));
        let fits = absolute().all(is_on_origin) && paths.any(|url| !visitor.visit(&url).is_dead());
        fits.then_some(assumed)
    }
}

fn parse_url(written: &str, site: &SiteUrl) -> Option<Url> {
    if written.starts_with('/') {
        return site.root().join(written).ok();
    }
    if written.contains("://") {
        return Url::parse(written).ok();
    }
    let with_scheme = Url::parse(&format!("https://{written}")).ok()?;
    let is_host = written.starts_with("www.")
        || site.is_on_origin(&with_scheme)
        || site.unalias(&with_scheme).is_some();
    is_host.then_some(with_scheme)
}
