//! What each kind of document says, and where.

use linkproof_extract::{
    Document, Format, LimitExceeded, Options, Parser, RemarkKind, Role, decode, extract,
};

fn read(text: &str, format: Format) -> Document<'_> {
    extract(text, format, &Options { details: true, ..Options::default() }).unwrap()
}

fn hrefs(text: &str, format: Format) -> Vec<String> {
    read(text, format).links.iter().map(|link| link.href.to_string()).collect()
}

fn written(text: &str, format: Format) -> Vec<&str> {
    read(text, format).links.iter().map(|link| &text[link.span.unwrap().range()]).collect()
}

#[test]
fn every_attribute_of_the_table_is_a_link() {
    let page = "<link href=1 imagesrcset=2><meta http-equiv=refresh content=0;3><a href=4></a><area href=5>\
        <img src=6 srcset=7 usemap=8><source src=9 srcset=10><script src=11></script><iframe src=12></iframe>\
        <embed src=13><video src=14 poster=15><audio src=16><track src=17><input type=IMAGE src=18><input src=no>\
        <q cite=19><blockquote cite=20><ins cite=21><del cite=22><object data=23><applet code=24><form action=25>\
        <svg><image href=26 /><use xlink:href=27 /></svg><meta property=og:image content=28><div href=no src=no>";
    assert_eq!(hrefs(page, Format::Html), (1..=28).map(|n| n.to_string()).collect::<Vec<_>>());
    assert_eq!(hrefs("<frameset><frame src=1></frameset>", Format::Html), ["1"]);
}

#[test]
fn a_url_inside_a_longer_value_has_its_own_place() {
    let page = "<img srcset='a&amp;b 1x,\r\n c 2x' style='mask:url(&quot;d&quot;)'>\
        <iframe srcdoc='&lt;a href=&quot;e&amp;amp;f&quot; id=inner>'></iframe>";
    assert_eq!(hrefs(page, Format::Html), ["a&b", "c", "d", "e&f"]);
    assert_eq!(written(page, Format::Html), ["a&amp;b", "c", "d", "e&amp;amp;f"]);
    assert!(!read(page, Format::Html).targets.contains("inner"));
}

#[test]
fn a_shadow_root_has_live_links_and_private_ids() {
    let page = "<div><template shadowrootmode=open><a id=x href=live></a></template>\
        <template shadowrootmode=open><a href=second></a></template></div><p id=x>\
        <ul><template shadowrootmode=open><a href=no-host></a></template></ul>";
    let document = read(page, Format::Html);
    assert_eq!(hrefs(page, Format::Html), ["live"]);
    assert_eq!((document.anchors.len(), document.remarks.len()), (1, 0));
}

#[test]
fn each_further_spelling_clashes_once() {
    let mut remarks =
        read("<p id=Ä><p id=ä><p id=ä><p id=b><p id=B><p id=Cc><p id=CC>", Format::Html).remarks;
    remarks.sort_by_key(|remark| remark.span);
    let clash = |name: &str, earlier: &str| RemarkKind::CaseClash(name.into(), earlier.into());
    assert_eq!(
        remarks.into_iter().map(|remark| remark.kind).collect::<Vec<_>>(),
        [
            clash("ä", "Ä"),
            RemarkKind::DuplicateAnchor("ä".into()),
            clash("B", "b"),
            clash("CC", "Cc")
        ]
    );
}

#[test]
fn css_names_only_what_it_loads() {
    let sheet = r#"@charset "utf-8"; @import "1" supports(mask: url(no)); @IMPORT url(2); @import url("3") print;
        @namespace svg url(no); @supports (mask: url(no)) { a { mask: URL( 4 ) } }
        a { content: "no"; behavior: url(no); b: url(); c: image-set("5" 1x type("no"), url(6) 2x) }
        /* url(no) */ @font-face { src: url(\37) format("no") }"#;
    assert_eq!(hrefs(sheet, Format::Css), ["1", "2", "3", "4", "5", "6", "7"]);
    assert_eq!(written(sheet, Format::Css), ["1", "2", "3", "4", "5", "6", "\\37"]);
    assert_eq!(read(sheet, Format::Css).links[6].role, Role::Font);
}

#[test]
fn xml_has_no_raw_text_and_expands_no_entity() {
    let image = r#"<!DOCTYPE svg [<!ENTITY e SYSTEM "file:///secret">]><s:svg xmlns:s="http://www.w3.org/2000/svg">
        <s:title/>&e;<s:style><![CDATA[a{fill:url(1)}]]></s:style><!-- <a href="no"/> --><s:use id="u" href="2"/></s:svg>"#;
    assert_eq!(hrefs(image, Format::Svg), ["1", "2"]);
    assert!(read(image, Format::Svg).targets.contains("u"));
}

#[test]
fn xlink_is_known_by_its_namespace_and_not_its_prefix() {
    let image = r#"<ns0:svg xmlns:ns0="http://www.w3.org/2000/svg" xmlns:L="http://www.w3.org/1999/xlink">
        <ns0:use L:href="1"/><ns0:use xmlns:n="http://www.w3.org/1999/xlink" n:href="2"/><ns0:use n:href="no"/>
        <ns0:use xmlns:xlink="urn:other" xlink:href="no"/><ns0:use L:HREF="no"/>
        <ns0:use xmlns:xlink="&ns_xlink;" xlink:href="3"/><ns0:use xlink:href="4"/></ns0:svg>"#;
    assert_eq!(hrefs(image, Format::Svg), ["1", "2", "3", "4"]);
}

