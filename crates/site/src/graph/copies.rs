//! Finds the files that are probably copies of each other. Each version of a site's documentation
//! repeats most of its style sheets and drawings, and one parse can serve them all.

use std::collections::BTreeMap;

use linkproof_extract::Format;
use rayon::prelude::*;

use crate::files::FileId;
use crate::source::Source;
use crate::url::path::split_name;

/// Each set of sheets or SVG files in `documents` that share their name and size, in order.
pub(super) fn likely_copies(
    source: &dyn Source,
    documents: &[(FileId, Format)],
) -> Vec<(Vec<FileId>, Format)> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(file, format) in documents {
        if matches!(format, Format::Css | Format::Svg) {
            let name = split_name(&source.path(file)).1.to_owned();
            by_name.entry((name, format)).or_default().push(file);
        }
    }
    by_name.retain(|_, namesakes| namesakes.len() > 1);
    let sets = by_name.into_par_iter().flat_map_iter(|((_, format), namesakes)| {
        let mut by_size: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in namesakes {
            by_size.entry(source.size(file)).or_default().push(file);
        }
        by_size.into_values().filter(|files| files.len() > 1).map(move |files| (files, format))
    });
    sets.collect()
}
