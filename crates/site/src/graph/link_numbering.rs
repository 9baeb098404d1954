//! Gives equal links one id, while all threads read pages.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use linkproof_extract::{Link, LinkBase, Role};

use super::address::{Address, AddressKind};
use super::link::{LinkForm, LinkId, LinkPlace, ResolvedLink, StoredLink, Use};
use super::recent_links::{Known, LinkKey, RecentLinks};
use super::target::TargetId;
use crate::files::FileId;
use crate::read::parsed_page::ParsedPage;
use crate::source::Source;
use crate::url::fragment;
use crate::url::joiner::{Joiner, split_fragment};
use crate::url::path::is_plain_path;

/// Links to this many neighbouring targets share a table.
const TARGETS_PER_TABLE: usize = 4;
const FEWEST_TABLES: usize = 64;

pub(super) struct LinkNumbering<'a> {
    source: &'a dyn Source,
    hasher: RandomState,
    addresses: Numbers<Address>,
    links: Numbers<StoredLink>,
    /// One for each thread of the pool.
    recent: Vec<Mutex<RecentLinks>>,
}

impl<'a> LinkNumbering<'a> {
    pub(super) fn new(source: &'a dyn Source, first_target: usize, first_link: usize) -> Self {
        let link_tables = (source.file_count() as usize / TARGETS_PER_TABLE).max(FEWEST_TABLES);
        Self {
            source,
            hasher: RandomState::default(),
            addresses: Numbers::new(first_target, FEWEST_TABLES),
            links: Numbers::new(first_link, link_tables),
            recent: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
        }
    }

    /// The links of `page`, but for those that are only the name of one of its own anchors.
    pub(super) fn uses_of(&self, file: FileId, page: &ParsedPage<'_>) -> Box<[Use]> {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.recent.len();
        let base = page.joiner(page.base_url());
        let mut resolver = PageResolver {
            numbering: self,
            file,
            page,
            base_is_own_url: page.url.is_some() && !page.has_other_base(),
            directory_numbers: vec![None; base.directories.len()],
            base,
            recent: self.recent[thread].lock().unwrap_or_else(PoisonError::into_inner),
            buffer: String::new(),
        };
        let links = &page.document.links;
        // On a huge page each of these misses the cache, and in a loop of their own they overlap.
        let is_kept: Vec<_> = links.iter().map(|link| !resolver.names_own_anchor(link)).collect();
        let mut uses = Vec::with_capacity(is_kept.iter().filter(|&&is_kept| is_kept).count());
        for (index, link) in links.iter().enumerate() {
            if is_kept[index] {
                uses.push(Use::new(resolver.link_id(link), LinkPlace::of(index, link)));
            }
        }
        uses.into()
    }

    /// The distinct addresses and links, each in the order of their numbers.
    pub(super) fn finish(self) -> (Vec<Address>, Vec<StoredLink>) {
        drop(self.recent);
        rayon::join(|| self.addresses.into_keys(), || self.links.into_keys())
    }

    fn target_id(&self, address: Address<&str>) -> TargetId {
        if matches!(address.kind, AddressKind::Absolute | AddressKind::Relative)
            && let Some(path) = address.text.strip_prefix(self.source.site_url().root().as_str())
            && is_plain_path(path)
            && let Some(file) = self.source.served_as_named(path)
        {
            return TargetId::FilePath(file);
        }
        let hash = self.hasher.hash_one(address.text);
        let place = Place { table: (hash >> 32) as usize, hash: hash as u32 };
        let is_address =
            |known: &Address| known.kind == address.kind && *known.text == *address.text;
        TargetId::Stored(self.addresses.number_of(place, is_address, || address.to_owned()))
    }

    fn link_id(&self, link: ResolvedLink<'_>) -> LinkId {
        let target = match link.target {
            TargetId::FilePath(file) if link == ResolvedLink::to_file(file) => {
                return LinkId::of_file(file);
            }
            TargetId::FilePath(file) | TargetId::SameDocument(file) => file.index(),
            TargetId::Stored(number) => number as usize,
        };
        let hash = self.hasher.hash_one((target, link.fragment)) as u32;
        let place = Place { table: target / TARGETS_PER_TABLE, hash };
        let is_link = |known: &StoredLink| ResolvedLink::of_stored(known) == link;
        LinkId(self.links.number_of(place, is_link, || link.to_stored()))
    }
}

/// Consecutive numbers for keys, in many small tables. The caller picks the table, so the links of
/// a run to one page find it in the processor's cache, and two threads seldom want the same lock.
/// On the JDK's manual new links take 39 ms, and 72 ms with `DashMap`, which picks by hash.
struct Numbers<Key> {
    tables: Vec<Mutex<HashTable<Numbered<Key>>>>,
    first: u32,
    count: AtomicU32,
}

struct Numbered<Key> {
    key: Key,
    /// Kept so that a table can grow without reading each key's text.
    hash: u32,
    index: u32,
}

