#![no_main]

use linkproof_extract::{Format, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [
        Format::Html,
        Format::Svg,
        Format::Css,
        Format::Sitemap,
        Format::Feed,
        Format::Manifest,
        Format::Robots,
        Format::LlmsTxt,
    ] {
        linkproof_fuzz::read(&decode(bytes, format, None).text, format);
    }
});
