//! From a link as written to its [`Target`].

use std::borrow::Cow;
use std::sync::{Mutex, MutexGuard};

use linkproof_extract::Role;
use url::{Position, Url};

use crate::graph::memo::Memo;
use crate::graph::recent_links::{Known, LinkKey, RecentLinks};
use crate::graph::target::{Detour, request};
use crate::url::joiner::{Joiner, Split};
use crate::url::path::is_plain_path;
use crate::{FileId, Outcome, Source, Target, TargetId};

/// A link, as far as its verdict depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolved<'a> {
    /// The document that holds it.
    pub from: FileId,
    /// What it asks the host for. A link within its own document asks for nothing.
    pub target: Option<TargetId>,
    /// The fragment as written.
    pub fragment: Option<&'a str>,
    /// What it is for.
    pub role: Role,
}

// A key is one of these marks and then a URL. Only a relative link can be outside the site.
const ABSOLUTE: char = 'a';
const RELATIVE: char = 'r';
const NO_URL: char = '-';

/// The distinct targets of a site's links.
pub(crate) struct Targets {
    memo: Memo<(Outcome, Option<Box<Detour>>)>,
    /// Numbers the directories that links are relative to.
    directories: Memo<()>,
    /// One for each thread of the pool.
    recent: Vec<Mutex<RecentLinks>>,
}

impl Targets {
    pub(crate) fn new() -> Self {
        let recent = (0..rayon::current_num_threads()).map(|_| Mutex::new(RecentLinks::new()));
        Self { memo: Memo::new(), directories: Memo::new(), recent: recent.collect() }
    }

    pub(crate) fn forget_recent_links(&mut self) {
        self.recent.fill_with(|| Mutex::new(RecentLinks::new()));
    }

    #[inline]
    pub(crate) fn get(&self, id: TargetId) -> Target<'_> {
        if let Some(file) = id.as_file() {
            return Target { outcome: Outcome::File(file), url: None, detour: None };
        }
        let (key, (outcome, detour)) = self.memo.get(id.0);
        let (outcome, detour) = (*outcome, detour.as_deref());
        let has_url = !key.starts_with(NO_URL) && !matches!(outcome, Outcome::Invalid(_));
        let url = || detour.and_then(|detour| detour.url.as_deref()).or(key.get(1..));
        Target { outcome, url: has_url.then(url).flatten(), detour }
    }

    /// Empty for a file's own path.
    fn key(&self, id: TargetId) -> &str {
        if id.as_file().is_some() { "" } else { self.memo.get(id.0).0 }
    }

    pub(crate) fn url(&self, source: &dyn Source, id: TargetId) -> Option<Cow<'_, str>> {
        if let Some(file) = id.as_file() {
            return Some([source.site_url().root().as_str(), &source.path(file)].concat().into());
        }
        self.get(id).url.map(Cow::Borrowed)
    }

    /// Whether the link holds a template's `{{` or `{%`, as written or as the parser escapes them.
    pub(crate) fn is_templated(&self, link: &Resolved<'_>) -> bool {
        let mut texts = link.target.map(|id| self.key(id)).into_iter().chain(link.fragment);
        texts.any(|text| ["{{", "{%", "%7B%"].iter().any(|mark| text.contains(mark)))
    }

    pub(crate) fn invalid_text(&self, id: TargetId) -> &str {
        let key = self.key(id);
        let after_error = key.strip_prefix(NO_URL).and_then(|rest| rest.split_once('\n'));
        after_error.map_or(key.get(1..).unwrap_or_default(), |(_, href)| href)
    }

    /// The target of `href`, which has no fragment.
    pub(crate) fn resolve(&self, source: &dyn Source, base: &Joiner<'_>, href: &str) -> TargetId {
        let mut key = String::new();
        let outcome = write_key(base, href, &mut key);
        self.intern(source, &key, outcome)
    }

    fn intern(&self, source: &dyn Source, key: &str, outcome: Option<Outcome>) -> TargetId {
        let url = &key[1..];
        let path = url.strip_prefix(source.site_url().root().as_str());
        if let Some(file) =
            path.filter(|path| is_plain_path(path)).and_then(|path| source.served_as_named(path))
        {
            return TargetId::of_file(file);
        }
        TargetId(self.memo.index_of(key, || match outcome {
            Some(outcome) => (outcome, None),
            None => request(source, url, key.starts_with(RELATIVE)),
        }))
    }
}

