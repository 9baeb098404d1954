//! From a link graph to findings.
//!
//! [`check`] gives [`Findings`] that know only their offsets. [`Findings::describe`] works out
//! lines, excerpts and help for those that are going to be shown.

mod advice;
mod anchor_holders;
mod baseline;
mod cause;
mod contact;
mod description;
mod excerpt;
mod external;
mod faults;
mod findings;
mod help;
mod house_rules;
mod link_types;
mod policy;
mod rule;
mod sources;
mod spelling;

pub use advice::{advice, jekyll_notice};
pub use baseline::{Baseline, BaselineEntry, BaselineError};
pub use cause::Cause;
pub use description::Description;
pub use excerpt::Excerpt;
pub use external::{ExternalAnswer, ExternalAnswers, external_urls};
pub use faults::Status;
pub use findings::{Finding, Findings, check};
pub use link_types::is_relation;
pub use policy::{BadGlob, Ignore, PathGlob, Policy, TextGlob};
pub use rule::{Level, Rule, RuleText};
pub use sources::{SourcePlace, Sources};
pub use spelling::nearest;
