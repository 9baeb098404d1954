//! The URLs of a `srcset` attribute (HTML §4.8.4.3.10).

use crate::byte_search::word_end;

/// Each image candidate's URL. A URL may hold commas; only white space ends it.
pub(crate) fn urls(value: &str) -> impl Iterator<Item = &str> {
    let mut rest = value;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let (url, after) = rest.split_at(word_end(rest.as_bytes(), 0, []));
        rest = if url.ends_with(',') { after } else { after_descriptors(after) };
        Some(url.trim_end_matches(',')).filter(|url| !url.is_empty())
    })
}

fn after_descriptors(text: &str) -> &str {
    let mut in_parentheses = false;
    let end = text.bytes().position(|byte| {
        in_parentheses = byte == b'(' || (in_parentheses && byte != b')');
        byte == b',' && !in_parentheses
    });
    &text[end.unwrap_or(text.len())..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn splits_as_the_standard_does() {
        for (value, want) in [
            ("a.png 1x,b.png 2x", &["a.png", "b.png"][..]),
            ("a.png, b.png", &["a.png", "b.png"]),
            ("a.png,b.png", &["a.png,b.png"]),
            (" ,, w_9,h_9.png 9w ,\n", &["w_9,h_9.png"]),
            ("a.png (x, y), b.png", &["a.png", "b.png"]),
            ("", &[]),
        ] {
            assert_eq!(super::urls(value).collect::<Vec<_>>(), want, "{value}");
        }
    }
}
