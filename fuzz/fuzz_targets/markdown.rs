#![no_main]

use linkproof_extract::{Flavor, Format, Options, Parser, extract};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for flavor in [Flavor::GitHub, Flavor::GitLab, Flavor::Source] {
        let format = Format::Markdown(flavor);
        let document = linkproof_fuzz::read(text, format);
        assert!(document.anchors.iter().all(|anchor| text.get(anchor.span.range()).is_some()));
        assert!(document.links.is_sorted_by_key(|link| link.span));
        // With this parser, no block is skipped.
        let options = Options { parser: Parser::Html5ever, details: true, ..Options::default() };
        if let Ok(whole) = extract(text, format, &options) {
            assert_eq!(
                (document.links, document.anchors, document.remarks),
                (whole.links, whole.anchors, whole.remarks)
            );
        }
    }
});
