#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boardjudge_fuzz::check(bytes, None));
