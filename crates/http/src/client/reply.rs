//! What a server answered, read within the limits.

use std::borrow::Cow;
use std::time::Duration;

use percent_encoding::{CONTROLS, percent_encode};
use reqwest::header::{CONTENT_TYPE, HeaderMap, LOCATION};
use reqwest::{Response, StatusCode};
use tokio::time::timeout;

use super::Failure;

/// An unwanted body is read to its end if that costs less than a new connection would.
const DRAIN_BYTES: usize = 32 << 10;
const DRAIN_TIME: Duration = Duration::from_millis(200);

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Option<Vec<u8>>,
}

impl Reply {
    pub(crate) fn content_type(&self) -> Option<Cow<'_, str>> {
        self.headers.get(CONTENT_TYPE).map(|value| String::from_utf8_lossy(value.as_bytes()))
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

pub(super) async fn read_body(mut response: Response, limit: usize) -> Result<Vec<u8>, Failure> {
    if response.content_length().is_some_and(|length| length > limit as u64) {
        return Err(Failure::BodyTooLarge(limit));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| Failure::of_body(&error))? {
        if chunk.len() > limit - body.len() {
            return Err(Failure::BodyTooLarge(limit));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

pub(super) async fn discard_body(response: Response) {
    // Whatever goes wrong here costs only the connection.
    let _ = timeout(DRAIN_TIME, read_body(response, DRAIN_BYTES)).await;
}
