//! The command line. It also feeds the man page, the completions and the manual's list of options.
//! The options that are also config keys are defined by [`Options`].

use std::error::Error as _;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use linkproof::{Config, Content, Options, ReportFormat, Rule, Url, may_hold_credentials};

/// Checks every link and anchor of a static site, as a browser will follow it
#[derive(Parser)]
#[command(name = "linkproof", version, max_term_width = 100, args_override_self = true, after_help = EXIT_STATUSES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUSES: &str =
    "Exit status: 0 if no finding is an error, 1 if one is, 2 if the check could not be completed.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Report broken links and anchors
    Check(Flags),
    /// Write the link graph
    #[command(mut_args = without(&[CHECK_FLAGS, &["since"]]), mut_arg("format", formats_of(Content::Graph)))]
    Graph(Flags),
    /// Repair links in the source files, where the replacement is certain
    #[command(mut_args = without(&[CHECK_FLAGS, EXTERNAL_FLAGS, &["format"]]))]
    Fix(FixArgs),
    /// Write the redirects for what moved since the previous deploy
    #[command(mut_args = without(&[CHECK_FLAGS, EXTERNAL_FLAGS, &["format", "sources", "max_pages"]]), mut_arg("output", |arg| arg.value_name("PATH").help(REDIRECTS_OUTPUT)))]
    Redirects(Flags),
    /// List every link to a page, a file or page#anchor
    #[command(mut_args = without(&[CHECK_FLAGS, EXTERNAL_FLAGS, RULE_FLAGS, &["since", "sources", "extra_root"]]), mut_arg("format", formats_of(Content::Inbound)), after_help = INBOUND_EXIT_STATUSES)]
    Inbound(InboundArgs),
    /// List one document's base, links and anchors
    #[command(mut_args = only(&[DOCUMENT_FLAGS, RULE_FLAGS, RUN_FLAGS]), mut_arg("format", formats_of(Content::Document)))]
    Links(LinksArgs),
    /// Resolve references against a base URL
    Resolve(ResolveArgs),
    /// List the rules, or explain one
    Rules(RulesArgs),
    /// Write the man page or a shell's completions
    Generate {
        /// What to write
        what: Generated,
    },
}

const CHECK_FLAGS: &[&str] = &["graph", "baseline", "update_baseline"];
const EXTERNAL_FLAGS: &[&str] = &["external", "no_external", "cache", "cache_max_age"];
const RULE_FLAGS: &[&str] = &["ignore_url", "deny", "warn", "allow"];
const DOCUMENT_FLAGS: &[&str] = &["file", "url", "header", "url_attribute", "parser"];
const RUN_FLAGS: &[&str] = &["format", "output", "config", "jobs", "verbose"];

const REDIRECTS_OUTPUT: &str =
    "Directory for redirect pages, or a new file for the rules; nothing is overwritten";
const INBOUND_EXIT_STATUSES: &str =
    "Exit status: 0 if the list is complete, even if it is empty, 2 if it is not.";

#[derive(Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    pub(crate) options: Options,
    /// Read settings from this file, and trust it [default: linkproof.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Flags {
    pub(crate) fn read_config(&self) -> Result<Config, linkproof::Error> {
        match &self.config {
            Some(path) => Config::read(path),
            None => Config::find(Path::new("")),
        }
    }
}

#[derive(Args)]
pub(crate) struct FixArgs {
    #[command(flatten)]
    pub(crate) flags: Flags,
    /// Print the edits as a unified diff, and change no file
    #[arg(long, help_heading = None)]
    pub(crate) diff: bool,
}

#[derive(Args)]
pub(crate) struct InboundArgs {
    /// A file's path or a URL, with or without #anchor; it need not exist
    pub(crate) target: String,
    #[command(flatten)]
    pub(crate) flags: Flags,
}

#[derive(Args)]
pub(crate) struct LinksArgs {
    /// The document, or - for standard input
    pub(crate) file: PathBuf,
    /// The document's address [default: the file's own file: URL]
    #[arg(long)]
    pub(crate) url: Option<Url>,
    #[command(flatten)]
    pub(crate) flags: Flags,
}

#[derive(Args)]
pub(crate) struct ResolveArgs {
    /// An absolute URL
    pub(crate) base: Url,
    /// References, as written in an href
    #[arg(required = true, value_name = "REF")]
    pub(crate) references: Vec<String>,
    /// Output format; json adds each URL's components and query pairs
    #[arg(long, short, default_value = "text")]
    pub(crate) format: PlainFormat,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct RulesArgs {
    /// The rule to explain
    #[arg(value_parser = Rule::named)]
    pub(crate) name: Option<Rule>,
    /// Output format
    #[arg(long, short, default_value = "text")]
    pub(crate) format: PlainFormat,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PlainFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

/// Hides the flags that a command does not take. [`parse`] refuses a hidden flag.
fn without(groups: &[&[&'static str]]) -> impl FnMut(Arg) -> Arg + use<> {
    let ids = groups.concat();
    move |arg| if ids.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }
}

/// Hides all flags but those that a command takes.
fn only(groups: &[&[&'static str]]) -> impl FnMut(Arg) -> Arg + use<> {
    let ids = groups.concat();
    move |arg| if ids.contains(&arg.get_id().as_str()) { arg } else { arg.hide(true) }
}

/// Makes `--format` take the formats of `content`.
fn formats_of(content: Content) -> impl FnOnce(Arg) -> Arg {
    let parser = PossibleValuesParser::new(ReportFormat::all(content).map(ReportFormat::name))
        .try_map(move |name| ReportFormat::named(content, &name).ok_or("unknown format"));
    move |arg| {
        arg.help("Output format")
            .value_parser(parser)
            .default_value(content.default_format().name())
    }
}

pub(crate) fn parse() -> anyhow::Result<Command> {
    let mut cli = Cli::command();
    let matches = cli.try_get_matches_from_mut(std::env::args_os()).map_err(usage_error)?;
    if let Some((name, given)) = matches.subcommand() {
        for arg in cli.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments) {
            if arg.is_hide_set()
                && given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
            {
                bail!("`linkproof {name}` does not take {arg}");
            }
        }
    }
    Ok(Cli::from_arg_matches(&matches)?.command)
}

/// Words a mistake without the argument that caused it, if that could hold a password.
fn usage_error(mut error: clap::Error) -> anyhow::Error {
    if let (ErrorKind::ValueValidation, Some(arg), Some(cause)) =
        (error.kind(), error.get(ContextKind::InvalidArg), error.source())
    {
        return anyhow::anyhow!("invalid value for '{arg}': {cause}");
    }
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidSubcommand, ContextKind::InvalidValue]
    {
        if error.get(kind).is_some_and(|text| may_hold_credentials(&text.to_string())) {
            error.insert(kind, ContextValue::String("(not shown)".to_owned()));
            error.remove(ContextKind::Suggested);
        }
    }
    error.exit()
}
