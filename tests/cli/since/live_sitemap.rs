//! The sitemap of the live site, from a server on loopback.

use super::{NOTHING, deploys, removals, sitemap};
use crate::network::server::Server;

fn live_site() -> Server {
    let urls = sitemap("urlset", "url", &["https://a.test/", "https://a.test/gone/"]);
    Server::start(move |path| {
        (path == "/sitemap.xml").then(|| ("200 OK\r\nContent-Type: application/xml", urls.clone()))
    })
}

#[test]
fn it_is_read_from_its_url_or_that_of_the_site() {
    let (project, server) = (deploys(NOTHING, NOTHING), live_site());
    for path in ["/sitemap.xml", "/"] {
        assert_eq!(
            removals(&project.check_json(&["--since", &server.url(path)])),
            ["removed-page /gone/"]
        );
    }
    let run = project.check(&["--since", &server.url("/other.xml?token=secret")]);
    run.assert_refused("404");
    assert!(!run.stderr.contains("secret"));
    project
        .run(&["check", &server.url("/"), "--since", "old"])
        .assert_refused("needs the directory");
}

#[test]
fn a_found_config_reaches_no_private_address_and_gets_no_secret() {
    let (project, server) = (deploys(NOTHING, NOTHING), live_site());
    let since = format!("since = '{}'\n", server.url("/sitemap.xml"));
    project.write("linkproof.toml", &since);
    project.check(&[]).assert_refused("private address");
    let with_secret = ["--allow-private", "--request-header", "Authorization: secret"];
    project.check(&with_secret).assert_refused("--request-header");
    project.write("linkproof.toml", since + "allow-private = true");
    project.check(&[]).assert_refused("allow-private");
    assert_eq!(server.requests(), [""; 0]);
}
