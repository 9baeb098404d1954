//! Adopting linkproof on a site that already has dead links.

use crate::graph::assert_fits_schema;
use crate::project::Project;

const USE: &[&str] = &["--baseline", "baseline.json"];
const UPDATE: &[&str] = &["--baseline", "baseline.json", "--update-baseline"];

fn adopted() -> Project {
    let project = Project::with_site(&[
        ("index.html", "<a href=gone></a><a href='a.html#no'></a><a href='http://a b'></a>"),
        ("a.html", "<p id=x><p id=x>"),
    ]);
    assert_eq!(project.check(UPDATE).status, 0);
    project
}

#[test]
fn the_file_is_sorted_and_holds_no_positions() {
    assert_eq!(adopted().read("baseline.json"), include_str!("../../fixtures/baseline-1.json"));
}

#[test]
fn it_outlasts_edits_and_another_site_url() {
    let project = adopted();
    project.write(
        "public/index.html",
        "\n\n<a href='http://a b'></a><a href=./a.html?x#no></a>\n<a href=gone#top></a>",
    );
    project.write(
        "baseline.json",
        format!("\u{FEFF}{}", project.read("baseline.json").replace('\n', "\r\n")),
    );
    let run = project.check(&[USE, &["--site-url", "https://preview.test/pr/1/"]].concat());
    assert_eq!(
        (run.status, &*run.stdout),
        (0, "No new broken links; 4 findings in the baseline. Checked 2 pages and 3 links.\n")
    );
}

#[test]
fn only_what_is_new_fails_and_what_is_fixed_is_named() {
    let project = adopted();
    project.write("public/a.html", "<p id=no><a href=gone></a><p id=x><p id=x>");
    let run = project.check_json(USE);
    assert_eq!((run.findings("path"), run.status), (vec!["a.html".to_owned()], 1));
    assert_fits_schema(&run.json(), "report");
    assert!(project.check(USE).stdout.contains("= missing-anchor /a.html#no in index.html"));
}

#[test]
fn a_target_on_over_a_hundred_pages_is_site_wide() {
    for (pages, status) in [(100, 1), (101, 0)] {
        let project = Project::with_site(&[]);
        (0..pages).for_each(|page| {
            _ = project.write(&format!("public/{page}.html"), "<a href=/legal></a>")
        });
        project.check(UPDATE);
        assert_eq!(project.read("baseline.json").len() < 200, status == 0);
        assert_eq!(
            project.write("public/new.html", "<a href=/legal></a>").check(USE).status,
            status
        );
    }
}

#[test]
fn what_a_run_did_not_look_at_is_neither_fixed_nor_dropped() {
    let project = adopted();
    let before = project.read("baseline.json");
    for narrowed in [["--allow", "missing-file"], ["--exclude", "a.html"], ["--ignore-url", "gone"]]
    {
        assert!(!project.check(&[USE, &narrowed].concat()).stdout.contains("fixed"));
        project.check(&[UPDATE, &narrowed].concat());
        assert_eq!(project.read("baseline.json"), before);
    }
    project
        .check(&[USE, &["--output", "./baseline.json"]].concat())
        .assert_refused("two different things");
    assert_eq!(project.read("baseline.json"), before);
}

#[test]
fn a_damaged_or_newer_file_is_neither_used_nor_overwritten() {
    let good = adopted().read("baseline.json");
    for (text, cause) in [
        (String::new(), "baseline.json:1: the baseline is damaged"),
        (
            good.replacen("  \"entries\"", "<<<<<<< HEAD\n  \"entries\"", 1),
            "baseline.json:3: the baseline is damaged",
        ),
        (good.replacen("\"pages\"", "\"page\"", 1), r#"did you mean "pages"?"#),
        (good.replace("missing-file", "missing-fil"), r#"did you mean "missing-file"?"#),
        (r#"{"version": 2, "other": 1}"#.to_owned(), "format version 2"),
    ] {
        let project = adopted();
        for args in [USE, UPDATE] {
            project.write("baseline.json", &text).check(args).assert_refused(cause);
            assert_eq!(project.read("baseline.json"), text);
        }
    }
    Project::with_page("").check(USE).assert_refused("--update-baseline writes it");
}

#[test]
fn a_run_that_could_not_read_every_page_updates_nothing() {
    let project = adopted();
    let before = project.read("baseline.json");
    project
        .write("public/a.html", format!("<p {}>", "a ".repeat(2000)))
        .check(UPDATE)
        .assert_refused("public/a.html");
    assert_eq!(project.read("baseline.json"), before);
}
