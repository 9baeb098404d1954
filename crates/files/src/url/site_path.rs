//! The one definition of which paths name the same page.

/// The extensions of files that a browser shows as pages.
pub const PAGE_EXTENSIONS: [&str; 4] = ["html", "htm", "shtml", "xhtml"];

/// The decoded path of a URL or of a file, from the site's root.
///
/// Hosts and generators spell one page in several ways, such as `a/b`, `a/b/`, `a/b.html` and
/// `a/b/index.html`. This type compares such spellings. Only a host knows which of them work.
#[derive(Clone, Copy, Debug)]
pub struct SitePath<'a> {
    path: &'a str,
    index_files: &'a [String],
}

impl<'a> SitePath<'a> {
    /// `index_files` are the host's names for a directory's page. `index.html`, and `index` with
    /// any other page extension, count without being listed.
    pub fn new(path: &'a str, index_files: &'a [String]) -> Self {
        Self { path, index_files }
    }

    /// The part that all spellings share: `a/b` for `a/b.htm`, `a/b/` and `a/b/index.html`.
    pub fn page_name(self) -> &'a str {
        self.index_directory().unwrap_or(self.without_page_extension()).trim_end_matches('/')
    }

    /// Whether `other` is a spelling of the same page.
    pub fn is_same_page(self, other: &str) -> bool {
        self.page_name() == SitePath::new(other, self.index_files).page_name()
    }

    /// The directory whose index file this path names. It is empty or ends in `/`.
    pub fn index_directory(self) -> Option<&'a str> {
        let (directory, name) = super::path::split_name(self.path);
        let is_index = self.index_files.iter().any(|index| index == name)
            || (self.page_extension().is_some()
                && self.without_page_extension()[directory.len()..] == *"index");
        is_index.then_some(directory)
    }

    /// The path's extension without its dot, if it is one of [`PAGE_EXTENSIONS`] in any case.
    pub fn page_extension(self) -> Option<&'a str> {
        let dot = self.path.bytes().rposition(|byte| byte == b'.')?;
        let extension = &self.path[dot + 1..];
        PAGE_EXTENSIONS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension))
            .then_some(extension)
    }

    /// The files that some host would serve for this path, the likeliest first: the file of that
    /// name, a directory index, and then the name with a page extension.
    pub fn candidate_files(self) -> impl Iterator<Item = String> {
        let name = self.path.trim_end_matches('/');
        let slash = if name.is_empty() { "" } else { "/" };
        let indexes = self.index_files.iter().map(move |index| [name, slash, index].concat());
        let pages = PAGE_EXTENSIONS.iter().map(move |extension| [name, ".", extension].concat());
        std::iter::once(self.path.to_owned()).chain(indexes).chain(pages)
    }

    fn without_page_extension(self) -> &'a str {
        let length = self.page_extension().map_or(0, |extension| extension.len() + ".".len());
        &self.path[..self.path.len() - length]
    }
}

#[cfg(test)]
mod tests {
    use super::SitePath;

    #[test]
    fn the_spellings_of_a_page_have_one_name() {
        let index_files = ["default.aspx".to_owned()];
        let name = |path| SitePath::new(path, &index_files).page_name();
        for path in ["a/b", "a/b/", "a/b.html", "a/b.HTM", "a/b/index.htm", "a/b/default.aspx"] {
            assert_eq!(name(path), "a/b", "{path}");
        }
        assert_eq!(name("index.html"), "");
        for path in ["a/b.pdf", "a/index", "a/index.js", "a.html/b"] {
            assert_eq!(name(path), path);
        }
        assert_eq!(name("a/reindex.html"), "a/reindex");
    }
}
