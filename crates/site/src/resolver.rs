//! From a link as written to its [`Target`].

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use linkproof_extract::Role;
use url::{ParseError, Position, Url};

use crate::memo::Memo;
use crate::{FileId, Outcome, Source, Target, TargetId};

/// A link, as far as its verdict depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolved<'a> {
    /// The document that holds it.
    pub from: FileId,
    /// What it asks the host for. A link within its own document asks for nothing.
    pub target: Option<TargetId>,
    /// The fragment as written.
    pub fragment: Option<&'a str>,
    /// What it is for.
    pub role: Role,
}

// A key is one of these marks and then a URL. Only a relative link can be outside the site.
const ABSOLUTE: char = 'a';
const RELATIVE: char = 'r';
const NO_URL: char = '-';

/// The distinct targets of a site's links.
pub(crate) struct Targets(Memo<Target>);

impl Targets {
    pub(crate) fn new(files: usize) -> Self {
        Self(Memo::new(files))
    }

    pub(crate) fn get(&self, id: TargetId) -> &Target {
        self.0.get(id.0).1
    }

    pub(crate) fn url(&self, id: TargetId) -> Option<&str> {
        let (key, target) = self.0.get(id.0);
        if key.starts_with(NO_URL) || matches!(target.outcome, Outcome::Invalid(_)) {
            return None;
        }
        Some(target.detour.as_ref().and_then(|detour| detour.url.as_deref()).unwrap_or(&key[1..]))
    }

    /// Whether the link holds a template's `{{` or `{%`, as written or as the parser escapes them.
    pub(crate) fn is_templated(&self, link: &Resolved<'_>) -> bool {
        let mut texts = link.target.map(|id| self.0.get(id.0).0).into_iter().chain(link.fragment);
        texts.any(|text| ["{{", "{%", "%7B%"].iter().any(|mark| text.contains(mark)))
    }

    pub(crate) fn invalid_text(&self, id: TargetId) -> &str {
        let key = self.0.get(id.0).0;
        key.strip_prefix(NO_URL)
            .and_then(|rest| rest.split_once('\n'))
            .map_or(&key[1..], |(_, href)| href)
    }

    /// The target of `href`, which has no fragment. `key` is scratch memory.
    #[inline]
    pub(crate) fn resolve(
        &self,
        source: &dyn Source,
        base: &Joiner<'_>,
        href: &str,
        key: &mut String,
    ) -> TargetId {
        key.clear();
        let outcome = if base.concatenate(href, key) { None } else { base.parse_into(href, key) };
        TargetId(self.0.index_of(key, || match outcome {
            Some(outcome) => Target::plain(outcome),
            None => Target::request(source, &key[1..], key.starts_with(RELATIVE)),
        }))
    }
}

/// A base URL, ready to have many links joined to it.
pub(crate) struct Joiner<'a> {
    url: Option<&'a Url>,
    encoding: &'static Encoding,
    /// For an HTTP URL: its directory and each one above it, up to the root.
    directories: Vec<&'a str>,
}

impl<'a> Joiner<'a> {
    pub(crate) fn new(url: Option<&'a Url>, encoding: &'static Encoding) -> Self {
        let directories = url.filter(|url| matches!(url.scheme(), "http" | "https")).map(|url| {
            let origin = url[..Position::BeforePath].len();
            let slashes = memchr::memrchr_iter(b'/', url.path().as_bytes());
            slashes.map(|slash| &url.as_str()[..=origin + slash]).collect()
        });
        Self {
            url,
            encoding: encoding.output_encoding(),
            directories: directories.unwrap_or_default(),
        }
    }

    /// As the URL Standard parses `href`: the query in the page's encoding, the rest in UTF-8.
    pub(crate) fn join(&self, href: &str) -> Result<Url, ParseError> {
        let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|query| encode_query(query, self.encoding);
        Url::options()
            .base_url(self.url)
            .encoding_override((self.encoding != UTF_8).then_some(encode))
            .parse(href)
    }

