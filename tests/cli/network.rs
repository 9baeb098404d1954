//! Crawls and external links, against servers that the tests start on loopback. The HTTP crate's
//! own tests cover its manners and limits.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::project::{Project, column};

const HTML: &str = "200 OK\r\nContent-Type: text/html";

struct Server {
    origin: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` gives a path's status line with any headers, and its body.
    fn start(answer: impl Fn(&str) -> Option<(&'static str, String)> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            origin: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&server.requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty());
                let request = lines.collect::<Vec<_>>().join("\n");
                let (head, body) = request
                    .split(' ')
                    .nth(1)
                    .and_then(&answer)
                    .unwrap_or(("404 Not Found", String::new()));
                let sent = if request.starts_with("HEAD") { "" } else { &body };
                requests.lock().unwrap().push(request);
                let _ = write!(
                    stream,
                    "HTTP/1.1 {head}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{sent}",
                    body.len()
                );
            }
        });
        server
    }

    fn serving(routes: &'static [(&str, &str, &str)]) -> Self {
        Self::start(move |path| {
            routes
                .iter()
                .find(|route| route.0 == path)
                .map(|&(_, head, body)| (head, body.to_owned()))
        })
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn other_site() -> Server {
    Server::serving(&[("/ok", HTML, "<p id=a>"), ("/private", "403 Forbidden", "")])
}

fn linking_to(server: &Server, paths: &[&str]) -> Project {
    Project::with_page(
        &paths
            .iter()
            .map(|path| format!("<a href='{}'></a>", server.url(path)))
            .collect::<String>(),
    )
}

#[test]
fn a_crawl_uses_statuses_redirects_and_headers() {
    let server = Server::serving(&[
        (
            "/docs/",
            "200 OK\r\nContent-Type: text/html\r\nLink: <no.css>; rel=preload",
            "<a href=old#a></a><a href=old#b></a><a href=loop></a><a href=/above></a><link rel=stylesheet href=s.css><img src=i.png>",
        ),
        ("/docs/old", "301 Moved\r\nLocation: new", ""),
        (
            "/docs/new",
            "200 OK\r\nContent-Type: text/html\r\nContent-Location: /docs/sub/",
            "<a id=a href=x></a>",
        ),
        ("/docs/loop", "302 Found\r\nLocation: loop", ""),
        ("/docs/s.css", "200 OK\r\nContent-Type: text/css", "a { mask: url(no.svg) }"),
        ("/docs/i.png", "200 OK\r\nContent-Type: image/png", "PNG"),
        (
            "/docs/sitemap.xml",
            "200 OK\r\nContent-Type: text/xml",
            "<urlset><url><loc>https://site.test/unlinked</loc></url></urlset>",
        ),
        ("/docs/unlinked", HTML, "<a href='https://site.test/gone'></a>"),
        ("/above", HTML, "<a href=never-read></a>"),
    ]);
    let run = Project::with_site(&[]).run(&[
        "check",
        &server.url("/docs/"),
        "-f",
        "json",
        "--site-url",
        "https://site.test/",
    ]);
    let found: Vec<_> = ["path", "rule", "href"]
        .map(|field| run.findings(field))
        .into_iter()
        .map(|column| column.join(" "))
        .collect();
    assert_eq!(found[0], "   new new s.css unlinked");
    assert_eq!(
        found[1],
        "missing-file missing-anchor redirect-loop missing-file header-base missing-file missing-file"
    );
    assert_eq!(found[2], "no.css old#b loop x x no.svg https://site.test/gone");
    assert_eq!(run.status, 1);
    assert!(server.requests().iter().any(|request| request.starts_with("HEAD /docs/i.png")));
}

#[test]
fn a_request_header_stays_with_its_origin_and_out_of_the_output() {
    let other = other_site();
    let link = format!("<a href='{}'></a>", other.url("/ok"));
    let site = Server::start(move |path| (path == "/").then(|| (HTML, link.clone())));
    let project = Project::with_site(&[]);
    let run = project.run(&[
        "graph",
        &site.url("/"),
        "--request-header",
        "X-Token: hunter2",
        "--external",
        "--allow-private",
        "-v",
    ]);
    assert!(site.requests().iter().all(|request| request.contains("hunter2")));
    assert!(matches!(&other.requests()[..], [only] if !only.contains("hunter2")));
    let refusal = project.run(&["check", &site.url("/"), "--request-header", "hunter2"]);
    refusal.assert_refused("Name: value");
    assert!(![run.stdout, run.stderr, refusal.stderr].concat().contains("hunter2"));
}

#[test]
fn a_page_that_cannot_be_read_or_a_crawl_cut_short_is_no_pass() {
    let project = Project::with_site(&[]);
    let failing =
        Server::serving(&[("/", HTML, "<a href=down></a>"), ("/down", "503 Unavailable", "")]);
    project
        .run(&["check", &failing.url("/"), "--retries", "0"])
        .assert_refused(&format!("cannot read {}", failing.url("/down")));
    let calendar =
        Server::start(|path| path.ends_with('/').then(|| (HTML, "<a href=next/></a>".to_owned())));
    project.run(&["check", &calendar.url("/"), "--max-pages", "5"]).assert_refused("--max-pages");
}

#[test]
fn only_proof_fails_a_build() {
    let server = other_site();
    let project = linking_to(&server, &["/ok#a", "/ok#b", "/gone", "/gone", "/private"]);
    let run = project.check_json(&["--external", "--allow-private", "--allow", "local-link"]);
    assert_eq!(
        run.findings("rule"),
        ["unverified-external", "broken-external", "broken-external", "unverified-external"]
    );
    assert_eq!(run.status, 1);
    let graph = project.graph(&["--external", "--allow-private"]);
    assert_eq!(
        column(&graph["pages"][0]["links"], "status"),
        ["external", "external", "broken", "broken", "external"]
    );
}

#[test]
fn nothing_is_asked_without_the_flags_or_when_ignored() {
    let server = other_site();
    let project = linking_to(&server, &["/gone"]);
    for args in [
        &[][..],
        &["--allow-private"],
        &["--external"],
        &["--external", "--allow-private", "--ignore-url", "*/gone"],
    ] {
        assert_eq!(project.check(args).status, 0);
    }
    project.write("linkproof.toml", "external = true\nallow-private = true");
    assert_eq!(project.check(&["--no-external"]).status, 0);
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn a_cache_spares_the_second_run_and_a_damaged_one_is_set_aside() {
    let server = other_site();
    let project = linking_to(&server, &["/ok#a"]);
    let args = ["--external", "--allow-private", "--cache", "cache.json"];
    assert!(project.write("cache.json", "{").check(&args).stderr.contains("set aside"));
    assert_eq!((project.check(&args).status, server.requests().len()), (0, 1));
}

#[test]
fn a_start_that_redirects_to_a_sign_in_page_is_no_pass() {
    let server = Server::serving(&[
        ("/docs/", "302 Found\r\nLocation: /login/?next=secret", ""),
        ("/login/?next=secret", HTML, "<p>"),
    ]);
    let run = Project::with_site(&[]).run(&["check", &server.url("/docs/")]);
    run.assert_refused("redirects out of its directory");
    assert!(!run.stderr.contains("secret"));
}

#[test]
fn an_excluded_path_is_not_followed_and_need_not_be_readable() {
    let server = Server::start(|path| match path {
        "/" => Some((HTML, "<a href=admin/></a><a href=days/></a>".to_owned())),
        "/admin/" => Some(("403 Forbidden", String::new())),
        _ => Some((HTML, "<a href=next/></a><img src=http://localhost/>".to_owned())),
    });
    let run = Project::with_site(&[]).run(&[
        "check",
        &server.url("/"),
        "--max-pages",
        "9",
        "--exclude",
        "days",
        "--ignore-url",
        "/admin/*",
    ]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_page_with_no_type_is_read() {
    let server = Server::serving(&[("/", "200 OK", "<a href=no></a>")]);
    assert_eq!(
        Project::with_site(&[]).run(&["check", &server.url("/"), "-f", "json"]).findings("href"),
        ["no"]
    );
}

#[test]
fn no_answer_does_not_fix_a_baselined_link() {
    let is_down = Arc::new(Mutex::new(false));
    let state = Arc::clone(&is_down);
    let server =
        Server::start(move |_| state.lock().unwrap().then(|| ("403 Forbidden", String::new())));
    let project = linking_to(&server, &["/gone"]);
    let update =
        ["--external", "--allow-private", "--baseline", "baseline.json", "--update-baseline"];
    project.check(&update);
    *is_down.lock().unwrap() = true;
    project.check(&update);
    assert!(project.read("baseline.json").contains("broken-external"));
}
