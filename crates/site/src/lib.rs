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

mod answer;
mod files;
mod graph;
mod headers;
mod host;
mod judge;
mod read;
mod source;
mod url;

pub use answer::Answer;
pub use files::names::{format_by_name, is_error_page};
pub use files::open_error::OpenError;
pub use files::read_buffer::ReadBuffer;
pub use files::walk::MAX_FILES;
pub use files::{FileId, Unreadable};
pub use graph::node::{HeaderBase, Node};
pub use graph::open_links::OpenLink;
pub use graph::resolver::Resolved;
pub use graph::target::{MAX_REDIRECTS, Outcome, Target, TargetId};
pub use graph::totals::Totals;
pub use graph::{Graph, Progress, ReadOptions};
pub use headers::{BadHeader, Headers};
pub use host::{Evidence, Host, HostNotice, Pipeline, candidate_files, page_name};
pub use judge::fragment::has_fragments;
pub use judge::{Fault, Verdict};
pub use read::base::{BaseSource, BaseUrl};
pub use read::reading::{Reading, outgoing_links};
pub use source::Source;
pub use source::directory::{Directory, DirectoryOptions};
pub use source::lone_document::LoneDocument;
pub use url::path::{decoded_path, encoded_path};
pub use url::site_url::{BadSiteUrl, SiteUrl};
