//! Converts between the forms of a path: as requested, decoded, and on the server's disk.

use std::borrow::Cow;

use linkproof_files::{SiteUrl, decoded_path, encoded_path};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

pub(super) const HTACCESS: &str = ".htaccess";
/// Stands in for the directory on the server's disk that holds the origin's files.
pub(super) const DOCUMENT_ROOT: &str = "/DOCUMENT_ROOT";
/// A file name that no site has. A rule that matches it is taken to match every name.
pub(super) const ANY_NAME: &str = "linkproof-any-name";
/// Twice the longest request line. Apache gives up on a rewritten path that is longer.
pub(super) const MAX_PATH_BYTES: usize = 16_380;

const ESCAPED_IN_LOCATIONS: &AsciiSet = &{
    let (mut escaped, mut kept) = (NON_ALPHANUMERIC.remove(b'/'), b"$-_.+!*'(),:;@&=~".as_slice());
    while let [byte, rest @ ..] = kept {
        (escaped, kept) = (escaped.remove(*byte), rest);
    }
    escaped
};

/// The URL that names the file at `path` from the site's root.
pub(super) fn url_naming(site_url: &SiteUrl, path: &[u8]) -> Option<Url> {
    site_url.root().join(&["./", &encoded_path(path)].concat()).ok()
}

/// Makes a decoded URL path relative to the site's root, or gives `None` if it is outside the site.
pub(super) fn path_in_site<'a>(site_url: &SiteUrl, path: &'a str) -> Option<Cow<'a, str>> {
    if site_url.root().path() == "/" {
        return Some(Cow::Borrowed(path.trim_start_matches('/')));
    }
    let encoded = encoded_path(path.as_bytes());
    Some(Cow::Owned(decoded_path(&site_url.served_path(&encoded)?).into_owned()))
}

/// The site's origin, as a visitor who uses HTTPS sees it.
pub(super) fn origin(site_url: &SiteUrl) -> String {
    format!("https://{}", site_url.root().authority())
}

pub(super) fn escaped(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED_IN_LOCATIONS).to_string()
}

/// Decodes a requested path, and removes doubled slashes and dot segments. Gives `None` for a bare
/// `%`, an escaped slash or a path that climbs above the root, which Apache refuses.
pub(super) fn normalized(path: &str) -> Option<Vec<u8>> {
    let is_escape = |rest: &str| {
        let digits = rest.as_bytes().first_chunk::<2>();
        digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
    };
    if !path.split('%').skip(1).all(is_escape) {
        return None;
    }
    let mut normal = Vec::with_capacity(path.len());
    normal.push(b'/');
    let mut segments = path.split('/').peekable();
    while let Some(segment) = segments.next() {
        let name = Cow::from(percent_decode_str(segment));
        match &name[..] {
            b"" | b"." => {}
            b".." => {
                normal.pop();
                normal.truncate(memchr::memrchr(b'/', &normal)? + 1);
            }
            _ if name.contains(&b'/') => return None,
            _ => {
                normal.extend_from_slice(&name);
                normal.extend(segments.peek().map(|_| b'/'));
            }
        }
    }
    Some(normal)
}

pub(super) fn with_single_slashes(path: &str) -> String {
    let mut characters: Vec<_> = path.chars().collect();
    characters.dedup_by(|next, previous| *next == '/' && *previous == '/');
    characters.into_iter().collect()
}

/// Whether `target` starts with a scheme.
pub(super) fn has_scheme(target: &str) -> bool {
    let is_in_scheme = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    let scheme = target.split_once(':').map(|(scheme, _)| scheme);
    scheme.is_some_and(|scheme| !scheme.is_empty() && scheme.bytes().all(is_in_scheme))
}

/// `url` with the query, if that is not empty.
pub(super) fn with_query(url: String, query: &str) -> String {
    if query.is_empty() { url } else { format!("{url}?{query}") }
}
