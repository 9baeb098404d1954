//! Converts between the path of a URL and the path of a file.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

/// The characters that the URL parser escapes in a path, and those that have a meaning there.
const IN_FILE_NAMES: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'`')
    .add(b'{')
    .add(b'}')
    .add(b'^')
    .add(b'#')
    .add(b'?')
    .add(b'%')
    .add(b'\\');

/// Whether a relative path is unchanged by URL parsing and by percent-decoding.
pub fn is_plain_path(path: &str) -> bool {
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'.' | b'/' | b'_');
    let follows_slash = |(before, byte): (u8, u8)| (before == b'/') & matches!(byte, b'.' | b'/');
    let pairs = path.bytes().zip(path.bytes().skip(1));
    // Neither fold stops early, so that they compile to vector instructions.
    path.bytes().fold(true, |all, byte| all & is_plain(byte))
        && !path.starts_with(['.', '/'])
        && !pairs.fold(false, |any, pair| any | follows_slash(pair))
}

/// The URL path that names the file at `path`.
pub fn encoded_path(path: &[u8]) -> Cow<'_, str> {
    percent_encode(path, IN_FILE_NAMES).into()
}

/// The file path that a URL path names, for showing and comparing.
pub fn decoded_path(path: &str) -> Cow<'_, str> {
    percent_decode_str(path).decode_utf8_lossy()
}

/// A path's directory, with its `/`, and its last segment.
pub fn split_name(path: &str) -> (&str, &str) {
    // A name is too short for the search of `rfind` to pay.
    path.split_at(path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1))
}

/// Normalises the percent-encoding of a path, and merges doubled slashes.
pub fn canonical_path(path: &str) -> String {
    encoded_path(&file_path(path)).into_owned()
}

/// The bytes of the file path that a URL path names, with doubled slashes merged.
pub fn file_path(path: &str) -> Vec<u8> {
    let mut bytes = Cow::from(percent_decode_str(path)).into_owned();
    bytes.dedup_by(|next, previous| *next == b'/' && *previous == b'/');
    bytes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_plain_path_is_changed_by_neither_parsing_nor_decoding(path in "(a|a|-|/|\\.|%2e|\\\\|\\?| |é){0,6}") {
            if super::is_plain_path(&path) {
                let url = url::Url::parse(&format!("https://a.test/{path}")).unwrap();
                prop_assert_eq!(super::file_path(url.path()), format!("/{path}").into_bytes());
            }
        }
    }
}
