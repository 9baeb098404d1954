//! The network side of linkproof: [`crawl`] reads a served site, and [`check_external_links`]
//! asks other sites whether their pages exist.
//!
//! [`fetch_document`] reads one document.
//!
//! These calls block, and keep to the same manners and limits, which [`NetworkOptions`] holds. No
//! loopback, private or link-local address is contacted, unless it is the origin that the user
//! named. [`ServedSite`] makes a crawl a source for the link graph.
//!
//! ```
//! use linkproof_http::{NetworkOptions, Proxies, Request, check_external_links};
//! use linkproof_site::ExternalAnswer;
//!
//! let options = NetworkOptions { proxies: Proxies::default(), ..NetworkOptions::default() };
//! // Nothing is sent: the address is refused before any connection is made.
//! let requests = [Request { url: "http://127.0.0.1:0/".parse()?, fragments: Vec::new() }];
//!
//! let answers = check_external_links(&requests, &options, None, &|_| {})?;
//! assert!(matches!(&answers[0], ExternalAnswer::Unverified(why) if why.contains("--allow-private")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod crawl;
mod dns;
mod document;
mod error;
mod external;
mod file_name;
mod options;
mod progress;
mod proxies;
mod request_header;
mod runtime;
mod served_site;

pub use crawl::{Body, Crawl, Reader, Response, UrlKind, crawl};
pub use dns::{Dns, LookupError, SystemDns};
pub use document::fetch_document;
pub use error::Error;
pub use external::{Cache, CacheNotice, Request, check_external_links};
pub use options::NetworkOptions;
pub use progress::Progress;
pub use proxies::Proxies;
pub use request_header::{InvalidHeader, RequestHeader};
pub use served_site::{CrawlNotice, CrawlScope, ServedSite};
