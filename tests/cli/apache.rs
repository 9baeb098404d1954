//! Tests of Apache that the cases in `fixtures/cases` cannot express: positions, limits and help.

use std::collections::BTreeMap;

use crate::project::Project;

const INCLUDES: &str = "Options +Includes\nAddHandler server-parsed .html\n";

fn include(path: &str) -> String {
    format!("<!--#include virtual=\"{path}\" -->")
}

fn site_with_includes(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    project.write(".htaccess", INCLUDES);
    for (path, text) in files {
        project.write(path, text);
    }
    project
}

/// `PATH:LINE:COLUMN` of each finding.
fn places(project: &Project) -> Vec<String> {
    let run = project.run(&["check", ".", "--format", "json"]);
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let place = |finding: &serde_json::Value| {
        format!("{}:{}:{}", finding["path"].as_str().unwrap(), finding["line"], finding["column"])
    };
    json["findings"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn a_finding_is_on_its_rule_in_any_directory() {
    let project = Project::empty();
    project.write("index.html", "<p>");
    project.write(".htaccess", "# moved\r\nRedirect 301 /a \\\r\n  \"/gone\"\r\n");
    project.write("b/.htaccess", "RewriteEngine On\n  RewriteRule ^a /gone\n");
    assert_eq!(places(&project), [".htaccess:3:4", "b/.htaccess:2:18"]);
}

/// `tests/routers/apache.test.js` checks the same files against Apache itself.
#[test]
fn a_file_fails_the_run_exactly_if_apache_refuses_it() {
    let lists: BTreeMap<String, Vec<String>> =
        serde_json::from_str(include_str!("../../fixtures/htaccess.json")).unwrap();
    let project = Project::empty();
    project.write("index.html", "<p>");
    for (list, is_refused) in [("refused", true), ("accepted", false), ("other modules", false)] {
        for text in &lists[list] {
            project.write(".htaccess", text);
            let run = project.run(&["check", "."]);
            let names_line = run.status == 2 && run.stderr.contains(".htaccess: line ");
            assert_eq!(names_line, is_refused, "{text}\n{}", run.stderr);
        }
    }
}

#[test]
fn a_finding_is_once_in_the_file_that_holds_it() {
    let page = format!("{}\n<a href=own>", include("/parts/nav.html"));
    let nav = format!("é\n\n<a href=/gone></a>\n{}", include("lost.html"));
    let project =
        site_with_includes(&[("index.html", &page), ("a/b.html", &page), ("parts/nav.html", &nav)]);
    let expected = ["parts/nav.html:3:9", "parts/nav.html:4:23", "a/b.html:2:9", "index.html:2:9"];
    assert_eq!(places(&project), expected);
}

#[test]
fn includes_may_be_ten_deep_and_no_deeper() {
    let project = site_with_includes(&[("index.html", &(include("1.html") + "<a href=#end>"))]);
    for level in 1..10 {
        project.write(&format!("{level}.html"), include(&format!("{}.html", level + 1)));
    }
    project.write("10.html", "<p id=end>");
    assert_eq!(project.run(&["check", "."]).status, 0);

    project.write("10.html", include("1.html"));
    let run = project.run(&["check", "."]);
    assert!(run.status == 2 && run.stderr.contains("nesting limit of 10"), "{}", run.stderr);
}

#[test]
fn includes_that_multiply_are_refused() {
    let project = site_with_includes(&[("index.html", &include("1.html")), ("9.html", "<p>")]);
    for level in 1..9 {
        project.write(&format!("{level}.html"), include(&format!("{}.html", level + 1)).repeat(50));
    }
    let run = project.run(&["check", "."]);
    assert!(run.status == 2 && run.stderr.contains("limit of 1000 includes"), "{}", run.stderr);
}

#[test]
fn the_includes_of_a_whole_site_have_a_limit() {
    let project = site_with_includes(&[("large.txt", &" ".repeat(16 << 20))]);
    for page in 0..40 {
        project.write(&format!("{page}.html"), include("large.txt"));
    }
    let run = project.run(&["check", ".", "--jobs", "2"]);
    assert!(run.status == 2 && run.stderr.contains("together over the limit"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn no_include_shows_a_file_that_the_site_does_not_publish() {
    let project = Project::empty();
    project.write("site/.htaccess", INCLUDES);
    for path in ["secret.env", "outside/secret.env", "site/.env"] {
        project.write(path, "<a href=hunter2>");
    }
    std::os::unix::fs::symlink("../outside", project.path("site/linked")).unwrap();
    let by_url = ["../secret.env", "%2e%2e/secret.env", "linked/secret.env", ".env"].map(include);
    project
        .write("site/index.html", by_url.concat() + "<!--#include file=\"a/../../secret.env\" -->");
    let run = project.run(&["graph", "site"]);
    assert!(run.stdout.contains("secret.env") && !run.stdout.contains("hunter2"), "{}", run.stdout);
}

#[test]
fn multi_views_is_advised_where_it_would_serve_a_link() {
    let project = Project::empty();
    project.write(".htaccess", "");
    project.write("about.html", "<p>");
    let is_advised = |href: &str| {
        project.write("index.html", format!("<a href={href}>"));
        let run = project.run(&["check", "."]);
        (run.stdout + &run.stderr).contains("Options +MultiViews")
    };
    assert!(is_advised("about"));
    assert!(!is_advised("about/") && !is_advised("team"));
}

#[test]
fn a_failed_include_is_not_blamed_on_the_script_that_inserts_its_file() {
    let menu = format!("<a href=gone.html></a>{}", include("lost.html"));
    let page = "<script>fetch('parts/menu.html')</script>";
    let project = site_with_includes(&[("index.html", page), ("parts/menu.html", &menu)]);
    let expected = [
        "/gone.html does not exist; the link leads there once a script inserts this HTML into index.html",
        "/parts/lost.html does not exist",
    ];
    assert_eq!(project.run(&["check", ".", "--format", "json"]).findings("message"), expected);
}
