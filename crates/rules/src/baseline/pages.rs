//! The pages on which a finding is accepted.

use std::collections::BTreeSet;

/// A finding on more pages than this is from a template, and so will be on each new page too.
const SITE_WIDE_PAGES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pages {
    Listed(BTreeSet<String>),
    /// Every page, for as long as one of those with these checksums still has the finding.
    SiteWide(BTreeSet<u32>),
    /// Every page, always. Format version 1 did not record which pages a site-wide entry had.
    Any,
}

/// Four bytes stand for a path, which keeps an entry for 10,000 pages to one line.
fn checksum(path: &str) -> u32 {
    crc32fast::hash(path.as_bytes())
}

impl Default for Pages {
    fn default() -> Self {
        Self::Listed(BTreeSet::new())
    }
}

impl Pages {
    pub(super) fn of(paths: BTreeSet<String>) -> Self {
        if paths.len() > SITE_WIDE_PAGES {
            return Self::SiteWide(paths.iter().map(|path| checksum(path)).collect());
        }
        Self::Listed(paths)
    }

    /// Whether `path` is one of the pages that were recorded.
    pub(super) fn has(&self, path: &str) -> bool {
        match self {
            Self::Listed(paths) => paths.contains(path),
            Self::SiteWide(checksums) => checksums.contains(&checksum(path)),
            Self::Any => true,
        }
    }

    /// A merge of two branches can also leave one target in two entries.
    pub(super) fn add(&mut self, more: Self) {
        *self = match (std::mem::take(self), more) {
            (Self::Any, _) | (_, Self::Any) => Self::Any,
            (Self::Listed(left), Self::Listed(right)) => Self::Listed(merged(left, right)),
            (Self::SiteWide(left), Self::SiteWide(right)) => Self::SiteWide(merged(left, right)),
            (Self::SiteWide(mut checksums), Self::Listed(paths))
            | (Self::Listed(paths), Self::SiteWide(mut checksums)) => {
                checksums.extend(paths.iter().map(|path| checksum(path)));
                Self::SiteWide(checksums)
            }
        };
    }
}

fn merged<T: Ord>(mut left: BTreeSet<T>, right: BTreeSet<T>) -> BTreeSet<T> {
    left.extend(right);
    left
}
