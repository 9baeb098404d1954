//! What would mend a broken link. No suggestion is better than a wrong one, so each is given only
//! when it is the single good candidate.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use linkproof_site::{
    Answer, Fault, FileId, Graph, LinkPlace, Source, candidate_files, decoded_path, page_name,
};
use url::Url;

use super::anchor_holders::only_holders;
use super::suggestion::{Change, Help};
use crate::findings::Finding;
use crate::spelling::{difference, folded, is_invisible, nearest, only};
use crate::wording::{name_of, up_to};

/// Searches through many names are made for this many causes, in the order that they occur.
const SEARCHED_CAUSES: usize = 500;
/// The most names that one search compares with.
const SEARCHED_NAMES: usize = 20_000;

pub(super) struct Helper<'a> {
    graph: &'a Graph,
    /// For each file, a hash of its folded name. A scan of these is quicker than building a map.
    name_hashes: OnceLock<Vec<u64>>,
    /// Each missing anchor that just one page has, with that page.
    holders: HashMap<&'a str, FileId>,
}

impl<'a> Helper<'a> {
    /// `wanted` is each finding that help will be asked for, with its rank.
    pub(super) fn new(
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
    pub(super) fn for_cause(&self, finding: &Finding, href: &str, rank: usize) -> Option<Help> {
        self.mend(finding, href.trim(), rank < SEARCHED_CAUSES)
            .or_else(|| invisible_character(href))
    }

    fn mend(&self, finding: &Finding, href: &str, may_search: bool) -> Option<Help> {
        match finding.cause.fault.as_ref()? {
            Fault::MissingAnchor(file, name) if may_search => self.anchor(*file, name),
            Fault::LostFragment(..) => {
                Some(Help::without_suggestion("link to the page that it redirects to"))
            }
            fault if fault.is_dead_path() => {
                let url = self.graph.target_url(self.graph.link(finding.link()?.link).target)?;
                self.skipped_entry(&url)
                    .or_else(|| self.space_in_srcset(finding, &url))
                    .or_else(|| self.forgotten_site_path(href, &url))
                    .or_else(|| forgotten_scheme(href))
                    .or_else(|| self.file(&url, may_search))
            }
            _ => None,
        }
    }

    /// What holds for this finding alone: its page's base leads a bare fragment off the page.
    pub(super) fn for_page(&self, finding: &Finding, href: &str) -> Option<Help> {
        let name = href.trim_ascii().strip_prefix('#')?;
        let leaves_page = match finding.cause.fault.as_ref()? {
            Fault::MissingAnchor(file, _) => *file != finding.file,
            fault => fault.is_dead_path(),
        };
        let page = self.graph.node(finding.file)?;
        if !leaves_page || !page.has_other_base || !page.anchors.contains(&decoded_path(name)) {
            return None;
        }
        let address = self.address(finding.file)?;
        let text = format!(
            "this page has the anchor, but its base sends the link elsewhere; write \"{address}#{name}\""
        );
        Some(Help::certain(text, Change::Path(address)))
    }

    fn anchor(&self, file: FileId, name: &str) -> Option<Help> {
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
                let text = format!(
                    "did you mean \"{known}\"? It differs only in {}",
                    difference(name, known)
                );
                return Some(Help::certain(text, Change::Anchor(known.to_owned())));
            }
            if let Some(known) = nearest(name, anchors.iter()) {
                let text = format!("did you mean \"{known}\"?");
                return Some(Help::certain(text, Change::Anchor(known.to_owned())));
            }
        }
        let holder = *self.holders.get(name)?;
        let text =
            format!("only {} has that anchor; did it move there?", name_of(self.graph, holder));
        Some(Help::guess(text, Change::Path(self.address(holder)?)))
    }

    /// The link leads to or through something that is no file, such as a dangling symbolic link.
    fn skipped_entry(&self, url: &Url) -> Option<Help> {
        let source = self.graph.source();
        let path = decoded_path(&self.graph.site_url().served_path(url.path())?).into_owned();
        let skipped_at = |path: &str| {
            let place = source.skipped().binary_search_by(|entry| entry.path.as_str().cmp(path));
            place.ok().map(|place| &source.skipped()[place])
        };
        let entry = (path.match_indices('/').find_map(|(slash, _)| skipped_at(&path[..slash])))
            .or_else(|| {
                candidate_files(&path, source.index_files()).find_map(|own| skipped_at(&own))
            })?;
        Some(Help::without_suggestion(&entry.to_string()))
    }

    /// `srcset="my photo.png 2x"` asks for `my`.
    fn space_in_srcset(&self, finding: &Finding, url: &Url) -> Option<Help> {
        let used = finding.link()?;
        let is_in_list = matches!(used.place(), LinkPlace::Text(_))
            && self.graph.link(used.link).role.is_resource()
            && self.graph.is_page(finding.file);
        if !is_in_list {
            return None;
        }
        let start = format!("{} ", decoded_path(&self.graph.site_url().served_path(url.path())?));
        let address = self.address(files_under(self.graph.source(), &start).next()?)?;
        let text = format!("a space ends a URL in srcset; write it as %20, as in \"{address}\"");
        Some(Help::without_suggestion(&text))
    }

    fn forgotten_site_path(&self, href: &str, url: &Url) -> Option<Help> {
        let site = self.graph.site_url();
        if site.relative_path(url.path()).is_some() {
            return None;
        }
        let mended = site.root().join(&format!(".{}", url.path())).ok()?;
        if !matches!(self.graph.source().answer(&mended), Answer::File(_) | Answer::Redirect { .. })
        {
            return None;
        }
        let change = Change::Path(mended.path().to_owned());
        let text =
            format!("the site's path is missing; did you mean \"{}\"?", change.apply_to(href));
        Some(Help::certain(text, change))
    }

    fn file(&self, url: &Url, may_search: bool) -> Option<Help> {
        const SOURCE_EXTENSIONS: [&str; 4] = [".md", ".mdx", ".rst", ".markdown"];
        const SOURCE_INDEXES: [&str; 3] = ["README", "_index", "index"];
        let path = decoded_path(self.graph.site_url().relative_path(url.path())?);
        let stem = path.trim_end_matches('/');
        if let Some(stem) = SOURCE_EXTENSIONS.iter().find_map(|ending| stem.strip_suffix(ending)) {
            let (directory, name) = split_name(stem);
            let index =
                || SOURCE_INDEXES.contains(&name).then(|| self.file_on_some_host(directory))?;
            let address = self.address(self.file_on_some_host(stem).or_else(index)?)?;
            let text = format!(
                "the generator left this link to a source file as it was; did you mean \"{address}\"?"
            );
            return Some(Help::certain(text, Change::Path(address)));
        }
        let without_html = || self.file_on_some_host(stem.strip_suffix(".html")?);
        match self.file_on_some_host(stem).or_else(without_html) {
            Some(file) => self.did_you_mean(file, url, ""),
            None if may_search => self.search_file(&path, url),
            None => None,
        }
    }

    fn file_on_some_host(&self, path: &str) -> Option<FileId> {
        let source = self.graph.source();
        // The path of a crawled page is its URL, which may end in a slash.
        let mut paths = candidate_files(path, source.index_files()).chain([format!("{path}/")]);
        paths.find_map(|path| source.file_at(&path))
    }

    fn did_you_mean(&self, file: FileId, dead: &Url, remark: &str) -> Option<Help> {
        let address = self.address(file)?;
        let text = format!("did you mean \"{address}\"?{remark}");
        (address != dead.path()).then(|| Help::certain(text, Change::Path(address)))
    }

    fn search_file(&self, path: &str, dead: &Url) -> Option<Help> {
        let wanted = page_name(path, self.graph.source().index_files());
        let (directory, name) = split_name(wanted);
        let namesakes = self.namesakes(name);
        let folded_path = folded(wanted);
        let is_same = |file: &&FileId| folded(&self.page_name(**file)) == folded_path;
        if let Some(&file) = only(namesakes.iter().filter(is_same)) {
            let remark =
                format!(" It differs only in {}", difference(wanted, &self.page_name(file)));
            return self.did_you_mean(file, dead, &remark);
        }
        let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
        let stem_of_sibling = |file| {
            let page_name = self.page_name(file);
            let (own_directory, own_name) = split_name(&page_name);
            let stem = own_name.strip_suffix(extension)?;
            (own_directory == directory).then(|| (stem.to_owned(), file))
        };
        let siblings: Vec<_> = files_under(self.graph.source(), directory)
            .take(SEARCHED_NAMES)
            .filter_map(stem_of_sibling)
            .collect();
        let stems = siblings.iter().map(|(stem, _)| stem.as_str());
        if let Some(near) = nearest(&name[..name.len() - extension.len()], stems) {
            let (_, file) = siblings.iter().find(|(stem, _)| stem == near)?;
            return self.did_you_mean(*file, dead, "");
        }
        if name.is_empty() {
            return None;
        }
        let address = self.address(*only(namesakes.iter())?)?;
        let text = format!("the only file of that name is \"{address}\"; did it move there?");
        Some(Help::guess(text, Change::Path(address)))
    }

    fn page_name(&self, file: FileId) -> Cow<'a, str> {
        let source = self.graph.source();
        match source.path(file) {
            Cow::Borrowed(path) => page_name(path, source.index_files()).into(),
            Cow::Owned(path) => page_name(&path, source.index_files()).to_owned().into(),
        }
    }

    /// The files whose names fold to what `name` does.
    fn namesakes(&self, name: &str) -> Vec<FileId> {
        let name_of = |file| folded(split_name(&self.page_name(file)).1);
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

    /// The URL path of `file`, if the host serves it.
    fn address(&self, file: FileId) -> Option<String> {
        let source = self.graph.source();
        let url = source.url(file)?;
        (source.answer(&url) == Answer::File(file)).then(|| url.path().to_owned())
    }
}

