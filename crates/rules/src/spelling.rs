//! Names that are a slip of the hand apart.

const LONGEST_SEARCHED_NAME: usize = 200;

/// The one name among `known` that is a slip of the hand away from `wanted`.
pub fn nearest<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = match wanted.chars().count() {
        0..=2 | LONGEST_SEARCHED_NAME.. => return None,
        3..=7 => 1,
        _ => 2,
    };
    // `v2` for `v3`, or one numbered section for the next, is another thing and not a slip.
    let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let near = known.filter(|name| name.len().abs_diff(wanted.len()) <= allowed && *name != wanted);
    let mut near: Vec<_> = near
        .map(|name| (strsim::osa_distance(wanted, name), name))
        .filter(|&(distance, name)| distance <= allowed && digits(name) == digits(wanted))
        .collect();
    near.sort_unstable();
    near.dedup();
    let best = near.first()?.0;
    only(near.into_iter().take_while(|&(distance, _)| distance == best)).map(|(_, name)| name)
}

/// The item, if there is exactly one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
