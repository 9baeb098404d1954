//! Which proxy, if any, a URL goes through.

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::{ClientBuilder, NoProxy, Proxy};
use url::Url;

use crate::{Error, Proxies};

/// A proxy's loopback is not the user's, so a dev server is always reached directly.
const ALWAYS_DIRECT: &str = "localhost,127.0.0.0/8,::1";

pub(super) struct Routes {
    proxies: Vec<Proxy>,
    /// reqwest does not say which way a URL will go, so this is the matcher that it uses, set up
    /// with the same values.
    matcher: Matcher,
}

impl Routes {
    pub(super) fn new(wanted: &Proxies) -> Result<Self, Error> {
        let direct = format!("{ALWAYS_DIRECT},{}", wanted.no_proxy);
        let mut matcher = Matcher::builder().no(&direct);
        let mut proxies = Vec::new();
        if let Some(address) = &wanted.http {
            let (url, proxy) = parse(address, "http", Proxy::http)?;
            matcher = matcher.http(url.as_str());
            proxies.push(proxy.no_proxy(NoProxy::from_string(&direct)));
        }
        if let Some(address) = &wanted.https {
            let (url, proxy) = parse(address, "https", Proxy::https)?;
            matcher = matcher.https(url.as_str());
            proxies.push(proxy.no_proxy(NoProxy::from_string(&direct)));
        }
        Ok(Self { proxies, matcher: matcher.build_lossy() })
    }

    /// The address of the proxy for `url`, without its credentials.
    pub(super) fn proxy_for(&self, url: &Url) -> Option<Url> {
        let origin = url.origin().ascii_serialization().parse().ok()?;
        self.matcher.intercept(&origin)?.uri().to_string().parse().ok()
    }

    /// Gives `builder` these proxies in place of those that it would take from the environment.
    pub(super) fn install(&self, builder: ClientBuilder) -> ClientBuilder {
        self.proxies.iter().cloned().fold(builder.no_proxy(), ClientBuilder::proxy)
    }
}

fn parse(
    address: &str,
    scheme: &'static str,
    to_proxy: fn(Url) -> reqwest::Result<Proxy>,
) -> Result<(Url, Proxy), Error> {
    let implied_scheme = if address.contains("://") { "" } else { "http://" };
    Url::parse(&format!("{implied_scheme}{address}"))
        .ok()
        .filter(super::is_http)
        .and_then(|url| Some((url.clone(), to_proxy(url).ok()?)))
        .ok_or(Error::InvalidProxy { scheme })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_goes_by_its_scheme_unless_exempt() {
        let routes = Routes::new(&Proxies {
            http: Some("user:secret@plain.test:3128".into()),
            https: Some("https://secure.test".into()),
            no_proxy: "direct.test".into(),
        })
        .unwrap();
        for (url, proxy) in [
            ("http://a.test/", Some("http://plain.test:3128/")),
            ("https://a.test/", Some("https://secure.test/")),
            ("https://www.direct.test/", None),
            ("http://localhost:3000/", None),
            ("http://127.0.0.2/", None),
            ("http://[::1]/", None),
        ] {
            let chosen = routes.proxy_for(&url.parse().unwrap());
            assert_eq!(chosen.as_ref().map(Url::as_str), proxy, "{url}");
        }
    }

    #[test]
    fn an_unusable_proxy_is_an_error_and_not_a_direct_connection() {
        for address in ["socks5://proxy.test", "http://", "http://proxy.test:port"] {
            let proxies = Proxies { https: Some(address.into()), ..Proxies::default() };
            assert!(matches!(Routes::new(&proxies), Err(Error::InvalidProxy { scheme: "https" })));
        }
    }
}
