//! Absolute links into the project's own repository, which are looked up in the checkout.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{env, fmt};

use linkproof_extract::AnchorSet;
use linkproof_files::{FileId, file_path};
use linkproof_project::{Forge, Remote, Repository};

use super::checkout::DeletedFiles;
use super::forges::ForgeRules;
use super::fragment::{self, Landing};
use super::tree::Tree;
use crate::judge::verdict::{Fault, UncheckedReason, Verdict};
use crate::wording::up_to;

/// This branch holds a built site, and none of the files that the site's links refer to.
const PAGES_BRANCH: &str = "gh-pages";

/// The ways in which a forge shows a path, by their names in its URLs.
const VIEWS: [(&str, View); 5] = [
    ("blob/", View::Rendered),
    ("tree/", View::Rendered),
    ("blame/", View::Lines),
    ("edit/", View::Other),
    ("raw/", View::Other),
];

#[derive(Clone, Copy, PartialEq)]
enum View {
    Rendered,
    Lines,
    /// A view whose fragments are not checked.
    Other,
}

/// The repository that a project is checked out from, at the branches that the checkout stands for.
pub struct OwnRepository {
    root: PathBuf,
    origin: Remote,
    rules: &'static ForgeRules,
    branches: Vec<String>,
    /// Absent if no link needs it, or if git cannot list it.
    tree: OnceLock<Arc<Tree>>,
}

/// A link to a path on one of the checkout's branches.
pub(crate) struct OwnLink<'a> {
    tree: &'a Tree,
    path: Vec<u8>,
    view: View,
}

impl OwnRepository {
    /// The repository of `checkout`, unless its origin or its branch is not known.
    pub fn of(checkout: &Repository, forge: Option<Forge>) -> Option<Self> {
        let origin = checkout.origin()?;
        let rules = ForgeRules::of(forge.or(origin.forge()).unwrap_or(Forge::GitHub));
        if checkout.branch().as_deref() == Some(PAGES_BRANCH) {
            return None;
        }
        let branch = checkout.checked_out_branch();
        // A job can check out other repositories beside the one that the pull request is for.
        let full_name = format!("{}/{}", origin.owner, origin.name);
        let is_for_other = env::var(rules.repository_variable)
            .is_ok_and(|name| !name.eq_ignore_ascii_case(&full_name));
        let target = env::var(rules.target_branch_variable).ok().filter(|_| !is_for_other);
        let branches: Vec<_> = branch.into_iter().chain(target).filter(|b| !b.is_empty()).collect();
        let root = checkout.root().to_owned();
        (!branches.is_empty()).then(|| Self {
            root,
            origin,
            rules,
            branches,
            tree: OnceLock::new(),
        })
    }

    /// The same repository, with files that are listed already.
    pub(super) fn with_tree(self, tree: Arc<Tree>) -> Self {
        Self { tree: OnceLock::from(tree), ..self }
    }

    /// Lists the checkout, if one of `urls` leads into it. Until then, no link does.
    ///
    /// This works on all threads, so it cannot wait for the first link that is judged in a parallel
    /// loop: a thread that waits for the list could take up a job that waits for the same list.
    pub(crate) fn list_if_linked<'u>(&self, mut urls: impl Iterator<Item = &'u str>) {
        // A build may move or delete its sources, which the forge still has.
        if self.tree.get().is_none()
            && urls.any(|url| self.path_and_view(url).is_some())
            && let Ok(tree) = Tree::of_checkout(&self.root, self.rules, DeletedFiles::Count)
        {
            self.tree.get_or_init(|| Arc::new(tree));
        }
    }

    /// Reads `url` as a link into this repository. It is `None` for any other URL.
    pub(crate) fn link(&self, url: &str) -> Option<OwnLink<'_>> {
        let (tree, (path, view)) = (self.tree.get()?, self.path_and_view(url)?);
        Some(OwnLink { tree, path, view })
    }

    /// `url` must be as the URL parser writes it.
    fn path_and_view(&self, url: &str) -> Option<(Vec<u8>, View)> {
        let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
        let (host, rest) = rest.split_once('/')?;
        let is_raw_host = self.rules.raw_host == Some((&self.origin.host, host));
        if !is_raw_host && host.strip_prefix("www.").unwrap_or(host) != self.origin.host {
            return None;
        }
        let rest = up_to(rest, *b"#");
        let (mut rest, query) =
            rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query)));
        for own in [&self.origin.owner, &self.origin.name] {
            let (name, after) = rest.split_at_checked(own.len())?;
            rest = after.strip_prefix('/').filter(|_| name.eq_ignore_ascii_case(own))?;
        }
        let (view, rest) = if is_raw_host { (View::Other, rest) } else { self.view_of(rest)? };
        let rest = file_path(rest.strip_prefix("refs/heads/").unwrap_or(rest));
        let path = self.branches.iter().find_map(|branch| {
            let path = rest.strip_prefix(branch.as_bytes())?;
            matches!(path, [] | [b'/', ..]).then(|| path.to_vec())
        })?;
        let is_plain = view == View::Rendered && fragment::is_plain_view(query);
        Some((path, if is_plain { View::Lines } else { view }))
    }

    fn view_of<'p>(&self, path: &'p str) -> Option<(View, &'p str)> {
        let path = self.rules.view_prefixes.iter().find_map(|prefix| path.strip_prefix(prefix))?;
        VIEWS.iter().find_map(|&(name, view)| Some((view, path.strip_prefix(name)?)))
    }
}

impl fmt::Debug for OwnRepository {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} at {:?}", self.origin, self.branches)
    }
}

impl OwnLink<'_> {
    /// The same view of another `path`.
    pub(crate) fn at(self, path: Vec<u8>) -> Self {
        Self { path, ..self }
    }

    /// `known_anchors` gives the anchors of a file that has been read already.
    pub(crate) fn verdict<'a>(
        &'a self,
        fragment: Option<&str>,
        known_anchors: impl FnOnce(FileId) -> Option<&'a AnchorSet>,
    ) -> Verdict {
        let Self { tree, path, view } = self;
        let shown = || String::from_utf8_lossy(path).trim_start_matches('/').into();
        let Some(file) = tree.find(path) else {
            let is_root = matches!(path[..], [] | [b'/']);
            let missing = || Verdict::Fault(Fault::MissingInRepository(shown()));
            return if is_root { Verdict::InRepository } else { missing() };
        };
        let Some(written) = fragment.filter(|_| *view != View::Other) else {
            return Verdict::InRepository;
        };
        let anchors = || known_anchors(file).or_else(|| tree.anchors(file));
        match fragment::look_up(tree, file, written, *view == View::Lines, anchors) {
            Landing::Anchor(_) | Landing::File => Verdict::InRepository,
            Landing::Unknown => Verdict::Unchecked(None, UncheckedReason::ScriptFragment),
            Landing::Missing(name) => {
                let path = tree.files.path_text(file).into();
                Verdict::Fault(Fault::MissingAnchorInRepository(Box::new((path, name))))
            }
        }
    }
}
