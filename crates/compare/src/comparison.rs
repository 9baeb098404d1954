//! Asks a site for every URL that its previous deploy served.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use linkproof_files::{FileId, decoded_path};
use linkproof_site::{Fault, Graph, Outcome, Verdict, Verdicts, Visit, Visitor, anchor_holders};
use rayon::prelude::*;
use url::Url;

use crate::copies::{Copies, copied_page};
use crate::fingerprint::SentenceCounts;
use crate::inventory::fingerprints::Fingerprints;
use crate::inventory::sentences::SiteSentences;
use crate::inventory::{Content, Entry, EntryKind, Inventory, likely_file_path, path_on, url_on};
use crate::linkable::is_generated;
use crate::move_detection::anchors::renamed_anchors;
use crate::move_detection::pages::pair_pages;
use crate::moves::{Moves, OldLocation, Placement};
use crate::outline::Outline;
use crate::spellings::Spellings;
use crate::url_path::directories;

/// The pages and anchors that the previous deploy served and this one does not.
#[derive(Debug, Default)]
pub struct Comparison {
    /// Sorted by path.
    pub pages: Vec<RemovedPage>,
    /// Sorted by the path of their page.
    pub anchors: Vec<RemovedAnchor>,
    /// The new place of each page and anchor that moved.
    pub moves: Moves,
    /// The number of old URLs for which the host's answer cannot be known.
    pub unchecked: usize,
    pub(crate) spellings: Spellings,
    former_paths: HashMap<FileId, Vec<String>>,
}

/// A page or download that the previous deploy served and this one does not.
#[derive(Debug)]
pub struct RemovedPage {
    /// Its URL from the site's root.
    pub(crate) path: Box<str>,
    pub(crate) file_path: Option<Box<str>>,
    /// Whether it was the source of a redirect rule, or a redirect page.
    pub(crate) was_redirect: bool,
    /// Whether it is a copy of a page that moved or went too, so that it needs no finding.
    pub follows_its_page: bool,
    /// The result of requesting its URL from the new site.
    pub end: Outcome,
    /// The last URL that this request was redirected to.
    pub last_location: Option<Box<Url>>,
    removed_directory_length: usize,
    /// Its new place, if one was found.
    pub placement: Option<Box<Placement>>,
}

impl RemovedPage {
    /// Its URL on the site of `graph`.
    pub fn url(&self, graph: &Graph) -> Url {
        url_on(graph.site_url(), &self.path).unwrap_or_else(|| graph.site_url().root().clone())
    }

    /// The path of the file that served it, or most likely did.
    pub fn file_path(&self) -> String {
        self.file_path.as_deref().map_or_else(|| likely_file_path(&self.path), str::to_owned)
    }

    /// The outermost directory around it in which nothing is left.
    pub fn removed_directory(&self) -> Option<&str> {
        Some(&self.path[..self.removed_directory_length]).filter(|path| !path.is_empty())
    }
}

/// An anchor that a page had in the previous deploy and has no longer.
#[derive(Debug)]
pub struct RemovedAnchor {
    /// The old URL of its page, on the new site.
    pub url: Url,
    /// The anchor's name.
    pub name: String,
    /// The page that lacks it, or that redirects without it.
    pub file: FileId,
    /// Whether the anchor exists, but a redirect drops the fragment.
    pub is_lost_in_redirect: bool,
    /// Its new place, if one was found.
    pub placement: Option<Placement>,
}

/// The new site's answer to the URL of an old entry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Gone,
    /// It ends at this file, perhaps through redirects.
    Served {
        file: FileId,
        may_lack_anchors: bool,
    },
    /// It leads to another site.
    Elsewhere,
    Unchecked,
}

/// The two deploys while they are compared. Old entries are named by their indices.
struct Deploys<'a> {
    graph: &'a Graph,
    visitor: Visitor<'a>,
    previous: &'a Inventory<'a>,
}

impl Comparison {
    /// Compares the site of `graph` with the `previous` deploy. The pages of `graph` that are not
    /// in `sentences` are read again if their text is needed.
    pub fn of(graph: &Graph, sentences: SiteSentences, previous: &Inventory<'_>) -> Self {
        let deploys = Deploys { graph, visitor: Visitor::new(graph), previous };
        let fates: Vec<_> = previous.entries.par_iter().map(|entry| deploys.fate(entry)).collect();
        let (placements, counts) = deploys.place_pages(&fates, sentences);
        let mut comparison = Self {
            pages: deploys.removed_pages(&fates, &placements),
            unchecked: fates.iter().filter(|&&fate| fate == Fate::Unchecked).count(),
            ..Self::default()
        };
        if !comparison.pages.is_empty() {
            comparison.spellings = Spellings::of(previous.graph.unwrap_or(graph));
        }
        comparison.record_page_moves(graph);
        comparison.record_unknown_origins(graph, &fates);
        comparison.former_paths = deploys.former_paths(&fates, &placements);
        comparison.add_anchors(&deploys, &fates, &placements, counts);
        comparison
    }