#[test]
fn an_instruction_outside_the_root_loads_css() {
    let image = r#"<?xml version="1.0"?><?xml-stylesheet type="text/css" href="a&amp;b"?>
        <?xml-stylesheet href='c'?><?xml-stylesheet type="text/xsl" href="no"?><?other href="no"?>
        <?xml-stylesheet href="no" malformed?><?xml-stylesheet href=""?>
        <svg><?xml-stylesheet href="no"?><use href="d"/></svg>"#;
    assert_eq!(hrefs(image, Format::Svg), ["a&b", "c", "d"]);
    assert_eq!(written(image, Format::Svg), ["a&amp;b", "c", "d"]);
}

#[test]
fn sitemaps_come_in_five_forms() {
    for sitemap in [
        "<urlset><url><loc>\n http://a.test/?a&amp;b </loc></url></urlset>",
        "<sitemapindex><sitemap><loc><![CDATA[http://a.test/?a&b]]></loc></sitemap></sitemapindex>",
        "<rss><channel><item><link>http://a.test/?a&#38;b</link></item></channel></rss>",
        "<feed><entry><link href='http://a.test/?a&amp;b'/></entry></feed>",
        "\r\nhttp://a.test/?a&b\r\n",
    ] {
        assert_eq!(hrefs(sitemap, Format::Sitemap), ["http://a.test/?a&b"]);
        assert_eq!(read(sitemap, Format::Sitemap).remarks, []);
    }
}

#[test]
fn a_sitemap_is_held_to_its_protocol_and_a_feed_is_not() {
    let entry = |location: &str| format!("<url><loc>{location}</loc></url>");
    let urlset = |entries: String| format!("<urlset>{entries}</urlset>");
    for (sitemap, cause) in [
        (urlset(entry("/relative")), "absolute"),
        (urlset(entry("http://a.test/?a&b")), "malformed"),
        (urlset(entry(&format!("http://a.test/{}", "x".repeat(2048)))), "characters"),
        (urlset(entry("http://a.test/").repeat(50_001)), "50000"),
        (format!("<!DOCTYPE x [<!ENTITY a 'b'>]>{}", urlset(entry("&a;"))), "&a;"),
        ("<urlset><url>".to_owned(), "not closed"),
        ("<html></html>".to_owned(), "root element"),
        ("<?xml version='1.0'?>".to_owned(), "no root"),
        ("<!-- --><?xml version='1.0'?><urlset/>".to_owned(), "before its declaration"),
    ] {
        let remarks = read(&sitemap, Format::Sitemap).remarks;
        assert!(
            matches!(&remarks[..], [only] if format!("{:?}", only.kind).contains(cause)),
            "{cause}: {remarks:?}"
        );
        assert_eq!(read(&sitemap, Format::Feed).remarks, []);
    }
    assert_eq!(read("\n<?xml version='1.0'?><urlset/>", Format::Sitemap).remarks, []);
}

#[test]
fn the_encoding_is_the_mark_then_the_header_then_the_meta() {
    let encoding = |bytes: &[u8], header| decode(bytes, Format::Html, header).encoding.name();
    let header = Some("text/html; Charset=\"koi8-r\"");
    assert_eq!(encoding(b"\xEF\xBB\xBF<meta charset=big5>", header), "UTF-8");
    assert_eq!(encoding(b"<meta charset=big5>", header), "KOI8-R");
    assert_eq!(encoding(b"<!--<meta charset=gbk>--><META CHARSET=big5>", None), "Big5");
    assert_eq!(
        encoding(b"<meta content='text/html;charset=latin1' http-equiv=Content-Type>", None),
        "windows-1252"
    );
    assert_eq!(
        encoding(format!("<style>{:2000}</style><meta charset=big5>", "").as_bytes(), None),
        "Big5"
    );
    assert_eq!(encoding(b"<meta charset=utf-16>", None), "UTF-8");
    assert_eq!(encoding("é".as_bytes(), None), "UTF-8");
    assert_eq!(encoding(b"caf\xE9 cr\xE8me", None), "windows-1252");
}

#[test]
fn limits_refuse_by_name_and_leave_room_below() {
    let refusal = |page: &str, parser| {
        extract(page, Format::Html, &Options { parser, ..Options::default() }).err()
    };
    let attributes =
        |count: usize| format!("<p {}>", (0..count).map(|n| format!("a{n} ")).collect::<String>());
    for parser in [Parser::Auto, Parser::Html5ever] {
        assert_eq!(refusal(&attributes(1024), parser), None);
        assert_eq!(refusal(&attributes(1025), parser), Some(LimitExceeded::Attributes));
        assert_eq!(refusal(&attributes(200_000), parser), Some(LimitExceeded::Attributes));
        assert_eq!(refusal(&"<span>".repeat(5000), parser), None);
        assert_eq!(
            refusal(&("<font size=2>".repeat(5000) + &"<a href=a></a>".repeat(500)), parser),
            None
        );
    }
    assert_eq!(refusal(&"<span>".repeat(100_000), Parser::Html5ever), Some(LimitExceeded::Depth));
}

#[test]
fn links_cannot_multiply_a_long_attribute() {
    let long = "a".repeat(50_000);
    for (count, refusal) in [(200, None), (400, Some(LimitExceeded::Repeated))] {
        for page in [
            format!("<img title={long} srcset='{}'>", "a 1x,".repeat(count)),
            format!("<x{long} style='mask:{}'>", "url(a),".repeat(count)),
            format!("<base target={long}>{}", "<a href=a></a>".repeat(count)),
        ] {
            for details in [false, true] {
                let options = Options { details, ..Options::default() };
                assert_eq!(extract(&page, Format::Html, &options).err(), refusal);
            }
        }
    }
}
