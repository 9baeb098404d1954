#![no_main]

libfuzzer_sys::fuzz_target!(|value: &str| {
    let urls = linkproof_fuzz::urls_in_attribute("<meta content=", value, " http-equiv=refresh>");
    let has_delay = value.trim_ascii_start().starts_with(|c: char| c.is_ascii_digit() || c == '.');
    assert!(urls.len() <= usize::from(has_delay));
});
