//! How one link is resolved: `links` and `resolve`.

use serde_json::{Value, json};

use crate::project::{Project, Run, column};

fn links(html: &[u8], args: &[&str]) -> Run {
    Project::with_site(&[])
        .run_with_input(&[&["links", "-", "--format", "json"], args].concat(), html)
}

fn urls(page: &Value) -> Vec<String> {
    column(&page["links"], "url")
}

#[test]
fn the_example_of_html_4_section_12_4() {
    let page = links(
        br#"<BASE href="http://www.aviary.com/products/intro.html"><A href="../cages/birds.gif">"#,
        &[],
    );
    assert_eq!(urls(&page.json()), ["http://www.aviary.com/cages/birds.gif"]);
    assert_eq!(page.status, 0);
}

#[test]
fn every_step_of_the_base_precedence() {
    let headers = [
        "Content-Base: http://h.test/content-base/",
        "Base: <URL:http://h.test/base/>",
        "content-location: ../location/",
    ];
    let resolved = |base: &str, headers: &[&str]| {
        let mut args = vec!["--url", "http://d.test/dir/page.html"];
        args.extend(headers.iter().rev().flat_map(|header| ["--header", header]));
        let page = links(format!("{base}<a href=x>").as_bytes(), &args).json();
        format!("{} {}", page["base"]["source"].as_str().unwrap(), urls(&page)[0])
    };
    assert_eq!(resolved("<base href=http://e.test/>", &headers), "element http://e.test/x");
    assert_eq!(resolved("<base href=sub/>", &headers), "element http://h.test/content-base/sub/x");
    assert_eq!(resolved("<base href='data:,'>", &headers), "header http://h.test/content-base/x");
    assert_eq!(resolved("", &headers), "header http://h.test/content-base/x");
    assert_eq!(resolved("", &headers[1..]), "header http://h.test/base/x");
    assert_eq!(resolved("", &headers[2..]), "header http://d.test/location/x");
    assert_eq!(resolved("", &[]), "document http://d.test/dir/x");
}

#[test]
fn a_relative_link_with_no_base_is_unresolved_and_an_error() {
    let run = links(b"<a href=x></a><a href=https://a.test/></a>", &[]);
    assert_eq!(urls(&run.json()), ["", "https://a.test/"]);
    assert_eq!((run.findings("rule"), run.status), (vec!["invalid-url".to_owned()], 1));
}

#[test]
fn a_link_header_ignores_the_base_and_has_no_position() {
    let page = links(
        b"<base href=/b/>",
        &["--url", "http://d.test/d/", "--header", "Link: <n>; rel=Next"],
    )
    .json();
    let link = json!({"element": "link", "href": "n", "url": "http://d.test/d/n", "rel": ["next"], "status": "unchecked"});
    assert_eq!(page["links"], json!([link]));
}

#[test]
fn a_file_has_its_own_url_and_other_files_are_not_looked_at() {
    let project =
        Project::with_page("<a href=other.html></a><a href=#a id=a></a><a href=index.html#no></a>");
    let run = project.run(&["links", "public/index.html", "-f", "json"]);
    assert!(
        urls(&run.json())[0].starts_with("file:///")
            && urls(&run.json())[0].ends_with("/public/other.html")
    );
    assert_eq!(column(&run.json()["links"], "status"), ["unchecked", "ok", "broken"]);
    assert_eq!(run.status, 1);
}

#[test]
fn the_query_is_in_the_pages_encoding_and_the_path_in_utf_8() {
    let page = links(
        b"<meta charset=windows-1252><a href='\xE6?\xE6&#x416;#\xE6'>",
        &["--url", "http://d.test/"],
    )
    .json();
    assert_eq!(urls(&page), ["http://d.test/%C3%A6?%E6%26%231046%3B#%C3%A6"]);
    assert_eq!(page["encoding"], "windows-1252");
}

