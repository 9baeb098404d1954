//! Whatever a server does, the run ends cleanly.

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use linkproof_http::NetworkOptions;

use crate::server::{Act, Server, document, page, redirect, status};
use crate::setup::{
    GOOD, broken, check, check_one, crawl_from, guarded, impatient, options, outline, try_crawl,
    unverified,
};

fn gzipped(body: &[u8]) -> Act {
    page(gzip(body)).header("Content-Encoding", "gzip")
}

pub(crate) fn gzip(body: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(body).unwrap();
    encoder.finish().unwrap()
}

/// The crawl's own guesses are the only paths with more than a few letters.
fn is_guess(path: &str) -> bool {
    path.contains('.') || path.len() > 10
}

fn number_in(path: &str) -> usize {
    path[1..].parse().unwrap_or(0)
}

#[test]
fn the_body_limit_counts_bytes_after_decompression() {
    let server = Server::start(|asked| match asked.path.as_str() {
        "/small" => gzipped(b"top"),
        "/exact" => page(format!("{:50000}", "top")),
        "/large" => page(format!("{:50001}", "top")),
        "/bomb" => gzipped(&vec![b' '; 1 << 20]),
        _ => Act::Endless { piece: vec![b' '; 4096], pause: Duration::ZERO },
    });
    let paths = ["/small", "/exact", "/large", "/bomb", "/endless"];
    let urls = paths.map(|path| server.url(&format!("{path}#top")));
    let too_large = || unverified("the body is larger than the limit of 50000 bytes");
    let answers = check(&urls, &NetworkOptions { body_limit: 50_000, ..options() });
    assert_eq!(answers, [GOOD, GOOD, too_large(), too_large(), too_large()]);
}

#[test]
fn a_server_that_drips_or_says_nothing_times_out() {
    let server = Server::start(|asked| match asked.path.as_str() {
        "/drip" => Act::Endless { piece: b" ".into(), pause: Duration::from_millis(10) },
        _ => Act::Silence,
    });
    for answer in check(&["/drip#top", "/silent#top"].map(|path| server.url(path)), &impatient()) {
        assert!(format!("{answer:?}").ends_with("timed out\")"), "{answer:?}");
    }
}

#[test]
fn an_endless_body_that_is_not_needed_whole_is_no_failure() {
    let server = Server::start(|asked| match asked.method.as_str() {
        "HEAD" => status(405),
        _ => Act::Endless { piece: b" ".into(), pause: Duration::from_millis(10) },
    });
    assert_eq!(check_one(server.url("/radio"), &options()), GOOD);
}

#[test]
fn a_damaged_answer_is_unverified_and_a_sloppy_one_is_good() {
    let server = Server::start(|asked| match asked.path.as_str() {
        "/garbage" => Act::Raw(b"\xff\x00 not HTTP\r\n\r\n"),
        "/cut" => {
            Act::Raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 9\r\n\r\nt")
        }
        "/not-gzip" => page("top").header("Content-Encoding", "gzip"),
        "/many-headers" => (0..300).fold(page("top"), |act, _| act.header("Link", "</a>")),
        _ => Act::Raw(b"HTTP/1.0 200 OK\r\nA : b\r\nC: d\r\n e\r\nno colon\r\n\r\n"),
    });
    let paths = ["/garbage", "/cut", "/not-gzip", "/many-headers", "/sloppy"];
    let damaged = || unverified("the body was cut off or damaged");
    assert_eq!(
        check(&paths.map(|path| server.url(&format!("{path}#top"))), &options()),
        [unverified("the server gave no valid answer"), damaged(), damaged(), GOOD, GOOD]
    );
}

#[test]
fn a_url_that_http_cannot_carry_is_unverified() {
    let server = Server::start(|_| status(200));
    let urls = ["mailto:a@b.test".parse().unwrap(), server.url(&"/long".repeat(20_000))];
    let answer = unverified("the address cannot be requested over HTTP");
    assert_eq!(check(&urls, &options()), vec![answer; 2]);
}

