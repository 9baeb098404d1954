//! The network options reach the client.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use super::linking_to;
use super::server::{HTML, Server, page};
use crate::project::Project;

const EXTERNAL: [&str; 4] = ["--external", "--allow-private", "--allow", "local-link"];

#[test]
fn timeout_ends_a_slow_request() {
    let server = Server::start(|path| {
        (path == "/").then(|| sleep(Duration::from_secs(2)))?;
        page("<p>")
    });
    server.crawl("/", &["--timeout", "1s", "--retries", "0"]).assert_refused("timed out");
    assert_eq!(server.crawl("/", &["--timeout", "30s"]).status, 0);
}

#[test]
fn user_agent_is_sent_with_every_request() {
    let server = Server::start(|path| page("<img src=a.png>").filter(|_| path == "/"));
    assert_eq!(server.crawl("/", &["--user-agent", "docs-bot/2"]).status, 1);
    assert!(server.requests().iter().all(|request| request.contains("User-Agent: docs-bot/2")));
}

#[test]
fn cache_max_age_decides_whether_an_answer_is_asked_again() {
    let server = Server::start(|_| None);
    let project = linking_to(&server, &["/gone"]);
    let two_hours_ago = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() - 7200;
    let cache = serde_json::json!({"version": 1, "urls": {server.url("/gone"): {"checked": two_hours_ago}}});
    project.write("cache.json", cache.to_string());
    for (age, status) in [("3h", 0), ("1h", 1)] {
        let args = [&EXTERNAL[..], &["--cache", "cache.json", "--cache-max-age", age]].concat();
        assert_eq!(project.check(&args).status, status, "{age}");
    }
}

#[test]
fn connections_per_host_is_reached_and_not_exceeded() {
    for limit in [1, 6] {
        let (active, peak) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
        let seen = Arc::clone(&peak);
        let server = Server::start(move |_| {
            peak.fetch_max(active.fetch_add(1, SeqCst) + 1, SeqCst);
            // Each answer waits until the limit is reached, and then for any request beyond it.
            for _ in (0..500).take_while(|_| peak.load(SeqCst) < limit) {
                sleep(Duration::from_millis(10));
            }
            sleep(Duration::from_millis(30));
            active.fetch_sub(1, SeqCst);
            page("")
        });
        let project = linking_to(&server, &["/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8"]);
        let run = project
            .check(&[&EXTERNAL[..], &["--connections-per-host", &limit.to_string()]].concat());
        assert_eq!((run.status, seen.load(SeqCst)), (0, limit));
    }
}

#[test]
fn an_external_prefix_is_not_crawled_and_is_requested_as_external() {
    let server = Server::serving(&[
        ("/", HTML, "<a href=/shop/></a><a href=shop/gone></a>"),
        ("/shop/", HTML, "<a href=/never-read></a>"),
    ]);
    let (project, start) =
        (Project::with_page("<a href=/shop/></a><a href=shop/gone></a>"), server.url("/"));
    let crawl = ["check", &start, "--external-prefix", "/shop", "--format", "json"];
    assert_eq!(project.run(&crawl).findings("href"), [""; 0]);
    let external = ["--external", "--allow-private"];
    assert_eq!(project.run(&[&crawl[..], &external].concat()).findings("href"), ["shop/gone"]);

    let of_directory = |site_url| {
        let args = ["--site-url", site_url, "--external-prefix", "/shop"];
        project.check_json(&[&args[..], &external].concat()).findings("href")
    };
    assert_eq!(of_directory(&start), ["shop/gone"]);
    assert_eq!(of_directory("/"), [""; 0]);
}
