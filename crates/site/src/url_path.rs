//! Between the path of a URL and that of a file.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

/// What the URL parser escapes in a path, and what would be read as something else there.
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

/// The URL path that names the file at `path`.
pub fn encoded_path(path: &[u8]) -> Cow<'_, str> {
    percent_encode(path, IN_FILE_NAMES).into()
}

/// The file path that a URL path names, for showing and comparing.
pub fn decoded_path(path: &str) -> Cow<'_, str> {
    percent_decode_str(path).decode_utf8_lossy()
}

/// One spelling for all the ways to escape a path, with doubled slashes merged.
pub(crate) fn canonical_path(path: &str) -> String {
    encoded_path(&file_path(path)).into_owned()
}

/// The bytes of the file path that a URL path names, with doubled slashes merged.
pub(crate) fn file_path(path: &str) -> Vec<u8> {
    let mut bytes = Cow::from(percent_decode_str(path)).into_owned();
    bytes.dedup_by(|next, previous| *next == b'/' && *previous == b'/');
    bytes
}
