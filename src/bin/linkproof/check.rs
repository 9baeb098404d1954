//! `check` and `graph`, which do the same work and write different things.

use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::{Context, bail};
use clap::ValueEnum;
use linkproof::Level;
use linkproof::report::{Layout, Report};
use linkproof::rules::{self, Findings, Policy, Sources};
use linkproof::site::{DirectoryOptions, Graph, ReadOptions};

use crate::args::{CheckArgs, GraphArgs, SiteArgs};
use crate::baseline_file::BaselineFile;
use crate::config::Config;
use crate::output::Output;
use crate::values::GraphFormat;
use crate::{Status, console, network};

pub(crate) fn check(mut args: CheckArgs) -> anyhow::Result<Status> {
    let config = Config::load(args.site.shared.config.as_deref())?;
    config.fill_check(&mut args);
    if args.update_baseline && args.baseline.is_none() {
        bail!("--update-baseline needs --baseline FILE");
    }
    let files: Vec<_> =
        [&args.baseline, &args.graph, &args.site.shared.output, &args.site.network.cache]
            .into_iter()
            .flatten()
            .collect();
    Output::refuse_shared(&files)?;
    let baseline =
        args.baseline.map(|path| BaselineFile::open(&path, args.update_baseline)).transpose()?;
    let mut outputs = Vec::new();
    if let Some(path) = &args.graph {
        let format = path
            .extension()
            .and_then(|extension| GraphFormat::from_str(extension.to_str()?, true).ok());
        outputs.push((Output::open(Some(path))?, format.unwrap_or(GraphFormat::Json).into()));
    }
    outputs.push((
        Output::open(args.site.shared.output.as_deref())?,
        args.format.map_or(Layout::Text, Into::into),
    ));
    run(args.site, config, baseline, outputs)
}

pub(crate) fn graph(args: GraphArgs) -> anyhow::Result<Status> {
    let config = Config::load(args.site.shared.config.as_deref())?;
    let output = Output::open(args.site.shared.output.as_deref())?;
    let status = run(args.site, config, None, vec![(output, args.format.into())])?;
    Ok(if status == Status::Findings { Status::Clean } else { status })
}

fn run(
    mut args: SiteArgs,
    config: Config,
    baseline: Option<BaselineFile>,
    outputs: Vec<(Output, Layout)>,
) -> anyhow::Result<Status> {
    config.fill_site(&mut args);
    let (read, policy) = config.settle(&mut args.shared)?;
    let keep_anchor_links = outputs.iter().any(|(_, layout)| {
        matches!(layout, Layout::GraphJson | Layout::GraphJsonl | Layout::GraphDot)
    });
    let read = ReadOptions { keep_anchor_links, ..read };
    let policy = Policy { exclude: std::mem::take(&mut args.exclude), ..policy };
    let site = args.site.as_deref().unwrap_or(".".as_ref());
    let read_sources = |directory: &Path| {
        Sources::read(&Path::new(".").join(from_working_directory(directory)), Some(site))
            .with_context(|| format!("cannot read the sources in {}", directory.display()))
    };
    let sources = args.sources.as_deref().map(read_sources).transpose()?;

    // The process ends next, which frees a graph far faster than dropping it would.
    let graph = ManuallyDrop::new(read_site(site, &args, read, &policy)?);
    say_how_it_was_read(&graph, args.shared.verbose);
    let external = args
        .network
        .external
        .then(|| network::check_external(&graph, &policy, &args.network, as_url(site)))
        .transpose()?;
    let mut findings = ManuallyDrop::new(rules::check(&graph, &policy, external.as_ref()));
    if findings.excluded_pages > 0 && findings.excluded_pages == graph.totals().pages {
        bail!("every page is excluded, so nothing was checked");
    }
    say_what_matched_nothing(&graph, &policy, &findings, external.is_some());
    let fixed = baseline
        .map(|baseline| baseline.apply(&graph, &policy, &mut findings))
        .transpose()?
        .unwrap_or_default();

    let root = if as_url(site).is_some() {
        graph.site_url().to_string()
    } else {
        from_working_directory(site)
    };
    let report = Report {
        root: &root,
        external: external.as_ref(),
        sources: sources.as_ref(),
        fixed: &fixed,
        verbose: args.shared.verbose,
        ..Report::new(&graph, &findings)
    };
    outputs.into_iter().try_for_each(|(output, layout)| output.write_report(layout, &report))?;
    Ok(conclude(&report))
}

