//! The one definition of the command line. It also feeds the man page, the completions and the
//! manual's list of options.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use linkproof::rules::{PathGlob, TextGlob};
use linkproof::site::SiteUrl;
use linkproof::{Rule, Url};

use crate::values::{
    CheckFormat, Duration, GraphFormat, Header, HostName, ParserName, PlainFormat, Selector,
};

/// Checks every link and anchor of a static site, as a browser will follow it
#[derive(Parser)]
#[command(name = "linkproof", version, max_term_width = 100, args_override_self = true, after_help = EXIT_STATUSES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

const EXIT_STATUSES: &str =
    "Exit status: 0 if no finding is an error, 1 if one is, 2 if the job could not be done.";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Report broken links and anchors
    Check(CheckArgs),
    /// Write the link graph
    Graph(GraphArgs),
    /// List one document's base, links and anchors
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

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// The report's format [default: text]
    #[arg(long, short)]
    pub(crate) format: Option<CheckFormat>,
    /// Also write the link graph to this file: JSON Lines for .jsonl, DOT for .dot, else JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) graph: Option<PathBuf>,
    /// Fail only on findings that this file does not hold
    #[arg(long, value_name = "FILE")]
    pub(crate) baseline: Option<PathBuf>,
    /// Record today's findings in the baseline
    #[arg(long)]
    pub(crate) update_baseline: bool,
    #[command(flatten)]
    pub(crate) site: SiteArgs,
}

#[derive(Args)]
pub(crate) struct GraphArgs {
    /// The graph's format
    #[arg(long, short, default_value = "json")]
    pub(crate) format: GraphFormat,
    #[command(flatten)]
    pub(crate) site: SiteArgs,
}

#[derive(Args)]
pub(crate) struct LinksArgs {
    /// The document, or - for standard input
    pub(crate) file: PathBuf,
    /// The document's address [default: the file's own file: URL]
    #[arg(long)]
    pub(crate) url: Option<Url>,
    /// The list's format
    #[arg(long, short, default_value = "text")]
    pub(crate) format: PlainFormat,
    #[command(flatten)]
    pub(crate) shared: SharedArgs,
}

#[derive(Args)]
pub(crate) struct ResolveArgs {
    /// An absolute URL
    pub(crate) base: Url,
    /// References, as they would stand in an href
    #[arg(required = true, value_name = "REF")]
    pub(crate) references: Vec<String>,
    /// json adds each URL's components and query pairs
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
    /// The list's format
    #[arg(long, short, default_value = "text")]
    pub(crate) format: PlainFormat,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
}

/// The options of `check` and `graph`.
#[derive(Args)]
pub(crate) struct SiteArgs {
    /// The built site's directory, or the URL of a served site [default: .]
    #[arg(value_name = "DIR|URL")]
    pub(crate) site: Option<PathBuf>,
    /// A file that answers for its directory; repeatable [default: index.html]
    #[arg(long, value_name = "NAME")]
    pub(crate) index_file: Vec<String>,
    /// Name the Markdown, MDX or reStructuredText line under this directory that wrote each link
    #[arg(long, value_name = "DIR")]
    pub(crate) sources: Option<PathBuf>,
    /// Do not check these pages, which remain targets; repeatable
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<PathGlob>,
    #[command(flatten)]
    pub(crate) shared: SharedArgs,
    #[command(flatten)]
    pub(crate) network: NetworkArgs,
}

/// The options of `check`, `graph` and `links`.
#[derive(Args)]
pub(crate) struct SharedArgs {
    /// Where the site is published, as a URL or a path [default: what the site says]
    #[arg(long, value_name = "URL")]
    pub(crate) site_url: Option<SiteUrl>,
    /// The host whose ways to follow [default: plain]
    #[arg(long, value_name = "NAME")]
    pub(crate) host: Option<HostName>,
    /// A response header that every page is served with; repeatable
    #[arg(long, value_name = "NAME: VALUE")]
    pub(crate) header: Vec<Header>,
    /// A further attribute that holds a URL, such as data-src; repeatable
    #[arg(long, value_name = "NAME")]
    pub(crate) url_attribute: Vec<String>,
    /// Ignore findings on links that match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub(crate) ignore_url: Vec<TextGlob>,
    /// Make a rule an error, or with "warnings" all that warn; repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub(crate) deny: Vec<Selector>,
    /// Make a rule a warning; repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub(crate) warn: Vec<Selector>,
    /// Turn a rule off, or with "warnings" all that warn; repeatable
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub(crate) allow: Vec<Selector>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Read settings from this file [default: linkproof.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// How many threads read the site [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Which reader takes HTML; both give the same output [default: auto]
    #[arg(long)]
    pub(crate) parser: Option<ParserName>,
    /// Show every finding, and which pages needed html5ever
    #[arg(long, short)]
    pub(crate) verbose: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Network")]
pub(crate) struct NetworkArgs {
    /// Also check links to other sites
    #[arg(long, overrides_with = "no_external")]
    pub(crate) external: bool,
    /// Do not, whatever the config file says
    #[arg(long)]
    pub(crate) no_external: bool,
    /// Keep good external answers in this file
    #[arg(long, value_name = "FILE")]
    pub(crate) cache: Option<PathBuf>,
    /// How long they are kept, such as 12h or 7d [default: 1d]
    #[arg(long, value_name = "TIME")]
    pub(crate) cache_max_age: Option<Duration>,
    /// A header for the crawled origin only, such as a preview's password; repeatable
    #[arg(long, value_name = "NAME: VALUE")]
    pub(crate) request_header: Vec<String>,
    /// The User-Agent header [default: linkproof/VERSION]
    #[arg(long, value_name = "TEXT")]
    pub(crate) user_agent: Option<String>,
    /// The time for one request, to the end of its body [default: 20s]
    #[arg(long, value_name = "TIME")]
    pub(crate) timeout: Option<Duration>,
    /// How often a request is repeated after a failure that may pass [default: 2]
    #[arg(long, value_name = "N")]
    pub(crate) retries: Option<u32>,
    /// How many requests one host gets at once [default: 4]
    #[arg(long, value_name = "N")]
    pub(crate) connections_per_host: Option<NonZeroUsize>,
    /// The most pages in a crawl [default: 100000]
    #[arg(long, value_name = "N")]
    pub(crate) max_pages: Option<NonZeroUsize>,
    /// Contact loopback, private and link-local addresses
    #[arg(long)]
    pub(crate) allow_private: bool,
}
