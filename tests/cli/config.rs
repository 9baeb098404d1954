//! `linkproof.toml`, levels, excludes and ignores.

use crate::graph::assert_fits_schema;
use crate::project::Project;

fn project() -> Project {
    Project::with_site(&[
        (
            "index.html",
            "<a href=old/gone></a><a href=api/a.html#no></a><a href=api/gone.html#no></a><p id=a><p id=a>",
        ),
        ("api/a.html", "<a href=../api/deep/no?x#y></a>"),
    ])
}

fn hrefs(config: &str, args: &[&str]) -> Vec<String> {
    project()
        .write("linkproof.toml", config)
        .check_json(&[&["--allow", "warnings"], args].concat())
        .findings("href")
}

#[test]
fn an_excluded_page_remains_a_target() {
    for glob in ["api", "api/", "/api/*", "**/a.html", "./api/**"] {
        assert_eq!(
            hrefs(&format!("exclude = ['{glob}']"), &[]),
            ["old/gone", "api/a.html#no", "api/gone.html#no"],
            "{glob}"
        );
    }
    assert_eq!(hrefs("", &["--exclude", "*.html"]), ["../api/deep/no?x#y"]);
    project().check(&["--exclude", "**"]).assert_refused("nothing was checked");
}

#[test]
fn ignoring_an_anchor_still_checks_the_page() {
    assert_eq!(
        hrefs("[[ignore]]\nurl = '/api/*'\nrule = '*-anchor'\npath = 'index.html'", &[]),
        ["../api/deep/no?x#y", "old/gone", "api/gone.html#no"]
    );
}

#[test]
fn a_url_glob_takes_any_spelling_of_the_link() {
    for glob in ["../api/deep/*", "/api/deep/no", "https://site.test/api/deep/no?x", "*#y"] {
        assert_eq!(
            hrefs("site-url = 'https://site.test/'", &["--ignore-url", glob]).len(),
            3,
            "{glob}"
        );
    }
}

#[test]
fn ignored_findings_are_counted_and_an_idle_ignore_is_named() {
    let project = project();
    project.write("linkproof.toml", "exclude = ['blog', 'api']\n[[ignore]]\nurl = '/old/*'\n[[ignore]]\nurl = '/new/*'\nreason = 'soon'");
    let run = project.check_json(&[]);
    assert_eq!(
        (&run.json()["summary"]["ignored"], &run.json()["summary"]["excluded"]),
        (&1.into(), &1.into())
    );
    assert_fits_schema(&run.json(), "report");
    assert!(
        run.stderr.contains(r#"url = "/new/*", reason = "soon""#)
            && run.stderr.contains("\"blog\"")
            && !run.stderr.contains("/old/"),
        "{}",
        run.stderr
    );
}

#[test]
fn flags_win_over_the_file() {
    let project = Project::with_page("<p id=a><p id=a><a href=/docs/></a>");
    project.write("linkproof.toml", "\u{FEFF}site = 'public'\r\nsite-url = '/docs/'\r\nformat = 'json'\r\n[rules]\r\nduplicate-anchor = 'error'\r\n");
    assert_eq!(project.run(&["check"]).findings("severity"), ["error"]);
    assert_eq!(
        project.run(&["check", "--warn", "duplicate-anchor"]).findings("severity"),
        ["warning"]
    );
    assert_eq!(
        project.run(&["check", "--site-url", "/", "--allow", "duplicate-anchor"]).findings("rule"),
        ["missing-file"]
    );
}

#[test]
fn a_named_rule_wins_over_all_warnings() {
    let run = Project::with_page("<p id=a><p id=a><p id=A>").check_json(&[
        "--warn",
        "case-clash",
        "--deny",
        "warnings",
    ]);
    assert_eq!(
        (run.findings("severity"), run.status),
        (vec!["error".to_owned(), "warning".to_owned()], 1)
    );
}

#[test]
fn a_flag_for_all_warnings_wins_over_the_file() {
    let project = Project::with_page("<p id=a><p id=a>");
    project.write("linkproof.toml", "deny = ['warnings']");
    assert_eq!((project.check(&[]).status, project.check(&["--allow", "warnings"]).status), (1, 0));
}

#[test]
fn paths_are_relative_to_the_file() {
    let project = Project::with_page("");
    project.write("ci/links.toml", "site = '../public'\noutput = 'report.txt'");
    assert_eq!(project.run(&["check", "--config", "ci/links.toml"]).status, 0);
    assert!(project.read("ci/report.txt").starts_with("No broken links"));
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_nearest_spelling() {
    for (config, message) in [
        (
            "\nsite_url = '/'",
            r#"linkproof.toml:2: unknown key "site_url"; did you mean "site-url"?"#,
        ),
        ("exclud = []", r#"linkproof.toml:1: unknown key "exclud"; did you mean "exclude"?"#),
        ("host = 'netlfy'", r#"did you mean "netlify"?"#),
        (
            "[rules]\nmissing-ancor = 'off'",
            r#"linkproof.toml:2: there is no rule "missing-ancor"; did you mean "missing-anchor"?"#,
        ),
        ("[rules]\ncase-clash = 'eror'", r#"did you mean "error"?"#),
        (
            "[[ignore]]\n\nrule = 'missing-fiel'",
            r#"linkproof.toml:3: there is no rule "missing-fiel"; did you mean "missing-file"?"#,
        ),
        (
            "[[ignore]]\nurl = 'a'\n[[ignore]]\nreason = 'all'",
            "linkproof.toml:3: an [[ignore]] needs a url",
        ),
        ("[rules]\ncase-clash = 'warn'", r#"did you mean "warning"?"#),
        ("request-header = 'A: secret'", "linkproof.toml:1: expected a list of strings"),
        ("exclude = [\n'a[']", "linkproof.toml:2: the glob \"a[\" is malformed"),
        ("host = ", "linkproof.toml:1: "),
    ] {
        project().write("linkproof.toml", config).check(&[]).assert_refused(message);
    }
    project().check(&["--config", "no.toml"]).assert_refused("cannot read no.toml");
}

#[test]
fn every_option_is_a_key() {
    let project = project();
    let keys = project.write("linkproof.toml", "zzz = 1").check(&[]).stderr;
    let help = project.run(&["check", "-h"]).stdout;
    let options: Vec<_> = help
        .lines()
        .filter_map(|line| line.get(6..)?.strip_prefix("--")?.split(' ').next())
        .collect();
    let flags_only: Vec<_> =
        options.into_iter().filter(|option| !keys.contains(&format!("`{option}`"))).collect();
    assert_eq!(flags_only, ["update-baseline", "config", "help", "no-external"]);
}
