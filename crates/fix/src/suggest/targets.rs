//! Suggests the file and the anchor that a link was meant to reach.
//!
//! A suggestion is certain only for a difference in letter case or Unicode form, for the name of a
//! source file, and for a page or a heading that moved with its own text.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use linkproof_compare::Moves;
use linkproof_files::{FileId, decoded_path, encoded_path};
use linkproof_hosts::Answer;
use linkproof_rules::{difference, folded};
use linkproof_site::{Graph, Outcome, Verdict, Visitor, anchor_holders, last_line, name_of};

use super::file_search::{FileSearch, Likeness, Match, NameIndexes};
use super::moved_directories;
use super::suggestion::{Change, Help};

pub(super) struct Targets<'a> {
    pub(super) graph: &'a Graph,
    pub(super) moves: &'a Moves,
    pub(super) files: FileSearch<'a>,
    pub(super) visitor: Visitor<'a>,
    anchors: NameIndexes<'a, FileId>,
    /// Each missing anchor that some page has, with that page if it is the only one.
    holders: HashMap<&'a str, Option<FileId>>,
    moved_directories: OnceLock<HashMap<&'a str, Option<&'a str>>>,
}

/// A dead link's target.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    /// A decoded path from the site's root.
    pub(super) path: &'a str,
    /// The fragment as written.
    pub(super) fragment: Option<&'a str>,
    /// Whether the link names the page's source file, so that the ending of `path` says nothing.
    pub(super) names_source: bool,
}

impl<'a> Targets<'a> {
    /// `missing_anchors` are the names that [`Self::for_anchor`] will be asked about.
    pub(super) fn new(
        graph: &'a Graph,
        moves: &'a Moves,
        mut missing_anchors: HashSet<&'a str>,
    ) -> Self {
        // A short name or a number is on another page by chance.
        missing_anchors.retain(|name| name.len() > 3 && name.contains(char::is_alphabetic));
        let (files, visitor) = (FileSearch::new(graph), Visitor::new(graph));
        let holders = anchor_holders(graph, &missing_anchors);
        let (anchors, moved_directories) = (NameIndexes::new(), OnceLock::new());
        Self { graph, moves, files, visitor, anchors, holders, moved_directories }
    }

    /// Help for a link to the anchor `name`, which `file` lacks.
    pub(super) fn for_anchor(&self, file: FileId, name: &str) -> Option<Help> {
        self.anchor_on_page(file, name).or_else(|| {
            let holder = (*self.holders.get(name)?)?;
            let text =
                format!("only {} has that anchor; did it move there?", name_of(self.graph, holder));
            Some(Help::guess(text, Change::Path(self.address(holder)?)))
        })
    }

    /// As [`Self::for_anchor`], but the link stays on that page.
    pub(super) fn anchor_on_page(&self, file: FileId, name: &str) -> Option<Help> {
        // On a forge, `#L3` names a line, and no anchor can stand in for that.
        if self.graph.site().repository().is_some() && last_line(name).is_some() {
            return None;
        }
        let anchors = &self.graph.node(file)?.anchors;
        if anchors.contains(&format!("#{name}")) {
            let text = format!("the page has the id \"#{name}\"; remove the \"#\" from the id");
            return Some(Help::without_suggestion(text));
        }
        let old_name = self.old_anchor_name(file, name);
        let name = old_name.as_deref().unwrap_or(name);
        let index = self.anchors.get(file, anchors.iter());
        let (same, to) =
            (index.folding_alike(name), |known: &str| Change::Anchor(known.to_owned()));
        if let Some(placed) = self.moves.anchor(file, name).filter(|placed| placed.file == file)
            && let Some(known) = placed.anchor.as_deref()
        {
            return Some(if placed.is_certain || same == Some(known) {
                Help::certain(format!("it was renamed to \"{known}\""), to(known))
            } else {
                Help::guess(format!("was it renamed to \"{known}\"?"), to(known))
            });
        }
        if let Some(known) = same {
            let text =
                format!("did you mean \"{known}\"? It differs only in {}", difference(name, known));
            // A link that used to work meant the anchor that is gone.
            return Some(
                Help::certain(text, to(known)).certain_if(!self.moves.had_anchor(file, name)),
            );
        }
        index
            .nearest(name)
            .map(|known| Help::guess(format!("did you mean \"{known}\"?"), to(known)))
    }

