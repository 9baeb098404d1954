//! The command, run on small sites as a user would run it.

mod advice;
mod annotations;
mod apache;
mod bad_input;
mod baseline;
mod config;
mod config_schema;
mod deployment;
mod fix;
mod formats;
mod getting_started;
mod graph;
mod help;
mod host_table;
mod html_report;
mod inbound;
#[cfg(unix)]
mod linked_files;
mod manual;
mod markdown;
mod markdown_moves;
mod mistakes;
mod mounts;
#[cfg(feature = "http")]
mod network;
#[cfg(unix)]
mod output;
mod project;
mod repeated_links;
mod repository_paths;
mod resolution;
mod since;
mod sources;
mod summary;
mod unreached;
