//! What a URL's file name suggests about its content.

use std::path::Path;

use url::Url;

const PAGE_EXTENSIONS: [&str; 7] = ["html", "htm", "xhtml", "php", "asp", "aspx", "jsp"];

/// Whether the name has an extension that pages do not have. It is only a guess.
pub(crate) fn names_a_download(url: &Url) -> bool {
    let extension = Path::new(url.path()).extension();
    extension.is_some_and(|it| !PAGE_EXTENSIONS.iter().any(|page| it.eq_ignore_ascii_case(page)))
}
