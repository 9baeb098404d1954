//! Reads the text of all pages of a deploy, to learn which text is each page's own.

use linkproof_files::ReadBuffer;
use rayon::prelude::*;

use super::sentences::{PageSentences, for_each_body_sentence};
use super::{Content, EntryKind, Inventory};
use crate::fingerprint::{Fingerprint, Phrases, Sentence, SentenceCounts};
use crate::page_text::PageText;

/// The fingerprint of each entry of an inventory.
pub(crate) struct Fingerprints<'a> {
    pub(crate) inventory: &'a Inventory<'a>,
    pub(crate) by_entry: Vec<Fingerprint>,
    /// The number of pages that have each sentence.
    pub(crate) counts: SentenceCounts,
    /// By entry. Each page keeps only its own sentences.
    pages: Vec<Option<Box<PageSentences>>>,
}

impl<'a> Fingerprints<'a> {
    /// Reads every page, and the downloads whose indices `is_wanted` accepts.
    pub(crate) fn of(
        inventory: &'a Inventory<'a>,
        is_wanted: impl Fn(usize) -> bool + Sync,
    ) -> Self {
        let entries = &inventory.entries;
        let read = entries.par_iter().map(|entry| match (&entry.content, &entry.kind) {
            (Content::File(file), EntryKind::Page) => {
                inventory.sentences.take(inventory.graph?, *file).map(Box::new)
            }
            _ => None,
        });
        let mut pages: Vec<_> = read.collect();
        let counts = SentenceCounts::of(pages.iter().flatten().map(|page| &page.body[..]));

        let by_entry = pages.par_iter_mut().enumerate().map(|(index, page)| {
            let entry = &entries[index];
            match (page, &entry.content, inventory.graph) {
                (Some(page), ..) => Fingerprint {
                    title: page.title,
                    heading: page.heading,
                    ..Fingerprint::of_text(&mut page.body, &counts)
                },
                (_, Content::Stored(stored), _) => stored.fingerprint,
                (_, Content::File(file), Some(graph))
                    if entry.kind == EntryKind::Download && is_wanted(index) =>
                {
                    let mut buffer = ReadBuffer::default();
                    let bytes = graph.site().read(*file, &mut buffer);
                    bytes.map(Fingerprint::of_download).unwrap_or_default()
                }
                _ => Fingerprint::default(),
            }
        });
        Self { inventory, by_entry: by_entry.collect(), counts, pages }
    }

    /// The own sentences of the entry at `index`. A URL list has none.
    pub(crate) fn own_sentences(&self, index: usize) -> &[Sentence] {
        self.pages[index].as_ref().map_or(&[], |page| &page.body)
    }

    /// The phrases of the own text of the entry at `index`. A page is read again for them.
    pub(crate) fn own_phrases(&self, index: usize) -> Phrases {
        let mut hashes = Vec::new();
        match (&self.inventory.entries[index].content, self.inventory.graph) {
            (Content::Stored(stored), _) => return stored.phrases.clone(),
            (Content::File(file), Some(graph)) if self.by_entry[index].own_length > 0 => {
                PageText::read(graph, *file, |page| {
                    for_each_body_sentence(page, |sentence, text| {
                        if self.counts.is_own(sentence) {
                            Phrases::hash_sentence(text, &mut hashes);
                        }
                    })
                });
            }
            _ => {}
        }
        Phrases::new(hashes)
    }
}
