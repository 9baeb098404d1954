//! A run from start to end: read the site, check external links, apply the rules and the baseline.

mod baseline_file;
mod inbound;
mod inputs;
#[cfg(feature = "http")]
mod network;
#[cfg(not(feature = "http"))]
#[path = "no_network.rs"]
mod network;
pub(crate) mod notice;
pub(crate) mod observer;
pub(crate) mod outcome;
mod read;
mod since;

use std::path::Path;

use linkproof_rules::Findings;
use url::Url;

use crate::settings::values::as_url;
use crate::{Config, Error, Options, Settings};
use baseline_file::BaselineFile;
use notice::Notice;
use observer::{Observer, RunLog};
use outcome::RunOutcome;

/// Checks the site that was built into `directory`. It reads no config file.
///
/// # Errors
///
/// As [`Settings::new`] and [`run`].
pub fn check(directory: &Path, options: Options) -> Result<RunOutcome, Error> {
    let options = Options { site: Some(directory.to_owned()), ..options };
    run(&Settings::new(options, Config::default())?)
}

/// Checks a site. It works on the current rayon pool, which the caller sizes, and writes no file
/// but the baseline and the cache.
///
/// # Errors
///
/// If nothing can be checked. A single file that cannot be read is in [`RunOutcome::unreadable`].
pub fn run(settings: &Settings) -> Result<RunOutcome, Error> {
    run_observed(settings, &mut ())
}

/// Like [`run`], and tells `observer` of each stage and notice at once, even if the run then fails.
///
/// # Errors
///
/// As [`run`].
pub fn run_observed(settings: &Settings, observer: &mut dyn Observer) -> Result<RunOutcome, Error> {
    let (options, policy) = (&settings.options, &settings.policy);
    let mut log = RunLog::new(observer);
    let baseline = BaselineFile::open(settings)?;
    let mut outcome = check_site(settings, &mut log)?;
    for &index in &outcome.findings.unused_ignores {
        let ignore = Box::new(policy.ignores()[index].clone());
        log.notice(Notice::UnusedIgnore { ignore, checked_external: options.external });
    }
    note_unused_excludes(settings, &outcome.findings, &mut log);
    for root in policy.unused_roots(&outcome.graph) {
        log.notice(Notice::UnusedRoot(root.clone()));
    }
    if let Some(baseline) = baseline {
        outcome.fixed = baseline.apply(&outcome.graph, policy, &mut outcome.findings, &mut log)?;
    }
    Ok(RunOutcome { notices: log.into_notices(), ..outcome })
}

/// Reads the site and applies the rules. The notices stay in `log`.
fn check_site(settings: &Settings, log: &mut RunLog<'_>) -> Result<RunOutcome, Error> {
    let (options, policy) = (&settings.options, &settings.policy);
    read::refuse_missing_sources(options)?;
    let site = &read::site(options, log)?;

    let (graph, notes) = match as_url(site) {
        Some(start) => network::crawl(start, settings, log)?,
        None => read::directory(site, settings, log)?,
    };
    let root = match as_url(site) {
        Some(_) => graph.site_url().to_string(),
        None => read::path_prefix(site),
    };
    notice::about_reading(&graph, options.verbose, log);
    inputs::refuse_replacing_previous_deploy(settings)?;
    let sources = read::sources(options, site, &graph, log)?;
    inputs::refuse_replacing_site(settings, &graph, sources.as_ref())?;

    let comparison = since::compare(&graph, settings, log)?;
    let external = if options.external {
        Some(network::check_external(&graph, &notes, settings, log)?)
    } else {
        None
    };
    let findings = linkproof_rules::check(&graph, notes, policy, external.as_ref(), comparison);
    if findings.excluded_pages > 0 && findings.excluded_pages == graph.totals().pages {
        return Err(Error::AllPagesExcluded);
    }
    Ok(RunOutcome { root, sources, ..RunOutcome::new(graph, findings, options.verbose) })
}

/// Reads a site as [`run_observed`] does, and finds the [links](RunOutcome::inbound) to `target`: a
/// file's path or a URL, with or without a fragment. It need not exist. No rule is applied, so the
/// outcome has no findings.
///
/// # Errors
///
/// As [`run`], or if `target` is no valid URL.
pub fn find_inbound(
    target: &str,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<RunOutcome, Error> {
    let mut log = RunLog::new(observer);
    let mut outcome = check_site(&settings.without_rules(), &mut log)?;
    note_unused_excludes(settings, &outcome.findings, &mut log);
    let target = inbound::target_named(&outcome.graph, &outcome.root, target)?;
    outcome.inbound = target.inbound_links(&outcome.graph, &outcome.findings.verdicts);
    if target.is_missing(&outcome.graph) {
        log.notice(Notice::MissingTarget);
    }
    if outcome.inbound.is_empty() {
        log.notice(Notice::NoInboundLinks);
    }
    Ok(RunOutcome { notices: log.into_notices(), ..outcome })
}

/// Checks one document, and looks at no other file. `file` is `-` for standard input. `url` is the
/// document's address, which is otherwise the file's own `file:` URL.
///
/// # Errors
///
/// If the file cannot be read, is Markdown or another source format, or the output would replace it.
pub fn check_document(
    file: &Path,
    url: Option<Url>,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<RunOutcome, Error> {
    let mut log = RunLog::new(observer);
    inputs::refuse_replacing_document(settings, file)?;
    let (graph, notes) = read::document(file, url, settings)?;
    notice::about_reading(&graph, settings.options.verbose, &mut log);
    let findings = linkproof_rules::check(&graph, notes, &settings.policy, None, None);
    let outcome = RunOutcome::new(graph, findings, settings.options.verbose);
    Ok(RunOutcome { notices: log.into_notices(), ..outcome })
}

fn note_unused_excludes(settings: &Settings, findings: &Findings, log: &mut RunLog<'_>) {
    // A crawl never reads an excluded page, so it cannot tell.
    if settings.options.start_url().is_some() {
        return;
    }
    for &index in &findings.unused_excludes {
        log.notice(Notice::UnusedExclude(settings.policy.exclude()[index].clone()));
    }
}
