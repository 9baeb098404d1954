//! Explains findings and repairs them, in three steps with data between them:
//!
//! 1. `locate` finds each finding's place in its built page, and in that page's source.
//! 2. `suggest` works out its help, and whether the suggested change is certain or a guess.
//! 3. `edit` turns a suggestion into new text for the source, in the link's own style.
//!
//! [`describe`] gives the results to a report, and [`EditPlan`] gives them to `linkproof fix`.
//! [`SourceFiles`] knows which file builds which page. [`mistakes`] and [`advice`] look at the
//! findings as a whole.

mod advice;
mod description;
mod edit;
mod locate;
mod mistakes;
mod plan;
mod sources;
mod suggest;
mod syntax;
mod written_link;

pub use advice::advice;
pub use description::{
    Describer, Description, PageSourcePath, SourcePlace, describe, describe_all, locate_inbound,
};
pub use edit::NoEdit;
pub use edit::file_edits::{Edit, FileEdits, Revision};
pub use locate::excerpt::Excerpt;
pub use mistakes::{Mistake, mistakes};
pub use plan::{EditPlan, Repairable, SkippedLink};
pub use sources::SourceFiles;
pub use sources::directories::{NamedSources, SourceOptions};
pub use sources::walk::SourceNotice;
pub use suggest::suggestion::{Change, Suggestion};
pub use syntax::without_markup_extension;
