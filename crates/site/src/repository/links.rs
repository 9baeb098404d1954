//! Changes the base of the links that a forge does not resolve as a browser would.

use linkproof_extract::{Link, LinkBase, Role};
use linkproof_files::{LinkForm, ParsedPage, encoded_path, file_path, is_local};
use linkproof_project::Remote;
use url::Url;

use super::tree::Tree;
use crate::wording::up_to;

/// Stands for the start of a file's URL on the forge, in findings that must read the same in a
/// fork and on every branch.
const ANY_REPOSITORY: &str = "/OWNER/REPO/blob/BRANCH/";

/// Adjusts the links of `page`, whose file is at `path`.
pub(super) fn adjust(page: &mut ParsedPage<'_>, path: &[u8], tree: &Tree, origin: Option<&Remote>) {
    let (Some(url), document) = (&page.url, &mut page.document) else { return };
    let find =
        |base: &Url, link: &Link<'_>| tree.find(&file_path(base.join(&link.href).ok()?.path()));
    let depth = memchr::memchr_iter(b'/', path).count();
    let path_text = String::from_utf8_lossy(path);
    // The URL of a page of the project, if its server is known.
    let on_forge = |page: &str| {
        let Remote { host, owner, name, .. } = origin.filter(|remote| remote.host.contains('.'))?;
        Some(format!("https://{host}/{owner}/{name}/{page}"))
    };
    for link in &mut document.links {
        let (depth, from_root) = match LinkForm::of(&link.href) {
            LinkForm::PageRelative => (depth, false),
            LinkForm::RootRelative => (0, true),
            _ => continue,
        };
        let written = up_to(&link.href, *b"?#");
        let spare = if tree.rules.climbs_above_root { spare_steps(written, depth) } else { 0 };
        let base = if (tree.rules.is_template_link)(&path_text, written)
            && find(url, link).is_none()
        {
            on_forge("issues/new")
        } else if spare > 0 {
            // A link that names a file but for its spare steps is a mistake. Any other leads to
            // the forge's own pages, such as `../../issues`, or to another branch or repository.
            let is_file = |file| tree.files.path(file).ends_with(last_segment(written).as_slice());
            let is_mistake = spare < ANY_REPOSITORY.matches('/').count() - 1
                && find(url, link).is_some_and(|file| is_file(file) && tree.has_content(file));
            let start = if from_root { String::new() } else { encoded_path(path).to_string() };
            if from_root {
                // The forge puts the branch's URL before `/../../issues`, so it is a relative link.
                link.href = format!(".{}", link.href).into();
            }
            if is_mistake {
                Some([ANY_REPOSITORY, &start].concat())
            } else {
                on_forge(&format!("blob/HEAD/{start}"))
            }
        } else if tree.rules.retries_from_root
            && !from_root
            && !written.is_empty()
            && find(url, link).is_none()
            && url.join("/").is_ok_and(|root| find(&root, link).is_some())
        {
            Some("/".to_owned())
        } else {
            continue;
        };
        let Some(base) = base else {
            link.role = Role::Unchecked;
            continue;
        };
        let bases = &mut document.local_bases;
        let index = bases.iter().position(|known| *known == base).unwrap_or_else(|| {
            bases.push(base);
            bases.len() - 1
        });
        link.base = LinkBase::Local(index as u32);
    }
}

/// Marks as unchecked each link like the `http://localhost:3000` that a README tells its readers to open.
pub(super) fn skip_tutorial_addresses(links: &mut [Link<'_>]) {
    for link in links.iter_mut().filter(|link| is_tutorial_address(link)) {
        link.role = Role::Unchecked;
    }
}

/// The number of levels by which `path` climbs above the root, from a directory at `depth`.
fn spare_steps(path: &str, mut depth: usize) -> usize {
    let mut spare = 0;
    for segment in path.trim_start_matches('/').split('/') {
        match segment {
            ".." if depth == 0 => spare += 1,
            ".." => depth -= 1,
            "." => {}
            _ => depth += 1,
        }
    }
    spare
}

/// The decoded last segment of `path`, with its slash if it names a directory that way.
fn last_segment(path: &str) -> Vec<u8> {
    let start = path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
    file_path(&path[start..])
}

fn is_tutorial_address(link: &Link<'_>) -> bool {
    let after_scheme = link.href.strip_prefix("https://").or(link.href.strip_prefix("http://"));
    let Some(rest) = after_scheme else { return false };
    // Parsing takes time, and most hosts are plainly not local.
    let may_be_local =
        rest.starts_with(['0', '1', '[']) || up_to(rest, *b"/").contains("localhost");
    link.role == Role::Hyperlink
        && may_be_local
        && Url::parse(&link.href).is_ok_and(|url| is_local(&url))
}
