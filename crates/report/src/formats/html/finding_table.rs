//! The findings, grouped by cause, with one copy of each text.

use std::collections::BTreeMap;

use foldhash::HashMap;
use linkproof_rules::{Description, Excerpt, Level};
use serde::Serialize;

use super::page_graph::Numbering;
use crate::formats::text::source_location;
use crate::{Report, plain};

/// Further findings of one cause have only their page. So many come from a template, and finding their
/// lines would mean reading the whole site again.
const DESCRIBED_PER_GROUP: usize = 2000;
/// For how many different findings of one cause the text around the value is kept. That of all would
/// be most of the file.
const CONTEXTS_PER_GROUP: usize = 100;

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
    /// What one of its findings is on.
    noun: &'static str,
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

#[derive(Serialize)]
#[serde(untagged)]
enum PlaceRow {
    /// The document's number, the line and the column (0 if there is none); then, as indices of
    /// texts, the help, the source location, and the excerpt before, in and after the value.
    Described([usize; 8]),
    /// The document's number alone.
    Document([usize; 1]),
}

impl FindingTable {
    pub(super) fn of(report: &Report<'_>, numbering: &Numbering) -> Self {
        let (mut rules, mut groups, mut texts) = (BTreeMap::new(), Vec::new(), Texts::default());
        let members = report.findings.groups();
        let described = report.describe_groups(&members, DESCRIBED_PER_GROUP);
        for (group, members) in described.iter().zip(&members) {
            let Some(Description { finding, .. }) = group.shown.first() else { continue };
            let (cause, rule) = (&finding.cause, finding.cause.rule.text());
            rules.insert(rule.name, rule.explanation);
            let is_broken_link = finding.link().is_some() && rule.level == Level::Error;
            let mut contexts_left = CONTEXTS_PER_GROUP;
            let places = group.shown.iter().filter_map(|description| {
                place_row(description, numbering, &mut texts, &mut contexts_left)
            });
            let undescribed = members[group.shown.len()..].iter().filter_map(|&index| {
                Some(PlaceRow::Document([numbering.get(report.findings.all()[index].file)?]))
            });
            groups.push(GroupRow {
                rule: rule.name,
                level: finding.level,
                message: plain(&cause.message).into_owned(),
                noun: if finding.link().is_some() { "link" } else { "place" },
                target: is_broken_link.then(|| BrokenTarget {
                    name: plain(&cause.subject).into_owned(),
                    document: cause
                        .fault
                        .as_ref()
                        .and_then(|fault| numbering.get(fault.missing_name()?.0)),
                }),
                places: places.chain(undescribed).collect(),
            });
        }
        Self { rules, groups, texts: texts.list }
    }
}

fn place_row(
    description: &Description<'_>,
    numbering: &Numbering,
    texts: &mut Texts,
    contexts_left: &mut usize,
) -> Option<PlaceRow> {
    let (line, column) = description.range.map_or((0, 0), |(start, _)| (start.line, start.column));
    let [before, value, after] = match &description.excerpt {
        // A template gives many pages the same line, which costs nothing after the first.
        Some(Excerpt { before, value, after })
            if texts.contains(before) && texts.contains(after) =>
        {
            [before.as_str(), value, after]
        }
        Some(Excerpt { before, value, after }) if *contexts_left > 0 => {
            *contexts_left -= 1;
            [before.as_str(), value, after]
        }
        Some(Excerpt { value, .. }) => ["", value, ""],
        None => ["", description.href.as_deref().unwrap_or_default(), ""],
    };
    Some(PlaceRow::Described([
        numbering.get(description.finding.file)?,
        line as usize,
        column as usize,
        texts.index(description.help.as_deref().unwrap_or_default()),
        texts.index(&source_location(description).unwrap_or_default()),
        texts.index(before),
        texts.index(value),
        texts.index(after),
    ]))
}

/// Distinct texts, in the order in which they first occur.
#[derive(Default)]
struct Texts {
    list: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Texts {
    fn contains(&self, text: &str) -> bool {
        self.indices.contains_key(text)
    }

    fn index(&mut self, text: &str) -> usize {
        if let Some(&index) = self.indices.get(text) {
            return index;
        }
        self.indices.insert(text.to_owned(), self.list.len());
        self.list.push(plain(&text.replace('\t', " ")).into_owned());
        self.list.len() - 1
    }
}
