//! Step 2: works out the help for each finding, and the change that it suggests.
//!
//! No suggestion is better than a wrong one, so each is given only if it is the single good candidate.

pub(crate) mod file_search;
mod link_origin;
pub(crate) mod missing_scheme;
mod moved_directories;
mod own_repository;
pub(crate) mod suggestion;
mod targets;

use foldhash::{HashMap, HashSet};
use linkproof_files::{LinkForm, decoded_path};
use linkproof_hosts::Answer;
use linkproof_rules::{Finding, Findings, Rule, is_invisible};
use linkproof_site::{Fault, Graph, LinkPlace, ResolvedLink, Verdict, Verdicts};
use rayon::prelude::*;
use url::Url;

use self::file_search::files_under;
use self::link_origin::{LinkOrigins, names_source, page_of_source};
use self::missing_scheme::{missing_scheme, with_missing_slashes};
use self::suggestion::{Change, Help, Suggestion};
use self::targets::{Targets, Wanted};
use crate::locate::Located;
use crate::locate::trace::Pairing;
use crate::sources::SourceFiles;
use crate::written_link::UrlParts;

/// The help for each of `located`.
pub(crate) fn suggest(
    findings: &Findings,
    graph: &Graph,
    sources: Option<&SourceFiles>,
    located: &[Located<'_, '_>],
) -> Vec<Option<Help>> {
    let faults = located.iter().filter_map(|located| located.finding.cause.fault.as_ref());
    let missing_anchors: HashSet<_> =
        faults.filter_map(|fault| Some(fault.missing_name()?.1)).collect();
    let targets = Targets::new(graph, findings.moves(), missing_anchors);
    let origins = LinkOrigins::new(&targets, sources, located);
    let helper = Helper { graph, verdicts: &findings.verdicts, targets: &targets };

    // A template repeats a link on many pages, and most help is the same on all of them.
    let key = |located: &Located<'_, '_>| {
        Some((located.finding.cause_number, located.finding.link()?.link))
    };
    let mut firsts = HashMap::default();
    for located in located {
        if let (Some(key), Some(href)) = (key(located), &located.href) {
            firsts.entry((key, href.as_str())).or_insert(located);
        }
    }
    let shared: HashMap<_, _> =
        firsts.into_par_iter().map(|(key, first)| (key, helper.for_link(first, key.1))).collect();
    let help_for = |located: &Located<'_, '_>| {
        let (finding, href) = (located.finding, located.href.as_deref()?);
        let shared = shared.get(&(key(located)?, href))?.clone();
        let Some(fault) = &finding.cause.fault else { return shared };
        let is_unresolved =
            located.traced().is_some_and(|traced| traced.pairing == Pairing::Unresolved);
        let mut own = Vec::from_iter(helper.fragment_under_base(finding, fault, href));
        if own.is_empty() && graph.is_page(finding.file) && (fault.is_dead_path() || is_unresolved)
        {
            own = origins.helps(located, href);
        }
        if own.is_empty() || !helper.stays_on_origin(finding) {
            return shared;
        }
        // For a bare fragment, the shared help is about the wrong page that the base leads to.
        let shared = shared.filter(|_| !href.trim_ascii().starts_with('#') || is_unresolved);
        best_of(own.into_iter().chain(shared).collect())
    };
    let help_for = |located: &Located<'_, '_>| {
        Some(help_for(located)?.certain_if(!may_start_elsewhere(findings, located)))
    };
    located.par_iter().map(help_for).collect()
}

/// Whether a dead relative link may have been written for an old place of its page that is not known.
fn may_start_elsewhere(findings: &Findings, located: &Located<'_, '_>) -> bool {
    let written = located.traced().map(|traced| &*traced.link().href).or(located.href.as_deref());
    findings.moves().has_unknown_origin(located.finding.file)
        && located.finding.cause.fault.as_ref().is_some_and(Fault::is_dead_path)
        && written.is_some_and(|href| UrlParts::of(href).is_page_relative())
}

/// Chooses among the help from several readings of one link. Certain changes that disagree are guesses.
fn best_of(helps: Vec<Help>) -> Option<Help> {
    // Help without a suggestion states a fact, such as that the target is gone, so it beats a guess.
    let is_fact = |help: &&Help| help.certain_change().is_some() || help.suggestion.is_none();
    let best = helps.iter().find(is_fact).or(helps.first())?;
    // If the link worked from its page's old place, it may still mean that target, even a guessed one.
    let mut rivals = helps.iter().filter(|help| is_fact(help) || help.is_before_move);
    let is_unanimous =
        rivals.all(|help| help.suggestion.as_ref().map(|it| &it.change) == best.certain_change());
    Some(best.clone().certain_if(is_unanimous))
}

