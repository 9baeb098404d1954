//! A run from start to end: read the site, check external links, apply the rules and the baseline.

mod baseline_file;
pub(crate) mod inputs;
#[cfg(feature = "http")]
mod network;
#[cfg(not(feature = "http"))]
#[path = "no_network.rs"]
mod network;
pub(crate) mod notice;
pub(crate) mod observer;
pub(crate) mod outcome;
mod read;
mod repository;
mod since;
mod sources;

use std::path::Path;

use linkproof_report::{Report, RunStatus};

use linkproof_site::RepositorySite;

use crate::settings::site::Site;
use crate::{Config, Error, Options, Settings};
use baseline_file::BaselineFile;
use notice::Notice;
use observer::{Observer, RunLog};
use outcome::{CheckedSite, RunOutcome};
pub(crate) use read::path_prefix;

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
    let policy = &settings.policy;
    let mut log = RunLog::new(observer);
    let baseline = BaselineFile::open(settings)?;
    let mut site = check_site(settings, &mut log)?;
    for &index in site.findings.unused_ignores.iter().filter(|_| !settings.shares_config) {
        let ignore = Box::new(policy.ignores()[index].clone());
        let checked_external = settings.checks_external_links;
        log.notice(Notice::UnusedIgnore { ignore, checked_external });
    }
    for root in policy.unused_roots(&site.graph) {
        log.notice(Notice::UnusedRoot(root.clone()));
    }
    if let Some(baseline) = baseline {
        site.fixed = baseline.apply(&site.graph, policy, &mut site.findings, &mut log)?;
    }
    // The baseline must see the old findings, or it would count them as fixed.
    site.findings.leave_out_old(&site.graph);
    if !site.findings.all().is_empty() && !sources::are_always_needed(settings) {
        site.sources =
            sources::read(&site.graph, Some(&site.findings), &site.root, settings, &mut log)?;
    }
    Ok(RunOutcome::new(site, settings, log))
}

/// Reads the site and applies the rules.
pub(crate) fn check_site(settings: &Settings, log: &mut RunLog<'_>) -> Result<CheckedSite, Error> {
    let policy = &settings.policy;
    sources::refuse_missing(settings)?;
    let mut unseen_site = None;
    let read::SiteAsRead { graph, notes, root, old_build } = match &settings.site {
        Site::Inferred => read::directory(None, settings, log)?,
        Site::Directory(directory) => read::directory(Some(directory), settings, log)?,
        Site::Repository => {
            repository::read(RepositorySite::open(&settings.repository)?, settings, log)?
        }
        Site::Served(start) => {
            let (graph, notes, unseen) = network::crawl(start, settings, log)?;
            unseen_site = unseen;
            read::SiteAsRead { root: graph.site_url().to_string(), graph, notes, old_build: None }
        }
    };
    notice::about_reading(&graph, settings.is_verbose, log);
    inputs::refuse_replacing_previous_deploy(settings)?;
    let is_needed = sources::are_always_needed(settings);
    let sources = if is_needed { sources::read(&graph, None, &root, settings, log)? } else { None };
    inputs::refuse_replacing_site(settings, &graph, sources.as_ref())?;

    let since::Changes { comparison, old_findings } =
        since::compare(&graph, old_build, settings, log)?;
    let external = if settings.checks_external_links {
        Some(network::check_external(&graph, &notes, old_findings.as_ref(), settings, log)?)
    } else {
        None
    };
    let mut findings = linkproof_rules::check(&graph, notes, policy, external.as_ref(), comparison);
    findings.previous = old_findings;
    if findings.excluded_pages > 0 && findings.excluded_pages == graph.totals().pages {
        return Err(Error::AllPagesExcluded);
    }
    if let Some(error) = unseen_site
        && (!settings.fails_on_any_error
            || Report::new(&graph, &findings).status() == RunStatus::Passed)
    {
        return Err(error);
    }
    // A crawl never reads an excluded page, so it cannot tell whether an exclude matched.
    if !matches!(settings.site, Site::Served(_)) && !settings.shares_config {
        for &index in &findings.unused_excludes {
            log.notice(Notice::UnusedExclude(policy.exclude()[index].clone()));
        }
    }
    Ok(CheckedSite { graph, findings, root, sources, fixed: Vec::new() })
}