    /// The anchor that a forge used to find for `name`, which can be spelled differently.
    fn old_anchor_name(&self, file: FileId, name: &str) -> Option<String> {
        let if_old = |name: &str| self.moves.had_anchor(file, name).then(|| name.to_owned());
        self.graph.site().repository()?.find_anchor(name, if_old)
    }

    /// Help for a link to a path at which the site has nothing.
    pub(super) fn for_path(&self, wanted: Wanted<'_>) -> Option<Help> {
        self.moved_page(wanted)
            .or_else(|| {
                let help = self.similar_file(wanted, &self.files.find(wanted.path)?)?;
                // A link that used to work meant the page that is gone.
                Some(help.certain_if(!self.was_removed(wanted.path)))
            })
            .or_else(|| self.moved_directory(wanted))
    }

    /// This is a guess, since the directory's other files may have gone elsewhere.
    fn moved_directory(&self, wanted: Wanted<'_>) -> Option<Help> {
        self.graph.site().repository()?;
        let moved =
            self.moved_directories.get_or_init(|| moved_directories::find(self.graph, self.moves));
        let directory = (*moved.get(wanted.path.trim_end_matches('/'))?)?;
        let describe = |link: &str| format!("did it move to \"{link}\"?");
        Some(self.link_to(self.files.same_page(directory)?, None, describe)?.certain_if(false))
    }

    /// Whether the previous deploy had a page at `path`, and this one has not.
    pub(super) fn was_removed(&self, path: &str) -> bool {
        self.moves.had_page(self.graph.site_path(path).page_name())
    }

    pub(super) fn moved_page(&self, wanted: Wanted<'_>) -> Option<Help> {
        let name = self.graph.site_path(wanted.path).page_name();
        let placed = self.moves.page(name)?;
        let new_name = self.files.page_name(placed.file);
        let is_respelled = new_name != name && folded(new_name) == folded(name);
        let is_certain =
            (placed.is_certain || is_respelled) && !self.left_directory(wanted.path, placed.file);
        let help = self.link_to(placed.file, wanted.fragment, |link| match is_certain {
            true => format!("it moved to \"{link}\""),
            false => format!("did it move to \"{link}\"?"),
        });
        Some(help?.certain_if(is_certain))
    }

    /// Whether `path` names a directory of a repository, and `file` used to be its README but is no
    /// README now. The link may be meant for the directory's other files.
    fn left_directory(&self, path: &str, file: FileId) -> bool {
        let is_readme = |path: &str| self.graph.site_path(path).index_directory().is_some();
        self.graph.site().repository().is_some()
            && self.moves.old_location(file).is_some_and(|old| is_readme(&old.file_path))
            && !is_readme(path)
            && !is_readme(self.graph.site().path(file))
    }

    fn similar_file(&self, wanted: Wanted<'_>, found: &Match) -> Option<Help> {
        let respelled = self.respelled(wanted, found);
        let is_source_link = wanted.names_source && found.likeness == Likeness::SamePage;
        // A generator leaves a redirect page where a source used to be.
        let file = if is_source_link { self.after_redirects(found.file)? } else { found.file };
        let ending = self.graph.site_path(wanted.path).page_extension();
        let is_directory =
            self.graph.site_path(self.graph.site().path(file)).index_directory().is_some();
        let help = self.link_to(file, wanted.fragment, |link| match (found.likeness, &respelled, ending) {
            _ if is_source_link && file != found.file => format!("it moved to \"{link}\""),
            _ if is_source_link => {
                format!("the generator left this link to a source file as it was; did you mean \"{link}\"?")
            }
            (_, Some((old, new)), _) => {
                format!("did you mean \"{link}\"? It differs only in {}", difference(old, new))
            }
            (Likeness::SamePage, _, Some(ending)) if is_directory => {
                format!("that page is a directory, and has no \".{ending}\"; did you mean \"{link}\"?")
            }
            (Likeness::SameName, ..) => {
                format!("the only file of that name is \"{link}\"; did it move there?")
            }
            _ => format!("did you mean \"{link}\"?"),
        });
        Some(help?.certain_if(is_source_link || respelled.is_some()))
    }

