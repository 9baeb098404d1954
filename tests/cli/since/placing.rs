//! Help says where a page or a heading went, and is certain only with evidence.

use super::{NOTHING, article, deploys, prose};
use crate::project::Project;

fn helps(project: &Project, old: &str) -> Vec<String> {
    let helps = project.check_json(&["--since", old]).findings("help").into_iter();
    helps.map(|help| help.split(';').next().unwrap().to_owned()).collect()
}

fn help_for(old: (&str, &str), new: &[(&str, &str)]) -> String {
    helps(&deploys(&[old], new), "old").concat()
}

#[test]
fn a_page_is_known_by_its_text_or_by_its_title_and_some_text() {
    let page = article("Guide", "guide");
    let (old, moved) = (("a.html", &*page), r#""/a.html" moved to "/x/b.html""#);
    assert_eq!(help_for(old, &[("x/b.html", &page.replace("Guide", "Manual"))]), moved);
    assert_eq!(
        help_for(old, &[("x/b.html", &(page.clone() + &prose("more") + &prose("again")))]),
        moved
    );
}

#[test]
fn a_namesake_a_copy_or_a_shared_template_proves_nothing() {
    let page = article("Intro", "alpha");
    let old = ("a/intro.html", &*page);
    let unsure = r#"did "/a/intro.html" move to "/b/intro.html"?"#;
    assert_eq!(help_for(old, &[("b/intro.html", &article("Intro", "beta"))]), unsure);
    assert_eq!(help_for(old, &[("b/intro.html", &page), ("c/intro.html", &page)]), unsure);

    let themed = |topic| format!("<title>Site</title><p>{topic}<div>{}</div>", prose("footer"));
    let project = deploys(
        &[("a.html", themed("alpha")), ("k.html", themed("kept"))],
        &[("b.html", themed("beta")), ("k.html", themed("kept"))],
    );
    assert_eq!(helps(&project, "old"), [""]);
}

#[test]
fn a_page_is_not_taken_for_its_twin_in_another_version() {
    let page = article("Guide", "guide");
    let old = [("v1/guide.html", &page), ("v2/guide.html", &page)];
    let mut new = vec![("v2/guide.html", &page), ("v3/guide.html", &page)];
    assert_eq!(
        helps(&deploys(&old, &new), "old"),
        [r#"did "/v1/guide.html" move to "/v3/guide.html"?"#]
    );
    let edited = page.clone() + &prose("more");
    new.push(("v1/manual.html", &edited));
    assert_eq!(
        helps(&deploys(&old, &new), "old"),
        [r#""/v1/guide.html" moved to "/v1/manual.html""#]
    );
}

#[test]
fn a_download_is_known_by_its_bytes() {
    let help = |bytes| {
        let old = [("index.html", "<a href=a.pdf></a>"), ("a.pdf", "one")];
        helps(&deploys(&old, &[("index.html", "<a href=b.pdf></a>"), ("b.pdf", bytes)]), "old")
    };
    assert_eq!([help("one"), help("two")], [[r#""/a.pdf" moved to "/b.pdf""#], [""]]);
}

#[test]
fn with_names_alone_only_a_moved_directory_is_certain() {
    let project = deploys(NOTHING, &[("new/a.html", ""), ("new/b.html", ""), ("x/c.html", "")]);
    project.write("urls.txt", "/\n/c.html\n/old/a.html\n/old/b.html");
    let expected = [
        r#"did "/c.html" move to "/x/c.html"?"#,
        r#""/old/a.html" moved to "/new/a.html""#,
        r#""/old/b.html" moved to "/new/b.html""#,
    ];
    assert_eq!(helps(&project, "urls.txt"), expected);
}

#[test]
fn a_heading_is_known_by_its_neighbours_and_its_text() {
    let section = |name: &str, topic| format!("<h2 id={name}>{name}</h2><p>{}", prose(topic));
    let (first, last) = (section("first", "one"), section("last", "three"));
    let old = [&*first, &section("setup", "two"), &last].concat();
    let help = |new: [&str; 3]| help_for(("a.html", &old), &[("a.html", &new.concat())]);
    let renamed = r#"it was renamed to "install""#;
    assert_eq!(help([&first, &section("install", "two"), &last]), renamed);
    assert_eq!(help([&first, &last, &section("install", "two")]), renamed);
    assert_eq!(help([&first, &last, "<h2 id=install>Setup</h2>"]), renamed);
    assert_eq!(
        help([&first, &section("install", "other"), &last]),
        r#"was it renamed to "install"?"#
    );
    assert_eq!(help([&first, &last, &section("install", "other")]), "");
}

#[test]
fn a_heading_without_text_is_known_only_if_its_subheading_stays() {
    let page = |heading: &str, subheading: &str| {
        format!("<h2 id={heading}>{heading}</h2><h3 id={subheading}>H</h3>{}", prose(subheading))
    };
    let old = page("windows", "msi");
    let help = |new: String| helps(&deploys(&[("a.html", &old)], &[("a.html", new)]), "old");
    assert_eq!(help(page("desktop", "msi")), [r#"it was renamed to "desktop""#]);
    assert!(help(page("pricing", "plans")).contains(&r#"was it renamed to "pricing"?"#.to_owned()));
}

#[test]
fn a_broken_link_is_told_where_its_target_went() {
    let page = |heading| {
        article("Guide", "guide") + &format!("<h2 id={heading}>{heading}</h2>{}", prose("steps"))
    };
    let links = "<a href=a.html></a><a href=a.html#setup></a><a href=b.html#setup></a>".to_owned();
    let project = deploys(
        &[("a.html", page("setup"))],
        &[("b.html", page("install")), ("links.html", links)],
    );
    let expected = [
        r#"it moved to "/b.html""#,
        r#"it moved to "/b.html#install""#,
        r#"it was renamed to "install""#,
    ];
    assert_eq!(helps(&project, "old")[1..], expected);
}
