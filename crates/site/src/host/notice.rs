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
    /// The config is a program, and all its rules have sources that are written out.
    #[error(
        "{file} is a program, which linkproof does not run, so links that its rules may answer are unchecked"
    )]
    ScriptConfig {
        /// The config file.
        file: String,
    },
    /// The config is a program that may compute its rules.
    #[error(
        "{file} is a program that may compute its rules, so links that no file answers are unchecked"
    )]
    OpaqueScriptConfig {
        /// The config file.
        file: String,
    },
    /// The config names a file of rules that is not there.
    #[error("{file} names {path}, which is not there, so its redirects are not followed")]
    MissingRuleFile {
        /// The config file.
        file: String,
        /// The path as written.
        path: String,
    },
    /// The config has several sites, and each names another directory than the checked one.
    #[error("{file} has several sites, and none is this directory, so no rules are followed")]
    OnlyOtherSites {
        /// The config file.
        file: String,
    },
    /// A Worker or an edge function is deployed for every path.
    #[error(
        "the site has server code for every path, so links that no file or rule answers are unchecked"
    )]
    CodeForAllPaths,
}
