#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| linkproof_fuzz::serve_with_htaccess(input).unwrap());