    /// For the usual links, writes a key that parses to what [`Self::join`] gives. The same
    /// target then has the same key from every page, and is parsed only once.
    #[inline]
    fn concatenate(&self, href: &str, key: &mut String) -> bool {
        let bytes = href.as_bytes();
        if bytes.last().is_none_or(|&last| last <= b' ')
            || (self.encoding != UTF_8 && !href.is_ascii())
        {
            return false;
        }
        let (mark, prefix, rest) = match (bytes, self.directories.last()) {
            ([b'/', b'/' | b'\\' | ..=b' ', ..] | [b'?' | b'\\' | ..=b' ', ..], _) => return false,
            ([b'/', ..], Some(root)) => (RELATIVE, *root, &href[1..]),
            ([first, ..], Some(root))
                if *first == b'.' || memchr::memchr(b':', bytes).is_none() =>
            {
                let steps_up =
                    bytes.as_chunks().0.iter().take_while(|step| *step == b"../").count();
                (RELATIVE, *self.directories.get(steps_up).unwrap_or(root), &href[3 * steps_up..])
            }
            _ if ["https://", "http://", "mailto:"].iter().any(|start| href.starts_with(start)) => {
                (ABSOLUTE, "", href)
            }
            _ => return false,
        };
        key.push(mark);
        key.push_str(prefix);
        key.push_str(rest);
        true
    }

    /// Writes the key of any other link, and gives its outcome if there is no URL to ask for.
    #[cold]
    fn parse_into(&self, href: &str, key: &mut String) -> Option<Outcome> {
        // These can be megabytes long, and name nothing.
        if ["data:", "javascript:"].iter().any(|scheme| href.starts_with(scheme)) {
            key.push(NO_URL);
            return Some(Outcome::External);
        }
        // Before a fragment, trailing white space is part of the URL.
        match self.join(&format!("{href}#")) {
            Ok(url) => {
                let names_host = href.starts_with("//")
                    || Url::parse(href).is_ok_and(|alone| {
                        alone[..Position::AfterQuery] == url[..Position::AfterQuery]
                    });
                key.push(if names_host { ABSOLUTE } else { RELATIVE });
                key.push_str(&url[..Position::AfterQuery]);
                None
            }
            Err(error) => {
                key.push_str(&format!("{NO_URL}{error}\n{href}"));
                Some(Outcome::Invalid(error))
            }
        }
    }
}

/// A character that the encoding lacks becomes an escaped `&#N;` (URL Standard §1.3).
fn encode_query<'a>(query: &'a str, encoding: &'static Encoding) -> Cow<'a, [u8]> {
    let (bytes, _, has_unmappable) = encoding.encode(query);
    if !has_unmappable {
        return bytes;
    }
    let encode = |character: char| match encoding.encode(character.encode_utf8(&mut [0; 4])) {
        (_, _, true) => format!("%26%23{}%3B", u32::from(character)).into_bytes(),
        (bytes, _, false) => bytes.into_owned(),
    };
    query.chars().flat_map(encode).collect()
}

/// A link without the white space around it, cut at its `#`.
#[inline]
pub(crate) fn split_fragment(href: &str) -> (&str, Option<&str>) {
    let is_trimmed = matches!(href.as_bytes(), [b'!'..=u8::MAX, .., b'!'..=u8::MAX]);
    let href = if is_trimmed { href } else { href.trim_matches(|character| character <= ' ') };
    match memchr::memchr(b'#', href.as_bytes()) {
        Some(hash) => (&href[..hash], Some(&href[hash + 1..])),
        None => (href, None),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_key_parses_to_what_the_url_crate_joins(
            base in "https?://(u@)?h(:8)?(/(a|b|é|)){0,3}(\\?q/r)?",
            href in "(\\.\\./|\\./|\\.|/|\\\\|a|é|%2e|:|\\?|@| |\t|http://|https:|mailto:){0,6}",
        ) {
            let base = Url::parse(&base).unwrap();
            let (href, _) = split_fragment(&href);
            let mut key = String::new();
            if Joiner::new(Some(&base), UTF_8).concatenate(href, &mut key) {
                prop_assert_eq!(Url::parse(&key[1..]), base.join(href));
            }
        }
    }
}
