//! `linkproof.toml`, and how it and the flags become one set of options. Flags win.

mod fields;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use linkproof::extract::LineCounter;
use linkproof::rules::{Ignore, PathGlob, Policy, TextGlob};
use linkproof::site::{ReadOptions, SiteUrl};
use linkproof::{Level, Rule};
use serde::Deserialize;

use crate::args::{CheckArgs, SharedArgs, SiteArgs};
use crate::settings_file::{read_text, with_nearest_spelling};
use crate::values::{CheckFormat, Duration, Header, HostName, ParserName, Selector};
use fields::{IgnoreEntry, Named, Parsed, Secrets};

const DEFAULT_PATH: &str = "linkproof.toml";

/// Each key is the option of the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Config {
    site: Option<PathBuf>,
    site_url: Option<Parsed<SiteUrl>>,
    host: Option<Named<HostName>>,
    header: Vec<Parsed<Header>>,
    index_file: Vec<String>,
    url_attribute: Vec<String>,
    sources: Option<PathBuf>,
    exclude: Vec<Parsed<PathGlob>>,
    ignore_url: Vec<Parsed<TextGlob>>,
    ignore: Vec<toml::Spanned<IgnoreEntry>>,
    rules: BTreeMap<Rule, Level>,
    deny: Vec<Parsed<Selector>>,
    warn: Vec<Parsed<Selector>>,
    allow: Vec<Parsed<Selector>>,
    format: Option<Named<CheckFormat>>,
    output: Option<PathBuf>,
    graph: Option<PathBuf>,
    baseline: Option<PathBuf>,
    jobs: Option<NonZeroUsize>,
    parser: Option<Named<ParserName>>,
    verbose: bool,
    external: bool,
    cache: Option<PathBuf>,
    cache_max_age: Option<Parsed<Duration>>,
    request_header: Secrets,
    user_agent: Option<String>,
    timeout: Option<Parsed<Duration>>,
    retries: Option<u32>,
    connections_per_host: Option<NonZeroUsize>,
    max_pages: Option<NonZeroUsize>,
    allow_private: bool,
    /// The file's paths are relative to this.
    #[serde(skip)]
    directory: PathBuf,
}

impl Config {
    pub(crate) fn load(named: Option<&Path>) -> anyhow::Result<Self> {
        let path = named.unwrap_or(DEFAULT_PATH.as_ref());
        if named.is_none() && !path.exists() {
            return Ok(Self::default());
        }
        let text = read_text(path)?;
        let mistake = |offset: usize, message: &str| {
            let line = LineCounter::new(&text).position(offset as u32).line;
            anyhow!("{}:{line}: {}", path.display(), with_nearest_spelling(message))
        };
        let config: Self = toml::from_str(&text)
            .map_err(|error| mistake(error.span().map_or(0, |span| span.start), error.message()))?;
        if let Some(entry) = config.ignore.iter().find(|entry| entry.get_ref().is_empty()) {
            return Err(mistake(entry.span().start, "an [[ignore]] needs a url, a path or a rule"));
        }
        Ok(Self { directory: path.parent().unwrap_or(path).to_owned(), ..config })
    }

    fn path(&self, path: &Option<PathBuf>) -> Option<PathBuf> {
        path.as_ref().map(|path| self.directory.join(path))
    }

    pub(crate) fn fill_check(&self, args: &mut CheckArgs) {
        fill(&mut args.format, self.format.map(|format| format.0));
        fill(&mut args.site.shared.output, self.path(&self.output));
        fill(&mut args.graph, self.path(&self.graph));
        fill(&mut args.baseline, self.path(&self.baseline));
    }

