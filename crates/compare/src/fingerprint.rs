//! Summarises a text so that it can be recognised after a move, and measures how alike two are.
//!
//! A page's *own text* is the sentences that no other page of its deploy has. That leaves out the
//! theme and any boilerplate. URL lists store these hashes, so they must never change.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use foldhash::{HashMap, HashMapExt, HashSet};
use twox_hash::XxHash3_64;

/// Starts a fingerprint in a URL list, and names its version.
const PREFIX: &str = "text1:";
/// The most word hashes that a URL list keeps for a page. The lowest hashes are a fair sample.
const SAMPLE_SIZE: usize = 32;

pub(crate) fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    XxHash3_64::oneshot(bytes.as_ref())
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    // Chinese and Japanese have no spaces, so each of their characters counts as a word.
    let is_own_word = |character| matches!(character, '\u{3040}'..='\u{9FFF}');
    (text.split(|character: char| !character.is_alphanumeric()))
        .flat_map(move |word| word.split_inclusive(is_own_word))
}

/// A hash of a title, or 0 for an empty one. White space does not matter.
pub(crate) fn title_hash(title: &str) -> u64 {
    title.split_whitespace().fold(0, |before: u64, word| before.rotate_left(7) ^ hash(word))
}

/// The hash of a sentence, with its length in the low 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sentence(u64);

impl Sentence {
    pub(crate) fn new(text: &[u8]) -> Self {
        Self(hash(text) << 16 | text.len().min(0xFFFF) as u64)
    }

    fn length(self) -> u64 {
        self.0 & 0xFFFF
    }
}

/// An identifier for a list of sentences, in any order. It is 0 for none.
pub(crate) fn digest(sentences: &[Sentence]) -> u64 {
    sentences.iter().fold(0, |sum, sentence| sum.wrapping_add(sentence.0))
}

/// The share of two texts that lies in sentences which both have, from 0 to 1. It is a quick lower
/// estimate of their [similarity](Phrases::similarity).
pub(crate) fn unchanged_share(left: &[Sentence], right: &[Sentence]) -> f32 {
    let [left, right] = [left, right].map(HashSet::<&Sentence>::from_iter);
    let shared: u64 = left.intersection(&right).map(|sentence| sentence.length()).sum();
    let total: u64 = left.iter().chain(&right).map(|sentence| sentence.length()).sum();
    2.0 * shared as f32 / total.max(1) as f32
}

/// Counts how many texts have each sentence. The texts are the pages of a deploy, or the sections
/// of a page.
#[derive(Default)]
pub(crate) struct SentenceCounts {
    /// The count, and the number of the last text that was counted.
    counts: HashMap<Sentence, (u32, u32)>,
    texts: u32,
}

impl SentenceCounts {
    pub(crate) fn of<'a>(texts: impl Iterator<Item = &'a [Sentence]> + Clone) -> Self {
        // About half of the sentences of a site are distinct, and growing the table is slow.
        let all: usize = texts.clone().map(<[Sentence]>::len).sum();
        let mut this = Self { counts: HashMap::with_capacity(all / 2), texts: 0 };
        for text in texts {
            this.texts += 1;
            for &sentence in text {
                let (count, last) = this.counts.entry(sentence).or_default();
                *count += u32::from(std::mem::replace(last, this.texts) != this.texts);
            }
        }
        this
    }

    fn count(&self, sentence: Sentence) -> u32 {
        self.counts.get(&sentence).map_or(0, |&(count, _)| count)
    }

    pub(crate) fn is_own(&self, sentence: Sentence) -> bool {
        self.count(sentence) == 1
    }

    /// Whether most texts have `sentence`, which makes it part of the theme.
    pub(crate) fn is_theme(&self, sentence: Sentence) -> bool {
        self.count(sentence) > self.max_outside_theme()
    }

    fn max_outside_theme(&self) -> u32 {
        (self.texts / 2).max(1)
    }
}

/// Identifies a page, a section or a download. A hash is 0 if its part is empty or unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// The hash of the `title` element.
    pub(crate) title: u64,
    /// The hash of a page's first `h1`, or of a section's heading.
    pub(crate) heading: u64,
    /// The hash of all other text.
    pub(crate) all_text: u64,
    pub(crate) own_text: u64,
    /// The length of the own text in bytes.
    pub(crate) own_length: u64,
    /// The length of the text outside the theme, whether or not it is shared.
    pub(crate) content_length: u64,
}

impl Fingerprint {
    /// The fingerprint of `sentences`, with no title or heading yet. Only the own ones are kept.
    pub(crate) fn of_text(sentences: &mut Vec<Sentence>, counts: &SentenceCounts) -> Self {
        let mut fingerprint = Self { all_text: digest(sentences), ..Self::default() };
        sentences.retain(|&sentence| {
            let count = counts.count(sentence);
            if count <= counts.max_outside_theme() {
                fingerprint.content_length += sentence.length();
            }
            count == 1
        });
        fingerprint.own_text = digest(sentences);
        fingerprint.own_length = sentences.iter().map(|sentence| sentence.length()).sum();
        fingerprint
    }

