//! Guesses where a repository's directory went. One without a README has no text to be known by.

use foldhash::HashMap;
use linkproof_compare::Moves;
use linkproof_site::Graph;

/// For each old directory, the one that its pages moved to under their own names. That is `None` if
/// they went to several. An old path has no trailing slash, and a new one has.
pub(super) fn find<'a>(graph: &'a Graph, moves: &'a Moves) -> HashMap<&'a str, Option<&'a str>> {
    let mut directories = HashMap::default();
    for file in graph.files() {
        let Some(old) = moves.old_location(file) else { continue };
        let (old, new) = (&old.file_path, graph.site().path(file));
        for (slash, _) in old.match_indices('/') {
            if let Some(name) = new.strip_suffix(&old[slash..]) {
                let directory = &new[..=name.len()];
                let known = directories.entry(&old[..slash]).or_insert(Some(directory));
                known.take_if(|known| *known != directory);
            }
        }
    }
    directories
}
