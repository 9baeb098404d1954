//! What would mend a broken link. No suggestion is better than a wrong one, so each is given only
//! when it is the single good candidate.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use icu_normalizer::ComposingNormalizerBorrowed;
use linkproof_site::{Answer, Fault, FileId, Graph, decoded_path};
use url::Url;

use crate::Finding;
use crate::anchor_holders::only_holders;
use crate::faults::{name_of, up_to};
use crate::spelling::{nearest, only};

/// Searches through many names are made for this many causes, in the order that they occur.
const SEARCHED_CAUSES: usize = 500;
/// The most names that one search compares with.
const SEARCHED_NAMES: usize = 20_000;

/// One spelling for all that differ only in case or Unicode form.
fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(&name.to_lowercase()).into_owned()
}

fn difference(wanted: &str, known: &str) -> &'static str {
    if wanted.to_lowercase() == known.to_lowercase() { "letter case" } else { "Unicode form" }
}

pub(crate) struct Helper<'a> {
    graph: &'a Graph,
    /// For each file, a hash of its folded name. A scan of these is quicker than building a map.
    name_hashes: OnceLock<Vec<u64>>,
    /// Each missing anchor that just one page has, with that page.
    holders: HashMap<&'a str, FileId>,
}

impl<'a> Helper<'a> {
    /// `wanted` is each finding that help will be asked for, with its rank.
    pub(crate) fn new(
        graph: &'a Graph,
        wanted: impl Iterator<Item = (&'a Finding, usize)>,
    ) -> Self {
        let missing = wanted.filter_map(|(finding, rank)| match &finding.cause.fault {
            Some(Fault::MissingAnchor(_, name)) if rank < SEARCHED_CAUSES => Some(&**name),
            _ => None,
        });
        let is_telling = |name: &&str| name.len() > 3 && name.contains(char::is_alphabetic);
        let holders = only_holders(graph, &missing.filter(is_telling).collect());
        Self { graph, name_hashes: OnceLock::new(), holders }
    }

    /// What holds for every finding of this one's cause. `rank` counts the causes before it.
    pub(crate) fn for_cause(&self, finding: &Finding, href: &str, rank: usize) -> Option<String> {
        let (href, may_search) = (href.trim(), rank < SEARCHED_CAUSES);
        match finding.cause.fault.as_ref()? {
            Fault::MissingAnchor(file, name) => may_search.then(|| self.anchor(*file, name))?,
            Fault::LostFragment(..) => Some("link to the page that it redirects to".to_owned()),
            Fault::MissingFile | Fault::OnlyFallback(_) | Fault::OutsideSite => {
                let url = self.graph.site_url().parse_displayed(finding.cause.url.as_deref()?)?;
                self.forgotten_site_path(href, &url)
                    .or_else(|| forgotten_scheme(href))
                    .or_else(|| self.file(&url, may_search))
            }
            _ => None,
        }
    }

    /// What holds for this finding alone: its page's base leads a bare fragment off the page.
    pub(crate) fn for_page(&self, finding: &Finding, href: &str) -> Option<String> {
        let name = href.trim_ascii().strip_prefix('#')?;
        let leaves_page = match finding.cause.fault.as_ref()? {
            Fault::MissingAnchor(file, _) => *file != finding.file,
            Fault::MissingFile | Fault::OnlyFallback(_) | Fault::OutsideSite => true,
            _ => false,
        };
        let page =
            self.graph.node(finding.file).filter(|page| leaves_page && page.has_other_base)?;
        page.anchors.get(&decoded_path(name))?;
        Some(format!(
            "this page has the anchor, but its base sends the link elsewhere; write \"{}#{name}\"",
            self.address(finding.file)?
        ))
    }

    fn anchor(&self, file: FileId, name: &str) -> Option<String> {
        let anchors = &self.graph.node(file)?.anchors;
        if anchors.len() <= SEARCHED_NAMES {
            let wanted = folded(name);
            let is_same = |known: &&str| {
                if known.is_ascii() {
                    known.eq_ignore_ascii_case(&wanted)
                } else {
                    folded(known) == wanted
                }
            };
            if let Some(known) = only(anchors.iter().filter(is_same)) {
                return Some(format!(
                    "did you mean \"{known}\"? It differs only in {}",
                    difference(name, known)
                ));
            }
            if let Some(known) = nearest(name, anchors.iter()) {
                return Some(format!("did you mean \"{known}\"?"));
            }
        }
        let holder = *self.holders.get(name)?;
        Some(format!("only {} has that anchor; did it move there?", name_of(self.graph, holder)))
    }

    fn forgotten_site_path(&self, href: &str, url: &Url) -> Option<String> {
        let site = self.graph.site_url();
        let mended = site
            .root()
            .join(&format!(".{}", url.path()))
            .ok()
            .filter(|_| site.relative_path(url.path()).is_none())?;
        let is_served = matches!(
            self.graph.source().answer(&mended),
            Answer::File(_) | Answer::Redirect { .. }
        );
        let rest = &href[up_to(href, &['?', '#']).len()..];
        is_served.then(|| {
            format!("the site's path is missing; did you mean \"{}{rest}\"?", mended.path())
        })
    }

    fn file(&self, url: &Url, may_search: bool) -> Option<String> {
        let source = self.graph.source();
        let path = decoded_path(self.graph.site_url().relative_path(url.path())?);
        let stem = path.trim_end_matches('/');
        let page_at = |stem: &str| {
            [".html", "/index.html", "/"]
                .iter()
                .find_map(|ending| source.file_at(&format!("{stem}{ending}")))
        };
        if let Some(stem) = [".md", ".mdx", ".rst", ".markdown"]
            .iter()
            .find_map(|extension| stem.strip_suffix(extension))
        {
            let directory = || {
                ["README", "index", "_index"].iter().find_map(|name| {
                    source.file_at(&format!("{}index.html", stem.strip_suffix(name)?))
                })
            };
            let page = page_at(stem).or_else(directory)?;
            return Some(format!(
                "the generator left this link to a source file as it was; did you mean \"{}\"?",
                self.address(page)?
            ));
        }
        if let Some(file) =
            source.file_at(stem).or_else(|| page_at(stem.strip_suffix(".html").unwrap_or(stem)))
        {
            return Some(format!(
                "did you mean \"{}\"?",
                self.address(file).filter(|address| address != url.path())?
            ));
        }
        may_search.then(|| self.search_file(&path))?
    }

    fn search_file(&self, path: &str) -> Option<String> {
        let source = self.graph.source();
        let (wanted, (directory, name)) = (page_name(path), split_name(page_name(path)));
        let namesakes = self.namesakes(name);
        let folded_path = folded(wanted);
        if let Some(&file) = only(
            namesakes.iter().filter(|&&file| folded(page_name(&source.path(file))) == folded_path),
        ) {
            return Some(format!(
                "did you mean \"{}\"? It differs only in {}",
                self.address(file)?,
                difference(wanted, page_name(&source.path(file)))
            ));
        }
        let siblings =
            self.files_under(directory).take(SEARCHED_NAMES).map(|file| (source.path(file), file));
        let siblings: Vec<_> =
            siblings.filter(|(path, _)| split_name(page_name(path)).0 == directory).collect();
        let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
        let stem_of = |path| split_name(page_name(path)).1.strip_suffix(extension);
        if let Some(near) = nearest(
            &name[..name.len() - extension.len()],
            siblings.iter().filter_map(|(path, _)| stem_of(path)),
        ) {
            let (_, file) = siblings.iter().find(|(path, _)| stem_of(path) == Some(near))?;
            return Some(format!("did you mean \"{}\"?", self.address(*file)?));
        }
        let moved = only(namesakes.iter()).filter(|_| !name.is_empty())?;
        Some(format!(
            "the only file of that name is \"{}\"; did it move there?",
            self.address(*moved)?
        ))
    }

    fn files_under(&self, directory: &str) -> impl Iterator<Item = FileId> {
        let source = self.graph.source();
        let (mut first, mut end) = (0, source.file_count());
        while first < end {
            let middle = first.midpoint(end);
            if *source.path(FileId(middle)) < *directory {
                first = middle + 1
            } else {
                end = middle
            }
        }
        (first..source.file_count())
            .map(FileId)
            .take_while(move |&file| source.path(file).starts_with(directory))
    }

    /// The files whose names fold to what `name` does.
    fn namesakes(&self, name: &str) -> Vec<FileId> {
        let name_of = |file| folded(split_name(page_name(&self.graph.source().path(file))).1);
        let hash = |name: &str| FixedState::default().hash_one(name);
        let hashes = self
            .name_hashes
            .get_or_init(|| self.graph.files().map(|file| hash(&name_of(file))).collect());
        let wanted = folded(name);
        let wanted_hash = hash(&wanted);
        let alike = self.graph.files().zip(hashes).filter(|&(_, &hash)| hash == wanted_hash);
        alike
            .map(|(file, _)| file)
            .take(SEARCHED_NAMES)
            .filter(|&file| name_of(file) == wanted)
            .collect()
    }

    fn address(&self, file: FileId) -> Option<String> {
        Some(self.graph.source().url(file)?.path().to_owned())
    }
}

/// A path without what a host may add to it: `a/b` for `a/b.html`, `a/b/` and `a/b/index.html`.
fn page_name(path: &str) -> &str {
    ["/index.html", ".html", "/"]
        .iter()
        .find_map(|ending| path.strip_suffix(ending))
        .unwrap_or(path)
}

/// The directory, with its slash, and the name.
fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn forgotten_scheme(href: &str) -> Option<String> {
    const COMMON_ENDINGS: [&str; 8] =
        [".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".info"];
    let first = up_to(href, &['/', '?', '#']);
    let is_host = |name: &str| {
        !name.starts_with('.')
            && (name.strip_prefix("www.").is_some_and(|rest| rest.contains('.'))
                || COMMON_ENDINGS.iter().any(|ending| name.ends_with(ending)))
    };
    let is_country = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name
                .rsplit_once('.')
                .is_some_and(|(_, ending)| ending.len() == 2 && !["js", "md"].contains(&ending))
    };
    let scheme = match first.split_once('@') {
        Some((local, domain))
            if !local.is_empty()
                && !href.contains('/')
                && (is_host(domain) || is_country(domain)) =>
        {
            "mailto:"
        }
        None if is_host(first) => "https://",
        _ => return None,
    };
    Some(format!("the scheme is missing; did you mean \"{scheme}{href}\"?"))
}
