//! Where the start URL leads, and the token that it may hold.

use super::server::{HTML, Server, page, redirect};
use crate::project::Project;

const FORM: &str = "<form><input name=user><input type=password></form>";

fn sending_everything_to(target: &'static str, body: String) -> Server {
    Server::start(move |path| {
        if path.starts_with(target) {
            page(&body)
        } else {
            redirect(302, &format!("{target}?next={path}"))
        }
    })
}

#[test]
fn a_sign_in_page_in_the_sites_place_is_no_pass() {
    for server in [
        sending_everything_to("/login", FORM.into()),
        sending_everything_to("/gate/", FORM.into()),
        sending_everything_to("/users/sign_in", "<div id=app>".into()),
        Server::serving(&[("/", "302 Found\r\nLocation: /login", ""), ("/login", HTML, FORM)]),
        Server::start(|_| page(FORM)),
        sending_everything_to("/oauth2/start", "<form><button>Continue</button></form>".into()),
        sending_everything_to("/gate", "<title>Sign in</title><form><input name=email>".into()),
        Server::start(|path| match path {
            "/login" => page(FORM),
            _ => page("<meta http-equiv=refresh content='0; url=/login'>"),
        }),
        Server::start(|_| {
            Some(("200 OK\r\nContent-Type: text/html\r\nRefresh: 0; url=/login", String::new()))
        }),
    ] {
        server.crawl("/", &[]).assert_refused("leads to a sign-in page");
    }
}

#[test]
fn a_home_page_may_have_a_sign_in_form() {
    for (target, body) in [
        ("/en/", FORM.to_owned()),
        ("/auth/", "<title>How to sign in</title><nav><form><input name=q></form></nav>".into()),
        ("/home", format!("<header>{FORM}</header><p>News")),
        ("/home", format!("{FORM}{}", "<a href=/home></a>".repeat(20))),
    ] {
        assert_eq!(sending_everything_to(target, body).findings("/", &[]), [""; 0], "{target}");
    }
    assert_eq!(sending_everything_to("/login", FORM.into()).findings("/login", &[]), [""; 0]);
}

#[test]
fn an_error_page_in_the_sites_place_is_no_pass() {
    for server in [
        sending_everything_to("/404.html", "<p>Sorry".into()),
        sending_everything_to("/oops", "<title>Not found</title>".into()),
        Server::start(|_| page("<title>Page not found | Example</title>")),
    ] {
        server.crawl("/", &[]).assert_refused("leads to the server's error page");
    }
    assert_eq!(Server::start(|_| page("<title>Studio 404</title>")).findings("/", &[]), [""; 0]);
}

#[test]
fn a_start_that_leaves_its_directory_is_no_pass() {
    let server = Server::serving(&[
        ("/docs/", "302 Found\r\nLocation: /other/?next=secret", ""),
        ("/other/?next=secret", HTML, "<p>"),
    ]);
    let run = server.crawl("/docs/", &[]);
    run.assert_refused("redirects out of its directory");
    assert!(!run.stderr.contains("secret"));
}

#[test]
fn a_redirected_start_keeps_the_directory_that_was_named() {
    for landing in ["/docs", "/docs/intro/"] {
        let server = Server::start(move |path| match path {
            "/docs/" => redirect(308, landing),
            _ if path == landing => page("<a href=/docs/guide></a><a href=/blog></a>"),
            "/docs/guide" | "/blog" => page("<a href=gone></a>"),
            _ => None,
        });
        assert_eq!(server.crawl("/docs/", &[]).findings("path"), ["guide"], "{landing}");
    }
}

#[test]
fn the_start_urls_query_is_sent_and_never_shown_or_stored() {
    let other = Server::start(|_| page(""));
    let share = other.url("/share?u=%2F%3Ftoken%3D");
    let server = Server::start(move |path| match path.split_once("?token=") {
        Some(("/", token)) => page(format!(
            "<p data-key={token}><a href=#no></a><a href=/></a><a href='old?token={token}'></a><a href='gone?token={token}'></a><a href='{share}{token}'></a>"
        )),
        Some(("/old", token)) if token.starts_with("s3cret") => {
            redirect(302, &format!("/new?token={token}"))
        }
        Some(("/new", token)) if token.starts_with("s3cret") => page("<a href=#lost></a>"),
        None if path == "/" => Some(("401 Unauthorized", String::new())),
        _ => None,
    });
    let everything_written = |token: &str| {
        let (project, start) = (Project::with_site(&[]), server.url(&format!("/?token={token}")));
        let mut written = String::new();
        for args in [
            "check",
            "check -f json",
            "check -f sarif",
            "check -f github",
            "check -f html",
            "graph",
            "graph -f dot",
            "check --baseline baseline.json --update-baseline",
            "check --external --allow-private --cache cache.json",
        ] {
            let run = project.run(&args.split(' ').chain([&*start]).collect::<Vec<_>>());
            assert_ne!(run.status, 2, "{args}: {}", run.stderr);
            assert!(!run.stderr.contains("s3cret"), "{}", run.stderr);
            // A summary line may say how long the run took.
            written.extend(run.stdout.lines().filter(|line| !line.contains("Checked")));
        }
        assert!(!project.read("cache.json").contains("s3cret"));
        written + &project.read("baseline.json")
    };
    let written = everything_written("s3cret1");
    assert!(!written.contains("s3cret"), "{written}");
    assert_eq!(written, everything_written("s3cret-after-rotation"));
    assert!(!other.requests().concat().contains("s3cret"));
    assert_eq!(server.crawl("/?token=s3cret1", &[]).findings("path")[..2], ["", ""]);
    assert!(server.findings("/?token=s3cret1", &[]).contains(&"missing-anchor #lost".to_owned()));

    let refusal = server.crawl("/nowhere?token=s3cret1", &[]);
    refusal.assert_refused("404");
    assert!(!refusal.stderr.contains("s3cret"));
}
