//! Crawling and external links: the only part of the command that opens connections.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, bail};
use linkproof::Url;
use linkproof::extract::Options;
use linkproof::rules::{ExternalAnswer, ExternalAnswers, Policy, external_urls};
use linkproof::site::{Graph, Progress, ReadOptions, has_fragments};
use linkproof_http::{Answer, Cache, Request, Scope, ServedSite, Settings};

use crate::args::{NetworkArgs, SiteArgs};
use crate::console;

const MAX_PAGES: usize = 100_000;
const CACHE_MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) fn crawl(
    start: &str,
    args: &SiteArgs,
    read: ReadOptions,
    policy: &Policy,
) -> anyhow::Result<Graph> {
    let start = parse_start(start)?;
    let settings = settings(&args.network, Some(start.clone()))?;
    if args.shared.host.is_some() || !args.shared.header.is_empty() || !args.index_file.is_empty() {
        console::notice(
            "a served site answers for itself, so --host, --header and --index-file do not apply",
        );
    }
    let options =
        Options { parser: read.parser, details: false, url_attributes: &read.url_attributes };
    let scope = Scope {
        published_at: args.shared.site_url.clone(),
        max_pages: args.network.max_pages.map_or(MAX_PAGES, Into::into),
        is_waived: &|path, url| policy.excludes(path) || policy.ignores_url(url),
        options,
    };
    let site = with_progress("Crawling", |progress| {
        ServedSite::crawl(&start, &scope, &settings, progress)
    })?;
    let graph = Graph::read(Box::new(site), read);
    if graph.totals().pages == 0 && graph.unreadable().is_empty() {
        bail!("found no page under {}", graph.site_url());
    }
    Ok(graph)
}

pub(crate) fn check_external(
    graph: &Graph,
    policy: &Policy,
    args: &NetworkArgs,
    start: Option<&str>,
) -> anyhow::Result<ExternalAnswers> {
    let settings = settings(args, start.map(parse_start).transpose()?)?;
    let (urls, mut answers) = external_urls(graph, policy);
    let request = |(url, fragments): (&String, &std::collections::BTreeSet<String>)| {
        Ok(Request { url: url.parse()?, fragments: fragments.iter().cloned().collect() })
    };
    let requests = urls.iter().map(request).collect::<anyhow::Result<Vec<_>>>()?;
    let mut cache = args.cache.as_ref().map(|path| {
        let (cache, notice) =
            Cache::load(path, args.cache_max_age.map_or(CACHE_MAX_AGE, |age| age.0));
        notice.inspect(|notice| console::notice(&notice.to_string()));
        cache
    });
    let given = with_progress("Asking", |progress| {
        linkproof_http::check_external(
            &requests,
            &settings,
            cache.as_mut(),
            &has_fragments,
            progress,
        )
    })?;
    if let Some(Err(error)) = cache.map(|cache| cache.save()) {
        console::notice(&error.to_string());
    }
    answers.by_url.extend(urls.into_keys().zip(given.into_iter().map(|answer| match answer {
        Answer::Good { missing_fragments } => {
            ExternalAnswer::Good(missing_fragments.into_iter().collect())
        }
        Answer::Broken(why) => ExternalAnswer::Broken(why),
        Answer::Unverified(why) => ExternalAnswer::Unverified(why),
    })));
    Ok(answers)
}

/// The URL may hold a password, so an error does not repeat it.
fn parse_start(start: &str) -> anyhow::Result<Url> {
    start.parse().context("the URL to crawl does not parse")
}

fn settings(args: &NetworkArgs, trusted_origin: Option<Url>) -> anyhow::Result<Settings> {
    let defaults = Settings::default();
    Ok(Settings {
        user_agent: args.user_agent.clone().unwrap_or(defaults.user_agent.clone()),
        timeout: args.timeout.map_or(defaults.timeout, |timeout| timeout.0),
        retries: args.retries.unwrap_or(defaults.retries),
        connections_per_host: args
            .connections_per_host
            .map_or(defaults.connections_per_host, Into::into),
        allow_private: args.allow_private,
        // Parsed here and not by clap, whose error would show the value.
        request_headers: args
            .request_header
            .iter()
            .map(|header| header.parse())
            .collect::<Result<_, _>>()?,
        trusted_origin,
        ..defaults
    })
}

fn with_progress<T>(
    label: &'static str,
    work: impl FnOnce(&dyn Fn(linkproof_http::Progress)) -> T,
) -> T {
    let shared = Progress::default();
    console::with_progress(label, &shared, || {
        work(&|progress| {
            shared.done.store(progress.done, Relaxed);
            shared.total.store(progress.total, Relaxed);
        })
    })
}
