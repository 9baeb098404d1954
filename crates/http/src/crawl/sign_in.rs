//! Recognises a sign-in page that stands in the site's place, and would pass as a site of one page.

use std::sync::LazyLock;

use linkproof_site::ExternalPage;
use regex::bytes::Regex;
use url::Url;

use super::catch_all::{CatchAll, title};
use super::fetcher::page_key;
use super::seeds::StartPage;
use super::{Response, byte_regex};

/// A page with a sign-in form and more hyperlinks than this has content of its own.
const MAX_HYPERLINKS: usize = 10;

static SIGN_IN_PATH: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)[/_.-](log[_-]?[io]n|sign[_-]?[io]n|sso)(\.\w+)?(/|$)"));
/// Documentation uses these words too, so they count only on a page with a form.
static AUTH_PATH: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)/_?(o?auth2?|authenticate|authorize|sessions?)(/|$)"));
static SIGN_IN_TITLE: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)\b(log|sign)[ -]?[io]n\b"));
static FORM: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"(?i)<form\b"));
static LANGUAGE_PATH: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"/[a-z]{2}([_-]\w{2,4})?$"));
static PASSWORD_FIELD: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r#"(?i)<input\b[^>]*\btype\s*=\s*["']?password"#));
static HYPERLINK: LazyLock<Regex> = LazyLock::new(|| byte_regex(r"(?i)<a\s"));
/// The parts that an ordinary page may keep a sign-in form in.
static AROUND_CONTENT: LazyLock<Regex> = LazyLock::new(|| {
    let elements = ["header", "nav", "aside", "footer", "dialog", "template", "script"];
    let patterns = elements.map(|name| format!(r"<{name}\b.*?</{name}"));
    byte_regex(&format!("(?is)<!--.*?-->|{}", patterns.join("|")))
});

/// The sign-in page that asking for `requested` led to, if the user did not ask for one.
pub(super) fn page_in_the_way(
    requested: &Url,
    start: &StartPage,
    catch_alls: &[CatchAll],
) -> Option<Url> {
    if SIGN_IN_PATH.is_match(requested.path().as_bytes()) {
        return None;
    }
    if catch_alls.iter().any(CatchAll::serves_start_page)
        && let Some(target) = refresh_target(start)
        && SIGN_IN_PATH.is_match(target.path().as_bytes())
    {
        return Some(target);
    }
    is_sign_in_page(requested, start, catch_alls).then(|| start.url.clone())
}

/// Where a `<meta>` element or a `Refresh` header sends the visitor.
fn refresh_target(start: &StartPage) -> Option<Url> {
    let Some((_, Response::Document { headers, .. })) = start.hops.last() else { return None };
    Some(ExternalPage::read(&start.url, headers, &start.body).refresh()?.url.clone())
}

fn is_sign_in_page(requested: &Url, start: &StartPage, catch_alls: &[CatchAll]) -> bool {
    let key = page_key(&start.url);
    let has_sign_in_path = SIGN_IN_PATH.is_match(key.as_bytes());
    let content = AROUND_CONTENT.replace_all(&start.body, &b""[..]);
    let has_password_field = PASSWORD_FIELD.is_match(&content);
    // Single sign-on, and a form that asks for an address first, have no password field.
    let is_named_for_signing_in = SIGN_IN_TITLE.is_match(title(&start.body))
        || (key != page_key(requested) && AUTH_PATH.is_match(key.as_bytes()));
    let has_form = has_password_field || (is_named_for_signing_in && FORM.is_match(&content));
    let is_only_a_form = has_form && HYPERLINK.find_iter(&content).count() <= MAX_HYPERLINKS;

    if key == page_key(requested) {
        is_only_a_form && catch_alls.iter().any(CatchAll::serves_start_page)
    } else if catch_alls.iter().any(|catch_all| catch_all.redirects_to(&start.url)) {
        has_sign_in_path || (is_only_a_form && !LANGUAGE_PATH.is_match(key.as_bytes()))
    } else {
        has_sign_in_path && has_password_field
    }
}
