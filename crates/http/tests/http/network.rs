//! Dead hosts, a dead network and proxies.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use linkproof_http::{Error, LookupError, NetworkOptions, Proxies};
use url::Url;

use crate::server::{Server, closed_port, status};
use crate::setup::{GOOD, broken, check, check_one, guarded, options, try_check, unverified};

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn through(proxy: &str) -> NetworkOptions {
    let proxy = Some(proxy.to_owned());
    let proxies = Proxies { http: proxy.clone(), https: proxy, no_proxy: "direct.test".into() };
    NetworkOptions { proxies, ..guarded() }
}

#[test]
fn a_missing_name_is_broken_while_others_resolve() {
    let server = Server::start(|_| status(200));
    let urls = ["a.missing.test", "a.servfail.test", "a.test"].map(|host| server.url_at(host, "/"));
    let expected = [
        broken("the host name does not exist"),
        unverified("the host name could not be looked up"),
        GOOD,
    ];
    assert_eq!(check(&urls, &options()), expected);
}

#[test]
fn a_lone_failing_name_proves_nothing() {
    let answer = check_one(url("http://a.missing.test/"), &options());
    assert_eq!(answer, unverified("the host name was not found, but nor was any other"));
    let answer = check_one(url("http://a.servfail.test/"), &options());
    assert_eq!(answer, unverified("the host name could not be looked up"));
}

#[test]
fn no_network_is_one_error_even_if_this_machine_answers() {
    let server = Server::start(|_| status(200));
    for domain in ["missing.test", "servfail.test"] {
        let hosts = [&format!("a.{domain}"), &format!("b.{domain}"), "localhost", "127.0.0.1"];
        let result = try_check(&hosts.map(|host| server.url_at(host, "/")), &options(), None);
        assert!(matches!(result, Err(Error::NoNetwork { hosts: 2 })), "{result:?}");
    }
}

#[test]
fn a_name_is_looked_up_again_only_after_a_temporary_failure() {
    let server = Server::start(|_| status(200));
    let lookups = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&lookups);
    let dns = Arc::new(move |_: &str| match count.fetch_add(1, SeqCst) {
        0 => Err(LookupError::Unavailable),
        _ => Ok(vec![[127, 0, 0, 1].into()]),
    });
    let urls = ["/a", "/b", "/c"].map(|path| server.url_at("a.test", path));
    assert_eq!(check(&urls, &NetworkOptions { dns, ..options() }), [GOOD; 3]);
    assert_eq!(lookups.load(SeqCst), 2);
}

#[test]
fn a_proxy_carries_names_that_this_machine_cannot_resolve() {
    let proxy = Server::start(|asked| status(if asked.method == "CONNECT" { 403 } else { 200 }));
    let options = through(&format!("user:secret@proxy.test:{}", proxy.port));
    let answers =
        check(&["http://a.missing.test/page", "https://b.missing.test/"].map(url), &options);
    assert_eq!(answers, [GOOD, unverified("the proxy would not connect to the host")]);
    assert_eq!(proxy.methods_for("http://a.missing.test/page"), ["GET"]);
    for asked in proxy.asked() {
        assert_eq!(asked.header("proxy-authorization"), Some("Basic dXNlcjpzZWNyZXQ="));
    }
}

#[test]
fn no_proxy_and_loopback_go_direct() {
    let (proxy, server) = (Server::start(|_| status(502)), Server::start(|_| status(200)));
    let options = NetworkOptions { allow_private: true, ..through(proxy.url("").as_str()) };
    let urls = ["www.direct.test", "localhost", "127.0.0.1"].map(|host| server.url_at(host, "/"));
    assert_eq!(check(&urls, &options), [GOOD; 3]);
    assert_eq!(proxy.connections(), 0);
}

#[test]
fn a_proxy_that_is_down_is_one_error_without_its_password() {
    let (_held, port) = closed_port();
    for host in ["127.0.0.1", "proxy.missing.test"] {
        for link in ["http://a.missing.test/", "https://a.missing.test/"] {
            let options = through(&format!("http://user:secret@{host}:{port}"));
            let error = try_check(&[url(link)], &options, None).unwrap_err();
            assert_eq!(error.to_string(), format!("the proxy {host}:{port} could not be reached"));
        }
    }
}

#[test]
fn a_proxy_that_refuses_every_host_is_no_network() {
    let proxy = Server::start(|_| status(407));
    let urls = ["http://a.missing.test/", "https://b.missing.test/"].map(url);
    let result = try_check(&urls, &through(proxy.url("").as_str()), None);
    assert!(matches!(result, Err(Error::NoNetwork { hosts: 2 })), "{result:?}");
}

#[test]
fn a_socks_proxy_fails_only_a_run_that_needs_it() {
    let (server, (_held, port)) = (Server::start(|_| status(200)), closed_port());
    let options =
        NetworkOptions { allow_private: true, ..through(&format!("socks5://127.0.0.1:{port}")) };
    assert_eq!(check_one(server.url("/"), &options), GOOD);
    let result = try_check(&[server.url_at("a.test", "/proxied")], &options, None);
    assert!(matches!(result, Err(Error::InvalidProxy { scheme: "http" })), "{result:?}");
    assert!(server.methods_for("/proxied").is_empty());
}
