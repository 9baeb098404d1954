//! Work on a repeated link is shared, but not where the link means something else.

use std::collections::HashSet;
use std::sync::Arc;

use linkproof_rules::Policy;
use linkproof_site::{Directory, DirectoryOptions};

use crate::project::Project;

/// Each finding's rule and page. One thread reads the pages in order, and so remembers the most.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let run = Project::with_site(files).check_json(&["--jobs", "1"]);
    let found = run.findings("rule").into_iter().zip(run.findings("path"));
    found.map(|(rule, path)| format!("{rule} {path}")).collect()
}

#[test]
fn in_another_directory() {
    let links = "<a href=x.html></a><a href=../x.html></a>";
    let files =
        [("a/b/c.html", links), ("a/b/x.html", ""), ("a/x.html", ""), ("d/e/f.html", links)];
    assert_eq!(findings(&files), ["missing-file d/e/f.html"; 2]);
}

#[test]
fn under_another_base() {
    let files = [
        ("a.html", ""),
        ("b.html", "<a href=a.html>"),
        ("c.html", "<base href=d/><a href=a.html>"),
    ];
    assert_eq!(findings(&files), ["missing-file c.html"]);
}

#[test]
fn with_another_fragment() {
    let files = [
        ("a.html", "<p id=x><a href=#x>"),
        ("b.html", "<a href=a.html></a><a href=a.html#x></a>"),
        ("c.html", "<a href=a.html#y></a><a href=#x></a>"),
    ];
    assert_eq!(findings(&files), ["missing-anchor c.html"; 2]);
}

#[test]
fn in_the_error_page() {
    let files = [("0.html", "<a href=a.html>"), ("404.html", "<a href=a.html>"), ("a.html", "")];
    assert_eq!(findings(&files), ["relative-link-in-404 404.html"]);
}

#[test]
fn after_a_page_has_linked_to_itself() {
    // The placeholder counts only because another page links to this one.
    let files =
        [("a.html", "<a href=a.html></a><a href={{x}}></a>"), ("b.html", "<a href=a.html>")];
    assert_eq!(findings(&files), ["missing-file a.html"]);
    assert_eq!(findings(&files[..1]), [""; 0]);
}

#[test]
fn a_long_dead_menu_has_every_finding_and_one_copy_of_each_cause() {
    let menu: String = (0..5000).map(|n| format!("<a id=a href={n}></a>")).collect();
    let project = Project::with_site(&[("a.html", &menu), ("b.html", &menu)]);
    let directory = Directory::open(&project.path("public"), DirectoryOptions::default()).unwrap();
    let policy = Policy::default();
    let (graph, notes) =
        linkproof_rules::read(Box::new(directory), Default::default(), &policy, None);
    let checked = linkproof_rules::check(&graph, notes, &policy, None, None);
    let findings = checked.all();
    assert_eq!(findings.len(), 2 * (5000 + 4999));
    let copies: HashSet<_> = findings.iter().map(|finding| Arc::as_ptr(&finding.cause)).collect();
    assert_eq!((copies.len(), checked.groups().len()), (5001, 5001));
}

#[test]
fn copies_of_a_sheet_or_a_drawing_have_the_findings_of_files_with_other_names() {
    let texts = [
        ("css", ["a{b:url(x.png)}", "a{b:url(x.png)}", "a{b:url(y.png)}", "a{b:url(x.png)}"]),
        (
            "svg",
            [
                "<svg><use href='#a'/><image href='x.png'/><g id='a'/></svg>",
                "<svg><use href='#a'/><image href='x.png'/><g id='a'/></svg>",
                "<svg><use href='#a'/><image href='x.png'/><g id='b'/></svg>",
                "<svg><use href='#a'/><image href='x.png'/><g id='a'/></svh>",
            ],
        ),
    ];
    for (extension, versions) in texts {
        let [copies, others] = [["a"; 4], ["a", "b", "c", "d"]].map(|names| {
            let project =
                Project::with_site(&[("index.html", ""), ("0/x.png", ""), ("2/x.png", "")]);
            for (version, (name, text)) in names.iter().zip(versions).enumerate() {
                project.write(&format!("public/{version}/{name}.{extension}"), text);
            }
            let run = project.check_json(&[]);
            let directories: String = run.findings("path").iter().map(|path| &path[..1]).collect();
            (directories, run.findings("rule"), run.findings("href"))
        });
        assert!(copies.0.starts_with("123"), "{copies:?}");
        assert_eq!(copies, others);
    }
}
