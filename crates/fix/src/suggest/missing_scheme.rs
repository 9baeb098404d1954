//! Recognises a host or an email address that was written without `https://` or `mailto:`, or with
//! only a part of that.
//!
//! This is always a guess, since `socket.io/socket.io.js` can just as well be a file of the site.

use linkproof_site::up_to;

const HOST_ENDINGS: [&str; 8] = [".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".info"];
const FILE_EXTENSIONS: [&str; 5] = ["js", "ts", "md", "gz", "xz"];

/// The scheme that `href` seems to lack.
pub(crate) fn missing_scheme(href: &str) -> Option<&'static str> {
    let first = up_to(href, *b"/?#");
    if first.contains(':') {
        return None;
    }
    match first.split_once('@') {
        Some((local, domain)) => {
            (could_be_host(domain) && !local.is_empty() && !href.contains('/')).then_some("mailto:")
        }
        None => is_host(first).then_some("https://"),
    }
}

/// Corrects `https:example.org` or `https:/example.org`. A browser takes those for paths on a page
/// that has the same scheme.
pub(super) fn with_missing_slashes(href: &str) -> Option<String> {
    let (scheme, rest) = href.split_once(':').filter(|(_, rest)| !rest.starts_with("//"))?;
    let rest = rest.trim_start_matches('/');
    let is_web = ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known));
    (is_web && could_be_host(up_to(rest, *b":/?#"))).then(|| format!("{scheme}://{rest}"))
}

/// After a scheme or an `@`, a country code is evidence enough.
fn could_be_host(name: &str) -> bool {
    is_host(name) || has_country_code(name)
}

fn is_host(name: &str) -> bool {
    let is_www = name.strip_prefix("www.").is_some_and(|rest| rest.contains('.'));
    !name.starts_with('.') && (is_www || HOST_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

fn has_country_code(domain: &str) -> bool {
    let Some((_, ending)) = domain.rsplit_once('.') else { return false };
    // `logo@2x.ai` is an image.
    let is_scale = domain.starts_with(|c: char| c.is_ascii_digit());
    !is_scale && ending.len() == 2 && !FILE_EXTENSIONS.contains(&ending)
}