struct Helper<'a> {
    graph: &'a Graph,
    verdicts: &'a Verdicts,
    targets: &'a Targets<'a>,
}

impl Helper<'_> {
    /// The help that holds on every page with this link.
    fn for_link(&self, located: &Located<'_, '_>, href: &str) -> Option<Help> {
        let finding = located.finding;
        let help = match &finding.cause.fault {
            Some(Fault::MissingAnchor(file, name)) => {
                let is_in_reach = |help: &Help| {
                    self.stays_on_origin(finding)
                        || !matches!(
                            help.suggestion,
                            Some(Suggestion { change: Change::Path(_), .. })
                        )
                };
                self.targets.for_anchor(*file, name).filter(is_in_reach)
            }
            Some(Fault::LostFragment(..)) => {
                Some(Help::without_suggestion("link to the page that it redirects to"))
            }
            Some(fault) if fault.is_dead_path() && self.stays_on_origin(finding) => {
                self.dead_path(located, href.trim())
            }
            Some(fault) => own_repository::help(self.targets, fault, href.trim()),
            None if finding.cause.rule == Rule::RedirectedLink => return self.redirected(finding),
            None => return None,
        };
        help.or_else(|| invisible_character(href))
    }

    /// Whether the link and its page are both on the site's own origin. A mount can be on another,
    /// and a suggested path would then name a file of the wrong one.
    fn stays_on_origin(&self, finding: &Finding) -> bool {
        let graph = self.graph;
        let target = finding.link().and_then(|used| graph.target_url(graph.link(used.link).target));
        target
            .iter()
            .chain(&graph.site().url(finding.file))
            .all(|url| graph.site_url().is_on_origin(url))
    }

    fn dead_path(&self, located: &Located<'_, '_>, href: &str) -> Option<Help> {
        let link = self.graph.link(located.finding.link()?.link);
        let url = self.graph.target_url(link.target)?;
        let file = self.file(located, &link, &url);
        if file.as_ref().is_some_and(|help| help.certain_change().is_some()) {
            return file;
        }
        self.skipped_entry(&url)
            .or_else(|| self.graph.server()?.hint(&url).map(Help::without_suggestion))
            .or_else(|| self.space_in_srcset(located.finding, &url))
            .or_else(|| self.wrong_site_path(href, &url))
            .or_else(|| {
                let url = with_missing_slashes(href)?;
                let text = format!("the scheme needs two slashes; did you mean \"{url}\"?");
                Some(Help::guess(text, Change::Url(url)))
            })
            .or_else(|| {
                let scheme = missing_scheme(href)?;
                let text = format!("the scheme is missing; did you mean \"{scheme}{href}\"?");
                Some(Help::guess(text, Change::Scheme(scheme)))
            })
            .or(file)
    }

    fn file(&self, located: &Located<'_, '_>, link: &ResolvedLink<'_>, url: &Url) -> Option<Help> {
        let path = self.targets.path_in_site(url.path())?;
        let names_source = names_source(self.graph, located, &path);
        let path = if names_source { page_of_source(&path) } else { &path };
        let wanted = Wanted { path, fragment: link.fragment, names_source };
        let help = self.targets.for_path(wanted)?;
        // A relative link to a source starts at its own source, which only its page can tell.
        let is_doubtful =
            names_source && (link.form == LinkForm::PageRelative || located.traced().is_some());
        // A script may route a URL that a fallback answers.
        let may_work = matches!(located.finding.cause.fault, Some(Fault::OnlyFallback(it)) if it.may_work())
            && !self.targets.was_removed(path);
        let is_same =
            help.suggestion.as_ref().is_some_and(|it| it.change == Change::Path(url.path().into()));
        (!is_same).then(|| help.certain_if(!is_doubtful && !may_work))
    }

    /// The page has the anchor, but its base leads a bare fragment off the page.
    fn fragment_under_base(&self, finding: &Finding, fault: &Fault, href: &str) -> Option<Help> {
        let name = href.trim_ascii().strip_prefix('#')?;
        let leaves_page = match fault {
            Fault::MissingAnchor(file, _) => *file != finding.file,
            fault => fault.is_dead_path(),
        };
        if !leaves_page || !self.graph.node(finding.file)?.has_other_base {
            return None;
        }
        let Verdict::Lands(_, Some(_)) = self.targets.verdict_on(finding.file, name)? else {
            return None;
        };
        let address = self.targets.address(finding.file)?;
        let text = format!(
            "this page has the anchor, but its base sends the link elsewhere; write \"{address}#{name}\""
        );
        // Removing the base may be the better cure.
        Some(Help::guess(text, Change::Path(address)))
    }

    /// Points a link that works through a redirect at the place where it ends.
    fn redirected(&self, finding: &Finding) -> Option<Help> {
        let id = finding.link()?.link;
        if let Some(moved) = self.verdicts.external_move(id) {
            let (text, change) =
                (format!("link to \"{}\"", moved.url), Change::Url(moved.url.to_string()));
            return moved.is_safe_to_follow.then(|| Help::certain(text, change));
        }
        let (link, &Verdict::Lands(file, anchor)) = (self.graph.link(id), self.verdicts.get(id))
        else {
            return None;
        };
        let url = self.graph.target_url(link.target)?;
        let last = self.targets.visitor.visit(&url).last_location?;
        if !self.stays_on_origin(finding)
            || !self.graph.site_url().is_on_origin(&last)
            || last.query().is_some_and(|query| Some(query) != url.query())
        {
            return None;
        }
        // The redirect may have chosen the anchor.
        let anchor = anchor.and_then(|anchor| Some(self.graph.node(file)?.anchors.name(anchor)));
        let anchor =
            anchor.filter(|name| link.fragment.is_none_or(|own| decoded_path(own) != *name));
        let change = Change::to(last.path().to_owned(), anchor.map(str::to_owned));
        Some(Help::certain(format!("link to \"{}\"", change.apply_to("")), change))
    }

    /// The link leads to or through something that is no file, such as a dangling symbolic link.
    fn skipped_entry(&self, url: &Url) -> Option<Help> {
        let skipped = self.graph.site().directory()?.skipped();
        let path = decoded_path(&self.graph.site_url().served_path(url.path())?).into_owned();
        let skipped_at = |path: &str| {
            let place = skipped.binary_search_by(|entry| entry.path.as_str().cmp(path));
            place.ok().map(|place| &skipped[place])
        };
        let entry = (path.match_indices('/').find_map(|(slash, _)| skipped_at(&path[..slash])))
            .or_else(|| {
                self.graph.site_path(&path).candidate_files().find_map(|own| skipped_at(&own))
            })?;
        Some(Help::without_suggestion(entry.to_string()))
    }

    /// `srcset="my photo.png 2x"` asks for `my`.
    fn space_in_srcset(&self, finding: &Finding, url: &Url) -> Option<Help> {
        let used = finding.link()?;
        let is_in_list = matches!(used.place(), LinkPlace::Text(_))
            && self.graph.link(used.link).role.is_resource()
            && self
                .graph
                .site_path(self.graph.site().path(finding.file))
                .page_extension()
                .is_some();
        if !is_in_list {
            return None;
        }
        let start = format!("{} ", decoded_path(&self.graph.site_url().served_path(url.path())?));
        let address = self.targets.address(files_under(self.graph.site(), &start).next()?)?;
        let text = format!("a space ends a URL in srcset; write it as %20, as in \"{address}\"");
        Some(Help::without_suggestion(text))
    }

    /// The link lacks the site's path, or has it twice.
    fn wrong_site_path(&self, href: &str, url: &Url) -> Option<Help> {
        let site = self.graph.site_url();
        let (fault, path) = match site.relative_path(url.path()) {
            None => ("is missing", &url.path()[1..]),
            Some(_) => ("is written twice", without_doubled_site_path(self.graph, url)?),
        };
        let corrected = site.root().join(&format!("./{path}")).ok()?;
        if !matches!(
            self.graph.site().answer(&corrected),
            Answer::File(_) | Answer::Redirect { .. }
        ) {
            return None;
        }
        let change = Change::Path(corrected.path().to_owned());
        let text = format!("the site's path {fault}; did you mean \"{}\"?", change.apply_to(href));
        Some(Help::guess(text, change))
    }
}

/// The `a` of `/docs/docs/a`, if the site is published at `/docs/`.
pub(crate) fn without_doubled_site_path<'u>(graph: &Graph, url: &'u Url) -> Option<&'u str> {
    let site_path =
        graph.site_url().root().path().strip_prefix('/').filter(|path| !path.is_empty())?;
    graph.site_url().relative_path(url.path())?.strip_prefix(site_path)
}

/// Joiners are part of the spelling in some scripts, so only a link that is otherwise ASCII is blamed.
fn invisible_character(href: &str) -> Option<Help> {
    let decoded = decoded_path(href);
    let invisible = decoded.chars().find(|&character| is_invisible(character))?;
    let text = format!("the link holds an invisible character, U+{:04X}", u32::from(invisible));
    let is_otherwise_ascii = decoded.chars().all(|other| other.is_ascii() || is_invisible(other));
    is_otherwise_ascii.then(|| Help::without_suggestion(text))
}
