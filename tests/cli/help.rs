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
