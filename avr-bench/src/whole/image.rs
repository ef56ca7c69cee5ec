//! The contents of a chip's flash, from a sketch, an ELF or Intel HEX, and back to Intel HEX.

use std::sync::Arc;

use ihex::Record;

use crate::elf::Program;
use crate::firmware::Origin;
use crate::symbols::Symbols;
use crate::{Chip, Error, Failure, FailureKind, Firmware, Launcher};

const ERASED: u8 = 0xff;
const BYTES_IN_A_RECORD: usize = 16;

/// Whole firmware that fits its chip.
#[derive(Clone, Debug)]
pub struct Image {
    pub(super) chip: Chip,
    pub(super) flash: Vec<u8>,
    /// Intel HEX does not say, so there it is 0 and the simulator watches the start-up code.
    pub(super) static_ram_bytes: u32,
    pub(super) symbols: Option<Arc<Symbols>>,
}

impl Image {
    /// Builds a sketch, or loads an ELF or a `.hex` file.
    pub fn build(firmware: &Firmware, chip: Chip, launcher: &dyn Launcher) -> Result<Result<Self, Failure>, Error> {
        if chip == Chip::Atmega32u4 {
            let reason = "a sketch's Serial on the atmega32u4 is USB, which is not simulated; choose another chip";
            return Err(Error::Unsupported(reason.to_owned()));
        }
        Ok(match &firmware.0 {
            Origin::Sketch(sketch) => {
                sketch.build(chip, &[], &[], launcher)?.and_then(|elf| Self::from_elf(&elf, chip))
            }
            Origin::Elf(elf) => Self::from_elf(elf, chip),
            Origin::Hex(text) => Self::from_hex(text, chip),
            Origin::BuiltIn(_) | Origin::Sources(_) => Err(FailureKind::BuildFailed
                .because("it has no .ino file; give a sketch, or link it yourself and give the ELF or the .hex")),
        })
    }

    fn from_elf(elf: &[u8], chip: Chip) -> Result<Self, Failure> {
        let Program { flash, size, symbols, .. } = Program::parse(elf, chip)?;
        Self { chip, flash, static_ram_bytes: size.static_ram_bytes, symbols: Some(symbols.into()) }.with_code()
    }

    /// Reads Intel HEX. It does not name its chip, so a wrong `chip` shows only when it runs.
    pub fn from_hex(text: &str, chip: Chip) -> Result<Self, Failure> {
        let damaged = |what: String| FailureKind::DamagedHex.because(format!("{what}; export or copy the file again"));
        let (mut flash, mut base) = (Vec::new(), 0);
        for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()) {
            match line.parse().map_err(|error| damaged(format!("line {number} is not Intel HEX ({error})")))? {
                Record::Data { offset, value } => {
                    let (start, room) = (base + usize::from(offset), chip.flash_bytes());
                    let end = start + value.len();
                    if end > room as usize {
                        return Err(FailureKind::TooBig.because(format!(
                            "line {number} lies beyond the {room} bytes of flash of the {chip}; choose a larger chip"
                        )));
                    }
                    flash.resize(flash.len().max(end.next_multiple_of(2)), ERASED);
                    flash[start..end].copy_from_slice(&value);
                }
                Record::ExtendedSegmentAddress(segment) => base = usize::from(segment) << 4,
                Record::ExtendedLinearAddress(upper) => base = usize::from(upper) << 16,
                Record::StartSegmentAddress { .. } | Record::StartLinearAddress(_) => {}
                Record::EndOfFile => return Self { chip, flash, static_ram_bytes: 0, symbols: None }.with_code(),
            }
        }
        Err(damaged("it is cut short, with no end-of-file record".to_owned()))
    }

    fn with_code(self) -> Result<Self, Failure> {
        if self.flash.is_empty() {
            return Err(FailureKind::BuildFailed.because("it puts nothing in flash; build it again"));
        }
        Ok(self)
    }

    /// The image as Intel HEX, for avrdude.
    pub fn hex(&self) -> String {
        let mut records = Vec::new();
        for (upper, bank) in (0..).zip(self.flash.chunks(1 << 16)) {
            records.extend((upper > 0).then_some(Record::ExtendedLinearAddress(upper)));
            let offsets = (0..=u16::MAX).step_by(BYTES_IN_A_RECORD);
            let data = offsets.zip(bank.chunks(BYTES_IN_A_RECORD));
            records.extend(data.map(|(offset, bytes)| Record::Data { offset, value: bytes.to_vec() }));
        }
        records.push(Record::EndOfFile);
        ihex::create_object_file_representation(&records).expect("the records are short, and end as they must")
    }

    /// The chip that it is for.
    pub fn chip(&self) -> Chip {
        self.chip
    }

    /// What it puts in flash.
    pub fn flash(&self) -> &[u8] {
        &self.flash
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_of_several_banks_comes_back_from_its_hex() {
        let flash: Vec<u8> = (0..70_000_u32).map(|index| (index % 251) as u8).collect();
        let image = Image { chip: Chip::Atmega2560, flash, static_ram_bytes: 0, symbols: None };
        let saved_on_windows = image.hex().to_lowercase().replace('\n', " \r\n");
        assert_eq!(Image::from_hex(&saved_on_windows, Chip::Atmega2560).unwrap().flash, image.flash);
        assert_eq!(Image::from_hex(&image.hex(), Chip::Atmega328p).unwrap_err().kind, FailureKind::TooBig);
    }

    #[test]
    fn damaged_hex_is_refused_with_its_line() {
        let complaint = |text| Image::from_hex(text, Chip::default()).unwrap_err().message;
        assert!(complaint("\n:02000000FFCF31\n:00000001FF\n").contains("line 2"));
        assert!(complaint(":é2000000FFCF30\n").contains("line 1"));
        assert!(complaint(":02000000FFCF30\n").contains("cut short"));
        assert!(complaint(":00000001FF\n").contains("nothing in flash"));
    }
}