    /// The other paths that the page `file` had. It moved from there, or they now redirect to it.
    pub fn former_paths(&self, file: FileId) -> &[String] {
        self.former_paths.get(&file).map_or(&[], Vec::as_slice)
    }

    fn record_page_moves(&mut self, graph: &Graph) {
        for page in &self.pages {
            let path = decoded_path(&page.path);
            self.moves.add_page(graph.site_path(&path).page_name(), page.placement.as_deref());
            if let Some(&Placement { file, is_certain, .. }) = page.placement.as_deref()
                && !page.was_redirect
            {
                let old =
                    OldLocation { url: page.url(graph), file_path: page.file_path(), is_certain };
                self.moves.old_locations.insert(file, old);
            }
        }
    }

    fn record_unknown_origins(&mut self, graph: &Graph, fates: &[Fate]) {
        let certain_file = |page: &RemovedPage| {
            page.placement.as_ref().filter(|placed| placed.is_certain).map(|placed| placed.file)
        };
        let is_untraced = |page: &RemovedPage| {
            !page.was_redirect && !page.follows_its_page && certain_file(page).is_none()
        };
        if !self.pages.iter().any(is_untraced) {
            return;
        }
        let mut pages: HashSet<_> = graph.documents().map(|(file, _)| file).collect();
        let kept = fates.iter().filter_map(|fate| match *fate {
            Fate::Served { file, .. } => Some(file),
            _ => None,
        });
        for file in kept.chain(self.pages.iter().filter_map(certain_file)) {
            pages.remove(&file);
        }
        self.moves.of_unknown_origin = pages;
    }

    /// Lists the anchors that remaining pages lost, and records those of moved pages as well.
    fn add_anchors(
        &mut self,
        deploys: &Deploys<'_>,
        fates: &[Fate],
        placements: &HashMap<usize, Placement>,
        counts: Option<SentenceCounts>,
    ) {
        let Deploys { graph, previous, .. } = *deploys;
        let lacks =
            |file, name: &str| graph.node(file).is_some_and(|node| !node.anchors.contains(name));
        let new_file = |index: usize| match fates[index] {
            Fate::Served { file, may_lack_anchors } => may_lack_anchors.then_some(file),
            _ => placements.get(&index).map(|placed| placed.file).filter(|&file| {
                deploys.has_anchor(&previous.entries[index], |name| lacks(file, name))
            }),
        };
        let indices = (0..fates.len()).into_par_iter();
        let pages: Vec<_> = indices.filter_map(|index| Some((index, new_file(index)?))).collect();
        // Most changes lose no anchor, and then no page has to be read again.
        if pages.is_empty() {
            return;
        }
        let (counts, linked) = rayon::join(
            || counts.unwrap_or_else(|| Fingerprints::of(previous, |_| false).counts),
            || previous.graph.map(|old| Verdicts::of(old, &Default::default()).incoming_links(old)),
        );
        let linked = linked.unwrap_or_default();
        let compared = pages.into_par_iter().filter_map(|(index, file)| {
            let entry = &previous.entries[index];
            let (old, moved) = (previous.outline(entry, &linked), placements.get(&index));
            let (url, visit) = deploys.visit(entry)?;
            let lost = old.anchor_names().filter_map(|name| match moved {
                Some(_) => lacks(file, name).then_some((name, file, false)),
                None => deploys.anchor_fault(&visit, name).and_then(|fault| {
                    Some((name, fault.file()?, matches!(fault, Fault::LostFragment(..))))
                }),
            });
            let lost = Some(lost.collect::<Vec<_>>()).filter(|lost| !lost.is_empty())?;
            let new = graph.parse_again(file, false, |page| Outline::of_page(page, |_| false));
            let mut renamed = renamed_anchors(&old, &new.unwrap_or_default(), file, &counts);
            for placement in renamed.values_mut() {
                placement.is_certain &= moved.is_none_or(|page| page.is_certain);
            }
            let anchors = lost.into_iter().map(|(name, file, is_lost_in_redirect)| RemovedAnchor {
                url: url.clone(),
                name: name.to_owned(),
                file,
                is_lost_in_redirect,
                placement: renamed.remove(name),
            });
            Some((moved.is_some(), anchors.collect::<Vec<_>>()))
        });
        let mut on_moved_pages = Vec::new();
        for (has_moved, anchors) in compared.collect::<Vec<_>>() {
            if has_moved { &mut on_moved_pages } else { &mut self.anchors }.extend(anchors);
        }
        deploys.guess_other_pages(&mut self.anchors);
        let all = self.anchors.iter().chain(&on_moved_pages);
        for anchor in all.filter(|anchor| !anchor.is_lost_in_redirect) {
            let of_page = self.moves.anchors.entry(anchor.file).or_default();
            of_page.entry(anchor.name.clone()).or_insert(anchor.placement.clone());
        }
    }
}