    pub(crate) fn fill_site(&self, args: &mut SiteArgs) {
        let is_url = self.site.as_deref().is_some_and(|site| crate::check::as_url(site).is_some());
        fill(&mut args.site, if is_url { self.site.clone() } else { self.path(&self.site) });
        fill(&mut args.sources, self.path(&self.sources));
        if args.index_file.is_empty() {
            args.index_file.clone_from(&self.index_file);
        }
        prepend(&mut args.exclude, &self.exclude);
        let network = &mut args.network;
        network.external = (network.external || self.external) && !network.no_external;
        network.allow_private |= self.allow_private;
        if network.request_header.is_empty() {
            network.request_header.clone_from(&self.request_header.0);
        }
        fill(&mut network.cache, self.path(&self.cache));
        fill(&mut network.cache_max_age, self.cache_max_age.map(|age| age.0));
        fill(&mut network.user_agent, self.user_agent.clone());
        fill(&mut network.timeout, self.timeout.map(|timeout| timeout.0));
        fill(&mut network.retries, self.retries);
        fill(&mut network.connections_per_host, self.connections_per_host);
        fill(&mut network.max_pages, self.max_pages);
    }

    /// Fills `args`, sizes the thread pool, and gives what the library takes.
    pub(crate) fn settle(self, args: &mut SharedArgs) -> anyhow::Result<(ReadOptions, Policy)> {
        fill(&mut args.site_url, self.site_url.map(|url| url.0));
        fill(&mut args.host, self.host.map(|host| host.0));
        prepend(&mut args.header, &self.header);
        prepend(&mut args.ignore_url, &self.ignore_url);
        args.verbose |= self.verbose;
        const MAX_JOBS: usize = 256;
        rayon::ThreadPoolBuilder::new()
            .num_threads(args.jobs.or(self.jobs).map_or(0, |jobs| jobs.get().min(MAX_JOBS)))
            // Otherwise this thread would sleep and be woken at each parallel step.
            .use_current_thread()
            .build_global()
            .context("cannot start the threads")?;
        let read = ReadOptions {
            parser: args
                .parser
                .or(self.parser.map(|parser| parser.0))
                .map(Into::into)
                .unwrap_or_default(),
            url_attributes: [self.url_attribute, args.url_attribute.clone()].concat(),
            ..ReadOptions::default()
        };
        let by_url = args
            .ignore_url
            .iter()
            .map(|glob| Ignore { url: Some(glob.clone()), ..Ignore::default() });
        let ignores =
            self.ignore.into_iter().map(|entry| entry.into_inner().into()).chain(by_url).collect();
        let mut policy = Policy { levels: self.rules, ignores, exclude: Vec::new() };
        let [allow, warn, deny] = [self.allow, self.warn, self.deny]
            .map(|list| list.iter().map(|selector| selector.0).collect::<Vec<_>>());
        set_levels(&mut policy, [&allow, &warn, &deny]);
        set_levels(&mut policy, [&args.allow, &args.warn, &args.deny]);
        Ok((read, policy))
    }
}

/// A rule that is named wins over `warnings`; of two levels for one rule, the graver.
fn set_levels(policy: &mut Policy, lists: [&[Selector]; 3]) {
    let selected = || {
        lists
            .into_iter()
            .zip([Level::Off, Level::Warning, Level::Error])
            .flat_map(|(list, level)| list.iter().map(move |&selector| (selector, level)))
    };
    let warnings: Vec<_> = Rule::ALL
        .iter()
        .copied()
        .filter(|&rule| {
            [policy.level(rule), rule.text().level].contains(&Level::Warning)
                && policy.level(rule) != Level::Off
        })
        .collect();
    for (_, level) in selected().filter(|&(selector, _)| selector == Selector::Warnings) {
        policy.levels.extend(warnings.iter().map(|&rule| (rule, level)));
    }
    for (selector, level) in selected() {
        if let Selector::Rule(rule) = selector {
            policy.levels.insert(rule, level);
        }
    }
}

fn fill<T>(flag: &mut Option<T>, configured: Option<T>) {
    *flag = flag.take().or(configured);
}

fn prepend<T: Clone>(flags: &mut Vec<T>, configured: &[Parsed<T>]) {
    flags.splice(..0, configured.iter().map(|value| value.0.clone()));
}
