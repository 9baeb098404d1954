#![no_main]

libfuzzer_sys::fuzz_target!(|value: &str| {
    for link in linkproof_extract::link_header(value) {
        let span = link.span.expect("it is in the value").range();
        assert_eq!(&value[span.start - 1..=span.end], format!("<{}>", link.href));
    }
});
