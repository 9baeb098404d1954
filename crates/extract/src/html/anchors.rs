//! A page's distinct anchor names, and those that repeat or clash.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::{Anchor, AnchorSet, Remark, RemarkKind};

pub(super) fn index(anchors: &[Anchor<'_>], remarks: &mut Vec<Remark>) -> AnchorSet {
    let mut names = AnchorSet::with_capacity(
        anchors.len(),
        anchors.iter().map(|anchor| anchor.name.len()).sum(),
    );
    // Names in lower case are found in `names` itself.
    let mut first_spellings: HashMap<String, &str> = HashMap::default();
    for Anchor { name, span, .. } in anchors {
        let mut remark = |kind| remarks.push(Remark { kind, span: *span });
        if !names.insert(name) {
            remark(RemarkKind::DuplicateAnchor((**name).into()));
            continue;
        }
        let earlier = match lower_case(name) {
            Cow::Borrowed(_) => first_spellings.get(&**name).map(|&earlier| earlier.into()),
            Cow::Owned(lower) => match first_spellings.get(&lower) {
                Some(&earlier) => Some(earlier.into()),
                None if names.contains(&lower) => Some(lower.into()),
                None => first_spellings.insert(lower, name).map(Into::into),
            },
        };
        if let Some(earlier) = earlier {
            remark(RemarkKind::CaseClash((**name).into(), earlier));
        }
    }
    names
}

fn lower_case(name: &str) -> Cow<'_, str> {
    if !name.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
        return Cow::Borrowed(name);
    }
    Some(name.to_lowercase()).filter(|lower| lower != name).map_or(Cow::Borrowed(name), Cow::Owned)
}
