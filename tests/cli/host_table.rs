//! Each cell of the URL-to-file table in the manual, read from the manual itself.

use serde_json::Value;

use crate::project::Project;

fn cells(row: &str) -> Vec<&str> {
    row.trim_matches('|').split('|').map(|cell| cell.trim().trim_matches('`')).collect()
}

fn cell_of(link: &Value) -> String {
    match (link["status"].as_str().unwrap(), link["redirects"][0].as_str(), link["file"].as_str()) {
        ("broken", ..) => "404".to_owned(),
        (_, Some(location), _) => format!("→ {location}"),
        (_, _, file) => if file.unwrap().ends_with("/index.html") { "I" } else { "P" }.to_owned(),
    }
}

#[test]
fn every_cell() {
    let manual = include_str!("../../docs/hosts.md");
    let table: Vec<_> = manual
        .lines()
        .skip_while(|line| !line.starts_with("| Host | `/file`"))
        .take_while(|line| line.starts_with('|'))
        .collect();
    let links: String =
        cells(table[0])[1..].iter().map(|url| format!("<a href='{url}'></a>")).collect();
    assert_eq!(table[2..].len(), 11);
    for row in table[2..].iter().map(|row| cells(row)) {
        let files = ["file.html", "folder/index.html", "both.html", "both/index.html", "404.html"];
        let project = Project::with_site(&files.map(|path| (path, "")));
        let (host, settings) = row[0].split_once(' ').unwrap_or((row[0], ""));
        let slash =
            ["true", "false"].into_iter().find(|value| settings.ends_with(value)).unwrap_or("null");
        project.write(
            "vercel.json",
            format!(r#"{{"cleanUrls": {}, "trailingSlash": {slash}}}"#, settings.contains("clean")),
        );
        let graph =
            project.write("public/0.html", &links).graph(&["--host", host.trim_end_matches(',')]);
        let found: Vec<_> =
            graph["pages"][0]["links"].as_array().unwrap().iter().map(cell_of).collect();
        assert_eq!(found, row[1..], "{}", row[0]);
    }
}

#[test]
fn a_pages_own_url_is_the_one_that_its_host_settles_on() {
    let project = Project::with_site(&[("a.html", ""), ("guide/index.html", "")]);
    project.write("vercel.json", r#"{"trailingSlash": false}"#);
    let urls = |host| crate::project::column(&project.graph(&["--host", host])["pages"], "url");
    assert_eq!(urls("plain"), ["/a.html", "/guide/"]);
    assert_eq!(urls("cloudflare"), ["/a", "/guide/"]);
    assert_eq!(urls("vercel"), ["/a.html", "/guide"]);
}

#[test]
fn a_missing_extension_names_the_hosts_first_and_once() {
    let project = Project::with_site(&[
        ("index.html", "<a href=a></a><a href=b></a>"),
        ("a.html", ""),
        ("b.html", ""),
    ]);
    let report = project.check(&[]).stdout;
    assert!(
        report.starts_with(
            "note: 2 links fail only because \".html\" is left off; --host github-pages"
        ),
        "{report}"
    );
    assert_eq!(report.matches("--host").count(), 1);
}

#[test]
fn a_sub_path_that_would_mend_many_links_is_named_first() {
    let project = Project::with_site(&[
        ("index.html", "<a href=/repo/></a><a href=/repo/a.html></a>"),
        ("a.html", "<a href=/repo/></a>"),
    ]);
    assert!(project.check(&[]).stdout.lines().next().unwrap().ends_with("pass --site-url /repo/"));
}

#[test]
fn files_that_jekyll_would_drop_get_one_notice() {
    let project = Project::with_site(&[
        ("index.html", "<img src=_a/1.png><img src=_a/2.png>"),
        ("_a/1.png", ""),
        ("_a/2.png", ""),
        ("_b", ""),
    ]);
    let run = project.check(&["--host", "github-pages"]);
    assert_eq!(
        (run.status, run.stderr.matches("Jekyll drops linked files: _a/1.png and 1 more").count()),
        (0, 1)
    );
    assert!(
        !project
            .write("public/.nojekyll", "")
            .check(&["--host", "github-pages"])
            .stderr
            .contains("Jekyll")
    );
}

#[test]
fn a_dead_rule_is_shown_at_its_own_line() {
    let project = Project::with_page("");
    project.write("netlify.toml", "[[redirects]]\nfrom = '/a'\nto = '/gone'\n");
    assert!(project.check(&["--host", "netlify"]).stdout.contains("--> netlify.toml:3:7"));
    project
        .write("netlify.toml", "\n[[redirects]")
        .check(&["--host", "netlify"])
        .assert_refused("netlify.toml: line 2");
}

#[test]
fn cloudflare_drops_rules_past_its_limit() {
    let rules: String = (0..101).map(|index| format!("/{index}/* /\n")).collect();
    let run = Project::with_site(&[("index.html", ""), ("_redirects", &rules)])
        .check_json(&["--host", "cloudflare"]);
    assert_eq!(run.findings("message"), ["the host reads only 100 rules of this kind"]);
    assert_eq!(run.json()["findings"][0]["line"], 101);
}
