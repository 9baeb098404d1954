//! Recognises a sign-in page that stands in the site's place, and would pass as a site of one page.

use std::sync::LazyLock;

use regex::bytes::Regex;
use url::Url;

use super::byte_regex;
use super::catch_all::CatchAll;
use super::fetcher::page_key;
use super::seeds::StartPage;

/// A page with a password field and more hyperlinks than this has content of its own.
const MAX_HYPERLINKS: usize = 10;

static SIGN_IN_PATH: LazyLock<Regex> =
    LazyLock::new(|| byte_regex(r"(?i)[/_.-](log[_-]?[io]n|sign[_-]?[io]n|sso)(\.\w+)?(/|$)"));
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

/// Whether asking for `requested` gave a sign-in page that the user did not ask for.
pub(super) fn blocks_start(requested: &Url, start: &StartPage, catch_alls: &[CatchAll]) -> bool {
    if SIGN_IN_PATH.is_match(requested.path().as_bytes()) {
        return false;
    }
    let key = page_key(&start.url);
    let has_sign_in_path = SIGN_IN_PATH.is_match(key.as_bytes());
    let content = AROUND_CONTENT.replace_all(&start.body, &b""[..]);
    let has_password_field = PASSWORD_FIELD.is_match(&content);
    let is_only_a_form =
        has_password_field && HYPERLINK.find_iter(&content).count() <= MAX_HYPERLINKS;

    if key == page_key(requested) {
        is_only_a_form && catch_alls.iter().any(CatchAll::serves_start_page)
    } else if catch_alls.iter().any(|catch_all| catch_all.redirects_to(&start.url)) {
        has_sign_in_path || (is_only_a_form && !LANGUAGE_PATH.is_match(key.as_bytes()))
    } else {
        has_sign_in_path && has_password_field
    }
}
