#![no_main]

libfuzzer_sys::fuzz_target!(|value: &str| {
    for url in linkproof_fuzz::urls_in_attribute("<img srcset=", value, ">") {
        assert!(!url.is_empty() && !url.starts_with(',') && !url.ends_with(','));
        assert!(!url.contains(|c: char| c.is_ascii_whitespace()));
    }
});
