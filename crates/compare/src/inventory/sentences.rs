//! Hashes the sentences of a site's pages, if possible while the graph is read.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use linkproof_files::{FileId, ParsedPage};
use linkproof_site::{Graph, PageInspector, Use};

use crate::fingerprint::{Sentence, digest, title_hash};
use crate::page_text::PageText;

/// The sentences of the pages that it has inspected. Any other page is read again when needed.
#[derive(Default)]
pub struct SiteSentences(Mutex<HashMap<FileId, PageSentences>>);

/// The hashes of a page's text.
pub(super) struct PageSentences {
    pub(super) title: u64,
    pub(super) heading: u64,
    pub(super) body: Vec<Sentence>,
}

impl PageInspector for SiteSentences {
    fn needs_details(&self) -> bool {
        false
    }

    fn inspect(&self, file: FileId, _: &str, page: &ParsedPage<'_>, _: &[Use]) {
        if page.format.is_page() {
            let sentences = PageSentences::of(&PageText::new(page.text, page.format));
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(file, sentences);
        }
    }
}

impl SiteSentences {
    pub(super) fn take(&self, graph: &Graph, file: FileId) -> Option<PageSentences> {
        let inspected = self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&file);
        inspected.or_else(|| PageText::read(graph, file, PageSentences::of))
    }
}

impl PageSentences {
    fn of(page: &PageText<'_>) -> Self {
        let mut body = Vec::with_capacity(page.visible.runs.len());
        let heading = for_each_body_sentence(page, |sentence, _| body.push(sentence));
        body.shrink_to_fit();
        Self { title: title_hash(&page.title()), heading, body }
    }
}

/// Visits the sentences outside the main heading, and returns the hash of that heading. Breadcrumbs
/// and tables of contents repeat the heading, so it is left out wherever it occurs.
pub(super) fn for_each_body_sentence(
    page: &PageText<'_>,
    mut visit: impl FnMut(Sentence, &[u8]),
) -> u64 {
    let mut heading = Vec::new();
    page.for_each_sentence(page.main_heading(), |text| heading.push(Sentence::new(text)));
    heading.sort_unstable();
    page.for_each_sentence(&page.visible.runs, |text| {
        let sentence = Sentence::new(text);
        if heading.binary_search(&sentence).is_err() {
            visit(sentence, text);
        }
    });
    digest(&heading)
}
