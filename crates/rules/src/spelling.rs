//! Finds the name that a misspelt name was meant to be.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use icu_normalizer::ComposingNormalizerBorrowed;

const LONGEST_NAME: usize = 200;
/// If more names than this look alike, none of them is a useful guess.
const MOST_CANDIDATES: usize = 2000;

/// One spelling for all names that differ only in case, Unicode form or invisible characters.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let visible = name.replace(is_invisible, "").to_lowercase();
    ComposingNormalizerBorrowed::new_nfc().normalize(&visible).into_owned()
}

/// Describes the difference between two names that [fold](folded) alike.
pub fn difference(wanted: &str, known: &str) -> String {
    if wanted.to_lowercase() == known.to_lowercase() {
        return "letter case".to_owned();
    }
    let is_in_one = |&character: &char| {
        is_invisible(character)
            && wanted.matches(character).count() != known.matches(character).count()
    };
    match wanted.chars().chain(known.chars()).find(is_in_one) {
        Some(invisible) => format!("an invisible character, U+{:04X}", u32::from(invisible)),
        None => "Unicode form".to_owned(),
    }
}

/// Whether `character` is one that pasted text brings along unseen: a no-break or zero-width space,
/// a joiner, the soft hyphen, a direction mark or the byte order mark.
pub fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{A0}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202F}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
}

/// The one name among `known` that is a typo away from `wanted`.
pub fn nearest<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    NameIndex::new(known).nearest(wanted)
}

/// A set of names, indexed so that a search compares with only a few of them.
pub struct NameIndex<'a> {
    /// The hashes of each name's keys, sorted.
    entries: Vec<(u64, &'a str)>,
}

#[derive(Hash)]
enum Key<'a> {
    Folded(String),
    /// The name without its separators.
    Letters(String),
    /// The first character and the digits of each word, which a typo keeps.
    Initials(String),
    Word(&'a str),
}

impl Key<'_> {
    fn of_typos(words: &[&str]) -> [Self; 2] {
        let kept = words.iter().flat_map(|word| {
            word.char_indices().filter(|&(at, c)| at == 0 || c.is_ascii_digit()).map(|(_, c)| c)
        });
        [Self::Letters(words.concat()), Self::Initials(kept.collect())]
    }

    fn hashed(&self) -> u64 {
        FixedState::default().hash_one(self)
    }
}

impl<'a> NameIndex<'a> {
    /// Indexes `names`, which may repeat.
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut entries, mut previous) = (Vec::new(), None);
        // A directory's name comes once for each file in it.
        for name in names.filter(|&name| previous.replace(name) != Some(name)) {
            let words = words(name);
            let keys = Key::of_typos(&words).into_iter().chain([Key::Folded(folded(name))]);
            entries.extend(keys.map(|key| (key.hashed(), name)));
            entries.extend(words.iter().map(|&word| (Key::Word(word).hashed(), word)));
        }
        entries.sort_unstable();
        entries.dedup();
        Self { entries }
    }

    /// The one name that [folds](folded) to the same spelling as `wanted`.
    pub fn folding_alike(&self, wanted: &str) -> Option<&'a str> {
        let wanted = folded(wanted);
        only(self.with_key(&Key::Folded(wanted.clone())).filter(|name| folded(name) == wanted))
    }

    /// The one name that is a typo away from `wanted`.
    pub fn nearest(&self, wanted: &str) -> Option<&'a str> {
        if wanted.len() > LONGEST_NAME {
            return None;
        }
        let wanted_words = words(wanted);
        let is_known_word = |word: &str| self.with_key(&Key::Word(word)).len() > 0;
        let alike = Key::of_typos(&wanted_words).map(|key| self.with_key(&key));
        let mut near: Vec<_> = (alike.into_iter())
            .filter(|names| names.len() <= MOST_CANDIDATES)
            .flatten()
            .filter(|name| *name != wanted && name.len().abs_diff(wanted.len()) <= 2)
            .filter_map(|name| Some((typos(&wanted_words, &words(name), is_known_word)?, name)))
            .collect();
        near.sort_unstable();
        near.dedup();
        let fewest = near.first()?.0;
        only(near.into_iter().take_while(|&(typos, _)| typos == fewest)).map(|(_, name)| name)
    }

    fn with_key(&self, key: &Key<'_>) -> impl ExactSizeIterator<Item = &'a str> + use<'_, 'a> {
        let hash = key.hashed();
        let from_first = &self.entries[self.entries.partition_point(|entry| entry.0 < hash)..];
        from_first[..from_first.partition_point(|entry| entry.0 == hash)]
            .iter()
            .map(|entry| entry.1)
    }
}

/// Counts the typos between two names that differ only in their separators or within one word.
///
/// `v2` for `v3`, `get` for `set` and `uninstall` for `install` are other words and not typos. So is
/// a word that other names use, unless it is only the plural or the singular.
fn typos(wanted: &[&str], known: &[&str], is_known_word: impl Fn(&str) -> bool) -> Option<usize> {
    if !wanted.is_empty() && wanted.concat() == known.concat() {
        return Some(1);
    }
    if wanted.len() != known.len() {
        return None;
    }
    let (typed, word) = only(wanted.iter().zip(known).filter(|(typed, word)| typed != word))?;
    let allowed = match word.chars().count().max(typed.chars().count()) {
        0..=3 => return None,
        4..=8 => 1,
        _ => 2,
    };
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let is_typo = typed.chars().next() == word.chars().next() && digits(typed) == digits(word);
    let is_plural = typed.strip_suffix('s') == Some(word) || word.strip_suffix('s') == Some(typed);
    let is_other_word = || wanted.len() > 1 && !is_plural && is_known_word(typed);
    let typos = strsim::osa_distance(typed, word);
    (is_typo && typos <= allowed && !is_other_word()).then_some(typos)
}

/// Splits a name into words: `getName-v2` gives `get`, `Name` and `v2`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        while let Some(hump) = part
            .as_bytes()
            .windows(2)
            .position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        {
            words.push(&part[..=hump]);
            part = &part[hump + 1..];
        }
        words.push(part);
    }
    words
}

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_typo_is_corrected_and_another_word_is_not() {
        let known = "open getting-started configuration install deserialize setName appendix-b java.io java.sql javax.swing step-1 kite-list other-lists";
        let nearest = |wanted| super::nearest(wanted, known.split(' '));
        for (wanted, meant) in [
            ("opne", "open"),
            ("kite-lists", "kite-list"),
            ("getting_started", "getting-started"),
            ("geting-started", "getting-started"),
            ("confgiuraton", "configuration"),
        ] {
            assert_eq!(nearest(wanted), Some(meant));
        }
        for wanted in [
            "uninstall",
            "serialize",
            "getName",
            "appendix-c",
            "java.nio",
            "javax.sql",
            "step-2",
            "",
        ] {
            assert_eq!(nearest(wanted), None, "{wanted}");
        }
    }
}
