//! What the fuzz targets assert.

#[path = "../../crates/extract/tests/readers/oracle.rs"]
mod oracle;

use linkproof_extract::{Document, Format, LineCounter, Options, extract};
use linkproof_site::{Directory, DirectoryOptions, Graph, Host, ReadOptions, Verdicts};

/// The scanner equals html5ever, and html5ever's offsets give what its own DOM holds.
pub fn compare_readers(page: &str) {
    let options = Options { parser: linkproof_extract::Parser::Html5ever, ..Options::default() };
    if extract(page, Format::Html, &options).is_err() {
        return;
    }
    oracle::assert_readers_agree(page);
    // RcDom attaches no shadow roots, and a nested document's links are not in it.
    if !["shadowrootmode", "srcdoc", "selectedcontent"]
        .iter()
        .any(|word| page.to_ascii_lowercase().contains(word))
    {
        oracle::assert_equals_dom(page);
    }
}

/// Reads `text`, and checks that each link's span can be cut out of it and given a position.
pub fn read(text: &str, format: Format) -> Document<'_> {
    let document =
        extract(text, format, &Options { details: true, ..Options::default() }).unwrap_or_default();
    let mut lines = LineCounter::new(text);
    for span in document
        .links
        .iter()
        .filter_map(|link| link.span)
        .chain(document.remarks.iter().map(|remark| remark.span))
    {
        assert!(text.get(span.range()).is_some());
        lines.position(span.start);
    }
    document
}

/// The URLs that are read from `value` between `before` and `after`. Each is what its span holds.
pub fn urls_in_attribute(before: &str, value: &str, after: &str) -> Vec<String> {
    let page = format!("{before}\"{}\"{after}", value.replace('&', "&amp;").replace('"', "&quot;"));
    let urls = read(&page, Format::Html).links.into_iter().map(|link| {
        let written = page[link.span.expect("it is in the text").range()]
            .replace("&quot;", "\"")
            .replace("&amp;", "&");
        assert_eq!(
            written.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{FFFD}"),
            link.href
        );
        link.href.into_owned()
    });
    urls.collect()
}

/// Serves a site whose file `name` holds `rules`, and asks for each word of it as a link. The
/// first byte picks the host.
pub fn serve_with(name: &str, input: &[u8]) -> std::io::Result<()> {
    let Some((host, rules)) = input.split_first() else { return Ok(()) };
    let site = tempfile::tempdir()?;
    let words = String::from_utf8_lossy(rules).replace(['"', '*', ':'], "x");
    let links: String =
        words.split_whitespace().take(64).map(|word| format!("<a href=\"{word}\"></a>")).collect();
    std::fs::write(site.path().join("index.html"), links)?;
    std::fs::write(site.path().join(name), rules)?;
    let site_url = ["/", "https://a.test/b/"][usize::from(host >> 7)].parse().ok();
    let options = DirectoryOptions {
        host: Some(Host::ALL[usize::from(*host) % Host::ALL.len()]),
        site_url,
        ..DirectoryOptions::default()
    };
    let graph = Graph::read(
        Box::new(Directory::open(site.path(), options).map_err(std::io::Error::other)?),
        ReadOptions::default(),
        None,
    );
    Verdicts::of(&graph, &Default::default());
    for (file, _) in graph.documents() {
        graph.parse_again(file, true, |page| {
            let mut spans = page.document.links.iter().filter_map(|link| link.span);
            assert!(spans.all(|span| page.text.get(span.range()).is_some()));
        });
    }
    assert_eq!(graph.unreadable(), []);
    Ok(())
}
