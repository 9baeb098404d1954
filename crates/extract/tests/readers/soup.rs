//! Pages made of the markup that parsers disagree on.

use proptest::prelude::*;
use proptest::sample::select;

const ELEMENTS: &str = "a A b p div span li h1 button nobr font img image input br area link meta base map html head body \
    title script style textarea xmp iframe noembed noframes noscript plaintext template table caption colgroup col tbody \
    thead tr td th form select option optgroup object marquee frameset frame svg g foreignObject desc math mi mglyph \
    annotation-xml my-player";
const SCRAPS: &[&str] = &[
    "x",
    " ",
    "\r\n",
    "\0",
    "é",
    "<",
    ">",
    "</",
    "</>",
    "<!",
    "<?",
    "<!--",
    "-->",
    "--!>",
    "-",
    "<![CDATA[",
    "]]>",
    "&",
    "&amp",
    "\"",
    "'",
    "=",
    "/",
    "<a ",
    "<p data-PROOFER-ignore>",
    "<script ",
    "</script ",
    "<!doctype html>",
];

pub(crate) fn page() -> impl Strategy<Value = String> {
    page_of(ELEMENTS)
}

/// Mostly what the scanner has short cuts for, and what is a byte away from that.
pub(crate) fn simple_page() -> impl Strategy<Value = String> {
    let attribute = select(
        &[
            r#" class="c""#,
            r#" title="t>""#,
            r#" href="@""#,
            r#" id="@""#,
            r#" id="same""#,
            r#" id="""#,
            r#" href="a&amp;@""#,
            r#" title="<a id=@>""#,
            r#" href="@"#,
            r#"id="@""#,
            r#" style="url(@)""#,
            r#" name="@""#,
            r#" background="@.png" data-src="@.png""#,
            " href=@",
            " id=@",
            " href",
            " href=a&amp;@",
            " class=<a",
            " class=c",
            " hidden",
            r#" data-bg="@""#,
            " data-BG=@",
            r#" aria-label="l""#,
            r#" rel="next""#,
            r#" style="color:red""#,
            " style=url(@)",
            r#" style="color:rgb(1,2,3)""#,
            r#" style="top:u\72l(@)""#,
            r#" target="t""#,
            "=",
            "\0",
            "\n",
            "'",
            " ",
            "/",
            "x",
            "1",
        ][..],
    );
    let attributes = prop::collection::vec(attribute, 0..6).prop_map(|list| list.concat());
    let names = "a a a p b h1 li span summary section article td th tr table template svg";
    page_with(names, prop_oneof![Just(String::new()), attributes])
}

/// Well-nested elements, some of them marked as ignored, with a few stray tags among them.
pub(crate) fn page_with_ignored_elements() -> impl Strategy<Value = String> {
    let stray = "<a href=@>|<a href=@>|</a>|<p>|</p>|<b>|</b>|<li>|<dd>|<h1>|<div>|</div>|<table>|<td>|\
        <select>|<input>|<button>|<span>|<template>|<svg><use href=@ /></svg>";
    let leaf = prop_oneof![
        3 => Just("<img src=@>"),
        1 => select(stray.split('|').collect::<Vec<_>>()),
    ];
    let element = leaf.prop_map(str::to_owned).prop_recursive(4, 16, 3, |inner| {
        let names = "a a b span label div div div nav ul li dl dd p h1 h2";
        let marks = [
            "",
            "",
            "",
            " data-proofer-ignore",
            " class=\"c data-proofer-ignore\"",
            " class=data-proofer-ign&#111;re",
        ];
        let (name, mark) = (select(names.split(' ').collect::<Vec<_>>()), select(marks.to_vec()));
        (name, mark, prop::collection::vec(inner, 0..3)).prop_map(|(name, mark, children)| {
            format!("<{name}{mark} href=@>{}</{name}>", children.concat())
        })
    });
    prop::collection::vec(element, 1..4).prop_map(|elements| {
        let page = elements.concat() + "<img src=@>";
        page.split('@').enumerate().map(|(index, piece)| format!("{index}{piece}")).collect()
    })
}

pub(crate) fn page_of(elements: &'static str) -> impl Strategy<Value = String> {
    let attributes = select(
        &[
            "",
            "",
            "",
            " class=\"c\"",
            " class=\"<a id=@>\"",
            " href=@",
            " src=@.js integrity=@ fill=url(#@)",
            " id=@ href=@",
            " id=\"@\" href=\"@\"",
            " ID = '@'name=\"n@\"/",
            " href=\"@>\" href=no",
            "/",
        ][..],
    );
    page_with(elements, attributes.prop_map(str::to_owned))
}

fn page_with(
    elements: &'static str,
    attributes: impl Strategy<Value = String> + 'static,
) -> impl Strategy<Value = String> {
    let name = || select(elements.split(' ').collect::<Vec<_>>());
    let piece = prop_oneof![
        5 => (name(), attributes).prop_map(|(name, attributes)| format!("<{name}{attributes}>")),
        3 => name().prop_map(|name| format!("</{name}>")),
        1 => select(SCRAPS).prop_map(str::to_owned),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| {
        pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| piece.replace('@', &index.to_string()))
            .collect()
    })
}

/// `page` with an id and a link of its own on each thing that looks like a start tag.
pub(crate) fn with_facts(page: &str) -> String {
    let mut marked = String::new();
    for (index, piece) in page.split_inclusive('<').enumerate() {
        let name_end = piece
            .find([' ', '/', '>', '\n'])
            .filter(|_| index > 0 && piece.starts_with(|c: char| c.is_ascii_alphabetic()));
        match name_end.map(|end| piece.split_at(end)) {
            Some((name, rest)) => marked += &format!("{name} id='i{index}' href='h{index}'{rest}"),
            None => marked += piece,
        }
    }
    marked
}
