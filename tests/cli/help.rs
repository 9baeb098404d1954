//! Suggestions, and their absence where they would be guesses.

use crate::project::Project;

fn help(link: &str) -> String {
    let project = Project::with_site(&[
        ("index.html", &format!("{link}<p id=own>")),
        (
            "api.html",
            "<p id=open><p id=Setup><p id=caf\u{E9}><p id=step-1><p id=cat><p id=cut><p id=#hash>",
        ),
        ("old.htm", ""),
        ("guide/install.html", "<p id=upgrading>"),
        ("guide/usage/index.html", "<p id=shared>"),
        ("guide/v2.html", "<p id=shared>"),
        ("img/Logo.png", ""),
        ("img/my photo.png", ""),
    ]);
    project.check_json(&["--site-url", "/docs/"]).findings("help").concat()
}

#[test]
fn corrects_the_link() {
    for (href, want) in [
        ("api.html#opne", r#"did you mean "open"?"#),
        ("api.html#setup", r#"did you mean "Setup"? It differs only in letter case"#),
        ("api.html#cafe\u{301}", "did you mean \"caf\u{E9}\"? It differs only in Unicode form"),
        ("api.html#upgrading", "only guide/install.html has that anchor; did it move there?"),
        (
            "api.html#open&#x200B;",
            r#"did you mean "open"? It differs only in an invisible character, U+200B"#,
        ),
        (
            "a%C2%ADpi.html",
            r#"did you mean "/docs/api.html"? It differs only in an invisible character, U+00AD"#,
        ),
        ("&#xFEFF;https://example.org/", "the link holds an invisible character, U+FEFF"),
        ("guide/instal.html", r#"did you mean "/docs/guide/install.html"?"#),
        ("guide/usge/", r#"did you mean "/docs/guide/usage/"?"#),
        (
            "guide/usage.html",
            r#"that page is a directory, and has no ".html"; did you mean "/docs/guide/usage/"?"#,
        ),
        ("img/logo.PNG", r#"did you mean "/docs/img/Logo.png"? It differs only in letter case"#),
        (
            "install.html",
            r#"the only file of that name is "/docs/guide/install.html"; did it move there?"#,
        ),
        ("/api.html#open", r#"the site's path is missing; did you mean "/docs/api.html#open"?"#),
        (
            "/docs/docs/api.html",
            r#"the site's path is written twice; did you mean "/docs/api.html"?"#,
        ),
        ("api.html#hash", r##"the page has the id "#hash"; remove the "#" from the id"##),
        (
            "old.md",
            r#"the generator left this link to a source file as it was; did you mean "/docs/old.htm"?"#,
        ),
        ("old/", r#"did you mean "/docs/old.htm"?"#),
        ("team@example.org", r#"the scheme is missing; did you mean "mailto:team@example.org"?"#),
        (
            "https:example.org/a",
            r#"the scheme needs two slashes; did you mean "https://example.org/a"?"#,
        ),
        (
            "https:/example.org",
            r#"the scheme needs two slashes; did you mean "https://example.org"?"#,
        ),
        (
            "https:/example.de:8080",
            r#"the scheme needs two slashes; did you mean "https://example.de:8080"?"#,
        ),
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
fn looks_a_fragment_up_as_the_check_does() {
    assert_eq!(
        help("<base href=api.html><a href='#own:~:text=a'></a>"),
        r#"this page has the anchor, but its base sends the link elsewhere; write "/docs/#own:~:text=a""#
    );
    // `#top` works on every page, and so is no mistake for `Top`.
    let files = [("index.html", "<a href=instal.html#top></a>"), ("install.html", "<p id=Top>")];
    let helps = Project::with_site(&files).check_json(&[]).findings("help");
    assert_eq!(helps, [r#"did you mean "/install.html"?"#]);
}

#[test]
fn names_a_space_in_a_srcset_url() {
    assert_eq!(
        help("<img srcset='img/my photo.png 2x'>"),
        r#"a space ends a URL in srcset; write it as %20, as in "/docs/img/my%20photo.png""#
    );
    assert_eq!(help("<img src=img/my>"), "");
}

#[cfg(unix)]
#[test]
fn names_a_dangling_symbolic_link() {
    let project = Project::with_page("<script src=a.js></script><a href=v1/a.html></a>");
    for name in ["a.js", "v1"] {
        std::os::unix::fs::symlink("../gone", project.path("public").join(name)).unwrap();
    }
    assert_eq!(
        project.check_json(&[]).findings("help"),
        ["a.js", "v1"]
            .map(|name| format!("{name} is a symbolic link to ../gone, which does not exist"))
    );
}

#[test]
fn a_dead_markdown_copy_is_no_link_to_a_source() {
    assert_eq!(help("<link rel=alternate type=text/markdown href=api.md>"), "");
}

#[test]
fn one_mistake_in_two_links_is_one_entry() {
    for (links, entry) in [
        (["/docs/docs/a/", "/docs/docs/b/"], "(and 1 more with the site's path written twice)"),
        (["a/#x", "b/#y"], r##"(and 1 more whose id starts with "#")"##),
        (["a.html", "b.html"], "(and 1 more with .html where the page is a directory)"),
    ] {
        let page = links.map(|href| format!("<a href={href}></a>")).concat();
        let files =
            [("index.html", &*page), ("a/index.html", "<p id=#x>"), ("b/index.html", "<p id=#y>")];
        let text = Project::with_site(&files).check(&["--site-url", "/docs/"]).stdout;
        assert!(text.contains(entry) && text.matches("error[").count() == 1, "{text}");
    }
}

#[test]
fn a_removed_directory_is_one_entry() {
    let project = Project::with_page("");
    project
        .write("old/index.html", "")
        .write("old/v1/a.html", "one")
        .write("old/v1/b/c.html", "two");
    let text = project.check(&["--since", "old"]).stdout;
    assert_eq!(text.matches("error[").count(), 1, "{text}");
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
        assert!(!help(link).contains("base"), "{link}");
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
