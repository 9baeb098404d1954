//! Finds the new name of each anchor that a page lost.

use foldhash::{HashMap, HashSet};
use linkproof_files::FileId;

use super::pairing::{NEW, Pairing, TieBreak};
use super::same_text::{WORTH_A_GUESS, pair_by_own_text, pair_identical};
use crate::fingerprint::{Fingerprint, Phrases, Sentence, SentenceCounts, hash, title_hash, words};
use crate::moves::Placement;
use crate::outline::{Outline, Section};

/// The new place of the anchors of `old` that `new` lacks. `new` is the outline of `file`, and
/// `site` counts the sentences of the old deploy's pages.
pub(crate) fn renamed_anchors<'a>(
    old: &'a Outline,
    new: &Outline,
    file: FileId,
    site: &SentenceCounts,
) -> HashMap<&'a str, Placement> {
    let sections = [&old.sections[..], &new.sections[..]];
    let new_names: HashSet<_> = new.anchor_names().collect();
    let shared: HashSet<_> = old.anchor_names().filter(|name| new_names.contains(name)).collect();
    let is_shared = |name: &String| shared.contains(name.as_str());
    let has_lost_name = |section: &Section| !section.names.iter().all(is_shared);
    let intact = old.sections.iter().filter(|section| !has_lost_name(section));
    let intact_names: HashSet<_> = intact.flat_map(|section| &section.names).collect();
    let is_added =
        |section: &Section| !section.names.iter().any(|name| intact_names.contains(name));
    let mut pairing = Pairing::new([
        &Vec::from_iter(old.sections.iter().map(has_lost_name)),
        &Vec::from_iter(new.sections.iter().map(is_added)),
    ]);

    let texts = sections.map(|sections| SectionTexts::of(sections, site));
    let fingerprints = texts.each_ref().map(|texts| &texts.fingerprints[..]);
    pair_identical(&mut pairing, fingerprints, TieBreak::None, |text| text.all_text != 0);
    let places = sections.map(|sections| places(sections, &shared));
    let place = |side: usize, index: usize| places[side][index].filter(|_| old.is_in_order);
    // Many sections are too short to be known by their text alone.
    let own_text_in_place = |side: usize, index: usize| {
        Some(fingerprints[side][index].own_text).filter(|&hash| hash != 0).zip(place(side, index))
    };
    pairing.pair_by_key(own_text_in_place, TieBreak::None, |_, _| Some(true));
    let own_sentences = |side: usize, index: usize| &texts[side].own_sentences[index][..];
    pair_by_own_text(&mut pairing, fingerprints, own_sentences, |side, index| {
        let mut hashes = Vec::new();
        for sentence in &sections[side][index].sentences {
            if texts[side].counts.is_own(Sentence::new(sentence)) {
                Phrases::hash_sentence(sentence, &mut hashes);
            }
        }
        Phrases::new(hashes)
    });

    let guess = |_, _| Some(false);
    // A heading can have several anchors, and lose only some.
    let kept_name = |side: usize, index: usize| shared_name(&sections[side][index], &shared);
    pairing.pair_by_key(kept_name, TieBreak::None, guess);
    pairing.pair_by_similarity(
        |side, index| heading_words(&sections[side][index]),
        |_, _, similarity| (similarity > WORTH_A_GUESS).then_some(false),
    );
    pairing.pair_by_key(place, TieBreak::None, guess);

    let mut renamed = HashMap::default();
    for pair in pairing.pairs {
        let anchor = sections[NEW][pair.new].names.first().cloned();
        let placement = Placement { file, anchor, is_certain: pair.is_certain };
        let lost = old.sections[pair.old].names.iter().filter(|name| !is_shared(name));
        renamed.extend(lost.map(|name| (name.as_str(), placement.clone())));
    }
    renamed
}

/// The text of the sections of one version of a page.
struct SectionTexts {
    fingerprints: Vec<Fingerprint>,
    own_sentences: Vec<Vec<Sentence>>,
    counts: SentenceCounts,
}

impl SectionTexts {
    fn of(sections: &[Section], site: &SentenceCounts) -> Self {
        // The last section of a page can run on into the theme's text.
        let without_theme = |section: &Section| -> Vec<_> {
            let sentences = section.sentences.iter().map(|text| Sentence::new(text));
            sentences.filter(|&sentence| !site.is_theme(sentence)).collect()
        };
        let mut texts: Vec<_> = sections.iter().map(without_theme).collect();
        let counts = SentenceCounts::of(texts.iter().map(Vec::as_slice));
        let fingerprints = sections.iter().zip(&mut texts).map(|(section, text)| Fingerprint {
            // Taking only the words drops the mark of a permalink.
            heading: title_hash(&Vec::from_iter(words(&section.heading)).join(" ")),
            ..Fingerprint::of_text(text, &counts)
        });
        Self { fingerprints: fingerprints.collect(), own_sentences: texts, counts }
    }
}

/// The words of a section's heading in lower case, or else those of its name.
fn heading_words(section: &Section) -> Phrases {
    let text = if section.heading.is_empty() { &section.names[0] } else { &section.heading };
    Phrases::new(words(&text.to_lowercase()).map(|word| hash(word) as u32).collect())
}

/// The nearest shared names before and after a section, and its position between them.
type Place<'a> = (Option<&'a str>, Option<&'a str>, usize);

/// The place of each section that has no `shared` name.
fn places<'a>(sections: &[Section], shared: &HashSet<&'a str>) -> Vec<Option<Place<'a>>> {
    let shared_name = |section: &Section| shared_name(section, shared);
    let (mut places, mut before) = (Vec::new(), None);
    for stretch in sections.split_inclusive(|section| shared_name(section).is_some()) {
        let after = stretch.last().and_then(shared_name);
        places.extend(stretch.iter().enumerate().map(|(position, section)| {
            shared_name(section).is_none().then_some((before, after, position))
        }));
        before = after;
    }
    places
}

/// One of the names of `section` that both versions of the page have.
fn shared_name<'a>(section: &Section, shared: &HashSet<&'a str>) -> Option<&'a str> {
    section.names.iter().filter_map(|name| shared.get(name.as_str()).copied()).min()
}
