//! The link graph.

use serde_json::{Value, json};

use crate::project::{Project, column};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/site");

#[test]
fn of_the_sample_site() {
    let project = Project::with_site(&[]);
    let run = project.run(&["check", SAMPLE, "--graph", "links.json"]);
    assert_eq!((run.status, &*run.stdout), (0, "No broken links. Checked 3 pages and 14 links.\n"));
    insta::assert_snapshot!(project.read("links.json"));
}

#[test]
fn a_link_carries_its_attributes_redirects_and_landing() {
    let project = Project::with_site(&[
        (
            "index.html",
            "<base target=main>é\r\n<A REL='Help nofollow' rev=made href='old#sm%C3%B8r' title='a &amp; b' hreflang=no type=text/html>",
        ),
        ("new/index.html", "<a name=smør></a><p id=smør><p id=smør>"),
        ("_redirects", "/old /new"),
    ]);
    let graph = project.graph(&[]);
    let link = json!({"element": "a", "attribute": "href", "href": "old#sm%C3%B8r", "url": "/old#sm%C3%B8r", "line": 2, "column": 39,
        "rel": ["help", "nofollow"], "rev": ["made"], "title": "a & b", "hreflang": "no", "type": "text/html", "target": "main",
        "status": "ok", "file": "new/index.html", "fragment": "smør", "redirects": ["/new", "/new/"]});
    assert_eq!(graph["pages"][0]["links"], json!([link]));
    let incoming: Vec<_> = graph["pages"][1]["anchors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|anchor| anchor["incoming"].clone())
        .collect();
    assert_eq!(incoming, [0, 1, 0]);
    assert_eq!(
        graph["relations"],
        json!([{"from": "/", "type": "help", "to": "/old#sm%C3%B8r"}, {"from": "/old#sm%C3%B8r", "type": "made", "to": "/"}])
    );
    assert_eq!(column(&graph["assets"], "path"), ["_redirects"]);
}

#[test]
fn hyperlinks_have_their_text_and_region_and_pages_count_links_from_content() {
    let page = |content: &str| {
        format!(
            "<link rel=next href=b.html><nav><a href=b.html><img src=b.png alt=B></a></nav>{content}"
        )
    };
    let project = Project::with_site(&[
        ("a.html", &page("<p><a href=b.html>No\n<em>main</em></a>")),
        ("b.html", &page("<a href=b.html>Itself</a>")),
        ("b.png", ""),
        ("index.html", &page("<a href=b.html></a><div role=main><a href=b.html>é</a></div>")),
    ]);
    for parser in ["auto", "html5ever"] {
        let pages = &project.graph(&["--parser", parser])["pages"];
        let links = |page: usize| {
            let links = pages[page]["links"].as_array().unwrap().iter();
            Value::from_iter(links.map(|link| json!([link["text"], link["region"]])))
        };
        let none = json!([null, null]);
        assert_eq!(links(0), json!([none, ["B", "nav"], none, ["No main", null]]));
        assert_eq!(links(2), json!([none, ["B", "nav"], none, none, ["é", "main"]]));
        assert_eq!([&pages[1]["incoming"], &pages[1]["incoming_from_content"]], [7, 2]);
    }
}

#[test]
fn a_page_names_its_source() {
    let project = Project::with_site(&[("guide/index.html", "<p>"), ("index.html", "<p>")]);
    project.write("docs/guide.md", "Text");
    let pages = &project.graph(&["--sources", "docs"])["pages"];
    assert_eq!(json!([pages[0]["source"], pages[1]["source"]]), json!(["docs/guide.md", null]));
}

#[test]
fn status_follows_the_default_levels() {
    let project = Project::with_page(
        "<a href=no></a><a href=//localhost></a><img src=//localhost><form action=no><a href=data:,></a><a href=#/x>",
    );
    let run = project.run(&["graph", "public", "--allow", "missing-file", "--deny", "local-link"]);
    assert_eq!(
        column(&run.json()["pages"][0]["links"], "status"),
        ["broken", "external", "broken", "unchecked", "external", "unchecked"]
    );
    assert_eq!(run.status, 0);
}

#[test]
fn output_is_the_same_for_any_jobs_and_either_parser() {
    let project = Project::with_site(&[]);
    for page in 0..600 {
        let other = page * 7 % 610;
        let html = format!(
            "<title>{page}</title><p id=a{}><a rel=next href='../{}/{other}.html#a1'></a><img src=/no.png>",
            page % 3,
            other % 9
        );
        project.write(&format!("public/{}/{page}.html", page % 9), html);
    }
    for command in
        [&["graph", "public"][..], &["check", "public"], &["check", "public", "-f", "html"]]
    {
        let output = |args: &[&str]| project.run(&[command, args].concat()).stdout;
        let reference = output(&["--jobs", "1"]);
        assert!(
            reference.contains("no.png")
                && reference == output(&["--jobs", "7"])
                && reference == output(&["--parser", "html5ever"])
        );
    }
}

#[test]
fn json_lines_hold_the_same_objects() {
    let project = Project::with_site(&[("index.html", "<a rel=next href=no>"), ("a.css", "")]);
    let graph = project.graph(&[]);
    let mut want = vec![("site", json!({"version": 1, "site_url": "/", "host": "plain"}))];
    want.extend(
        [
            ("page", "pages"),
            ("asset", "assets"),
            ("relation", "relations"),
            ("finding", "findings"),
        ]
        .map(|(record, list)| (record, graph[list][0].clone())),
    );
    want.push(("summary", graph["summary"].clone()));
    want.iter_mut().for_each(|(record, object)| object["record"] = (*record).into());
    let lines = project.run(&["graph", "public", "--format", "jsonl"]).stdout;
    assert_eq!(
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>(),
        want.into_iter().map(|(_, object)| object).collect::<Vec<_>>()
    );
}

#[test]
fn its_findings_are_those_of_a_check() {
    let project = Project::with_site(&[
        (
            "index.html",
            "<p id=a><p id=a>\n<a href=Other.html></a><img srcset='a.png 1x, b.png 2x'>",
        ),
        ("other.html", "<link rel=stylesheet href=a.css><a href='/#b'></a>"),
        ("a.css", "p { background: url(c.png) }"),
        ("_redirects", "/old /gone"),
    ]);
    let findings = project.graph(&[])["findings"].take();
    assert_eq!(findings.as_array().unwrap().len(), 7);
    assert_eq!(findings, project.check(&["--format", "json"]).json()["findings"]);
}
