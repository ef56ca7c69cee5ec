#![no_main]

use boardjudge_datasets::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| boardjudge_fuzz::check(bytes, Some(Format::Jsonl)));