/// Resolves the links of one document against its base.
pub(crate) struct BaseResolver<'a> {
    targets: &'a Targets,
    source: &'a dyn Source,
    base: Joiner<'a>,
    /// The number of each of the base's directories, once it is needed.
    numbers: Vec<Option<u32>>,
    recent: Option<MutexGuard<'a, RecentLinks>>,
    key: String,
}

impl<'a> BaseResolver<'a> {
    pub(crate) fn new(targets: &'a Targets, source: &'a dyn Source, base: Joiner<'a>) -> Self {
        let own = rayon::current_thread_index().and_then(|thread| targets.recent.get(thread));
        let recent = own.and_then(|recent| recent.try_lock().ok());
        Self {
            targets,
            source,
            numbers: vec![None; base.directories.len()],
            base,
            recent,
            key: String::new(),
        }
    }

    /// As [`Targets::resolve`].
    #[inline]
    pub(crate) fn resolve(&mut self, href: &str) -> TargetId {
        let key = self.link_key(href);
        if let Some(known) = key.and_then(|key| self.recent.as_mut()?.get(key)) {
            return known.target;
        }
        let outcome = write_key(&self.base, href, &mut self.key);
        let target = self.targets.intern(self.source, &self.key, outcome);
        self.remember(key, Known { target, is_good: false });
        target
    }

    /// For the few links with a base of their own.
    pub(crate) fn resolve_against(&self, base: &Joiner<'_>, href: &str) -> TargetId {
        self.targets.resolve(self.source, base, href)
    }

    /// Whether this thread has lately proved the link with this key good.
    #[inline(always)]
    pub(crate) fn was_proved_good(&mut self, key: Option<LinkKey<'_>>) -> bool {
        key.and_then(|key| self.recent.as_mut()?.get(key)).is_some_and(|known| known.is_good)
    }

    #[inline]
    pub(crate) fn note_proved_good(&mut self, key: Option<LinkKey<'_>>, target: TargetId) {
        self.remember(key, Known { target, is_good: true });
    }

    #[inline]
    fn remember(&mut self, key: Option<LinkKey<'_>>, known: Known) {
        if let Some((key, recent)) = key.zip(self.recent.as_mut()) {
            recent.insert(key, known);
        }
    }

    /// The key of `href`, with or without its fragment, if it is a usual link.
    #[inline(always)]
    pub(crate) fn link_key<'h>(&mut self, href: &'h str) -> Option<LinkKey<'h>> {
        let (directory, text) = self.base.nearest_directory(href)?;
        let number = *self.numbers[directory].get_or_insert_with(|| {
            self.targets.directories.index_of(self.base.directories[directory], || ())
        });
        Some(LinkKey::new(number, text))
    }
}

/// Writes a link's key, and gives its outcome if there is no URL to ask for.
fn write_key(base: &Joiner<'_>, href: &str, key: &mut String) -> Option<Outcome> {
    let mut write = |mark: char, first: &str, second: &str| {
        key.clear();
        key.push(mark);
        key.extend([first, second]);
    };
    match base.split(href) {
        Some(Split { directory: Some(index), rest }) => {
            write(RELATIVE, base.directories[index], rest)
        }
        Some(Split { directory: None, rest }) => write(ABSOLUTE, "", rest),
        // These can be megabytes long, and name nothing.
        None if href.starts_with("data:") || href.starts_with("javascript:") => {
            write(NO_URL, "", "");
            return Some(Outcome::External);
        }
        // Before a fragment, trailing white space is part of the URL.
        None => match base.join(&format!("{href}#")) {
            Ok(url) => {
                let url = &url[..Position::AfterQuery];
                let names_host = href.starts_with("//")
                    || Url::parse(&format!("{href}#"))
                        .is_ok_and(|alone| alone[..Position::AfterQuery] == *url);
                write(if names_host { ABSOLUTE } else { RELATIVE }, url, "");
            }
            Err(error) => {
                write(NO_URL, &format!("{error}\n"), href);
                return Some(Outcome::Invalid(error));
            }
        },
    }
    None
}