    /// The wanted path and the spelling of it that works, if they differ only in letter case or
    /// Unicode form.
    fn respelled(&self, wanted: Wanted<'_>, found: &Match) -> Option<(String, String)> {
        let (name, own_name) =
            (self.graph.site_path(wanted.path).page_name(), self.files.page_name(found.file));
        if wanted.names_source {
            return (found.likeness == Likeness::Folded)
                .then(|| (name.to_owned(), own_name.to_owned()));
        }
        let with_same_ending = [own_name, &wanted.path[name.len()..]].concat();
        let works = |path: &String| {
            let url =
                self.graph.site_url().root().join(&format!("./{}", encoded_path(path.as_bytes())));
            url.is_ok_and(|url| self.visitor.visit(&url).answer == Outcome::File(found.file))
        };
        let spellings =
            [self.graph.site().path(found.file).to_owned(), with_same_ending].into_iter();
        let mut alike =
            spellings.filter(|path| path != wanted.path && folded(path) == folded(wanted.path));
        alike.find(works).map(|path| (wanted.path.to_owned(), path))
    }

    /// Help that points a link at `file`, and corrects its `fragment` if `file` lacks that.
    /// `describe` gets the new link. The help is certain unless the new fragment is a guess.
    pub(super) fn link_to(
        &self,
        file: FileId,
        fragment: Option<&str>,
        describe: impl FnOnce(&str) -> String,
    ) -> Option<Help> {
        let anchor = fragment.and_then(|fragment| {
            let Verdict::Fault(fault) = self.verdict_on(file, fragment)? else { return None };
            let (file, name) = fault.missing_name()?;
            self.anchor_on_page(file, name)?.suggestion
        });
        let is_certain = anchor.as_ref().is_none_or(|anchor| anchor.is_certain);
        let anchor = match anchor.map(|anchor| anchor.change) {
            Some(Change::Anchor(name)) => Some(name),
            _ => None,
        };
        let change = Change::to(self.address(file)?, anchor);
        Some(Help::certain(describe(&change.apply_to("")), change).certain_if(is_certain))
    }

    /// The page that a visitor to `file` ends on.
    pub(super) fn after_redirects(&self, file: FileId) -> Option<FileId> {
        let Outcome::File(end) = self.visitor.visit(&self.graph.site().url(file)?).end else {
            return None;
        };
        Some(end)
    }

    /// The verdict on a link to `file` with this `fragment`, as it is written.
    pub(super) fn verdict_on(&self, file: FileId, fragment: &str) -> Option<Verdict> {
        let visit = self.visitor.visit(&self.graph.site().url(file)?);
        Some(self.visitor.with_fragment(&visit, fragment))
    }

    /// The URL path of `file`, if the host serves it there.
    pub(super) fn address(&self, file: FileId) -> Option<String> {
        let site = self.graph.site();
        // A mount can be on another origin, where a path alone does not lead.
        let url = site.url(file).filter(|url| site.site_url().is_on_origin(url))?;
        (site.answer(&url) == Answer::File(file)).then(|| url.path().to_owned())
    }

    /// The decoded path of `url_path` from the site's root.
    pub(super) fn path_in_site(&self, url_path: &str) -> Option<String> {
        Some(decoded_path(self.graph.site_url().relative_path(url_path)?).into_owned())
    }
}
