//! The network side of linkproof: [`crawl`] reads a served site, and [`check_external`] asks
//! other sites whether their pages exist.
//!
//! Both calls block, and both keep to the same manners and limits, which [`Settings`] holds. No
//! loopback, private or link-local address is contacted, unless it is the origin that the user
//! named. [`ServedSite`] makes a crawl a source for the link graph.
//!
//! ```
//! use linkproof_http::{Answer, Proxies, Request, Settings, check_external};
//!
//! let settings = Settings { proxies: Proxies::default(), ..Settings::default() };
//! // Nothing is sent: the address is refused before any connection is made.
//! let requests = [Request { url: "http://127.0.0.1:0/".parse()?, fragments: Vec::new() }];
//! let has_fragments = |_: &[u8], _: &str, names: &[String]| vec![false; names.len()];
//!
//! let answers = check_external(&requests, &settings, None, &has_fragments, &|_| {})?;
//! assert!(matches!(&answers[0], Answer::Unverified(why) if why.contains("--allow-private")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod crawl;
mod error;
mod external;
mod progress;
mod proxies;
mod request_header;
mod resolver;
mod runtime;
mod served_site;
mod settings;

pub use client::MAX_REDIRECTS;
pub use crawl::{Body, Crawl, Hint, Reader, Response, crawl};
pub use error::Error;
pub use external::{Answer, Cache, CacheNotice, HasFragments, Request, check_external};
pub use progress::Progress;
pub use proxies::Proxies;
pub use request_header::{InvalidHeader, RequestHeader};
pub use resolver::{LookupError, Resolver, SystemResolver};
pub use served_site::{Scope, ServedSite};
pub use settings::Settings;
