//! The `content` of `<meta http-equiv=refresh>` (HTML §4.2.5.3).

/// A refresh that a browser obeys.
#[derive(Debug, PartialEq)]
pub(crate) struct Directive<'a> {
    pub(crate) instant: bool,
    /// Empty for a reload.
    pub(crate) url: &'a str,
}

pub(crate) fn parse(content: &str) -> Option<Directive<'_>> {
    let content = content.trim_ascii_start();
    let rest = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let separated =
        rest.chars().next().is_none_or(|c| matches!(c, ';' | ',') || c.is_ascii_whitespace());
    if rest.len() == content.len() || !separated {
        return None;
    }
    let instant = content.bytes().take_while(u8::is_ascii_digit).all(|digit| digit == b'0');
    let rest = rest.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let url = unquoted(after_url_label(rest).unwrap_or(rest));
    Some(Directive { instant, url })
}

fn after_url_label(text: &str) -> Option<&str> {
    let (_, rest) =
        text.split_at_checked(3).filter(|(word, _)| word.eq_ignore_ascii_case("url"))?;
    Some(rest.trim_ascii_start().strip_prefix('=')?.trim_ascii_start())
}

fn unquoted(text: &str) -> &str {
    match text.chars().next() {
        Some(quote @ ('\'' | '"')) => text[1..].split(quote).next().unwrap_or_default(),
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_the_delay_and_the_url() {
        for (content, want) in [
            ("0;url=a", Some((true, "a"))),
            (" 0.9 , URL = 'a b'c", Some((true, "a b"))),
            ("5 \"a", Some((false, "a"))),
            (".5; a", Some((true, "a"))),
            ("0; url a", Some((true, "url a"))),
            ("30", Some((false, ""))),
            ("1url=a", None),
            ("-1; url=a", None),
            ("url=a", None),
        ] {
            let found = super::parse(content).map(|refresh| (refresh.instant, refresh.url));
            assert_eq!(found, want, "{content}");
        }
    }
}
