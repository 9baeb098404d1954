//! Suggestions, and their absence where they would be guesses.

use crate::project::Project;

fn help(link: &str) -> String {
    let project = Project::with_site(&[
        ("index.html", &format!("{link}<p id=own>")),
        ("api.html", "<p id=open><p id=Setup><p id=caf\u{E9}><p id=step-1><p id=cat><p id=cut>"),
        ("guide/install.html", "<p id=upgrading>"),
        ("guide/usage/index.html", "<p id=shared>"),
        ("guide/v2.html", "<p id=shared>"),
        ("img/Logo.png", ""),
    ]);
    project.check_json(&["--site-url", "/docs/"]).findings("help").concat()
}

#[test]
fn mends_the_link() {
    for (href, want) in [
        ("api.html#opne", r#"did you mean "open"?"#),
        ("api.html#setup", r#"did you mean "Setup"? It differs only in letter case"#),
        ("api.html#cafe\u{301}", "did you mean \"caf\u{E9}\"? It differs only in Unicode form"),
        ("api.html#upgrading", "only guide/install.html has that anchor; did it move there?"),
        ("guide/instal.html", r#"did you mean "/docs/guide/install.html"?"#),
        ("guide/usge/", r#"did you mean "/docs/guide/usage/"?"#),
        ("guide/usage.html", r#"did you mean "/docs/guide/usage/"?"#),
        ("img/logo.PNG", r#"did you mean "/docs/img/Logo.png"? It differs only in letter case"#),
        (
            "install.html",
            r#"the only file of that name is "/docs/guide/install.html"; did it move there?"#,
        ),
        ("/api.html#open", r#"the site's path is missing; did you mean "/docs/api.html#open"?"#),
        ("team@example.org", r#"the scheme is missing; did you mean "mailto:team@example.org"?"#),
        ("www.example.no/a", r#"the scheme is missing; did you mean "https://www.example.no/a"?"#),
        (
            "guide/install.md",
            r#"the generator left this link to a source file as it was; did you mean "/docs/guide/install.html"?"#,
        ),
    ] {
        assert_eq!(help(&format!("<a href='{href}'></a>")), want);
    }
    assert_eq!(
        help("<base href=api.html><a href=#own></a>"),
        r#"this page has the anchor, but its base sends the link elsewhere; write "/docs/#own""#
    );
}

#[test]
fn is_silent_rather_than_wrong() {
    for href in [
        "api.html#step-2",
        "api.html#cot",
        "api.html#shared",
        "api.html#unrelated",
        "guide/v3.html",
        "logo@2x.png",
        "notes.md",
        "/elsewhere/",
    ] {
        assert_eq!(help(&format!("<a href='{href}'></a>")), "", "{href}");
    }
}

#[test]
fn blames_no_base_on_a_page_that_has_none() {
    for link in ["<a href='&nbsp;#own'></a>", "<object codebase=other/ data=#own></object>"] {
        assert_eq!(help(link), "", "{link}");
    }
}

#[test]
fn names_each_page_whose_base_is_at_fault() {
    let page = "<base href=/><a href=#own></a><p id=own>";
    let files =
        [("a.html", page), ("b.html", page), ("c.html", "<a href=/#own>"), ("index.html", "")];
    let helps = Project::with_site(&files).check_json(&[]).findings("help");
    let addresses: Vec<_> = helps.iter().map(|help| help.split('"').nth(1)).collect();
    assert_eq!(addresses, [Some("/a.html#own"), Some("/b.html#own"), None]);
}

#[test]
fn suggests_no_site_path_that_reads_as_a_host() {
    let advises = |prefix: &str| {
        let links =
            ["a", "b", "c"].map(|name| format!("<a href={prefix}{name}.html></a>")).concat();
        let files = [("index.html", &*links), ("a.html", ""), ("b.html", ""), ("c.html", "")];
        let run = Project::with_site(&files).check(&[]);
        (run.stdout + &run.stderr).contains("pass --site-url")
    };
    assert_eq!([advises("/x/"), advises("/.//x/")], [true, false]);
}
