#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| linkproof_fuzz::serve_with_pattern(input).unwrap());
