//! The readers of ELF and Intel HEX. What they load must come back the same from a `.hex` file.
#![no_main]

use boardjudge_avr_bench::whole::Image;
use boardjudge_avr_bench::{Chip, Direct, Firmware};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.starts_with(b"\x7fELF") { "firmware.elf" } else { "firmware.hex" };
    let Ok(firmware) = boardjudge_fuzz::in_file(name, bytes, Firmware::open_whole) else { return };
    if let Ok(Ok(image)) = Image::build(&firmware, Chip::default(), &Direct) {
        assert_eq!(Image::from_hex(&image.hex(), image.chip()).unwrap().flash(), image.flash());
    }
});
