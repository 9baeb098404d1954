//! Good answers are kept between runs.

use std::fs;
use std::path::Path;
use std::time::Duration;

use linkproof_http::{Cache, CacheNotice, ExternalStatus};
use tempfile::tempdir;
use url::Url;

use crate::server::{Server, page, status};
use crate::setup::{GOOD, broken, missing, options, try_check};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

fn site() -> Server {
    Server::start(|asked| match asked.path.as_str() {
        "/gone" => status(404),
        "/locked" => status(403),
        _ => page("intro usage"),
    })
}

fn run(path: &Path, urls: &[Url]) -> Vec<ExternalStatus> {
    let (mut cache, notice) = Cache::load(path, DAY);
    assert!(notice.is_none(), "{notice:?}");
    let answers = try_check(urls, &options(), Some(&mut cache)).unwrap();
    cache.save().unwrap();
    answers
}

#[test]
fn a_second_run_asks_only_for_what_was_not_good() {
    let (server, directory) = (site(), tempdir().unwrap());
    let path = directory.path().join("new/cache.json");
    let urls = ["/good", "/gone", "/locked"].map(|path| server.url(path));
    assert_eq!(run(&path, &urls), run(&path, &urls));
    let requests = ["/good", "/gone", "/locked"].map(|path| server.methods_for(path).len());
    assert_eq!(requests, [1, 4, 4]);
}

#[test]
fn only_confirmed_fragments_are_vouched_for() {
    let (server, directory) = (site(), tempdir().unwrap());
    let path = directory.path().join("cache.json");
    for (link, answer, requests) in [
        ("/#intro,typo", missing("typo"), 1),
        ("/#intro", GOOD, 1),
        ("/", GOOD, 1),
        ("/#typo", missing("typo"), 2),
        ("/#usage", GOOD, 3),
    ] {
        assert_eq!(run(&path, &[server.url(link)]), [answer], "{link}");
        assert_eq!(server.asked().len(), requests, "{link}");
    }
}

#[test]
fn old_and_future_answers_are_asked_again() {
    let (server, directory) = (site(), tempdir().unwrap());
    let (path, url) = (directory.path().join("cache.json"), server.url("/gone"));
    for checked in [0, u64::MAX] {
        let json = format!(r#"{{"version": 1, "urls": {{"{url}": {{"checked": {checked}}}}}}}"#);
        fs::write(&path, json).unwrap();
        assert_eq!(
            run(&path, &[server.url("/gone")]),
            [broken("the server answered 404 Not Found")]
        );
    }
}

#[test]
fn the_file_is_sorted_and_holds_no_password() {
    let (server, directory) = (site(), tempdir().unwrap());
    let path = directory.path().join("cache.json");
    run(&path, &[server.url("/b"), server.url("/a"), server.url_at("me:hunter2@127.0.0.1", "/c")]);
    let json = fs::read_to_string(&path).unwrap();
    assert!(json.find("/a\"").unwrap() < json.find("/b\"").unwrap(), "{json}");
    assert!(!json.contains("hunter2"), "{json}");
}

#[test]
fn dead_names_stay_broken_when_everything_else_is_cached() {
    let (server, directory) = (site(), tempdir().unwrap());
    let path = directory.path().join("cache.json");
    let urls = ["a.test", "a.missing.test", "b.missing.test"].map(|host| server.url_at(host, "/"));
    let dead = || broken("the host name does not exist");
    for _ in 0..2 {
        assert_eq!(run(&path, &urls), [GOOD, dead(), dead()]);
    }
}

#[test]
fn a_damaged_file_is_set_aside() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("cache.json");
    for damaged in [&b""[..], b"\xff\xfe", br#"{"version": 1, "urls": {"#, br#"{"version": 1}"#] {
        fs::write(&path, damaged).unwrap();
        let (cache, notice) = Cache::load(&path, DAY);
        assert!(matches!(notice, Some(CacheNotice::SetAside { .. })), "{notice:?}");
        cache.save().unwrap();
        assert_eq!(fs::read(directory.path().join("cache.json.damaged")).unwrap(), damaged);
        assert!(path.exists() && Cache::load(&path, DAY).1.is_none());
    }
}

#[test]
fn a_newer_file_or_a_directory_is_left_alone() {
    let directory = tempdir().unwrap();
    let (path, newer) = (directory.path().join("cache.json"), r#"{"version": 2, "urls": []}"#);
    fs::write(&path, newer).unwrap();

    let (cache, notice) = Cache::load(&path, DAY);
    assert!(matches!(notice, Some(CacheNotice::Newer { .. })), "{notice:?}");
    cache.save().unwrap();
    let (cache, notice) = Cache::load(directory.path(), DAY);
    assert!(matches!(notice, Some(CacheNotice::Unusable { .. })), "{notice:?}");
    cache.save().unwrap();

    assert_eq!(fs::read_to_string(&path).unwrap(), newer);
}
