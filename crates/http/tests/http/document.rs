//! One document is fetched under the same rules as everything else.

use linkproof_http::{Error, NetworkOptions, fetch_document};

use crate::bad_input::gzip;
use crate::server::{Server, document, redirect, status};
use crate::setup::guarded;

#[test]
fn a_document_is_followed_unpacked_and_guarded() {
    let other = Server::start(|_| status(200));
    let elsewhere = other.url("/");
    let server = Server::start(move |asked| match asked.path.as_str() {
        "/sitemap.xml" => redirect("/sitemap.xml.gz"),
        "/sitemap.xml.gz" => document("application/gzip", gzip(b"<urlset/>")),
        "/away" => redirect(&elsewhere),
        _ => status(404),
    });
    let options = NetworkOptions { trusted_origin: Some(server.url("/")), ..guarded() };
    let fetch = |path| fetch_document(&server.url(path), &options);

    assert_eq!(fetch("/sitemap.xml").unwrap(), b"<urlset/>");
    assert!(matches!(fetch("/away"), Err(Error::PrivateAddress { .. })));
    assert_eq!(other.connections(), 0);
    assert_eq!(
        fetch("/gone?token=hunter2").unwrap_err().to_string(),
        format!("could not read {}: the server answered 404 Not Found", server.url("/gone"))
    );
}
