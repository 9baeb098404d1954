//! Step 3: decides which suggestions become edits, and writes each in its link's own style.

pub(crate) mod file_edits;
mod restyle;
mod shared_links;

use std::path::Path;

use foldhash::{HashMap, HashSet};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use linkproof_compare::Moves;
use linkproof_extract::Span;
use linkproof_project::Repository;
use linkproof_site::{Graph, Verdict, Visitor};
use rayon::prelude::*;

use self::restyle::Restyler;
use crate::locate::Located;
use crate::locate::trace::TracedLink;
use crate::sources::SourceFiles;
use crate::sources::file::SourceFile;
use crate::suggest::suggestion::{Change, Help};
use crate::syntax::fixed_width::fixed_width_lines;

/// The reason why a link with a suggestion and a known place is not edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum NoEdit {
    #[error("the source is newer than its page")]
    NewerThanPage,
    #[error("the file is a symbolic link that leads out of the sources")]
    OutsideSources,
    #[error("git ignores the file, so it is probably generated")]
    IgnoredByGit,
    #[error("other pages are built from this link, and may not need the same change")]
    SharedByPages,
    #[error("it is not known how the generator would turn a new link into a URL")]
    UnknownStyle,
    #[error("the link would still be broken, since the right page lacks its anchor")]
    StillBroken,
    #[error("the line is in a table or a title, and must keep its length")]
    FixedWidth,
}

/// The new text for a link, or the reason why it gets none.
pub(crate) type Replacement = Result<String, NoEdit>;

/// The facts about one file that limit its edits.
struct FileLimits {
    refusal: Option<NoEdit>,
    fixed_width_lines: Vec<Span>,
}

/// The replacement for each of `located` that has a place in a source and a suggestion to act on.
pub(crate) fn replacements(
    sources: &SourceFiles,
    graph: &Graph,
    moves: &Moves,
    located: &[Located<'_, '_>],
    helps: &[Option<Help>],
    accept_guesses: bool,
) -> Vec<Option<Replacement>> {
    let accepted = |index: usize| {
        let suggestion = helps[index].as_ref()?.suggestion.as_ref()?;
        Some((located[index].traced()?, suggestion))
            .filter(|_| suggestion.is_certain || accept_guesses)
    };
    let mut keys = HashSet::default();
    let files = (0..located.len()).filter_map(accepted).map(|(traced, _)| traced.file);
    let files: Vec<_> = files.filter(|file| keys.insert(&file.key)).collect();
    let limits: HashMap<_, _> =
        files.into_par_iter().map(|file| (&file.key, FileLimits::of(file, sources))).collect();
    let visitor = Visitor::new(graph);
    let replace = |(index, located): (usize, &Located<'_, '_>)| {
        let (traced, suggestion) = accepted(index)?;
        let limits = &limits[&traced.file.key];
        let (link, href) = (graph.link(located.finding.link()?.link), located.href.as_ref()?);
        let would_stay_broken = || match (&suggestion.change, traced.fragment(href)) {
            (Change::Path(path), Some(fragment)) => {
                matches!(visitor.with_other_path(&link, path, fragment), Verdict::Fault(_))
            }
            _ => false,
        };
        Some(if let Some(refusal) = limits.refusal {
            Err(refusal)
        } else if traced.file.is_newer_than(located.finding.file, graph) {
            Err(NoEdit::NewerThanPage)
        } else if would_stay_broken() {
            Err(NoEdit::StillBroken)
        } else {
            let new =
                Restyler::new(sources, graph, moves, located).and_then(|it| it.rewrite(suggestion));
            let new = new.filter(|new| new != traced.raw()).ok_or(NoEdit::UnknownStyle);
            new.and_then(|new| limits.check_width(traced, new))
        })
    };
    let mut replacements: Vec<_> = located.par_iter().enumerate().map(replace).collect();
    let texts: Vec<_> = replacements.iter().map(|it| it.as_ref()?.as_deref().ok()).collect();
    let disputed = shared_links::disputed(sources, graph, located, &texts);
    for (replacement, is_disputed) in replacements.iter_mut().zip(disputed) {
        if is_disputed && matches!(replacement, Some(Ok(_))) {
            *replacement = Some(Err(NoEdit::SharedByPages));
        }
    }
    replacements
}

impl FileLimits {
    fn of(file: &SourceFile, sources: &SourceFiles) -> Self {
        let refusal = if file.is_link_out_of_sources {
            Some(NoEdit::OutsideSources)
        } else {
            let is_generated =
                !file.is_own_page() && is_ignored_by_git(&file.real_path, &sources.project_root);
            is_generated.then_some(NoEdit::IgnoredByGit)
        };
        Self { refusal, fixed_width_lines: fixed_width_lines(&file.content().text, file.syntax) }
    }

    fn check_width(&self, traced: &TracedLink<'_>, new: String) -> Replacement {
        let (lines, span) = (&self.fixed_width_lines, traced.link().span);
        let line = lines.get(lines.partition_point(|line| line.end <= span.start));
        let is_fixed = line.is_some_and(|line| line.start <= span.start);
        if is_fixed && new.chars().count() != traced.raw().chars().count() {
            return Err(NoEdit::FixedWidth);
        }
        Ok(new)
    }
}

/// The `.gitignore` nearest to the file that mentions it decides, and then the checkout's own list.
fn is_ignored_by_git(file: &Path, project_root: &Path) -> bool {
    let directories =
        file.ancestors().skip(1).take_while(|directory| directory.starts_with(project_root));
    let lists =
        directories.map(|directory| directory.join(".gitignore")).filter(|list| list.is_file());
    let lists = lists.map(|list| Gitignore::new(list).0).chain(private_ignores(file));
    let mut verdicts = lists.map(|list| list.matched_path_or_any_parents(file, false).map(drop));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

/// The patterns in `.git/info/exclude` of the checkout that holds `file`.
fn private_ignores(file: &Path) -> Option<Gitignore> {
    let repository = Repository::around(file.parent()?)?;
    let mut builder = GitignoreBuilder::new(repository.root());
    builder.add(repository.exclude_file());
    builder.build().ok()
}
