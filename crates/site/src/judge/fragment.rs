//! What a fragment names on one page (HTML §7.4.6.4), with the help of its generator's script.

use std::borrow::Cow;

use linkproof_extract::{AnchorSet, Format, Generator, Options, ScriptHints, decode, extract};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// The URL Standard's fragment percent-encode set.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

/// What is known of a fragment.
pub(crate) enum Landing<'a> {
    /// It lands on this anchor.
    Anchor(&'a str),
    /// It works without naming an anchor.
    Page,
    /// Only running the page's script would tell.
    Unknown,
}

/// Says of each fragment whether a page of another site has it, or may have it.
pub fn has_fragments(body: &[u8], content_type: &str, fragments: &[String]) -> Vec<bool> {
    let format = crate::Headers::from_iter([("content-type", content_type)])
        .format()
        .unwrap_or(Format::Html);
    let text = decode(body, format, Some(content_type)).text;
    let page = extract(&text, format, &Options::default()).unwrap_or_default();
    let has = |fragment: &String| {
        let name = without_directive(fragment);
        find(&page.targets, name).or_else(|| find(&page.targets, &user_content(name))).is_some()
            || without_anchor(name, true)
                .or_else(|| by_script(&page.targets, page.scripts, name))
                .is_some()
    };
    fragments.iter().map(has).collect()
}

/// The id that github.com and `rehype-sanitize` make of `name`.
pub(crate) fn user_content(name: &str) -> String {
    format!("user-content-{name}")
}

/// Whether neither the URL parser nor a text directive changes anything in `written`.
#[inline]
pub(crate) fn is_plain(written: &str) -> bool {
    const IS_PLAIN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b'!');
        while byte < b'~' {
            table[byte as usize] = !matches!(byte, b'"' | b'<' | b'>' | b'`');
            byte += 1;
        }
        table
    };
    written.bytes().fold(true, |all, byte| all & IS_PLAIN[usize::from(byte)])
}

/// A fragment as the URL parser writes it.
#[inline]
pub(crate) fn as_parsed(written: &str) -> Cow<'_, str> {
    if is_plain(written) {
        return Cow::Borrowed(written);
    }
    Cow::Owned(utf8_percent_encode(&written.replace(['\t', '\n', '\r'], ""), ESCAPED).to_string())
}

/// `fragment` without its text directive.
#[inline]
pub(crate) fn without_directive(fragment: &str) -> &str {
    let cut = memchr::memchr(b'~', fragment.as_bytes()).and_then(|_| fragment.split_once(":~:"));
    cut.map_or(fragment, |(name, _)| name)
}

pub(crate) fn decoded(fragment: &str) -> Cow<'_, str> {
    percent_decode_str(fragment).decode_utf8_lossy()
}

/// The anchor that a fragment names, given as it is written.
#[inline]
pub(crate) fn find_written<'a>(anchors: &'a AnchorSet, written: &str) -> Option<&'a str> {
    if is_plain(written) { find_name(anchors, written) } else { find(anchors, &as_parsed(written)) }
}

/// The anchor that a parsed fragment names.
pub(crate) fn find<'a>(anchors: &'a AnchorSet, fragment: &str) -> Option<&'a str> {
    find_name(anchors, without_directive(fragment))
}

/// The anchor that is `name` as it stands, or else percent-decoded.
#[inline]
fn find_name<'a>(anchors: &'a AnchorSet, name: &str) -> Option<&'a str> {
    anchors.get(name).or_else(|| name.contains('%').then(|| anchors.get(&decoded(name)))?)
}

/// Where a browser goes for a fragment that names no anchor.
pub(crate) fn without_anchor(fragment: &str, is_page: bool) -> Option<Landing<'static>> {
    if fragment.is_empty() || (is_page && decoded(fragment).eq_ignore_ascii_case("top")) {
        return Some(Landing::Page);
    }
    let is_route = fragment.starts_with(['/', '!']);
    // SVG 2 §16.3.2.
    let is_view =
        !is_page && ["svgView(", "xywh=", "t="].iter().any(|view| fragment.starts_with(view));
    (is_route || is_view).then_some(Landing::Unknown)
}

/// Where a known generator's script takes a fragment that names no anchor.
pub(crate) fn by_script<'a>(
    anchors: &'a AnchorSet,
    scripts: ScriptHints,
    fragment: &str,
) -> Option<Landing<'a>> {
    const REDOC_SECTIONS: [&str; 4] = ["tag/", "operation/", "section/", "paths/"];
    match scripts.generator? {
        Generator::Rustdoc => rustdoc(anchors, scripts, fragment),
        Generator::Material => material(anchors, fragment),
        Generator::Redoc => REDOC_SECTIONS
            .iter()
            .any(|start| fragment.starts_with(start))
            .then_some(Landing::Unknown),
    }
}

fn rustdoc<'a>(
    anchors: &'a AnchorSet,
    scripts: ScriptHints,
    fragment: &str,
) -> Option<Landing<'a>> {
    if let Some((from, to)) = fragment.split_once('-')
        && let (Ok(from), Ok(to)) = (from.parse::<u32>(), to.parse::<u32>())
    {
        return anchors.get(&from.min(to).to_string()).map(Landing::Anchor);
    }
    if let Some((block, item)) = fragment.split_once('/').filter(|_| fragment.starts_with("impl-"))
        && find(anchors, block).is_some()
        && let Some(item) = find(anchors, item)
    {
        return Some(Landing::Anchor(item));
    }
    let is_item = ["method.", "impl-", "associatedtype.", "associatedconstant."]
        .iter()
        .any(|kind| fragment.starts_with(kind));
    (scripts.loads_type_impls && is_item).then_some(Landing::Unknown)
}

fn material<'a>(anchors: &'a AnchorSet, fragment: &str) -> Option<Landing<'a>> {
    if fragment.starts_with("__code_") && fragment.contains("_annotation_") {
        return Some(Landing::Unknown);
    }
    let (first_line, _) =
        fragment.split_once(':').filter(|_| fragment.starts_with("__codelineno-"))?;
    anchors.get(first_line).map(Landing::Anchor)
}