/// The files whose paths start with `prefix`.
pub(super) fn files_under(source: &dyn Source, prefix: &str) -> impl Iterator<Item = FileId> {
    let (mut first, mut end) = (0, source.file_count());
    while first < end {
        let middle = first.midpoint(end);
        if *source.path(FileId(middle)) < *prefix { first = middle + 1 } else { end = middle }
    }
    let from_first = (first..source.file_count()).map(FileId);
    from_first.take_while(move |&file| source.path(file).starts_with(prefix))
}

/// The directory, with its slash, and the name.
fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// Joiners are part of the spelling in some scripts, so only a link that is otherwise ASCII is blamed.
fn invisible_character(href: &str) -> Option<Help> {
    let decoded = decoded_path(href);
    let invisible = decoded.chars().find(|&character| is_invisible(character))?;
    let text = format!("the link holds an invisible character, U+{:04X}", u32::from(invisible));
    let is_otherwise_ascii = decoded.chars().all(|other| other.is_ascii() || is_invisible(other));
    is_otherwise_ascii.then(|| Help::without_suggestion(&text))
}

fn forgotten_scheme(href: &str) -> Option<Help> {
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
    let text = format!("the scheme is missing; did you mean \"{scheme}{href}\"?");
    Some(Help::certain(text, Change::Scheme(scheme)))
}
