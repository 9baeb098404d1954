//! Resolves options and a config file, once, into the immutable [`Settings`] of a run.

pub(crate) mod command;
pub(crate) mod config;
#[cfg(feature = "cli")]
mod flags;
#[cfg(feature = "http")]
mod network;
mod option_table;
pub(crate) mod options;
mod rule_levels;
pub(crate) mod site;
mod trust;
pub(crate) mod values;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use linkproof_fix::NamedSources;
use linkproof_report::{Content, ReportFormat};
use linkproof_rules::{Ignore, Level, Policy, Rule, TextGlob};
use linkproof_site::{DirectoryOptions, ReadOptions, RepositoryOptions};

use crate::files::destination::{Destination, STANDARD_STREAM};
use crate::files::output::Output;
use crate::{Error, FileRole};
use command::Command;
use config::Config;
use options::Options;
use rule_levels::rule_levels;
use site::{PreviousDeploy, Site};

/// The options of a run after merging and validation, with their defaults applied.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) command: Command,
    pub(crate) site: Site,
    pub(crate) previous_deploy: Option<PreviousDeploy>,
    pub(crate) reports_only_new: bool,
    pub(crate) directory: DirectoryOptions,
    pub(crate) repository: RepositoryOptions,
    /// Whether the config serves both a site and Markdown, so that its patterns may be for the other.
    pub(crate) shares_config: bool,
    pub(crate) reading: ReadOptions,
    /// The directories that were named, or `None` if no sources are to be read.
    pub(crate) sources: Option<Vec<NamedSources>>,
    pub(crate) policy: Policy,
    pub(crate) baseline: Option<PathBuf>,
    /// Whether the command is a check, and no baseline can accept an error.
    pub(crate) fails_on_any_error: bool,
    pub(crate) checks_external_links: bool,
    #[cfg(feature = "http")]
    pub(crate) network: network::NetworkSettings,
    pub(crate) is_verbose: bool,
    pub(crate) written_files: Vec<Destination>,
    accepts_guesses: bool,
    format: ReportFormat,
    jobs: Option<NonZeroUsize>,
}

impl Settings {
    /// Merges `given` with `config`, for a check. Where both set an option, `given` wins.
    ///
    /// # Errors
    ///
    /// If options contradict each other, if one file is named for two things, if an output is a
    /// symbolic link out of the working directory, or if a config from [`Config::find`] asks for
    /// more than it may.
    pub fn new(given: Options, config: Config) -> Result<Self, Error> {
        Self::for_command(Command::Check, given, config)
    }

    /// Like [`Self::new`], and leaves out the options that `command` does not take.
    ///
    /// # Errors
    ///
    /// As [`Self::new`].
    pub fn for_command(command: Command, given: Options, config: Config) -> Result<Self, Error> {
        let mut given = given.taken_by(command);
        let mut from_config = config.options_for(command);
        let (names_site, names_markdown) =
            (from_config.site.is_some(), from_config.markdown.is_some());
        let is_markdown = site::choose_markdown(&mut given, &mut from_config);
        if is_markdown {
            site::refuse_site_flags(&given)?;
        }
        let levels = rule_levels(&given, &from_config, is_markdown);
        let mut options = given.clone().merged_with(from_config);
        // `fix` can repair an external link only if it has moved.
        let reports_moves = levels.get(&Rule::RedirectedLink).is_some_and(|&it| it != Level::Off);
        options.external &= !options.no_external && (command != Command::Fix || reports_moves);
        validate(&options)?;

        let written_files = written_files(&options, &config)?;
        let untrusted_config = config.found_at.as_deref();
        if let Some(path) = untrusted_config {
            trust::refuse_unsafe_options(path, &given, &options, &written_files)?;
        }
        trust::refuse_links_out_of_checkout(&given, &written_files)?;

        let site = Site::new(&options, untrusted_config.filter(|_| given.site.is_none()))?;
        let previous_deploy = options.since.as_deref().map(|old| {
            PreviousDeploy::new(old, &site, untrusted_config.filter(|_| given.since.is_none()))
        });
        let reads_sources = !given.no_sources && (!options.no_sources || !given.sources.is_empty());
        Ok(Self {
            command,
            previous_deploy: previous_deploy.transpose()?,
            reports_only_new: options.only_new,
            #[cfg(feature = "http")]
            network: network::NetworkSettings::new(&options, &site)?,
            site,
            policy: policy(&options, levels),
            directory: DirectoryOptions {
                site_url: options.site_url,
                host: options.host,
                generator: options.generator,
                index_files: options.index_file,
                headers: options
                    .header
                    .iter()
                    .map(|header| (&header.name, &header.value))
                    .collect(),
                mounts: options.mount,
                external_prefixes: options.external_prefix,
                leave_out: written_files
                    .iter()
                    .filter_map(Destination::earlier_page_report)
                    .collect(),
                ..DirectoryOptions::default()
            },
            repository: RepositoryOptions {
                paths: options.markdown.unwrap_or_default(),
                forge: options.forge,
                generator: options.generator,
                checks_local_links: options.external && options.allow_private,
                reads_every_page: options.since.is_some(),
            },
            shares_config: if is_markdown { names_site } else { names_markdown },
            reading: ReadOptions {
                parser: options.parser.unwrap_or_default(),
                url_attributes: options.url_attribute,
                regions: options.graph.is_some() || command.content() == Content::Graph,
                ..ReadOptions::default()
            },
            sources: reads_sources.then_some(options.sources),
            fails_on_any_error: command == Command::Check && options.baseline.is_none(),
            baseline: options.baseline,
            checks_external_links: options.external,
            accepts_guesses: options.accept_guesses,
            is_verbose: options.verbose,
            written_files,
            format: options.format.unwrap_or(command.content().default_format()),
            jobs: options.jobs,
        })
    }

