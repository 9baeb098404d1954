//! One document, read and ready to have its links resolved.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::Encoding;
use linkproof_extract::{
    Decoded, Document, Format, LimitExceeded, Link, LinkBase, MAX_BASE_BYTES, MAX_SITEMAP_BYTES,
    Options, Remark, RemarkKind, Role, decode, extract, link_header,
};
use url::{ParseError, Url};

use crate::url::joiner::Joiner;
use crate::{BaseSource, BaseUrl, Headers};

/// A document with its text. It lives only while it is looked at.
#[derive(Debug)]
pub struct Reading<'a> {
    /// The format that it was read in.
    pub format: Format,
    /// The decoded text.
    pub text: &'a str,
    /// What it was decoded from.
    pub encoding: &'static Encoding,
    /// What it says. The links of `Link` headers come last.
    pub document: Document<'a>,
    /// Its own URL.
    pub url: Option<Url>,
    /// What its links are relative to.
    pub base: Option<BaseUrl>,
    /// The base header that it is served with.
    pub(crate) base_header: Option<&'static str>,
}

impl Reading<'_> {
    /// Calls `look` with the document in `bytes`. `known` replaces what would be extracted.
    pub(crate) fn with<T>(
        bytes: &[u8],
        (format, options): (Format, &Options<'_>),
        (url, headers): (Option<Url>, &Headers),
        known: Option<&Document<'static>>,
        look: impl FnOnce(Reading<'_>) -> T,
    ) -> Result<T, String> {
        let unpacked = unpack(bytes, format);
        let Decoded { text, encoding } = decoded(&unpacked, format, headers);
        let mut document = match known {
            Some(document) => document.clone(),
            None => extract(&text, format, options).map_err(|limit| limit.to_string())?,
        };
        if let Err(error) = &unpacked {
            let kind = RemarkKind::InvalidSitemap(format!("the gzip data is damaged: {error}"));
            document.remarks.push(Remark { kind, span: Default::default() });
        }
        if format.is_page() {
            document.links.extend(
                headers.all("link").flat_map(link_header).map(|link| Link { span: None, ..link }),
            );
        }
        let mut base = BaseUrl::before_element(url.as_ref(), headers);
        let base_header = match base {
            Some(BaseUrl { source: BaseSource::Header(name), .. }) => Some(name),
            _ => None,
        };
        if let Some(element) = &document.base {
            match BaseUrl::of_element(
                Joiner::new(base.as_ref().map(|base| &base.url), encoding).join(&element.href),
            ) {
                Ok(own) => base = Some(own),
                Err(why) => document
                    .remarks
                    .push(Remark { kind: RemarkKind::IgnoredBase(why), span: element.span }),
            }
        }
        let mut bases = base
            .iter()
            .map(|base| base.url.as_str())
            .chain(document.local_bases.iter().map(String::as_str));
        if bases.any(|base| base.len() > MAX_BASE_BYTES) {
            return Err(LimitExceeded::BaseLength.to_string());
        }
        Ok(look(Reading { format, text: &text, encoding, document, url, base, base_header }))
    }

    /// The URL that `link` leads to.
    ///
    /// # Errors
    ///
    /// If it does not parse, or is relative and has no base.
    pub fn url_of(&self, link: &Link<'_>) -> Result<Url, ParseError> {
        self.joiner(self.base_of(link, self.base_url()).as_deref()).join(&link.href)
    }

    /// The index of the first link that a browser, which ignores base headers, takes elsewhere.
    pub(crate) fn first_link_moved_by_header(&self) -> Option<usize> {
        self.base_header?;
        let of_element = self.document.base.as_ref().and_then(|base| {
            BaseUrl::of_element(self.joiner(self.url.as_ref()).join(&base.href)).ok()
        });
        let browsers = of_element.as_ref().map(|base| &base.url).or(self.url.as_ref());
        let is_moved = |link: &Link<'_>| {
            self.url_of(link)
                != self.joiner(self.base_of(link, browsers).as_deref()).join(&link.href)
        };
        self.document.links.iter().position(is_moved)
    }

    pub(crate) fn base_url(&self) -> Option<&Url> {
        self.base.as_ref().map(|base| &base.url)
    }

    pub(crate) fn has_other_base(&self) -> bool {
        self.base_url() != self.url.as_ref()
    }

    pub(crate) fn joiner<'b>(&self, base: Option<&'b Url>) -> Joiner<'b> {
        // Outside HTML, a query is in UTF-8 like the rest.
        Joiner::new(base, if self.format.is_page() { self.encoding } else { encoding_rs::UTF_8 })
    }

    pub(crate) fn base_of<'b>(
        &'b self,
        link: &Link<'_>,
        document_base: Option<&'b Url>,
    ) -> Option<Cow<'b, Url>> {
        match link.base {
            LinkBase::Document => document_base.map(Cow::Borrowed),
            LinkBase::OwnUrl => self.url.as_ref().map(Cow::Borrowed),
            LinkBase::Local(index) => {
                let local =
                    self.joiner(document_base).join(&self.document.local_bases[index as usize]);
                local.ok().map(Cow::Owned).or(document_base.map(Cow::Borrowed))
            }
        }
    }
}

/// Calls `look` with what would be [`Reading::text`].
pub(crate) fn with_text<T>(
    bytes: &[u8],
    format: Format,
    headers: &Headers,
    look: impl FnOnce(&str) -> T,
) -> T {
    look(&decoded(&unpack(bytes, format), format, headers).text)
}

fn decoded<'a>(
    unpacked: &'a io::Result<Cow<'_, [u8]>>,
    format: Format,
    headers: &Headers,
) -> Decoded<'a> {
    decode(unpacked.as_deref().unwrap_or_default(), format, headers.get("content-type"))
}

/// A sitemap may be gzipped. Unpacking stops just past the limit, so that the reader refuses it.
fn unpack(bytes: &[u8], format: Format) -> io::Result<Cow<'_, [u8]>> {
    if format != Format::Sitemap || !bytes.starts_with(&[0x1F, 0x8B]) {
        return Ok(Cow::Borrowed(bytes));
    }
    let mut unpacked = Vec::new();
    flate2::read::MultiGzDecoder::new(bytes)
        .take(MAX_SITEMAP_BYTES as u64 + 8)
        .read_to_end(&mut unpacked)?;
    Ok(Cow::Owned(unpacked))
}

/// Where the links of a response lead and what they are for, so that a crawl can go on.
/// A document past a limit has none here; reading it into the graph reports it.
pub fn outgoing_links(
    url: &Url,
    headers: &Headers,
    body: &[u8],
    format: Format,
    options: &Options<'_>,
) -> Vec<(Url, Role)> {
    let links =
        Reading::with(body, (format, options), (Some(url.clone()), headers), None, |reading| {
            let checked = reading
                .document
                .links
                .iter()
                .filter(|link| !matches!(link.role, Role::Unchecked | Role::ImageMap));
            let moved = reading
                .document
                .moved_fragments
                .iter()
                .filter_map(|(_, href)| Some((url.join(href).ok()?, Role::Hyperlink)));
            checked
                .filter_map(|link| Some((reading.url_of(link).ok()?, link.role)))
                .chain(moved)
                .collect()
        });
    links.unwrap_or_default()
}
