//! What a user is told about a host's config.

/// A part of a host's config that limits what can be checked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HostNotice {
    /// A rule's pattern is in a syntax that is not read.
    #[error(
        "{file}: linkproof cannot read the pattern \"{pattern}\", so links that it might match are unchecked"
    )]
    UnreadPattern {
        /// The file that holds the rule.
        file: String,
        /// The pattern as written.
        pattern: String,
    },
    /// A setting that routes requests is not read.
    #[error(
        "{file}: linkproof does not read \"{key}\", so links that no file answers are unchecked"
    )]
    UnreadSetting {
        /// The file that holds the setting.
        file: String,
        /// The setting's name.
        key: &'static str,
    },
}
