//! Crawling and external links: the only part of a run that opens connections.

use std::collections::HashSet;

use linkproof_files::Headers;
use linkproof_http::{
    Cache, CrawlScope, NetworkOptions, Request, ServedSite, check_external_links, fetch_document,
};
use linkproof_rules::{ExternalAnswers, OldFindings, PageNotes, external_urls};
use linkproof_site::Graph;
use url::Url;

use super::notice::Notice;
use super::observer::{RunLog, Stage};
use crate::files::destination::Target;
use crate::settings::site::RemoteUrl;
use crate::{Error, FileRole, Settings};

/// Crawls a site. The error in the result is for the caller to return if the run would otherwise
/// pass: it means that the crawl saw only the server's catch-all page.
pub(super) fn crawl(
    start: &RemoteUrl,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<(Graph, PageNotes, Option<Error>), Error> {
    let (options, network, policy) = (&settings.directory, &settings.network, &settings.policy);
    if options.host.is_some()
        || !options.mounts.is_empty()
        || options.headers != Headers::default()
        || !options.index_files.is_empty()
    {
        log.notice(Notice::DirectoryOptionsInCrawl);
    }
    let read = settings.reading.clone();
    let scope = CrawlScope {
        published_at: options.site_url.clone(),
        external_prefixes: &options.external_prefixes,
        max_pages: network.max_pages,
        is_excluded: &|path| policy.excludes(path),
        is_ignored: &|url| policy.ignores_url(url),
        options: linkproof_extract::Options {
            parser: read.parser,
            url_attributes: &read.url_attributes,
            ..Default::default()
        },
    };
    let crawled = log.stage(Stage::Crawling, |progress| {
        ServedSite::from_crawl(&start.url, &scope, &network.requests, &progress)
    });
    let site = crawled.map_err(|error| failure(error, "crawl", start))?;
    for notice in site.crawl_notices() {
        log.notice(Notice::Crawl(notice.clone()));
    }
    let start_is_catch_all = site.start_is_catch_all();
    let (graph, notes) = linkproof_rules::read(Box::new(site), read, policy, None);
    if graph.totals().pages == 0 && graph.unreadable().is_empty() {
        return Err(Error::NoPagesServed(graph.site_url().to_string()));
    }
    let url = graph.site_url().root().clone().into();
    let unseen = (start_is_catch_all && count_content_pages(&graph) <= 1)
        .then(|| linkproof_http::Error::OnlyCatchAll { url }.into());
    Ok((graph, notes, unseen))
}

/// Counts the pages other than redirect pages. URLs that differ only in their query count once.
fn count_content_pages(graph: &Graph) -> usize {
    let pages = graph.files().filter(|&file| graph.is_page(file) && !graph.is_redirect_page(file));
    let paths = pages.filter_map(|file| graph.site().path(file).split('?').next());
    paths.map(|path| graph.site_path(path).page_name()).collect::<HashSet<_>>().len()
}

pub(super) fn check_external(
    graph: &Graph,
    notes: &PageNotes,
    old_findings: Option<&OldFindings>,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<ExternalAnswers, Error> {
    let network = &settings.network.requests;
    let (mut urls, mut answers) = external_urls(graph, notes, &settings.policy);
    if let Some(old) = old_findings {
        old.skip_old_urls(&mut urls, &mut answers);
    }
    let request = |(url, fragments)| Request { url, fragments: Vec::from_iter(fragments) };
    let requests: Vec<_> = urls.into_iter().map(request).collect();
    let mut cache = load_cache(settings, log);
    let given = log.stage(Stage::CheckingExternalLinks, |progress| {
        check_external_links(&requests, network, cache.as_mut(), &progress)
    })?;
    if let Some(Err(error)) = cache.map(|cache| cache.save()) {
        log.notice(Notice::CacheNotSaved(error));
    }
    answers.by_url.extend(requests.into_iter().map(|request| request.url).zip(given));
    Ok(answers)
}

/// Reads a sitemap of the previous deploy. Only the origin of `start` gets the request headers, and
/// only it may be private, unless an untrusted config chose it.
pub(super) fn fetch_sitemap(
    url: &Url,
    start: &RemoteUrl,
    settings: &Settings,
) -> Result<Vec<u8>, Error> {
    let network = NetworkOptions {
        trusted_origin: Some(start.url.clone()),
        allow_private_origin: start.untrusted_config.is_none(),
        body_limit: linkproof_extract::MAX_SITEMAP_BYTES,
        ..settings.network.requests.clone()
    };
    fetch_document(url, &network).map_err(|error| failure(error, "read", start))
}

/// Blames a private address on the config, if an untrusted one chose `start`.
fn failure(error: linkproof_http::Error, verb: &str, start: &RemoteUrl) -> Error {
    match (error, &start.untrusted_config) {
        (linkproof_http::Error::PrivateAddress { url }, Some(config)) => Error::UntrustedConfig {
            config: config.clone(),
            action: format!("{verb} {url}, which is a private address"),
        },
        (error, _) => Error::Network(error),
    }
}

fn load_cache(settings: &Settings, log: &mut RunLog<'_>) -> Option<Cache> {
    let file = settings.written_file(FileRole::Cache)?;
    let Target::File(path) = &file.target else {
        log.notice(Notice::CacheIsNotAFile(file.path.clone()));
        return None;
    };
    // The cache must see a symbolic link, or it would set aside the file behind it as damaged.
    let path = if file.path.is_symlink() { &file.path } else { path };
    let (cache, notice) = Cache::load(path, settings.network.cache_max_age);
    if let Some(notice) = notice {
        log.notice(Notice::CacheNotLoaded(notice));
    }
    Some(cache)
}
