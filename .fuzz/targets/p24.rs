#![no_main]

use boardjudge_datasets::{Format, p24};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in bytes.as_chunks().0 {
        if let Ok(position) = p24::unpack(record) {
            assert_eq!(p24::pack(&position), Ok(*record));
        }
    }
    boardjudge_fuzz::check(bytes, Some(Format::P24));
});
