//! Crawling and external links: the only part of a run that opens connections.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use linkproof_http::{
    Cache, CrawlScope, NetworkOptions, Request, ServedSite, check_external_links, fetch_document,
};
use linkproof_rules::{ExternalAnswers, PageNotes, external_urls};
use linkproof_site::{Graph, Progress};
use url::Url;

use super::notice::Notice;
use super::observer::{RunLog, Stage};
use super::read::read_options;
use crate::files::destination::Target;
use crate::{Error, FileRole, Settings};

const DEFAULT_MAX_PAGES: usize = 100_000;
const DEFAULT_CACHE_MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) fn crawl(
    start: &str,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<(Graph, PageNotes), Error> {
    let (options, policy) = (&settings.options, &settings.policy);
    let (start, network) = (parse_start(start)?, network_options(settings)?);
    if options.host.is_some()
        || !options.mount.is_empty()
        || !options.header.is_empty()
        || !options.index_file.is_empty()
    {
        log.notice(Notice::DirectoryOptionsInCrawl);
    }
    let read = read_options(options);
    let scope = CrawlScope {
        published_at: options.site_url.clone(),
        external_prefixes: &options.external_prefix,
        max_pages: options.max_pages.map_or(DEFAULT_MAX_PAGES, Into::into),
        is_excluded: &|path| policy.excludes(path),
        is_ignored: &|url| policy.ignores_url(url),
        options: linkproof_extract::Options {
            parser: read.parser,
            url_attributes: &read.url_attributes,
            ..Default::default()
        },
    };
    let crawled = log.stage(Stage::Crawling, |progress| {
        ServedSite::from_crawl(&start, &scope, &network, &reporting_to(&progress))
    });
    let site = crawled.map_err(|error| failure(error, "crawl", &settings.site_chosen_by))?;
    for notice in site.crawl_notices() {
        log.notice(Notice::Crawl(notice.clone()));
    }
    let (graph, notes) = linkproof_rules::read(Box::new(site), read, policy);
    if graph.totals().pages == 0 && graph.unreadable().is_empty() {
        return Err(Error::NoPagesServed(graph.site_url().to_string()));
    }
    Ok((graph, notes))
}

pub(super) fn check_external(
    graph: &Graph,
    notes: &PageNotes,
    settings: &Settings,
    log: &mut RunLog<'_>,
) -> Result<ExternalAnswers, Error> {
    let network = network_options(settings)?;
    let (urls, mut answers) = external_urls(graph, notes, &settings.policy);
    let request = |(url, fragments)| Request { url, fragments: Vec::from_iter(fragments) };
    let requests: Vec<_> = urls.into_iter().map(request).collect();
    let mut cache = load_cache(settings, log);
    let given = log.stage(Stage::CheckingExternalLinks, |progress| {
        check_external_links(&requests, &network, cache.as_mut(), &reporting_to(&progress))
    })?;
    if let Some(Err(error)) = cache.map(|cache| cache.save()) {
        log.notice(Notice::CacheNotSaved(error));
    }
    answers.by_url.extend(requests.into_iter().map(|request| request.url).zip(given));
    Ok(answers)
}

/// Reads a sitemap of the previous deploy. Only the origin of `start` gets the request headers, and
/// only it may be private, unless an untrusted config chose it.
pub(super) fn fetch_sitemap(url: &Url, start: &Url, settings: &Settings) -> Result<Vec<u8>, Error> {
    let network = NetworkOptions {
        trusted_origin: Some(start.clone()),
        allow_private_origin: settings.since_chosen_by.is_none(),
        body_limit: linkproof_extract::MAX_SITEMAP_BYTES,
        ..network_options(settings)?
    };
    fetch_document(url, &network).map_err(|error| failure(error, "read", &settings.since_chosen_by))
}

/// A private address is the config's fault, if the URL to `verb` was `chosen_by` an untrusted one.
fn failure(error: linkproof_http::Error, verb: &str, chosen_by: &Option<PathBuf>) -> Error {
    match (error, chosen_by) {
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
    let max_age = settings.options.cache_max_age.unwrap_or(DEFAULT_CACHE_MAX_AGE);
    let (cache, notice) = Cache::load(path, max_age);
    if let Some(notice) = notice {
        log.notice(Notice::CacheNotLoaded(notice));
    }
    Some(cache)
}

/// The URL may hold a password, so the error does not repeat it.
fn parse_start(start: &str) -> Result<Url, Error> {
    start.parse().map_err(Error::InvalidStartUrl)
}

fn network_options(settings: &Settings) -> Result<NetworkOptions, Error> {
    let (options, defaults) = (&settings.options, NetworkOptions::default());
    let request_headers = options.request_header.iter().map(|header| header.0.parse());
    Ok(NetworkOptions {
        user_agent: options.user_agent.clone().unwrap_or(defaults.user_agent.clone()),
        timeout: options.timeout.unwrap_or(defaults.timeout),
        retries: options.retries.unwrap_or(defaults.retries),
        connections_per_host: options
            .connections_per_host
            .map_or(defaults.connections_per_host, Into::into),
        allow_private: options.allow_private,
        allow_private_origin: settings.site_chosen_by.is_none(),
        request_headers: request_headers.collect::<Result<_, _>>()?,
        trusted_origin: options.start_url().map(parse_start).transpose()?,
        ..defaults
    })
}

fn reporting_to(shared: &Progress) -> impl Fn(linkproof_http::Progress) {
    |progress| {
        shared.done.store(progress.done, Relaxed);
        shared.total.store(progress.total, Relaxed);
    }
}
