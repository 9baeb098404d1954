//! A header that the user gives for their own site, treated as a secret.

use std::str::FromStr;

use reqwest::header::{HeaderName, HeaderValue};

/// A request header, parsed from `Name: value`. Its `Debug` output hides the value.
#[derive(Clone, Debug)]
pub struct RequestHeader {
    pub(crate) name: HeaderName,
    pub(crate) value: HeaderValue,
}

/// The text is not a header. It is not repeated, since it may hold a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a request header must have the form 'Name: value', on one line")]
pub struct InvalidHeader;

impl FromStr for RequestHeader {
    type Err = InvalidHeader;

    fn from_str(line: &str) -> Result<Self, InvalidHeader> {
        let (name, value) = line.split_once(':').ok_or(InvalidHeader)?;
        let name = name.trim().parse().map_err(|_| InvalidHeader)?;
        let mut value: HeaderValue = value.trim().parse().map_err(|_| InvalidHeader)?;
        value.set_sensitive(true);
        Ok(Self { name, value })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_the_first_colon() {
        let header: RequestHeader = "X-Token:  a:b ".parse().unwrap();
        assert_eq!(header.name, "x-token");
        assert_eq!(header.value, "a:b");
    }

    #[test]
    fn rejects_what_is_not_one_header() {
        for line in ["", "hunter2", ": value", "Two words: value", "A: b\r\nC: d"] {
            assert!(line.parse::<RequestHeader>().is_err(), "{line:?}");
        }
    }
}