/// The URL Standard differs from the RFC on `//g`, which gains a slash, and on `http:g`.
#[test]
fn rfc_3986_section_5_4() {
    let table = "g:h g:h|g http://a/b/c/g|./g http://a/b/c/g|g/ http://a/b/c/g/|/g http://a/g|//g http://g/|\
        ?y http://a/b/c/d;p?y|g?y http://a/b/c/g?y|#s http://a/b/c/d;p?q#s|g#s http://a/b/c/g#s|g?y#s http://a/b/c/g?y#s|\
        ;x http://a/b/c/;x|g;x http://a/b/c/g;x|g;x?y#s http://a/b/c/g;x?y#s| http://a/b/c/d;p?q|. http://a/b/c/|\
        ./ http://a/b/c/|.. http://a/b/|../ http://a/b/|../g http://a/b/g|../.. http://a/|../../ http://a/|../../g http://a/g|\
        ../../../g http://a/g|../../../../g http://a/g|/./g http://a/g|/../g http://a/g|g. http://a/b/c/g.|.g http://a/b/c/.g|\
        g.. http://a/b/c/g..|..g http://a/b/c/..g|./../g http://a/b/g|./g/. http://a/b/c/g/|g/./h http://a/b/c/g/h|\
        g/../h http://a/b/c/h|g;x=1/./y http://a/b/c/g;x=1/y|g;x=1/../y http://a/b/c/y|g?y/./x http://a/b/c/g?y/./x|\
        g?y/../x http://a/b/c/g?y/../x|g#s/./x http://a/b/c/g#s/./x|g#s/../x http://a/b/c/g#s/../x|http:g http://a/b/c/g";
    let (references, want): (Vec<_>, Vec<_>) =
        table.split('|').map(|row| row.split_once(' ').unwrap()).unzip();
    let base = "http://a/b/c/d;p?q";
    let resolved = Project::with_site(&[]).run(&[&["resolve", base], &references[..]].concat());
    assert_eq!(resolved.stdout.lines().collect::<Vec<_>>(), want);
    let page: String =
        references.iter().map(|reference| format!("<a href='{reference}'></a>")).collect();
    assert_eq!(urls(&links(page.as_bytes(), &["--url", base]).json()), want);
}

#[test]
fn resolve_gives_components_and_fails_on_what_does_not_parse() {
    let run = Project::with_site(&[]).run(&[
        "resolve",
        "https://a.test:8/",
        "p?x=1+2&y=%C3%A9#f",
        "//[",
        "--format",
        "json",
    ]);
    let url = json!({"href": "p?x=1+2&y=%C3%A9#f", "url": "https://a.test:8/p?x=1+2&y=%C3%A9#f", "scheme": "https", "host": "a.test",
        "port": 8, "path": "/p", "query": "x=1+2&y=%C3%A9", "query_pairs": [["x", "1 2"], ["y", "é"]], "fragment": "f"});
    assert_eq!(run.json(), json!([url, {"href": "//[", "error": "invalid IPv6 address"}]));
    assert_eq!(run.status, 1);
}

#[test]
fn links_as_text() {
    let page = b"<base href=/b/>\n<h1 id=top-of-page><img src=a.png><a href='http://a b/'>";
    insta::assert_snapshot!(
        Project::with_site(&[])
            .run_with_input(&["links", "-", "--url", "https://d.test/"], page)
            .stdout
    );
}

#[test]
fn resolve_and_the_baseline_escape_bidirectional_controls() {
    let project = Project::with_site(&[("a\u{202E}.html", "<a href=gone></a>")]);
    let resolved = project.run(&["resolve", "https://a.test/", "a\u{202E}", "--format", "json"]);
    project.check(&["--baseline", "baseline.json", "--update-baseline"]);
    for json in [resolved.stdout, project.read("baseline.json")] {
        assert!(json.contains("a\\u202e") && !json.contains('\u{202E}'), "{json}");
    }
}