#[test]
fn twenty_redirects_are_followed_and_no_more() {
    let server = Server::start(|asked| match number_in(&asked.path) {
        0 => status(200),
        left => redirect(format!("/{}", left - 1)),
    });
    let answers = check(&["/20", "/21"].map(|path| server.url(path)), &options());
    assert_eq!(answers, [GOOD, broken("there are more than 20 redirects")]);
}

#[test]
fn an_endless_calendar_is_cut_short() {
    let server = Server::start(|asked| match asked.path.as_str() {
        path if is_guess(path) => status(404),
        path => page(format!("/{}", number_in(path) + 1)),
    });
    let crawl = try_crawl(&server.url("/0"), 3, &guarded()).unwrap();
    assert!(crawl.cut_short);
    assert_eq!(outline(&crawl), ["/0: read", "/1: read", "/2: read"]);
}

#[test]
fn a_site_of_exactly_the_limit_is_not_cut_short() {
    let server = Server::start(|asked| match asked.path.as_str() {
        "/" | "/a" => page("/ /a /gone src=/logo"),
        "/logo" => status(200),
        _ => status(404),
    });
    assert!(!try_crawl(&server.url("/"), 2, &guarded()).unwrap().cut_short);
}

#[test]
fn endless_resources_are_cut_short() {
    let server = Server::start(|asked| match asked.path.as_str() {
        "/" => page("src=/1"),
        path if is_guess(path) => status(404),
        path => {
            let first = number_in(path) * 100;
            let imports: String = (first..first + 100).map(|n| format!("src=/{n} ")).collect();
            document("text/css", imports)
        }
    });
    let crawl = try_crawl(&server.url("/"), 5, &guarded()).unwrap();
    assert!(crawl.cut_short);
    assert!(crawl.responses.len() <= 1000);
}

#[test]
fn endless_redirects_in_a_crawl_stop_twenty_hops_from_the_nearest_link() {
    let server = Server::start(|asked| match asked.path.as_str() {
        "/" => page("/100 /ping /later"),
        "/later" => page("/102"),
        "/ping" => redirect("/ping").header("Set-Cookie", "again=1"),
        path if is_guess(path) => status(404),
        path => redirect(format!("/{}", number_in(path) + 1)),
    });
    let crawl = try_crawl(&server.url("/"), 5, &guarded()).unwrap();
    assert!(!crawl.cut_short);
    assert_eq!(outline(&crawl)[23..], ["/122: 302 /123", "/later: read", "/ping: 302 /ping"]);
}

#[test]
fn a_compressed_body_is_decoded_or_unreadable() {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut raw = DeflateEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(b"/gone").unwrap();
    raw.write_all(b"/gone").unwrap();
    let serve = |coding: &'static str, body: Vec<u8>| {
        Server::start(move |asked| match asked.path.as_str() {
            "/" => page(body.clone()).header("Content-Encoding", coding),
            _ => status(404),
        })
    };
    for (coding, body) in [
        ("GZIP", gzip(b"/gone")),
        ("x-gzip", gzip(b"/gone")),
        ("gzip, gzip", gzip(&gzip(b"/gone"))),
        ("deflate", zlib.finish().unwrap()),
        ("deflate", raw.finish().unwrap()),
        ("identity", b"/gone".into()),
    ] {
        let server = serve(coding, body);
        assert_eq!(
            outline(&crawl_from(&server.url("/"))),
            ["/: read", "/gone: gone 404"],
            "{coding}"
        );
    }
    for coding in ["br", "zstd", "compress"] {
        let server = serve(coding, b"packed".into());
        let error = try_crawl(&server.url("/"), 5, &guarded()).unwrap_err();
        assert!(error.to_string().contains("compressed with"), "{error}");
    }
}
