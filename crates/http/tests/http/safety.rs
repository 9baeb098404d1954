//! A link cannot aim the machine at its own network, nor carry off the user's secrets.

use linkproof_http::{Error, NetworkOptions, Proxies};
use linkproof_site::ExternalAnswer;

use crate::server::{Server, page, redirect, status};
use crate::setup::{GOOD, check, check_one, guarded, options, outline, try_crawl, unverified};

fn refused() -> ExternalAnswer {
    unverified("the address is private and was not contacted; --allow-private permits it")
}

#[test]
fn loopback_is_not_contacted_by_number_or_by_name() {
    let server = Server::start(|_| status(200));
    let hosts = ["127.0.0.1", "2130706433", "localhost", "looks-public.test"];
    let urls = hosts.map(|host| server.url_at(host, "/"));
    assert_eq!(check(&urls, &guarded()), vec![refused(); 4]);
    assert_eq!(server.connections(), 0);
    assert_eq!(check(&urls, &options()), [GOOD; 4]);
}

#[test]
fn only_the_trusted_origin_is_exempt_even_after_a_redirect() {
    let other = Server::start(|_| status(200));
    let target = other.url_at("site.test", "/");
    let site = Server::start(move |asked| match asked.path.as_str() {
        "/away" => redirect(&target),
        _ => status(200),
    });
    let options =
        NetworkOptions { trusted_origin: Some(site.url_at("site.test", "/")), ..guarded() };
    let urls = [
        site.url_at("site.test", "/page"),
        site.url_at("site.test", "/away"),
        site.url_at("alias.test", "/alias"),
        other.url_at("site.test", "/"),
    ];
    assert_eq!(check(&urls, &options), [GOOD, refused(), refused(), refused()]);
    assert_eq!(other.connections(), 0);
    assert!(site.methods_for("/alias").is_empty());
}

#[test]
fn a_proxy_is_not_asked_for_what_is_private() {
    let (proxy, server) = (Server::start(|_| status(200)), Server::start(|_| status(200)));
    let proxies = Proxies { http: Some(proxy.url("").into()), ..Proxies::default() };
    let hosts = ["127.0.0.1", "[::ffff:127.0.0.1]", "looks-public.test", "intranet"];
    let urls = hosts.map(|host| server.url_at(host, "/"));
    assert_eq!(check(&urls, &NetworkOptions { proxies, ..guarded() }), vec![refused(); 4]);
    assert_eq!(proxy.connections() + server.connections(), 0);
}

#[test]
fn secrets_go_to_the_trusted_origin_and_no_further() {
    let other = Server::start(|_| status(200));
    let target = other.url("/");
    let site = Server::start(move |_| redirect(&target));
    let options = NetworkOptions {
        trusted_origin: Some(site.url_at("me:p%40ss@127.0.0.1", "/")),
        request_headers: vec!["X-Token: hunter2".parse().unwrap(), "Cookie: a=b".parse().unwrap()],
        ..options()
    };
    assert_eq!(check_one(site.url("/"), &options), GOOD);
    let names = ["x-token", "cookie", "authorization"];
    let expected = [Some("hunter2"), Some("a=b"), Some("Basic bWU6cEBzcw==")];
    let (at_site, at_other) = (site.asked().remove(0), other.asked().remove(0));
    assert_eq!(names.map(|name| at_site.header(name)), expected);
    assert_eq!(names.map(|name| at_other.header(name)), [None; 3]);
}

#[test]
fn a_crawl_sends_the_start_urls_password_and_never_shows_it() {
    let site = Server::start(|asked| match (asked.header("authorization"), asked.path.as_str()) {
        (Some("Basic bWU6aHVudGVyMg=="), "/") => page("/next").header("Set-Cookie", "id=hunter2"),
        (Some("Basic bWU6aHVudGVyMg=="), "/next") => page(""),
        _ => status(401),
    });
    let start = |path| site.url_at("me:hunter2@127.0.0.1", path);
    let options = NetworkOptions {
        trusted_origin: Some(start("/")),
        request_headers: vec!["X-Token: hunter2".parse().unwrap()],
        proxies: Proxies { https: Some(start("").into()), ..Proxies::default() },
        ..guarded()
    };
    let crawl = try_crawl(&start("/"), 10, &options).unwrap();
    assert_eq!(outline(&crawl), ["/: read", "/next: read"]);
    assert!(crawl.response(&start("/next#top")).is_some());
    assert!(site.asked().iter().all(|asked| asked.header("x-token") == Some("hunter2")));

    let error = try_crawl(&start("/locked"), 10, &options).unwrap_err();
    let shown = format!("{options:?} {crawl:?} {error:?} {error}");
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_start_url_cannot_redirect_to_another_private_port() {
    let other = Server::start(|_| page(""));
    let target = other.url("/");
    let site = Server::start(move |_| redirect(&target));
    let error = try_crawl(&site.url("/"), 10, &guarded()).unwrap_err();
    assert!(error.to_string().contains("--allow-private"), "{error}");
    assert_eq!(other.connections(), 0);
}

#[test]
fn a_start_url_that_the_user_did_not_name_may_not_be_private() {
    let site = Server::start(|_| page(""));
    let options = NetworkOptions { allow_private_origin: false, ..guarded() };
    let error = try_crawl(&site.url("/?token=hunter2"), 10, &options).unwrap_err();
    assert!(matches!(error, Error::PrivateAddress { url } if *url == site.url("/")));
    assert_eq!(site.connections(), 0);
}
