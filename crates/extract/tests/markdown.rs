//! The Markdown reader.

use linkproof_extract::{
    Document, Flavor, Format, LimitExceeded, Options, RemarkKind, Role, Span, extract,
};

fn read(text: &str, flavor: Flavor) -> Document<'_> {
    extract(text, Format::Markdown(flavor), &Options::default()).unwrap()
}

/// Asserts that the spans which `find` gives are those between `«` and `»`, with LF and with CRLF.
#[track_caller]
fn assert_marks(marked: &str, find: impl Fn(&str) -> Vec<Span>) {
    for marked in [marked.to_owned(), marked.replace('\n', "\r\n")] {
        let mut found = marked.replace(['«', '»'], "");
        for span in find(&found).iter().rev() {
            found.insert(span.end as usize, '»');
            found.insert(span.start as usize, '«');
        }
        assert_eq!(found, marked);
    }
}

#[track_caller]
fn assert_checks(flavor: Flavor, marked: &str) {
    assert_marks(marked, |text| {
        let links = read(text, flavor).links.into_iter();
        links.filter(|link| !link.ignored).map(|link| link.span.unwrap()).collect()
    });
}

fn anchors(text: &str, flavor: Flavor) -> Vec<String> {
    read(text, flavor).targets.iter().map(str::to_owned).collect()
}

#[test]
fn a_link_is_placed_at_its_url() {
    for marked in [
        r#"[/gone](«/gone» "see /gone") [](«a») [b]( <«my page.md»> ) <«https://a.test/»> [c](«»)"#,
        r"[![`](x)`](«a.png»)](«b_(c).md») [a\](x)](«my\_page\).md?a&amp;b») <a@b.test>",
        "[r] [é][R] [e]\n\n[r]:\n  «/ref» '/ref'\n[e]: «a\\_b»\n\n[unused]: /no",
        "`[a](no)`\n\n    [a](no)\n\n```\n[a](no) http://no.test\n```\n<!-- [a](no) -->\n",
        "> [a](\n> «a\\_.md») <img\n> src='«b.png»'>\n>\n> <p><a\n> href=«c.md»>",
        "```\n[a](no)\n``` \t\n[a](«a\\_»)\t\n[b](«b») [r]\n\n[r]: «r»\t",
        "| a |\n|---|\n| [a](«a.md») |",
        "![[a](no) <img src=no> http://no.test](«a.png»)",
        "Text[^1]\n\n[^1]: [a](«a.md»)",
        "---\n# about\nurl: http://no.test\n---\n[a][r]\n\n---\n[b](«b»): c\n---\n\n[r]: «a\\_»",
        "---\n[a](«a.md»)\n---\n",
    ] {
        assert_checks(Flavor::GitHub, marked);
    }
}

#[test]
fn bare_urls_end_before_punctuation() {
    for marked in [
        "«https://a.test/». («www.b.test/a_(b)»), **«http://c.test/a_b_c»**; «HTTP://D.TEST»<br>",
        "«https://a.test/?u=http://b.test/&c=*d*e» «https://a.test/a»&nbsp; «https://é.test/ü»",
        "xhttp://no.test awww.no.test www. http:// http://HOST:PORT/ http://a_b.test http://[x]",
        "[see http://no.test] [http://no.test](«a») `http://no.test`\n\n<div>http://no.test</div>",
        "|a|b|\n|-|-|\n|«http://a.test»|«http://b.test»|",
    ] {
        assert_checks(Flavor::GitHub, marked);
    }
    assert_eq!(read("www.a.test", Flavor::GitHub).links[0].href, "http://www.a.test");
}

#[test]
fn a_forge_keeps_only_some_html() {
    for marked in [
        "<picture><source srcset='«a.png» 1x, «b.png» 2x'><IMG SRC=«c.png» data-src=no></picture>",
        "<base href=no><link href=no><iframe src=no></iframe><a href='«a»' style='top:url(no)'>",
        "Use <script> and <textarea> with [care](«a.md») <a href=«b.md»>",
        "<div><!-- <img src=no>\n\n[a](no)\n\n<p> --> <img src=«a.png»><!--><img src=«b.png»>",
    ] {
        assert_checks(Flavor::GitHub, marked);
    }
    assert_checks(Flavor::Source, "<iframe src='«a»'></iframe>\n\nSee <embed src=«b»>");
    assert_checks(Flavor::GitLab, "+++\na = 'http://no.test'\n+++\n$a[i](no)$ [a](«a»)");
}

#[test]
fn a_forge_does_not_take_a_backslash_for_a_slash() {
    assert_eq!(read(r"[a](docs\a.md)", Flavor::GitHub).links[0].href, "docs%5Ca.md");
}

