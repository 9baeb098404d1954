//! Several builds on one origin: `--mount` and `--external-prefix`.

use crate::project::{Project, column};

fn two_builds() -> Project {
    let project = Project::with_page("<a href=/api/#open></a>");
    project.write("reference/index.html", "<p id=open><a href=../gone.html></a>");
    project
}

#[test]
fn every_format_names_a_mounted_file_where_it_lies() {
    let project = two_builds();
    for format in ["text", "github", "gitlab", "sarif", "junit", "markdown"] {
        let run = project.check(&["--mount", "/api/=reference", "--format", format]);
        assert!(run.stdout.contains("reference/index.html"), "{format}: {}", run.stdout);
        assert!(!run.stdout.contains("public/api") && !run.stdout.contains("../reference"));
        assert_eq!(run.status, 1);
    }
    let graph = project.graph(&["--mount", "/api/=reference"]);
    assert_eq!(column(&graph["findings"], "path"), ["../reference/index.html"]);
    assert_eq!(column(&graph["pages"], "path"), ["../reference/index.html", "index.html"]);
    assert_eq!(column(&graph["pages"], "url"), ["/api/", "/"]);
    assert_eq!(graph["pages"][1]["links"][0]["file"], "../reference/index.html");
}

#[test]
fn both_options_are_config_keys() {
    let project = two_builds();
    project.write("public/a.html", "<a href=/shop/cart></a>");
    project
        .write("ci/linkproof.toml", "mount = ['/api/=../reference']\nexternal-prefix = ['/shop']");
    let run = project.check_json(&["--config", "ci/linkproof.toml"]);
    assert_eq!(run.findings("href"), ["../gone.html"]);
}

#[test]
fn a_mount_that_cannot_be_served_is_refused() {
    let project = two_builds();
    project.write("other/index.html", "");
    let refused = |args: &[&str], cause| project.check(args).assert_refused(cause);
    refused(&["--mount", "/api/=nowhere"], "cannot read nowhere");
    refused(&["--mount", "/api/=other/index.html"], "cannot read other/index.html");
    refused(&["--mount", "/api/"], "names no directory");
    refused(&["--mount", "api=reference"], "does not start with one slash");
    refused(&["--mount", "/=reference"], "public/index.html and reference/index.html");
    refused(
        &["--mount", "/api=reference", "--mount", "/api/=other"],
        "reference/index.html and other/index.html are mounted at the same URL",
    );
    refused(&["--external-prefix", "/"], "is the path of the site itself");
    refused(&["--external-prefix", "/api", "--mount", "/api/=reference"], "or of a mount");
}

#[test]
fn a_link_under_an_external_prefix_is_external_however_it_is_written() {
    let hrefs = ["/shop", "shop/a.html#no", "/%73hop//a", "http://www.a.example/shop/?q", "/old"];
    let page: String = hrefs.iter().map(|href| format!("<a href={href}></a>")).collect();
    let files = [("index.html", &*page), ("shop/a.html", ""), ("_redirects", "/old /shop/new")];
    let args = ["--external-prefix", "/shop/", "--site-url", "https://a.example"];
    let graph = Project::with_site(&files).graph(&args);
    assert_eq!(column(&graph["pages"][0]["links"], "status"), ["external"; 5]);
}
