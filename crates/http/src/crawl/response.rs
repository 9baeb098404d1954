//! What the site answered for one URL.

use reqwest::header::SET_COOKIE;

use super::spool::{Body, Spool};
use crate::Error;
use crate::client::{Failure, Reply};

/// What the site answered for one URL.
#[derive(Clone, Debug)]
pub enum Response {
    /// A status from 200 to 299.
    Document {
        /// The headers, with names in lower case. `Set-Cookie` is left out, as it may be a secret.
        headers: Vec<(String, String)>,
        /// The body, if the URL is under the root and the reader wanted it.
        body: Option<Body>,
    },
    /// A 301, 302, 303, 307 or 308 with a `Location`.
    Redirect {
        /// The status code.
        status: u16,
        /// The `Location` as sent, not resolved. If it is not UTF-8, it is percent-encoded.
        location: String,
    },
    /// A 404 or 410.
    Gone {
        /// The status code.
        status: u16,
    },
    /// Any other status, no answer, or a wanted body beyond the limits.
    Unreadable {
        /// What went wrong, in a short clause that names no URL.
        reason: String,
    },
}

impl Response {
    pub(super) fn new(outcome: &Result<Reply, Failure>, spool: &Spool) -> Result<Self, Error> {
        let reply = match outcome {
            Ok(reply) => reply,
            Err(failure) => return Ok(Self::Unreadable { reason: failure.to_string() }),
        };
        let status = reply.status.as_u16();
        Ok(if reply.status.is_success() {
            let headers = (reply.headers.iter())
                .filter(|&(name, _)| name != SET_COOKIE)
                .map(|(name, value)| {
                    (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())
                })
                .collect();
            let body = reply.body.as_ref().map(|bytes| spool.append(bytes));
            Self::Document { headers, body: body.transpose().map_err(Error::Spool)? }
        } else if let Some(location) = reply.location() {
            Self::Redirect { status, location }
        } else if reply.is_gone() {
            Self::Gone { status }
        } else {
            Self::Unreadable { reason: reply.describe_status() }
        })
    }

    pub(super) fn has_body(&self) -> bool {
        matches!(self, Self::Document { body: Some(_), .. })
    }
}

pub(super) fn content_type(headers: &[(String, String)]) -> Option<&str> {
    headers.iter().find(|(name, _)| name == "content-type").map(|(_, value)| value.as_str())
}
