//! Recognises the absolute URLs that need no parsing, as most external links are.

/// The host of `url`, if that is an HTTP URL that the URL parser would write exactly as it is.
pub(super) fn host_of_plain_url(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    let is_in_host = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.');
    let (host, path) = rest.split_at(rest.bytes().take_while(is_in_host).count());
    let last_label = host.as_bytes().rsplit(|&byte| byte == b'.').next()?;
    // A host that ends in a number is an IP address, and Punycode can be invalid.
    let is_plain_host = last_label.first().is_some_and(u8::is_ascii_lowercase)
        && !host.as_bytes().array_windows().any(|start| start == b"xn--");
    let is_kept = |byte: u8| {
        byte.is_ascii_alphabetic()
            | matches!(byte, b'$'..=b'&' | b'('..=b';' | b'=' | b'?' | b'@' | b'_' | b'~')
    };
    let may_start_dot_segment =
        |[slash, next]: [u8; 2]| (slash == b'/') & matches!(next, b'.' | b'%');
    // Neither fold stops early, so that they compile to vector instructions.
    let is_plain_path = path.starts_with('/')
        && path.bytes().fold(true, |all, byte| all & is_kept(byte))
        && !path
            .as_bytes()
            .array_windows()
            .fold(false, |any, &pair| any | may_start_dot_segment(pair));
    (is_plain_host && is_plain_path).then_some(host)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use url::Url;

    use super::host_of_plain_url;
    use crate::{SiteUrl, is_local};

    #[test]
    fn each_character_of_a_plain_url_is_kept_by_the_parser() {
        let forms =
            ["https://a@b.c/", "https://a.@/", "http://a.b/@", "http://a.b/c@d", "http://a.b/?@"];
        let mut plain = 0;
        for (character, form) in ('\0'..='\u{100}').flat_map(|one| forms.map(|form| (one, form))) {
            let text = form.replace('@', &character.to_string());
            if let Some(host) = host_of_plain_url(&text) {
                let url = Url::parse(&text).unwrap();
                assert_eq!((url.as_str(), url.domain()), (&*text, Some(host)));
                plain += 1;
            }
        }
        assert!(plain > 250, "{plain}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_url_that_is_plainly_elsewhere_is_external_once_parsed(
            text in r"https?://(www\.|xn--|\.|-|0x|1|a|b|c|d|localhost){1,3}(\.test|\.test|\.|:8|)(/|/|a|\.|%2e|\?){0,4}",
        ) {
            let at = |url: &str| url.parse::<SiteUrl>().unwrap();
            let site = at("https://www.a.test/").also_at(Some(at("http://b.test./")));
            let site = site.with_other_origins(vec![at("https://c.test/")]);
            if site.is_plainly_elsewhere(&text) {
                let url = Url::parse(&text).unwrap();
                prop_assert_eq!(url.as_str(), &text);
                prop_assert!(!site.is_on_any_origin(&url) && site.unalias(&url).is_none() && !is_local(&url));
            }
        }
    }
}