/// Names what could not be read, and gives the run's status.
pub(crate) fn conclude(report: &Report<'_>) -> Status {
    let unreadable = report.graph.unreadable();
    for file in &unreadable {
        console::error(&format!("cannot read {}{}: {}", report.root, file.path, file.cause));
    }
    match (unreadable.len(), report.findings.count(Level::Error)) {
        (0, 0) => Status::Clean,
        (0, _) => Status::Findings,
        _ => Status::Incomplete,
    }
}

pub(crate) fn as_url(site: &Path) -> Option<&str> {
    let scheme = site.to_str()?.split_once("://")?.0;
    site.to_str()
        .filter(|_| scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https"))
}

fn read_site(
    site: &Path,
    args: &SiteArgs,
    read: ReadOptions,
    policy: &Policy,
) -> anyhow::Result<Graph> {
    if let Some(start) = as_url(site) {
        return network::crawl(start, args, read, policy);
    }
    let mut published = DirectoryOptions {
        site_url: args.shared.site_url.clone(),
        host: args.shared.host.map(|host| host.0).unwrap_or_default(),
        headers: args.shared.header.iter().map(|header| header.0.clone()).collect(),
        ..DirectoryOptions::default()
    };
    if !args.index_file.is_empty() {
        published.index_files.clone_from(&args.index_file);
    }
    let progress = read.progress.clone();
    Ok(console::with_progress("Reading", &progress, || {
        linkproof::read_site(site, published, read)
    })?)
}

pub(crate) fn say_how_it_was_read(graph: &Graph, verbose: bool) {
    graph
        .source()
        .notices()
        .iter()
        .chain(&rules::jekyll_notice(graph))
        .for_each(|notice| console::notice(notice));
    for (file, error) in graph.syntax_errors() {
        console::notice(&format!(
            "{} was read only up to a syntax error: {error}",
            graph.source().path(file)
        ));
    }
    if verbose {
        let totals = graph.totals();
        let (pages, bytes) =
            totals.handed_over.values().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        let share = 100.0 * bytes as f64 / totals.page_bytes.max(1) as f64;
        console::notice(&format!(
            "the scanner handed {pages} of {} pages to html5ever, {share:.2}% of the bytes",
            totals.pages
        ));
        for (reason, (pages, _)) in totals.handed_over {
            console::notice(&format!("  {pages} for: {reason}"));
        }
    }
}

fn say_what_matched_nothing(
    graph: &Graph,
    policy: &Policy,
    findings: &Findings,
    checked_external: bool,
) {
    let hint = if checked_external { "" } else { " among internal links" };
    for &index in &findings.unused_ignores {
        console::notice(&format!("an ignore matched nothing{hint}: {}", policy.ignores[index]));
    }
    for glob in policy.exclude.iter().filter(|glob| {
        graph.source().host().is_some()
            && !graph.documents().any(|(file, _)| glob.matches(&graph.source().path(file)))
    }) {
        console::notice(&format!(
            "the exclude \"{glob}\" matched nothing; it is relative to the site"
        ));
    }
}

/// A directory as a prefix for paths that an editor or a CI system can open.
fn from_working_directory(directory: &Path) -> String {
    let working = std::env::current_dir().unwrap_or_default();
    let steps = directory
        .strip_prefix(working)
        .unwrap_or(directory)
        .components()
        .filter(|step| *step != std::path::Component::CurDir);
    let path = steps
        .collect::<std::path::PathBuf>()
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    if path.is_empty() || path.ends_with('/') { path } else { path + "/" }
}
