//! How static hosts answer a request: each one's habits as data, and one [`Server`] that reads them.

mod headers_file;
mod hosts;
mod netlify_toml;
mod pattern;
mod redirect_rule;
mod redirects_file;
mod rule_index;
mod server;
mod vercel_json;

pub use hosts::Host;
pub(crate) use server::Server;