impl Deploys<'_> {
    fn visit(&self, entry: &Entry) -> Option<(Url, Visit)> {
        let url = url_on(self.graph.site_url(), &entry.path)?;
        let visit = self.visitor.visit(&url);
        Some((url, visit))
    }

    fn fate(&self, entry: &Entry) -> Fate {
        let Some((_, visit)) = self.visit(entry) else { return Fate::Unchecked };
        match visit.end {
            _ if visit.is_dead() => Fate::Gone,
            Outcome::File(file) => {
                let is_lost = |name: &str| self.anchor_fault(&visit, name).is_some();
                Fate::Served { file, may_lack_anchors: self.has_anchor(entry, is_lost) }
            }
            Outcome::NoVerdict => Fate::Unchecked,
            _ => Fate::Elsewhere,
        }
    }

    /// Whether `entry` has an anchor that passes `test` and may be linkable. No file is read.
    fn has_anchor(&self, entry: &Entry, test: impl Fn(&str) -> bool) -> bool {
        let is_stored = matches!(entry.content, Content::Stored(_));
        let mut names = self.previous.anchor_names(entry);
        names.any(|name| test(name) && (is_stored || !is_generated(name, true)))
    }

    /// The fault that a visitor meets if `visit` has the fragment `name`.
    fn anchor_fault(&self, visit: &Visit, name: &str) -> Option<Fault> {
        let Outcome::File(first) = visit.answer else { return None };
        if self.graph.node(first)?.anchors.contains(name) {
            return None;
        }
        match self.visitor.with_fragment(visit, &name.replace('%', "%25")) {
            // A fragment that a redirect itself names is checked where it is written.
            Verdict::Fault(fault) if fault.missing_name()?.1 == name => Some(fault),
            _ => None,
        }
    }

    /// Finds the new place of the entries that are gone. If that reads the old pages, it also
    /// returns the counts of their sentences.
    fn place_pages(
        &self,
        fates: &[Fate],
        sentences: SiteSentences,
    ) -> (HashMap<usize, Placement>, Option<SentenceCounts>) {
        let has_content = |entry: &Entry| !matches!(entry.kind, EntryKind::Redirect(_));
        let old_entries = || self.previous.entries.iter().zip(fates);
        let is_removed: Vec<_> =
            old_entries().map(|(entry, &fate)| has_content(entry) && fate == Fate::Gone).collect();
        if !is_removed.contains(&true) {
            return Default::default();
        }
        let mut was_served = vec![false; self.graph.site().file_count() as usize];
        for (_, fate) in old_entries().filter(|(entry, _)| has_content(entry)) {
            if let Fate::Served { file, .. } = fate {
                was_served[file.index()] = true;
            }
        }
        let current = Inventory::of_graph(self.graph, sentences);
        let added_file = |entry: &Entry| match entry.content {
            Content::File(file) if has_content(entry) && !was_served[file.index()] => Some(file),
            _ => None,
        };
        let is_added: Vec<_> =
            current.entries.iter().map(|entry| added_file(entry).is_some()).collect();
        if !is_added.contains(&true) {
            return Default::default();
        }
        let (old, new) = rayon::join(
            || Fingerprints::of(self.previous, |index| is_removed[index]),
            || Fingerprints::of(&current, |index| is_added[index]),
        );
        let pairs = pair_pages([&old, &new], [&is_removed, &is_added], self.graph.index_files());
        let placements = pairs.into_iter().filter_map(|pair| {
            let file = added_file(&current.entries[pair.new])?;
            Some((pair.old, Placement { file, anchor: None, is_certain: pair.is_certain }))
        });
        (placements.collect(), Some(old.counts))
    }

    fn removed_pages(
        &self,
        fates: &[Fate],
        placements: &HashMap<usize, Placement>,
    ) -> Vec<RemovedPage> {
        let entries = &self.previous.entries;
        let gone: Vec<_> = (0..fates.len()).filter(|&index| fates[index] == Fate::Gone).collect();
        let kept =
            entries.iter().zip(fates).filter(|&(_, &fate)| fate != Fate::Gone && !gone.is_empty());
        let kept_directories: HashSet<_> =
            kept.flat_map(|(entry, _)| directories(&entry.path)).collect();
        let place_of = |index: usize| match fates[index] {
            Fate::Served { file, .. } => Some(Placement { file, anchor: None, is_certain: true }),
            _ => placements.get(&index).cloned(),
        };
        let has_left = |page: usize| match fates[page] {
            Fate::Served { file, .. } => self.moved_from(&entries[page], file).is_some(),
            fate => fate != Fate::Unchecked,
        };
        let copies = LazyLock::new(|| Copies::of(self.graph));
        let pages = gone.into_par_iter().map(|index| {
            let entry @ Entry { path, file_path, kind, .. } = &entries[index];
            let placement = match kind {
                // An old redirect follows its target.
                EntryKind::Redirect(Some(target)) => {
                    self.previous.position(target).and_then(place_of)
                }
                _ => place_of(index),
            };
            let page = copied_page(self.previous, path).filter(|&page| has_left(page));
            let beside_page = page.and_then(place_of).and_then(|placed| {
                Some(Placement { file: copies.like(placed.file, path)?, ..placed })
            });
            let visit = self.visit(entry).map(|(_, visit)| visit);
            let removed_directory = directories(path).find(|path| !kept_directories.contains(path));
            RemovedPage {
                path: path.clone(),
                file_path: file_path.clone(),
                was_redirect: matches!(kind, EntryKind::Redirect(_)),
                end: visit.as_ref().map_or(Outcome::Missing, |visit| visit.end),
                last_location: visit.and_then(|visit| visit.last_location).map(Box::new),
                removed_directory_length: removed_directory.map_or(0, str::len),
                follows_its_page: page.is_some(),
                placement: beside_page.or(placement).map(Box::new),
            }
        });
        pages.collect()
    }

    /// The old file path of `entry`, which now ends at `file`, unless that is still its file.
    fn moved_from(&self, entry: &Entry, file: FileId) -> Option<String> {
        let path = self.graph.site().path(file);
        match entry.file_path.as_deref() {
            Some(old) => (old != path).then(|| old.to_owned()),
            None if self.graph.site_path(path).is_same_page(&decoded_path(&entry.path)) => None,
            None => Some(likely_file_path(&entry.path)),
        }
    }

    fn former_paths(
        &self,
        fates: &[Fate],
        placements: &HashMap<usize, Placement>,
    ) -> HashMap<FileId, Vec<String>> {
        let mut former: HashMap<_, Vec<_>> = HashMap::default();
        for (index, entry) in self.previous.entries.iter().enumerate() {
            let file = match fates[index] {
                Fate::Served { file, .. } => Some(file),
                _ => placements.get(&index).map(|placed| placed.file),
            };
            if let Some(file) = file.filter(|_| entry.kind == EntryKind::Page)
                && let Some(path) = self.moved_from(entry, file)
            {
                former.entry(file).or_default().push(path);
            }
        }
        former
    }

    /// Guesses that an anchor went to another page if only that page has it, and did not before.
    fn guess_other_pages(&self, anchors: &mut [RemovedAnchor]) {
        let Self { graph, previous, .. } = *self;
        let is_unplaced =
            |anchor: &RemovedAnchor| anchor.placement.is_none() && !anchor.is_lost_in_redirect;
        let unplaced = anchors.iter().filter(|anchor| is_unplaced(anchor));
        let names: HashSet<_> = unplaced.map(|anchor| anchor.name.clone()).collect();
        let holders = anchor_holders(graph, &names.iter().map(String::as_str).collect());
        let old_anchors_of = |file| -> Option<HashSet<&str>> {
            let path = path_on(graph.site_url(), &graph.site().url(file)?)?;
            Some(previous.anchor_names(&previous.entries[previous.position(&path)?]).collect())
        };
        let mut old_anchors = HashMap::default();
        for anchor in anchors.iter_mut().filter(|anchor| is_unplaced(anchor)) {
            let Some(&Some(file)) = holders.get(anchor.name.as_str()) else { continue };
            let had =
                old_anchors.entry(file).or_insert_with(|| old_anchors_of(file).unwrap_or_default());
            if !had.contains(anchor.name.as_str()) {
                let name = Some(anchor.name.clone());
                anchor.placement = Some(Placement { file, anchor: name, is_certain: false });
            }
        }
    }
}
