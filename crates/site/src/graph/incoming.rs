//! How many links land on each anchor.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::{FileId, Graph, Resolved, Verdict};

impl Graph {
    /// For each anchor that has any, the number of links to it from other documents.
    pub fn incoming_links(&self) -> HashMap<(FileId, &str), usize> {
        let landing = |link: Resolved<'_>| match self.verdict(&link) {
            Verdict::Lands(file, Some(anchor)) if file != link.from => Some((file, anchor)),
            _ => None,
        };
        let landings: Vec<Vec<_>> = if self.keeps_anchor_links() {
            let documents = Vec::from_iter(self.documents()).into_par_iter();
            documents
                .map(|(file, node)| {
                    node.open_links(file).filter_map(|link| landing(link.resolved)).collect()
                })
                .collect()
        } else {
            self.survey(false, |file, reading| {
                self.resolve(file, reading).filter_map(|(_, link)| landing(link)).collect()
            })
        };
        let mut incoming = HashMap::default();
        for landing in landings.into_iter().flatten() {
            *incoming.entry(landing).or_default() += 1;
        }
        incoming
    }
}
