//! Fragments that name no anchor and work all the same, mostly through a generator's script.

use linkproof_extract::{Format, Generator, Role};

use super::fragment::{FragmentTargets, Landing};
use crate::graph::link::ResolvedLink;
use crate::graph::node::Node;

struct Quirk {
    pages: Pages,
    fragments: Fragments,
}

/// Where a quirk holds.
enum Pages {
    Any,
    Svg,
    Of(Generator),
    Where(fn(&FragmentTargets<'_>) -> bool),
}

/// The fragments that a quirk is about.
enum Fragments {
    /// Fragments that start with one of these are unchecked.
    UncheckedPrefixes(&'static [&'static str]),
    Resolved(fn(&FragmentTargets<'_>, &str) -> Option<Landing<'static>>),
}

use Fragments::{Resolved, UncheckedPrefixes};
use Generator::{Material, Redoc, Respec, Rustdoc};

/// The first row that knows a fragment decides. `docs/hosts.md` lists them for users.
const QUIRKS: &[Quirk] = &[
    // The routes of a single-page application.
    Quirk { pages: Pages::Any, fragments: UncheckedPrefixes(&["/", "!"]) },
    // SVG 2 §16.3.2.
    Quirk { pages: Pages::Svg, fragments: UncheckedPrefixes(&["svgView(", "xywh=", "t="]) },
    Quirk { pages: Pages::Of(Rustdoc), fragments: Resolved(rustdoc_line_range) },
    Quirk { pages: Pages::Of(Rustdoc), fragments: Resolved(rustdoc_item_of_impl) },
    Quirk {
        pages: Pages::Where(|page| page.scripts.loads_type_impls),
        fragments: UncheckedPrefixes(&[
            "method.",
            "impl-",
            "associatedtype.",
            "associatedconstant.",
        ]),
    },
    Quirk { pages: Pages::Of(Material), fragments: Resolved(material_annotation) },
    Quirk { pages: Pages::Of(Material), fragments: Resolved(material_line_range) },
    Quirk {
        pages: Pages::Of(Redoc),
        fragments: UncheckedPrefixes(&["tag/", "operation/", "section/", "paths/"]),
    },
    // Its script gives every heading and definition an id.
    Quirk { pages: Pages::Of(Respec), fragments: UncheckedPrefixes(&[""]) },
    Quirk { pages: Pages::Any, fragments: Resolved(sanitised_id) },
    Quirk { pages: Pages::Where(|page| page.scripts.has_script), fragments: Resolved(parameters) },
    Quirk {
        pages: Pages::Where(|page| page.scripts.only_redirects),
        fragments: UncheckedPrefixes(&[""]),
    },
];

/// Whether `link` does its job though `target` has no anchor `name`.
pub(super) fn needs_no_anchor(link: &ResolvedLink<'_>, target: &Node, name: &str) -> bool {
    let is_hyperlink_in_page = link.is_within_document() && link.role == Role::Hyperlink;
    // These close a `:target` dialog without scrolling.
    let is_no_op = is_hyperlink_in_page && matches!(name, "_" | "0");
    // The picture shows all the same. Style sheets select on such a fragment, as in `a.svg#only-dark`.
    let shows_picture = target.format == Format::Svg
        && !link.is_within_document()
        && !matches!(link.role, Role::SvgUse | Role::SvgReference);
    is_no_op || shows_picture || target.rare_facts().template_anchors.contains(name)
}

pub(super) fn look_up(page: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    let holds = |quirk: &&Quirk| match quirk.pages {
        Pages::Any => true,
        Pages::Svg => !page.is_page,
        Pages::Of(generator) => page.scripts.generator == Some(generator),
        Pages::Where(condition) => condition(page),
    };
    QUIRKS.iter().filter(holds).find_map(|quirk| match quirk.fragments {
        UncheckedPrefixes(prefixes) => {
            prefixes.iter().any(|prefix| name.starts_with(prefix)).then_some(Landing::Unknown)
        }
        Resolved(resolve) => resolve(page, name),
    })
}

/// `12-34`
fn rustdoc_line_range(page: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    let (from, to) = name.split_once('-')?;
    let first = u32::min(from.parse().ok()?, to.parse().ok()?);
    page.anchor(&first.to_string()).map(Landing::Anchor)
}

/// `impl-X/method.y`
fn rustdoc_item_of_impl(page: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    let (block, item) = name.split_once('/')?;
    if !block.starts_with("impl-") || page.anchor(block).is_none() {
        return None;
    }
    page.anchor(item).map(Landing::Anchor)
}

/// `__code_0_annotation_1`
fn material_annotation(_: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    (name.starts_with("__code_") && name.contains("_annotation_")).then_some(Landing::Unknown)
}

/// `__codelineno-0-2:4`
fn material_line_range(page: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    let (first_line, _) = name.split_once(':')?;
    if !first_line.starts_with("__codelineno-") {
        return None;
    }
    page.anchor(first_line).map(Landing::Anchor)
}

/// `page=2&zoom=80`, but neither `operator==` nor `operator=(T)` nor `s?tab=2`.
fn parameters(_: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    let is_word = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && key
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.'))
    };
    let is_parameter = |pair: &str| {
        pair.split_once('=').is_some_and(|(key, value)| {
            is_word(key) && !value.is_empty() && !value.starts_with(['=', '('])
        })
    };
    name.split('&').all(is_parameter).then_some(Landing::Unknown)
}

/// The prefix that github.com and `rehype-sanitize` give to ids.
pub(super) const USER_CONTENT: &str = "user-content-";

fn sanitised_id(page: &FragmentTargets<'_>, name: &str) -> Option<Landing<'static>> {
    let anchor = page.anchor(&format!("{USER_CONTENT}{name}"))?;
    (page.has_user_content_script)().then_some(Landing::Anchor(anchor))
}
