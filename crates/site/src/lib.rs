//! Reads a [`Source`] in parallel, resolves each link as a browser would, follows the host's
//! redirects, and gives the link [`Graph`]. [`Verdicts`] judges its links.
//!
//! ```no_run
//! use linkproof_site::{Directory, DirectoryOptions, Graph, ReadOptions};
//!
//! let directory = Directory::open("public".as_ref(), DirectoryOptions::default())?;
//! let graph = Graph::read(Box::new(directory), ReadOptions::default(), None);
//! println!("{} pages", graph.totals().pages);
//! # Ok::<(), linkproof_site::OpenError>(())
//! ```

mod answer;
mod files;
mod graph;
mod headers;
mod host;
mod includes;
mod judge;
mod read;
mod source;
mod url;

pub use answer::{Answer, MAX_REDIRECTS, RuleSource};
pub use files::limits::MAX_FILES;
pub use files::mount::{BadMount, Mount};
pub use files::names::{SITEMAP_NAMES, format_by_name, is_error_page, with_slashes};
pub use files::open_error::OpenError;
pub use files::read_buffer::ReadBuffer;
pub use files::{FileId, SkipReason, Skipped, Unreadable};
pub use graph::Graph;
pub use graph::build::{PageInspector, Progress, ReadOptions};
pub use graph::link::{LinkForm, LinkId, LinkPlace, ResolvedLink, Use, links_with_uses};
pub use graph::node::{FontSources, Node};
pub use graph::target::{Outcome, RedirectChain, TargetId};
pub use graph::totals::Totals;
pub use headers::{BadHeader, Headers};
pub use host::{
    BuildStep, Evidence, Host, HostNotice, Pipeline, RedirectSyntax, candidate_files, page_name,
};
pub use includes::Includes;
pub use judge::external::{
    ExternalAnswer, ExternalFault, ExternalFragment, ExternalPage, ExternalRefresh, ExternalRequest,
};
pub use judge::inbound::{InboundLink, InboundTarget};
pub use judge::integrity::{IntegrityMismatch, integrity_mismatches};
pub use judge::verdict::{Fault, Verdict};
pub use judge::visitor::{Visit, Visitor};
pub use judge::{Verdicts, is_template_placeholder};
pub use read::base::{BaseSource, BaseUrl};
pub use read::parsed_page::ParsedPage;
pub use read::raw_page::outgoing_links;
pub use read::splicing::Splices;
pub use source::deployment::build_directory::find_build_directory;
pub use source::deployment::guess::{Clue, ClueSource, Guess, Setting};
pub use source::directory::{Directory, DirectoryOptions};
pub use source::lone_document::LoneDocument;
pub use source::notice::DirectoryNotice;
pub use source::{MountedPath, Source};
pub use url::credentials::{has_credentials, without_credentials, without_secrets};
pub use url::path::{decoded_path, encoded_path, split_name};
pub use url::path_prefix::{BadPathPrefix, PathPrefix};
pub use url::site_url::{BadSiteUrl, OwnPathIsExternal, SiteUrl};
