//! The command line. It also feeds the man page, the completions and the manual's list of options.
//! The options that are also config keys are defined by [`Options`].

use std::error::Error as _;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser, ValueEnum, value_parser};
use linkproof::{Command, Options, Rule, Url, may_hold_credentials};

/// Checks every link and anchor of a static site, as a browser will follow it
#[derive(Parser)]
#[command(name = "linkproof", version, max_term_width = 100, args_override_self = true, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    subcommand: Subcommand,
}

const EXIT_STATUSES: &str =
    "Exit status: 0 if no finding is an error, 1 if one is, 2 if the check could not be completed.";

const INBOUND_EXIT_STATUSES: &str =
    "Exit status: 0 if the list is complete, even if it is empty, 2 if it is not.";

const CHECK_EXAMPLES: &str = "\
Examples:
  linkproof check                        Check the project's built site
  linkproof check public --external      Check a directory, and its links to other sites
  linkproof check http://localhost:8000  Crawl a running server
  linkproof check --since old-public     Also report the URLs that this deploy removes";

const GRAPH_EXAMPLES: &str = "\
Examples:
  linkproof graph -o links.json              Write every page, link and anchor
  linkproof graph --format urls -o urls.txt  Store this deploy's URLs, for a later --since";

const FIX_EXAMPLES: &str = "\
Examples:
  linkproof fix --diff              Show the edits, and change nothing
  linkproof fix --since old-public  Also update the links to pages and headings that moved";

const REDIRECTS_EXAMPLES: &str = "\
Examples:
  linkproof redirects --since old-public            Print rules for the site's host
  linkproof redirects --since old-public -o static  Write redirect pages, if it reads no rules";

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// Report broken links and anchors
    #[command(after_long_help = CHECK_EXAMPLES)]
    Check,
    /// Write the link graph
    #[command(after_long_help = GRAPH_EXAMPLES)]
    Graph,
    /// Repair links in the source files, where the replacement is certain
    #[command(after_long_help = FIX_EXAMPLES)]
    Fix(FixArgs),
    /// Write the redirects for what moved since the previous deploy
    #[command(after_long_help = REDIRECTS_EXAMPLES)]
    Redirects(RedirectsArgs),
    /// List every link to a page, a file or page#anchor
    #[command(after_help = INBOUND_EXIT_STATUSES)]
    Inbound(InboundArgs),
    /// List one document's base, links and anchors
    Links(LinksArgs),
    /// Resolve references against a base URL
    Resolve(ResolveArgs),
    /// List the rules, or explain one
    Rules(RulesArgs),
    /// Write the man page or a shell's completions
    Generate {
        /// The text to write
        what: Generated,
    },
}

/// The flags of a command that reads the config.
#[derive(Default)]
pub(crate) struct Flags {
    pub(crate) options: Options,
    pub(crate) config: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct FixArgs {
    /// Print the edits as a unified diff, and change no file
    #[arg(long)]
    pub(crate) diff: bool,
}

#[derive(Args)]
pub(crate) struct RedirectsArgs {
    /// Directory for redirect pages, or a new file for the rules; nothing is overwritten
    #[arg(long = "output", short = 'o', value_name = "PATH")]
    pub(crate) destination: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct InboundArgs {
    /// A file's path or a URL, with or without #anchor; it need not exist
    pub(crate) target: String,
}

#[derive(Args)]
pub(crate) struct LinksArgs {
    /// The document, or - for standard input
    pub(crate) file: PathBuf,
    /// The document's address [default: the file's own file: URL]
    #[arg(long)]
    pub(crate) url: Option<Url>,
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

/// The whole command line. A subcommand gets its flags only once it is used, since building them all
/// would take a tenth of the time of a small check.
pub(crate) fn command_line() -> clap::Command {
    Cli::command().mut_subcommands(|subcommand| subcommand.defer(with_flags))
}

fn with_flags(subcommand: clap::Command) -> clap::Command {
    let command = match subcommand.get_name() {
        "check" => Command::Check,
        "graph" => Command::Graph,
        "fix" => Command::Fix,
        "redirects" => Command::Redirects,
        "inbound" => Command::Inbound,
        "links" => Command::Links,
        _ => return subcommand,
    };
    let config = Arg::new("config")
        .long("config")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help("Read settings from this file, and trust it [default: the nearest linkproof.toml]");
    subcommand.args(Options::flags(command)).arg(config)
}

pub(crate) fn parse() -> anyhow::Result<(Subcommand, Flags)> {
    let mut matches = command_line().try_get_matches().map_err(usage_error)?;
    let subcommand = Cli::from_arg_matches(&matches)?.subcommand;
    let flags = match (&subcommand, matches.remove_subcommand()) {
        (Subcommand::Resolve(_) | Subcommand::Rules(_) | Subcommand::Generate { .. }, _)
        | (_, None) => Flags::default(),
        (_, Some((_, mut given))) => {
            Flags { config: given.remove_one("config"), options: Options::from_flags(&mut given) }
        }
    };
    Ok((subcommand, flags))
}

/// Reports a usage error without the argument that caused it, if that could hold a password.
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
