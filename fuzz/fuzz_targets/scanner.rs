#![no_main]

libfuzzer_sys::fuzz_target!(|page: &str| linkproof_fuzz::compare_readers(page));
