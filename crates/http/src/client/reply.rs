//! What a server answered.

use std::borrow::Cow;

use percent_encoding::{CONTROLS, percent_encode};
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderMap, LOCATION};

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Option<Vec<u8>>,
}

impl Reply {
    /// The `Content-Type` in lower case, without parameters.
    pub(crate) fn media_type(&self) -> Option<String> {
        let value = self.headers.get_all(CONTENT_TYPE).into_iter().next_back()?;
        let value = String::from_utf8_lossy(value.as_bytes());
        Some(value.split([';', ',']).next()?.trim().to_ascii_lowercase())
    }

    pub(crate) fn header_texts(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        self.headers
            .iter()
            .map(|(name, value)| (name.as_str(), String::from_utf8_lossy(value.as_bytes())))
    }

    pub(crate) fn is_temporary_failure(&self) -> bool {
        matches!(self.status.as_u16(), 408 | 429 | 500 | 502..=599)
    }

    /// Where a browser would go next, if this is a redirect.
    pub(crate) fn location(&self) -> Option<String> {
        if !matches!(self.status.as_u16(), 301..=303 | 307 | 308) {
            return None;
        }
        let bytes = self.headers.get(LOCATION)?.as_bytes();
        // Browsers send back the very bytes that they got, whatever the encoding.
        let escaped = |_| percent_encode(bytes, CONTROLS).to_string();
        Some(str::from_utf8(bytes).map_or_else(escaped, str::to_owned))
    }

    pub(crate) fn is_gone(&self) -> bool {
        matches!(self.status, StatusCode::NOT_FOUND | StatusCode::GONE)
    }

    pub(crate) fn describe_status(&self) -> String {
        let code = self.status.as_u16();
        match self.status.canonical_reason() {
            Some(phrase) => format!("the server answered {code} {phrase}"),
            None => format!("the server answered {code}"),
        }
    }
}

pub(crate) fn is_html(media_type: Option<&str>) -> bool {
    matches!(media_type, Some("text/html" | "application/xhtml+xml"))
}