#[test]
fn a_source_lists_each_use_and_each_unused_definition() {
    let links = read("[a] [a]\n\n[a]: one\n[a]: two\n[b]: three\n", Flavor::Source).links;
    let found: Vec<_> = links.iter().map(|link| (&*link.href, link.role)).collect();
    let (used, unused) = (Role::Hyperlink, Role::Unchecked);
    assert_eq!(found, [("one", used), ("one", used), ("two", unused), ("three", unused)]);
}

#[test]
fn comments_turn_checks_off() {
    for marked in [
        "<!-- linkproof-disable-next-line -->\n[a](no) <img src=no>\n[b](«b»)",
        "[a](«a») <!--linkproof-disable-next-line-->\n\n[a](no)\n[b](«b»)",
        "[a](«a»)\n[a](no) <!-- linkproof-disable-line --> [a](no)\n[b](«b»)",
        "[a](«a») <!-- linkproof-disable --> [a](no)\n\n<!-- linkproof-enable -->\n[b](«b»)",
        "<!-- markdown-link-check-disable -->\n[a](no)\n\n[a](no)",
        "[a] [b]\n\n<!-- linkproof-disable-next-line -->\n[a]: no\n[b]: «b»",
        "<!-- linkproof-disable-next-line -->\n[a] [b]\n[b]\n\n[a]: no\n[b]: «b»",
        "`<!-- linkproof-disable -->` [a](«a»)",
    ] {
        assert_checks(Flavor::GitHub, marked);
    }
}

#[test]
fn a_slug_comes_from_the_rendered_text() {
    for (text, want) in [
        ("# `max_age` (in *days*), v2.1? &amp; ~~ÜBER~~", &["max_age-in-days-v21--über"][..]),
        ("# ![alt](a.png) [Title](b) <b>x</b>", &["-title-x"]),
        ("# Vec<T> and <script>", &["vec-and-script"]),
        ("# Tab \t", &["tab"]),
        ("One\ntwo\n===", &["onetwo"]),
        ("# Run\n# Run\n# Run 1\n# Run", &["run", "run-1", "run-1-1", "run-2"]),
        ("# ⚠️ x² हिन्दी", &["\u{FE0F}-x-हिन्दी"]),
        ("# 👩‍💻 Code", &["-code", "\u{200D}-code"]),
        ("a[^x]\n# Note[^y]\n\n[^x]: x\n\n[^y]: y", &["note2"]),
        ("<h1>\n\nPlain prose\n\n</h1>", &["plain-prose"]),
        ("<h1 align=center>\n  A &amp; <b>B</b>\n</h1>\n\n# --a--b", &["--a--b", "--a--b-1"]),
        ("<a name=Run></a><p name=p id=q>\n\n# Run", &["run", "p", "q"]),
    ] {
        assert_eq!(anchors(text, Flavor::GitHub), want, "{text}");
    }
    assert_eq!(anchors("![A](a) b\nc\n===", Flavor::GitLab), ["a-b-c", "-bc"]);
    assert_eq!(anchors("# x² <a id=Up></a>", Flavor::GitLab), ["x²-", "Up"]);
}

#[test]
fn only_a_full_or_collapsed_reference_is_undefined() {
    for marked in [
        "«[text][gone]» «![alt][1]» («[gone][]») [a][b] [word]\n\n[b]: b",
        "grid[0][1] f(x)[i][j] [1][2] int[][] [^a][^b] [tag][text](url) `[a][b]` \\[a][b]",
        "<!-- linkproof-disable-next-line -->\n[a][b]",
    ] {
        assert_marks(marked, |text| {
            read(text, Flavor::GitHub).remarks.iter().map(|remark| remark.span).collect()
        });
    }
    let remarks = read("[a][The label]", Flavor::GitHub).remarks;
    assert_eq!(remarks[0].kind, RemarkKind::UndefinedReference("The label".into()));
}

/// Any of these would take minutes if its time were quadratic.
#[test]
fn repeated_syntax_takes_linear_time() {
    for piece in [
        "[",
        "]",
        "[a][b] ",
        "![",
        "[a](",
        "> ",
        "- ",
        "*a ",
        "<",
        "<a ",
        "<!--",
        "`a``",
        "www.",
        "http://a_b.c",
        "a://",
        "# a\n",
        "<h1>",
        "<a href=a>",
        "<!-- linkproof-disable-line -->",
        "<!-- linkproof-disable-next-line -->",
    ] {
        let text = format!("{}\n\n[end](end)", piece.repeat(50_000));
        let links = read(&text, Flavor::GitHub).links;
        assert_eq!(links.last().is_some_and(|link| link.href == "end"), piece != "<!--", "{piece}");
    }
}

#[test]
fn a_huge_file_is_refused() {
    let text = "a".repeat((16 << 20) + 1);
    let result = extract(&text, Format::Markdown(Flavor::GitHub), &Options::default());
    assert_eq!(result.unwrap_err(), LimitExceeded::MetadataSize);
}
