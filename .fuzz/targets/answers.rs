#![no_main]

use boardjudge_datasets::answers::Answers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for boards in [0, 7, 10_000] {
        Answers::read(bytes, boards);
    }
});
