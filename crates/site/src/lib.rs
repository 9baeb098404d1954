//! Reads a [`Source`] in parallel, resolves each link as a browser would, follows the host's
//! redirects, and gives the link [`Graph`].
//!
//! ```no_run
//! use linkproof_site::{Directory, DirectoryOptions, Graph, ReadOptions};
//!
//! let directory = Directory::open("public".as_ref(), DirectoryOptions::default())?;
//! let graph = Graph::read(Box::new(directory), ReadOptions::default());
//! println!("{} pages", graph.totals().pages);
//! # Ok::<(), linkproof_site::OpenError>(())
//! ```

mod base;
mod directory;
mod display_url;
mod fragment;
mod graph;
mod headers;
mod hosting;
mod incoming;
mod joiner;
mod link_resolver;
mod lone_document;
mod memo;
mod node;
mod open_links;
mod read_buffer;
mod reading;
mod recent_links;
mod resolver;
mod site_url;
mod source;
mod target;
mod totals;
mod url_path;
mod verdict;

pub use base::{BaseSource, BaseUrl};
pub use directory::{Directory, DirectoryOptions, MAX_FILES, OpenError, format_by_name};
pub use fragment::has_fragments;
pub use graph::{Graph, Progress, ReadOptions};
pub use headers::{BadHeader, Headers};
pub use hosting::Host;
pub use lone_document::LoneDocument;
pub use node::{HeaderBase, Node};
pub use open_links::OpenLink;
pub use read_buffer::ReadBuffer;
pub use reading::{Reading, outgoing_links};
pub use resolver::Resolved;
pub use site_url::{BadSiteUrl, SiteUrl};
pub use source::{Answer, FileId, Source, Unreadable, is_error_page};
pub use target::{MAX_REDIRECTS, Outcome, Target, TargetId};
pub use totals::Totals;
pub use url_path::{decoded_path, encoded_path};
pub use verdict::{Fault, Verdict};
