//! Why a run could not be done. A broken link is a finding, and never an error.

use std::path::PathBuf;
use std::{fmt, io};

use linkproof_files::{OpenError, Unreadable};
use linkproof_rules::BaselineError;

/// Why a run could not be done. No message repeats a password or a token.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{0}")]
    InvalidOptions(&'static str),
    #[error("the URL to crawl is not valid: {0}")]
    InvalidStartUrl(url::ParseError),
    #[error("{}:{line}: {message}", path.display())]
    InvalidFile { path: PathBuf, line: usize, message: String },
    #[error("{} is a symbolic link to a file that is not a valid {role}", path.display())]
    InvalidLinkedFile { path: PathBuf, role: FileRole },
    #[error("{0} was loaded automatically and may not {action}; pass --config {0} to trust it", config.display())]
    UntrustedConfig { config: PathBuf, action: String },
    #[error("{} is named for two different things: the {first} and the {second}", path.display())]
    SameFile { path: PathBuf, first: FileRole, second: FileRole },
    #[error("the {role} would replace {}, which this run reads", input.display())]
    ReplacesInput { input: PathBuf, role: FileRole },
    #[error("the {role} would replace {}, which the site links to", file.display())]
    ReplacesLinkedFile { file: PathBuf, role: FileRole },
    #[error("the {first} and the {second} would both go to standard output; give one a file")]
    SharedStandardOutput { first: FileRole, second: FileRole },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("the baseline {} does not exist; --update-baseline writes it", .0.display())]
    MissingBaseline(PathBuf),
    #[error("{}: {cause}", path.display())]
    Baseline { path: PathBuf, cause: BaselineError },
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("found no page in {}; give the directory that the site was built into, or pass --markdown for the repository's Markdown", .0.display())]
    NoPages(PathBuf),
    #[error("found no Markdown to check")]
    NoMarkdown,
    #[error("{0} describes a built site, and does not apply to Markdown")]
    FlagOfBuiltSite(&'static str),
    #[error("found no page under {0}")]
    NoPagesServed(String),
    #[error("cannot compare with {old}: {cause}")]
    UnusablePreviousDeploy { old: String, cause: String },
    #[error("{} exists, and is left as it is; without --output the rules are printed", .0.display())]
    RulesFileExists(PathBuf),
    #[error("the target is neither a file of the site nor a valid URL: {0}")]
    InvalidTarget(url::ParseError),
    #[error("{} is a source file, and only built pages are read; check the built site, or the repository's Markdown with `linkproof check --markdown`", .0.display())]
    SourceDocument(PathBuf),
    #[error("every page is excluded, so nothing was checked")]
    AllPagesExcluded,
    #[error(transparent)]
    Refused(#[from] Unreadable),
    #[cfg(feature = "http")]
    #[error(transparent)]
    Network(#[from] linkproof_http::Error),
    #[cfg(feature = "http")]
    #[error(transparent)]
    RequestHeader(#[from] linkproof_http::InvalidHeader),
    #[cfg(feature = "http")]
    #[error("in the config's [servers]: {0}")]
    ServerName(#[from] linkproof_http::InvalidServerName),
    #[error("cannot take the header {header} from the environment variable {variable}: {cause}")]
    HeaderFromEnv { header: String, variable: String, cause: &'static str },
    #[error("cannot {0}: this linkproof was built without its \"http\" feature")]
    NoHttpFeature(&'static str),
}

/// The purpose of a file in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileRole {
    /// The config file.
    Config,
    /// `--baseline`.
    Baseline,
    /// `--cache`.
    Cache,
    /// `--graph`.
    Graph,
    /// `--output`.
    Output,
}

impl fmt::Display for FileRole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Config => "config",
            Self::Baseline => "baseline",
            Self::Cache => "cache",
            Self::Graph => "graph",
            Self::Output => "output",
        })
    }
}
