//! Finds URLs in running text (GFM §6.9), which pulldown-cmark does not link.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use url::Url;

/// The bare URLs of one file, which are asked for in order.
#[derive(Default)]
pub(super) struct BareUrls<'a> {
    text: &'a str,
    /// The offset of each `://` and `www.` that is still ahead, the last one first.
    marks: Vec<usize>,
    /// The end of the text that was last scanned as a URL.
    scanned: usize,
}

impl<'a> BareUrls<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let find = |mark| memmem::find_iter(text.as_bytes(), mark);
        let mut marks: Vec<_> = find("://").chain(find("www.")).collect();
        marks.sort_unstable_by(|left, right| right.cmp(left));
        Self { text, marks, scanned: 0 }
    }

    /// Whether a URL may start in `range`.
    pub(super) fn may_start_in(&self, range: Range<usize>) -> bool {
        let before_end = self.marks.partition_point(|&mark| mark >= range.end);
        self.marks.get(before_end).is_some_and(|&mark| mark >= range.start)
    }

    /// The next URL that starts in the plain text at `run`, with its range. It can reach past the
    /// run, since `_` and `*` in a URL are no emphasis. In a table it ends with its cell.
    pub(super) fn next_in(
        &mut self,
        run: &Range<usize>,
        block_end: usize,
    ) -> Option<(Cow<'a, str>, Range<usize>)> {
        while let Some(mark) = self.marks.pop_if(|mark| *mark < run.end) {
            if mark < run.start.max(self.scanned) {
                continue;
            }
            let Some((start, host)) = self.start_and_host(mark) else { continue };
            let Some(rest) = self.text.get(host..block_end) else { continue };
            if !rest.starts_with(char::is_alphanumeric) {
                continue;
            }
            let length = rest.bytes().position(|byte| byte == b'<' || byte.is_ascii_whitespace());
            self.scanned = host + length.unwrap_or(rest.len());
            let written = without_trailing_punctuation(&self.text[start..self.scanned]);
            let href: Cow<'_, str> =
                if start == host { format!("http://{written}").into() } else { written.into() };
            // Nothing inside brackets is linked, as in `[see https://example.org]`.
            let is_in_brackets = written.contains(']') && !written.contains('[');
            // Text such as `http://HOST:PORT/` is an example, which its author never made a link.
            if !is_in_brackets
                && written.len() > (host - start).max("www.".len())
                && has_valid_host(&href, &self.text[host..start + written.len()])
            {
                return Some((href, start..start + written.len()));
            }
        }
        None
    }

    /// The offsets of a URL and of its host, if one can start at `mark`.
    fn start_and_host(&self, mark: usize) -> Option<(usize, usize)> {
        let (before, after) = self.text.split_at(mark);
        if after.starts_with('w') {
            let is_boundary = |last: char| last.is_ascii_whitespace() || "*_~(".contains(last);
            return before.chars().next_back().is_none_or(is_boundary).then_some((mark, mark));
        }
        let start = before.trim_end_matches(|last: char| last.is_ascii_alphabetic()).len();
        let is_scheme = |scheme: &&str| before[start..].eq_ignore_ascii_case(scheme);
        ["http", "https", "ftp"].iter().any(is_scheme).then_some((start, mark + "://".len()))
    }
}

/// Whether the URL `href` parses, and GFM accepts its host. `from_host` is its text from the host on.
fn has_valid_host(href: &str, from_host: &str) -> bool {
    // Most hosts are plain names, and parsing takes time.
    let after_name =
        from_host.trim_start_matches(|next: char| next.is_ascii_alphabetic() || next == '.');
    let is_valid = |host: &str| host.rsplit('.').take(2).all(|label| !label.contains('_'));
    after_name.starts_with('/')
        || Url::parse(href).is_ok_and(|url| url.host_str().is_some_and(is_valid))
}

fn without_trailing_punctuation(mut url: &str) -> &str {
    let mut unopened = url.matches(')').count().saturating_sub(url.matches('(').count());
    loop {
        url = url.trim_end_matches(['?', '!', '.', ',', ':', '*', '_', '~', '\'', '"']);
        if let Some(rest) = url.strip_suffix(';') {
            // A character reference such as `&nbsp;` goes as a whole.
            let before_name = rest.trim_end_matches(|last: char| last.is_ascii_alphabetic());
            let has_name = before_name.len() < rest.len();
            url = before_name.strip_suffix('&').filter(|_| has_name).unwrap_or(rest);
        } else if let Some(rest) = url.strip_suffix(')').filter(|_| unopened > 0) {
            (url, unopened) = (rest, unopened - 1);
        } else {
            return url;
        }
    }
}
