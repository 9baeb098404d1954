//! The findings, grouped by cause, with one copy of each text.

use std::collections::BTreeMap;

use foldhash::HashMap;
use linkproof_rules::{Description, Level};
use serde::Serialize;

use super::page_graph::Numbering;
use crate::formats::text::source_location;
use crate::{Report, plain};

/// Further findings of one cause keep their place and help. Their excerpts would be most of the file.
const EXCERPTS_PER_GROUP: usize = 100;

#[derive(Serialize)]
pub(super) struct FindingTable {
    /// The explanation of each rule that fired.
    rules: BTreeMap<&'static str, &'static str>,
    groups: Vec<GroupRow>,
    texts: Vec<String>,
}

#[derive(Serialize)]
struct GroupRow {
    rule: &'static str,
    level: Level,
    message: String,
    /// Present if its findings are broken links, whatever their level.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<BrokenTarget>,
    places: Vec<PlaceRow>,
}

#[derive(Serialize)]
struct BrokenTarget {
    name: String,
    /// The document that the links reach, when only their fragment is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<usize>,
}

/// The document's number, the line and the column (0 if there is none); then, as indices of texts,
/// the help, the source location, and the excerpt before, in and after the value.
type PlaceRow = [usize; 8];

impl FindingTable {
    pub(super) fn of(report: &Report<'_>, numbering: &Numbering) -> Self {
        let (mut rules, mut groups, mut texts) = (BTreeMap::new(), Vec::new(), Texts::default());
        for group in report.describe_groups(&report.findings.groups(), usize::MAX).iter() {
            let Some(Description { finding, .. }) = group.shown.first() else { continue };
            let (cause, rule) = (&finding.cause, finding.cause.rule.text());
            rules.insert(rule.name, rule.explanation);
            let is_broken_link = finding.link().is_some() && rule.level == Level::Error;
            let places = group.shown.iter().enumerate().filter_map(|(rank, description)| {
                place_row(description, rank < EXCERPTS_PER_GROUP, numbering, &mut texts)
            });
            groups.push(GroupRow {
                rule: rule.name,
                level: finding.level,
                message: plain(&cause.message).into_owned(),
                target: is_broken_link.then(|| BrokenTarget {
                    name: plain(&cause.subject).into_owned(),
                    document: cause
                        .fault
                        .as_ref()
                        .and_then(|fault| numbering.get(fault.missing_name()?.0)),
                }),
                places: places.collect(),
            });
        }
        Self { rules, groups, texts: texts.list }
    }
}

fn place_row(
    description: &Description<'_>,
    keeps_excerpt: bool,
    numbering: &Numbering,
    texts: &mut Texts,
) -> Option<PlaceRow> {
    let (line, column) = description.range.map_or((0, 0), |(start, _)| (start.line, start.column));
    let excerpt = description.excerpt.as_ref().filter(|_| keeps_excerpt);
    let [before, value, after] = excerpt
        .map_or([""; 3], |excerpt| [&excerpt.before, &excerpt.value, &excerpt.after])
        .map(|text| texts.index(&text.replace('\t', " ")));
    Some([
        numbering.get(description.finding.file)?,
        line as usize,
        column as usize,
        texts.index(description.help.as_deref().unwrap_or_default()),
        texts.index(&source_location(description).unwrap_or_default()),
        before,
        value,
        after,
    ])
}

/// Distinct texts, in the order in which they first occur.
#[derive(Default)]
struct Texts {
    list: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Texts {
    fn index(&mut self, text: &str) -> usize {
        if let Some(&index) = self.indices.get(text) {
            return index;
        }
        self.indices.insert(text.to_owned(), self.list.len());
        self.list.push(plain(text).into_owned());
        self.list.len() - 1
    }
}
