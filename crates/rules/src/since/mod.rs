//! Compares a site with its previous deploy.
//!
//! An [`inventory`] lists what a deploy serves. A [`comparison`] asks the new site for all of it,
//! and [`placing`] works out where the rest went.

pub(crate) mod comparison;
mod fingerprint;
pub(crate) mod inventory;
mod linkable;
pub(crate) mod moves;
mod outline;
mod placing;
pub(crate) mod url_path;
