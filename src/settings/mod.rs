//! Options and a config file become one immutable [`Settings`].

pub(crate) mod config;
pub(crate) mod options;
mod trust;
pub(crate) mod values;

use std::path::{Path, PathBuf};

use linkproof_report::{Content, ReportFormat};
use linkproof_rules::{Level, Policy, Rule};

use crate::files::destination::{Destination, STANDARD_STREAM};
use crate::files::output::Output;
use crate::{Error, FileRole};
use config::Config;
use options::Options;

/// Everything that a run is told, merged and validated.
#[derive(Clone, Debug)]
pub struct Settings {
    pub(crate) options: Options,
    pub(crate) policy: Policy,
    pub(crate) written_files: Vec<Destination>,
    /// The path of the config, if it is untrusted and it chose the site.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub(crate) site_chosen_by: Option<PathBuf>,
    /// The path of the config, if it is untrusted and it chose the previous deploy.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub(crate) since_chosen_by: Option<PathBuf>,
    /// The path of the config, if it is untrusted and it chose the sources.
    sources_chosen_by: Option<PathBuf>,
}

impl Settings {
    /// Merges `given` with `config`. Where both set an option, `given` wins.
    ///
    /// # Errors
    ///
    /// If options contradict each other, if one file is named for two things, if an output is a
    /// symbolic link out of the working directory, or if a config from [`Config::find`] asks for
    /// more than it may.
    pub fn new(given: Options, config: Config) -> Result<Self, Error> {
        let options = given.clone().or(config.options);
        validate(&options)?;
        let files = named_files(&options)?;
        for (index, file) in files.iter().enumerate() {
            for other in files[..index].iter().chain(&config.protected_files) {
                other.refuse_same_as(file)?;
            }
        }
        let is_written = |file: &Destination| match file.role {
            FileRole::Baseline => options.update_baseline,
            FileRole::Cache => options.external,
            _ => true,
        };
        let written_files: Vec<_> = files.into_iter().filter(is_written).collect();
        if let Some(path) = &config.found_at {
            trust::refuse_unsafe_options(path, &given, &options, &written_files)?;
        }
        trust::refuse_links_out_of_checkout(&given, &written_files)?;
        let chosen_by =
            |given: &Option<PathBuf>| if given.is_none() { config.found_at.clone() } else { None };
        Ok(Self {
            policy: options.policy(options.rule_levels()),
            options,
            written_files,
            site_chosen_by: chosen_by(&given.site),
            since_chosen_by: chosen_by(&given.since),
            sources_chosen_by: chosen_by(&given.sources),
        })
    }

    /// The merged options.
    pub fn options(&self) -> &Options {
        &self.options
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
        let format = self.options.format.unwrap_or(Content::Findings.default_format());
        reports.push((self.open_output()?, format));
        Ok(reports)
    }

    /// The settings of a run that wants only the verdicts on the site's own links.
    pub(crate) fn without_rules(&self) -> Self {
        let options = Options { since: None, external: false, ..self.options.clone() };
        let policy = options.policy(Rule::ALL.iter().map(|&rule| (rule, Level::Off)).collect());
        Self { options, policy, ..self.clone() }
    }

    /// Fails unless there are sources that this run may edit.
    pub(crate) fn refuse_unsafe_sources(&self) -> Result<(), Error> {
        match (&self.options.sources, &self.sources_chosen_by) {
            (None, _) => Err(Error::InvalidOptions("fix needs --sources DIR")),
            (Some(sources), Some(config)) => trust::refuse_editing_outside(config, sources),
            (Some(_), None) => Ok(()),
        }
    }

    pub(crate) fn written_file(&self, role: FileRole) -> Option<&Destination> {
        self.written_files.iter().find(|file| file.role == role)
    }
}

fn validate(options: &Options) -> Result<(), Error> {
    let is_mistyped_url = |site: &Path| {
        values::as_url(site).is_none()
            && values::may_hold_credentials(&site.to_string_lossy())
            && !site.exists()
    };
    let fault = if options.update_baseline && options.baseline.is_none() {
        "--update-baseline needs --baseline FILE"
    } else if options.timeout.is_some_and(|timeout| timeout.is_zero()) {
        "--timeout must be more than 0, or no link could be checked"
    } else if options.site.as_deref().is_some_and(is_mistyped_url) {
        "the site is neither a directory nor a URL that starts with http:// or https://"
    } else if options.since.as_deref().is_some_and(is_mistyped_url) {
        "--since is neither a path nor a URL that starts with http:// or https://"
    } else if options.since.is_some() && options.start_url().is_some() {
        "--since needs the directory of the new build, since a crawl asks only for what is linked"
    } else {
        return Ok(());
    };
    Err(Error::InvalidOptions(fault))
}

fn named_files(options: &Options) -> Result<Vec<Destination>, Error> {
    let output = options.output.as_deref().unwrap_or(Path::new(STANDARD_STREAM));
    let paths = [
        (FileRole::Baseline, options.baseline.as_deref()),
        (FileRole::Cache, options.cache.as_deref()),
        (FileRole::Graph, options.graph.as_deref()),
        (FileRole::Output, Some(output)),
    ];
    paths.into_iter().filter_map(|(role, path)| Some(Destination::resolve(role, path?))).collect()
}