/// Where a key belongs. Equal keys must have equal places.
#[derive(Clone, Copy)]
struct Place {
    table: usize,
    hash: u32,
}

impl<Key> Numbers<Key> {
    fn new(first: usize, tables: usize) -> Self {
        let tables = (0..tables).map(|_| Mutex::default()).collect();
        Self { tables, first: first as u32, count: AtomicU32::new(0) }
    }

    fn number_of(
        &self,
        place: Place,
        is_key: impl Fn(&Key) -> bool,
        new_key: impl FnOnce() -> Key,
    ) -> u32 {
        // A table reads both the highest and the lowest bits of a hash.
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let table = &self.tables[place.table % self.tables.len()];
        let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = table.entry(
            widened(place.hash),
            |known| is_key(&known.key),
            |known| widened(known.hash),
        );
        let entry = entry.or_insert_with(|| Numbered {
            key: new_key(),
            hash: place.hash,
            index: self.count.fetch_add(1, Relaxed),
        });
        self.first + entry.get().index
    }

    fn into_keys(self) -> Vec<Key> {
        let mut keys: Vec<Option<Key>> = (0..self.count.into_inner()).map(|_| None).collect();
        for table in self.tables {
            for Numbered { key, index, .. } in
                table.into_inner().unwrap_or_else(PoisonError::into_inner)
            {
                keys[index as usize] = Some(key);
            }
        }
        keys.into_iter().map(|key| key.expect("each number was given to one key")).collect()
    }
}

/// Resolves the links of one document against its base.
struct PageResolver<'a> {
    numbering: &'a LinkNumbering<'a>,
    file: FileId,
    page: &'a ParsedPage<'a>,
    base: Joiner<'a>,
    base_is_own_url: bool,
    /// The number of each of the base's directories, once it is needed.
    directory_numbers: Vec<Option<u32>>,
    recent: MutexGuard<'a, RecentLinks>,
    buffer: String,
}

impl PageResolver<'_> {
    /// A link with details is kept all the same, since a check may report it.
    #[inline]
    fn names_own_anchor(&self, link: &Link<'_>) -> bool {
        link.href.strip_prefix('#').is_some_and(|name| {
            (link.role, link.base) == (Role::Hyperlink, LinkBase::Document)
                && self.base_is_own_url
                && link.details.is_none()
                && fragment::is_plain(name)
                && self.page.document.targets.contains(name)
        })
    }

    #[inline(always)]
    fn link_id(&mut self, link: &Link<'_>) -> LinkId {
        let key = self.key(link, &link.href);
        match key.and_then(|key| self.recent.get(key)?.link) {
            Some(id) => id,
            None => self.new_link_id(link, key),
        }
    }

    #[inline(never)]
    fn new_link_id(&mut self, link: &Link<'_>, key: Option<LinkKey<'_>>) -> LinkId {
        let (request, fragment) = split_fragment(&link.href);
        // Many links differ only in their fragment.
        let request_key = fragment.and_then(|_| self.key(link, request));
        let known = request_key.and_then(|key| Some(self.recent.get(key)?.target));
        let target = known.unwrap_or_else(|| self.target_id(link, request));
        if let (Some(key), None) = (request_key, known) {
            self.recent.insert(key, Known { target, link: None });
        }
        let resolved = ResolvedLink {
            target,
            fragment,
            role: link.role,
            form: LinkForm::of(request),
            is_marked_ignored: link.ignored,
        };
        let id = self.numbering.link_id(resolved);
        if let Some(key) = key {
            self.recent.insert(key, Known { target, link: Some(id) });
        }
        id
    }

    fn target_id(&mut self, link: &Link<'_>, request: &str) -> TargetId {
        let is_relative_to_own_url = match link.base {
            LinkBase::Document => self.base_is_own_url,
            LinkBase::OwnUrl => true,
            LinkBase::Local(_) => false,
        };
        if link.role == Role::ImageMap || (request.is_empty() && is_relative_to_own_url) {
            return TargetId::SameDocument(self.file);
        }
        let address = if link.base == LinkBase::Document {
            Address::of(request, &self.base, &mut self.buffer)
        } else {
            let base = self.page.base_of(link, self.page.base_url());
            Address::of(request, &self.page.joiner(base.as_deref()), &mut self.buffer)
        };
        self.numbering.target_id(address)
    }

    /// The key of `href`, which is that of `link` with or without its fragment, if it is a usual link.
    #[inline(always)]
    fn key<'h>(&mut self, link: &Link<'_>, href: &'h str) -> Option<LinkKey<'h>> {
        if link.base != LinkBase::Document || link.ignored {
            return None;
        }
        let (directory, text) = self.base.nearest_directory(href)?;
        let number = *self.directory_numbers[directory]
            .get_or_insert_with(|| self.recent.directory_number(self.base.directories[directory]));
        Some(LinkKey::new(number, link.role, text))
    }
}