    /// The number of threads that was asked for. The caller sizes the rayon pool.
    pub fn jobs(&self) -> Option<NonZeroUsize> {
        self.jobs
    }

    /// Whether `fix` and `redirects` also act on guesses.
    pub fn accepts_guesses(&self) -> bool {
        self.accepts_guesses
    }

    /// Opens the `output` file, or else standard output.
    ///
    /// # Errors
    ///
    /// If it cannot be written.
    pub fn open_output(&self) -> Result<Output, Error> {
        self.written_file(FileRole::Output).map_or_else(|| Ok(Output::stdout()), Output::open)
    }

    /// Opens the `graph` file, if there is one, and the output. Each comes with its format.
    ///
    /// # Errors
    ///
    /// If one cannot be written.
    pub fn open_reports(&self) -> Result<Vec<(Output, ReportFormat)>, Error> {
        let mut reports = Vec::new();
        if let Some(graph) = self.written_file(FileRole::Graph) {
            let extension = graph.path.extension().unwrap_or_default().to_string_lossy();
            let format = ReportFormat::named(Content::Graph, &extension.to_lowercase());
            reports.push((Output::open(graph)?, format.unwrap_or(Content::Graph.default_format())));
        }
        reports.push((self.open_output()?, self.format));
        Ok(reports)
    }

    /// The settings of a run that needs only the verdicts on the site's own links.
    pub(crate) fn without_rules(&self) -> Self {
        let levels = Rule::ALL.iter().map(|&rule| (rule, Level::Off)).collect();
        let policy = Policy::new(levels, self.policy.exclude().to_vec(), Vec::new(), Vec::new());
        Self { policy, previous_deploy: None, checks_external_links: false, ..self.clone() }
    }

    pub(crate) fn written_file(&self, role: FileRole) -> Option<&Destination> {
        self.written_files.iter().find(|file| file.role == role)
    }
}

fn validate(options: &Options) -> Result<(), Error> {
    let is_url = |path: &PathBuf| path.to_string_lossy().contains("://");
    let has_url = |paths: &Vec<PathBuf>| paths.iter().chain(&options.since).any(is_url);
    let fault = if options.markdown.as_ref().is_some_and(has_url) {
        "--markdown takes paths and a git revision, not URLs"
    } else if options.update_baseline && options.baseline.is_none() {
        "--update-baseline needs --baseline FILE"
    } else if options.only_new && options.since.is_none() {
        "--only-new needs --since OLD"
    } else if options.timeout.is_some_and(|timeout| timeout.is_zero()) {
        "--timeout must be more than 0, or no link could be checked"
    } else {
        return Ok(());
    };
    Err(Error::InvalidOptions(fault))
}

fn policy(options: &Options, levels: BTreeMap<Rule, Level>) -> Policy {
    let by_url = |glob: &TextGlob| {
        let mut ignore = Ignore::default();
        ignore.url = Some(glob.clone());
        ignore
    };
    let ignores = options.ignore.iter().cloned().chain(options.ignore_url.iter().map(by_url));
    Policy::new(levels, options.exclude.clone(), ignores.collect(), options.extra_root.clone())
}

/// The files that the run will write. It fails if one file is named for two things.
fn written_files(options: &Options, config: &Config) -> Result<Vec<Destination>, Error> {
    let output = options.output.as_deref().unwrap_or(Path::new(STANDARD_STREAM));
    let named = [
        (FileRole::Baseline, options.baseline.as_deref(), options.update_baseline),
        (FileRole::Cache, options.cache.as_deref(), options.external),
        (FileRole::Graph, options.graph.as_deref(), true),
        (FileRole::Output, Some(output), true),
    ];
    let (mut seen, mut written) = (config.protected_files.clone(), Vec::new());
    for (role, path, is_written) in named {
        let Some(path) = path else { continue };
        let file = Destination::resolve(role, path)?;
        seen.iter().try_for_each(|other| other.refuse_same_as(&file))?;
        written.extend(is_written.then(|| file.clone()));
        seen.push(file);
    }
    Ok(written)
}
