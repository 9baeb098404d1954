//! From a link graph to findings.
//!
//! [`read`] makes the graph, with the checks that need one page alone. [`check`] judges it and gives
//! [`Findings`] that know only their offsets. [`Findings::describe`] works out lines, excerpts and
//! help for those that are going to be shown.

mod anchor_holders;
mod baseline;
mod checks;
mod explain;
mod findings;
mod policy;
mod redirects;
mod since;
mod spelling;
mod wording;

pub use baseline::Baseline;
pub use baseline::file::{BaselineEntry, BaselineError};
pub use checks::Rule;
pub use checks::definition::{Level, RuleText};
pub use checks::link_types::is_relation;
pub use explain::advice::{advice, dropped_files_notice};
pub use explain::description::Description;
pub use explain::excerpt::Excerpt;
pub use explain::mistakes::Mistake;
pub use explain::sources::edit::{Edit, FileEdits, Revision};
pub use explain::sources::replacement::NoEdit;
pub use explain::sources::trace::SourcePlace;
pub use explain::sources::{SourceFiles, SourceNotice, without_markup_extension};
pub use explain::suggestion::{Change, Suggestion};
pub use findings::cause::Cause;
pub use findings::external_requests::{ExternalAnswers, external_urls};
pub use findings::first_reading::{PageNotes, read};
pub use findings::run::check;
pub use findings::status::Status;
pub use findings::{Finding, Findings};
pub use policy::glob::{BadGlob, PathGlob, TextGlob};
pub use policy::{Ignore, Policy};
pub use redirects::{Additions, Redirects, Unplaced};
pub use since::comparison::Comparison;
pub use since::inventory::url_list::{ListedSite, UrlList};
pub use since::inventory::{Inventory, InventoryError};
pub use spelling::nearest;
pub use wording::{counted, grouped};
