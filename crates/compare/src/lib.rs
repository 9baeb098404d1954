//! Compares a site with its previous deploy.
//!
//! An [`Inventory`] lists the URLs that a deploy serves. A [`Comparison`] asks the new site for all
//! of them and finds where the missing ones moved. [`Redirects`] keeps the old URLs working.

mod comparison;
mod copies;
mod fingerprint;
mod inventory;
mod linkable;
mod move_detection;
mod moves;
mod outline;
mod page_text;
mod redirects;
mod spellings;
mod url_path;

pub use comparison::{Comparison, RemovedAnchor, RemovedPage};
pub use inventory::sentences::SiteSentences;
pub use inventory::stored_links::{StoredFinding, StoredLink, for_each_stored_link};
pub use inventory::url_list::{ListedSite, UrlList};
pub use inventory::{Inventory, InventoryError};
pub use moves::{Moves, OldLocation, Placement};
pub use redirects::{Additions, GuessedRedirect, Redirects, Unplaced};
pub use url_path::directories;