    pub(crate) fn of_download(bytes: &[u8]) -> Self {
        let all_text = if bytes.is_empty() { 0 } else { hash(bytes) };
        Self { all_text, content_length: bytes.len() as u64, ..Self::default() }
    }

    pub(crate) fn titles(&self) -> (u64, u64) {
        (self.title, self.heading)
    }

    /// The text form for a URL list, which includes a sample of `phrases`.
    pub(crate) fn encode(&self, phrases: &Phrases) -> String {
        let Self { title, heading, all_text, own_text, own_length, content_length } = *self;
        let fields = [title, heading, all_text, own_text, own_length, content_length];
        let sample = phrases.hashes.iter().take(SAMPLE_SIZE).flat_map(|hash| hash.to_le_bytes());
        let bytes: Vec<_> = fields.into_iter().flat_map(u64::to_le_bytes).chain(sample).collect();
        PREFIX.to_owned() + &URL_SAFE_NO_PAD.encode(bytes)
    }

    /// Reads the result of [`Self::encode`]. Any other text gives `None`.
    pub(crate) fn decode(text: &str) -> Option<(Self, Phrases)> {
        let bytes = URL_SAFE_NO_PAD.decode(text.strip_prefix(PREFIX)?).ok()?;
        let fields: &[_; 6] = bytes.as_chunks().0.first_chunk()?;
        let [title, heading, all_text, own_text, own_length, content_length] =
            fields.map(u64::from_le_bytes);
        let (sample, []) = bytes[size_of_val(fields)..].as_chunks() else { return None };
        let hashes = sample.iter().copied().map(u32::from_le_bytes).collect();
        let phrases = Phrases { is_sample: sample.len() == SAMPLE_SIZE, ..Phrases::new(hashes) };
        Some((Self { title, heading, all_text, own_text, own_length, content_length }, phrases))
    }
}

/// The distinct phrases of a text. A phrase is a word with the two words before it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phrases {
    /// Sorted.
    hashes: Vec<u32>,
    /// Whether the higher hashes were left out.
    is_sample: bool,
}

impl Phrases {
    pub(crate) fn new(mut hashes: Vec<u32>) -> Self {
        hashes.sort_unstable();
        hashes.dedup();
        Self { hashes, is_sample: false }
    }

    /// Appends the hash of each phrase of `sentence`.
    pub(crate) fn hash_sentence(sentence: &[u8], hashes: &mut Vec<u32>) {
        let mut before = [0_u64; 2];
        for word in words(&String::from_utf8_lossy(sentence)).map(hash) {
            hashes.push((word ^ before[0].rotate_left(21) ^ before[1].rotate_left(42)) as u32);
            before = [word, before[0]];
        }
    }

    /// A few hashes, some of which a similar text is likely to have too.
    pub(crate) fn sample(&self) -> &[u32] {
        &self.hashes[..self.hashes.len().min(SAMPLE_SIZE)]
    }

    /// The share of phrases that the two have in common, from 0 to 1 (the Dice coefficient).
    pub(crate) fn similarity(&self, other: &Self) -> f32 {
        let samples = [self, other].into_iter().filter(|side| side.is_sample);
        let limit = samples.filter_map(|side| side.hashes.last()).min().unwrap_or(&u32::MAX);
        let [left, right] = [self, other]
            .map(|side| &side.hashes[..side.hashes.partition_point(|hash| hash <= limit)]);
        let shared = left.iter().filter(|hash| right.binary_search(hash).is_ok()).count();
        2.0 * shared as f32 / (left.len() + right.len()).max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::{Fingerprint, Phrases, words};

    fn phrases(numbers: std::ops::Range<u32>) -> Phrases {
        let (text, mut hashes) = (String::from_iter(numbers.map(|n| format!("w{n} "))), Vec::new());
        Phrases::hash_sentence(text.as_bytes(), &mut hashes);
        Phrases::new(hashes)
    }

    #[test]
    fn a_stored_sample_gives_about_the_same_similarity() {
        let fingerprint = Fingerprint::of_download(b"bytes");
        let old = phrases(0..1000);
        let (read, sample) = Fingerprint::decode(&fingerprint.encode(&old)).unwrap();
        assert_eq!(read, fingerprint);
        for (new, expected) in [(0..1000, 1.0), (500..1500, 0.5), (1000..2000, 0.0)] {
            let new = phrases(new);
            assert!((old.similarity(&new) - expected).abs() < 0.01);
            assert!((sample.similarity(&new) - expected).abs() < 0.2);
        }
        assert!(Fingerprint::decode("text1:AAAA").is_none());
    }

    #[test]
    fn text_without_spaces_has_words() {
        assert_eq!(Vec::from_iter(words("café, 安装 it")), ["café", "安", "装", "it"]);
    }
}
