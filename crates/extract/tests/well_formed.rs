//! An XML file has a syntax error exactly if browsers reject it.

use linkproof_extract::{Format, Options, SyntaxError, decode, extract};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

const XHTML: &str = r#"<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "x.dtd">"#;
const SVG: &str = r#"<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "x.dtd">"#;

fn error(text: &str, format: Format) -> Option<SyntaxError> {
    extract(text, format, &Options::default()).unwrap().syntax_error
}

/// Each `^` marks the place of the error, and is no part of the text.
#[track_caller]
fn assert_rejected(format: Format, marked: &str, cause: &str) {
    let error =
        error(&marked.replace('^', ""), format).unwrap_or_else(|| panic!("took {marked:?}"));
    assert!(error.message.contains(cause), "{marked:?}: {error:?}");
    assert_eq!(Some(error.span.start as usize), marked.find('^'), "{marked:?}: {error:?}");
}

#[test]
fn rejects_what_browsers_reject() {
    for (marked, cause) in [
        ("^", "no root"),
        ("<a><b>^</a>", "</a> comes before <b> is closed"),
        ("<a>^</A>", "before <a>"),
        ("<a>^</a b='1'>", "before <a>"),
        ("<a/>^</a>", "closes no element"),
        ("<a>^\n", "ends before <a>"),
        ("<a/><^b/>", "second root"),
        ("<a/> ^x", "outside the root"),
        ("<a/>^&amp;", "outside the root"),
        ("^\u{A0}<a/>", "outside the root"),
        ("^<![CDATA[x]]><a/>", "outside the root"),
        ("<a>x ^& y</a>", "&amp;"),
        ("<a>^&x y;</a>", "&amp;"),
        ("<a>^&#65</a>", "&amp;"),
        ("<a b='?x^&y=1;'/>", "&amp;"),
        ("<a>x ^< y</a>", "&lt;"),
        ("<a b='^<'/>", "&lt;"),
        ("<a>^]]></a>", "CDATA"),
        ("<a>^<![CDATA[</a>", "CDATA"),
        ("<a b=^1/>", "quotes"),
        ("<a b^/>", "no value"),
        ("<a b='1' ^b='2'/>", "twice"),
        ("<a xmlns:p='u' xmlns:q='u' p:b='1' ^q:b='2'/>", "twice"),
        ("<a b='1'^c='2'/>", "no space"),
        ("<a ^@click='1'/>", "not a name"),
        ("<a ^:b='1'/>", "not a name"),
        ("<^p:a/>", "xmlns:p"),
        ("<a><b xmlns:xlink='u'/><b ^xlink:href='#c'/></a>", "xmlns:xlink"),
        ("<a ^xmlns:p=''/>", "cannot be bound"),
        ("<a ^xmlns:xml='u'/>", "cannot be bound"),
        ("\n^<?xml version='1.0'?><a/>", "before the XML declaration"),
        ("^<?XML version='1.0'?><a/>", "malformed"),
        ("^<?xml version='2.0'?><a/>", "malformed"),
        ("^<?xml encoding='utf-8'?><a/>", "malformed"),
        ("^<?xml version='1.0' standalone='no' encoding='utf-8'?><a/>", "malformed"),
        ("<a>^<?= 1 ?></a>", "no name"),
        ("<a>^\x0C</a>", "U+000C"),
        ("<a/>^\0", "U+0000"),
        ("<a b='é^\u{FFFF}'/>", "U+FFFF"),
        ("<a>^&#1;</a>", "no character"),
        ("<a>^&#X41;</a>", "no character"),
        ("<a>^&#xD800;</a>", "no character"),
        ("<a>^<!-- x -- y --></a>", "comment"),
        ("<a>^<!-- x ---></a>", "comment"),
        ("<a>^&nbsp;</a>", "&nbsp;"),
        ("<!DOCTYPE html><a b='^&nbsp;'/>", "&nbsp;"),
        (&format!("{SVG}<a>^&nbsp;</a>"), "&nbsp;"),
        (&format!("{SVG}<a xmlns:x='^&ns_extend;'/>"), "&ns_extend;"),
        (&format!("{XHTML}<a>^&nbsq;</a>"), "&nbsq;"),
        ("<!DOCTYPE a [<!-- <!ENTITY e 'x'> -->]><a>^&e;</a>", "&e;"),
        ("^<!doctype a><a/>", "doctype"),
        ("^<!DOCTYPE a PUBLIC '-//W3C//DTD HTML 4.01//EN'><a/>", "doctype"),
        ("<a>^<!DOCTYPE a></a>", "doctype"),
    ] {
        assert_rejected(Format::Svg, marked, cause);
    }
}

