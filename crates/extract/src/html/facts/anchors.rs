//! A page's distinct anchor names, and those that repeat or clash.

use foldhash::{HashMap, HashMapExt};

use crate::anchor_set::split_names;
use crate::{Anchor, AnchorSet, Remark, RemarkKind};

pub(super) fn index(anchors: &[Anchor<'_>], remarks: &mut Vec<Remark>) -> AnchorSet {
    let mut distinct = Vec::with_capacity(anchors.len());
    let names = AnchorSet::new(
        anchors,
        |anchor| &anchor.name,
        |anchor, is_new| {
            if is_new {
                distinct.push(anchor);
            } else {
                let kind = RemarkKind::DuplicateAnchor((*anchor.name).into());
                remarks.push(Remark { kind, span: anchor.span });
            }
        },
    );
    find_clashes(&distinct, names.joined(), remarks);
    names
}

/// `joined` is the names of `anchors`, a byte apart. Folding them at once is far faster.
fn find_clashes(anchors: &[&Anchor<'_>], joined: &str, remarks: &mut Vec<Remark>) {
    // The NUL after each name ends a word, so a final sigma folds as it would in its name alone.
    let folded =
        if joined.is_ascii() { joined.to_ascii_lowercase() } else { joined.to_lowercase() };
    if folded == joined {
        return;
    }
    let mut first_spellings = HashMap::with_capacity(anchors.len());
    for (own, Anchor { name, span, .. }) in split_names(&folded).zip(anchors) {
        let first = *first_spellings.entry(own).or_insert(name);
        if !std::ptr::eq(first, name) {
            let kind = RemarkKind::CaseClash((**name).into(), (**first).into());
            remarks.push(Remark { kind, span: *span });
        }
    }
}