#[test]
fn takes_what_browsers_take() {
    for text in [
        "\n<a b = '>' xml:space='preserve' ></a >\n<!-- c --><?p?>\n",
        "\u{FEFF}<?xml version='1.1' encoding='x' standalone='yes'?><é·/>",
        "<a><![CDATA[<&]]>>\x7F\u{85}\u{FFFD}&#9;&#x10FFFF;&apos;<!----><?php echo 1 ?></a>",
        "<p:a p:b='1' b='2' xmlns:p='u' xmlns='u'><c xmlns=''/></p:a>",
        &format!("{XHTML}<a b='&nbsp;'>&NotEqualTilde;</a>"),
        "<!DOCTYPE a [<!-- it's > ] --><!ENTITY e ']>'>]><a>&e;</a>",
        "<!DOCTYPE a [<!ENTITY % p \"<!ENTITY e 'x'>\">%p;]><a>&e;</a>",
        "<!DOCTYPE a [<!ENTITY ns_svg 'u'><!ENTITY ns_ai 'v'>]><a xmlns='&ns_svg;' xmlns:i='&ns_ai;' i:b='1'/>",
        "<!DOCTYPE a [<!ATTLIST a xmlns:xlink CDATA #FIXED 'u'>]><a xlink:href='#b'/>",
    ] {
        assert_eq!(error(text, Format::Svg), None, "{text:?}");
    }
}

#[test]
fn xml_must_be_valid_in_its_encoding() {
    let error =
        |bytes, format| decode(bytes, format, None).syntax_error().map(|error| error.span.start);
    assert_eq!(error(b"<a>caf\xE9</a>", Format::Svg), Some(6));
    assert_eq!(error(b"<?xml version='1.0' encoding='latin1'?><a>caf\xE9</a>", Format::Svg), None);
    assert_eq!(error(b"<meta charset=utf-8>caf\xE9", Format::Html), None);
}

#[test]
fn a_manifest_is_one_json_object() {
    assert_rejected(Format::Manifest, "{\n\"é\": 1,^}", "trailing comma");
    assert_rejected(Format::Manifest, "^[]", "object");
    assert_rejected(Format::Manifest, "^", "JSON");
}

#[test]
fn a_feed_is_rejected_only_for_its_tags() {
    assert_eq!(
        error("\n<?xml version='1.0'?><rss>a & b &nbsp; \x0C<p:c/></rss>", Format::Feed),
        None
    );
    assert_rejected(Format::Feed, "<rss>& <title>a<br>^</title></rss>", "<br>");
}

#[test]
fn agrees_with_roxmltree() {
    let scraps: Vec<_> =
        "<b>|</b>|<b/>|<p:c/>|<q:c/>|<b |<b c='1'| c='2'| p:c=\"3\"| q:c=''|d|=|'|/>|>|<|&|&amp;|\
        &#65;|&e;|;| |é|\x01|<!--|-->|-|<![CDATA[|]]>|<?p |?>|</a>|<a>"
            .split('|')
            .collect();
    let content = prop::collection::vec(select(scraps), 0..6);
    let config = ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Default::default()
    };
    let well_formed = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(&content, |content| {
        let text = format!("<a xmlns:p='u'>{}</a>", content.concat());
        let expected = roxmltree::Document::parse(&text).is_ok();
        well_formed.set(well_formed.get() + u32::from(expected));
        prop_assert_eq!(error(&text, Format::Svg).is_none(), expected, "{:?}", text);
        Ok(())
    });
    outcome.unwrap();
    assert!((4000..16_000).contains(&well_formed.get()), "{well_formed:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_place_in_broken_xml_is_in_its_text(
        text in "(\u{FEFF}|<rss>|<urlset>|<svg>|<style>|<item><link>|<link |</link>|<!DOCTYPE |<!ENTITY |\\[|\\]|<\\?xml|-stylesheet |<\\?|\\?>|<!--|-->|<!\\[CDATA\\[|\\]\\]>|<|</|>|/|href|xml:base|id|xmlns:|=|'|\"|&|#|;|é| |\\x00|\\x0C){0,14}",
    ) {
        for format in [Format::Svg, Format::Sitemap, Format::Feed] {
            let document = extract(&text, format, &Options { details: true, ..Options::default() })?;
            let links = document.links.iter().filter_map(|link| link.span);
            let remarks = document.remarks.iter().map(|remark| remark.span);
            let error = document.syntax_error.as_ref().map(|error| error.span);
            prop_assert!(links.chain(remarks).chain(error).all(|span| text.get(span.range()).is_some()));
        }
    }
}
