//! Validates an ELF and extracts its memory image. simavr's own loader is not used, because it checks nothing.

use object::LittleEndian as Little;
use object::elf::{self, FileHeader32};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};

use crate::symbols::{Symbol, Symbols};
use crate::{Chip, Failure, FailureKind};

type Header = FileHeader32<Little>;

/// Where the linker puts RAM in its single address space. EEPROM and the fuses follow, and are not loaded.
const RAM: std::ops::Range<u32> = 0x80_0000..0x81_0000;
const ERASED: u8 = 0xff;
/// Far more than a real program has. They bound what a made-up symbol table can cost the judge.
const MOST_SYMBOLS: usize = 200_000;
const LONGEST_SYMBOL: usize = 500;

/// The memory that a program takes before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Code, constants and the initial values of variables, with the vector table and the start-up code.
    pub flash_bytes: u32,
    /// Variables.
    pub static_ram_bytes: u32,
}

/// A program that fits its chip.
pub(crate) struct Program {
    pub(crate) chip: Chip,
    pub(crate) flash: Vec<u8>,
    /// The variables with their initial values, from the start of RAM.
    pub(crate) static_data: Vec<u8>,
    pub(crate) size: Size,
    pub(crate) symbols: Symbols,
}

/// Bytes to be placed at an address, and the room that they take there.
struct Piece<'a> {
    address: u32,
    bytes: &'a [u8],
    room: u32,
}

impl Program {
    pub(crate) fn parse(bytes: &[u8], chip: Chip) -> Result<Self, Failure> {
        let header = header(bytes)?;
        let sections = header.sections(Little, bytes).map_err(damaged)?;
        check_chip(header, &sections, bytes, chip)?;

        let (mut in_flash, mut in_ram, mut flash_bytes) = (Vec::new(), Vec::new(), 0_u32);
        for segment in header.program_headers(Little, bytes).map_err(damaged)? {
            let data = segment.data(Little, bytes).map_err(|()| damaged("a segment runs past the end"))?;
            let (stored, used) = (segment.p_paddr(Little), segment.p_vaddr(Little));
            let length = segment.p_filesz(Little);
            let room = segment.p_memsz(Little).max(length);
            if segment.p_type(Little) != elf::PT_LOAD {
                continue;
            }
            // Initial values have to come from flash on a real chip, wherever the ELF says that they are stored.
            if stored < RAM.end || RAM.contains(&used) {
                flash_bytes = flash_bytes.saturating_add(length);
            }
            if stored < RAM.start && length > 0 {
                in_flash.push(Piece { address: stored, bytes: data, room: length });
            }
            if RAM.contains(&used) && room > 0 {
                let below_ram =
                    || wrong_chip(format!("its data lies below the RAM of the {chip}; link it for that chip"));
                let address = (used - RAM.start).checked_sub(chip.ram_start()).ok_or_else(below_ram)?;
                in_ram.push(Piece { address, bytes: data, room });
            }
        }
        let mut flash = lay_out(&in_flash, chip, "flash", chip.flash_bytes(), ERASED)?;
        let static_data = lay_out(&in_ram, chip, "RAM", chip.ram_bytes(), 0)?;
        let size = Size { flash_bytes, static_ram_bytes: static_data.len() as u32 };
        flash.resize(flash.len().next_multiple_of(2), ERASED);
        let symbols = read_symbols(&sections, bytes, flash.len())?;
        Ok(Self { chip, flash, static_data, size, symbols })
    }

    /// The address of a function that the program must have.
    pub(crate) fn function(&self, name: &str) -> Result<u32, Failure> {
        self.symbols.address_of(name).ok_or_else(|| {
            FailureKind::MissingFunction.because(if self.symbols.is_empty() {
                format!("it has no symbols, so `{name}` cannot be found; do not strip it")
            } else {
                format!(
                    "it has no function `{name}`; it must not be static, assembly must declare it .global, \
                     and an ELF must be linked with -Wl,--undefined={name}"
                )
            })
        })
    }

    /// Where start-up ends, if the program has start-up code.
    pub(crate) fn main(&self) -> Option<u32> {
        self.symbols.address_of("__wrap_main").or_else(|| self.symbols.address_of("main"))
    }
}

fn header(bytes: &[u8]) -> Result<&Header, Failure> {
    let foreign =
        |what: &str| FailureKind::ForeignElf.because(format!("it is {what}; link it with avr-gcc -mmcu=CHIP"));
    if !bytes.starts_with(&elf::ELFMAG) && !elf::ELFMAG.starts_with(bytes) {
        return Err(foreign("not an ELF file"));
    }
    if bytes.len() < size_of::<Header>() {
        return Err(damaged("its header is incomplete"));
    }
    let is_avr = |header: &&Header| header.is_little_endian() && header.e_machine(Little) == elf::EM_AVR;
    let header = Header::parse(bytes).ok().filter(is_avr).ok_or_else(|| foreign("an ELF for another processor"))?;
    if header.e_type(Little) != elf::ET_EXEC {
        return Err(foreign("an object file, not a linked program"));
    }
    Ok(header)
}

fn check_chip(header: &Header, sections: &SectionTable<Header>, bytes: &[u8], chip: Chip) -> Result<(), Failure> {
    let architecture = header.e_flags(Little) & elf::EF_AVR_ARCH;
    match device_name(sections, bytes) {
        Some(device) if device != chip.name() => {
            let or = device.parse().map(|own: Chip| format!(", or measure it with --mcu {own}")).unwrap_or_default();
            Err(wrong_chip(format!("it was built for the {device}, not the {chip}; rebuild it with -mmcu={chip}{or}")))
        }
        _ if architecture != chip.architecture() => Err(wrong_chip(format!(
            "it was built for the avr{architecture} family, and the {chip} is an avr{}; rebuild it with -mmcu={chip}",
            chip.architecture()
        ))),
        _ => Ok(()),
    }
}

/// `.note.gnu.avr.deviceinfo` has a 16-byte header, six sizes, a table of two numbers, and then the strings.
fn device_name(sections: &SectionTable<Header>, bytes: &[u8]) -> Option<String> {
    let notes = sections.iter().filter(|section| section.sh_type(Little) == elf::SHT_NOTE);
    let note =
        notes.filter_map(|note| note.data(Little, bytes).ok()).find(|note| note.get(12..16) == Some(b"AVR\0"))?;
    let strings = note.get(16 + 6 * 4 + 2 * 4..)?;
    let name = strings.split(|&byte| byte == 0).find(|name| !name.is_empty())?;
    Some(name[..name.len().min(40)].escape_ascii().to_string())
}

fn lay_out(pieces: &[Piece], chip: Chip, memory: &str, capacity: u32, filler: u8) -> Result<Vec<u8>, Failure> {
    let end = pieces.iter().map(|piece| u64::from(piece.address) + u64::from(piece.room)).max().unwrap_or(0);
    if end > u64::from(capacity) {
        return Err(FailureKind::TooBig.because(format!(
            "it needs {end} bytes of {memory}, and the {chip} has {capacity}; make it smaller or choose a larger chip"
        )));
    }
    let mut image = vec![filler; end as usize];
    for piece in pieces {
        image[piece.address as usize..][..piece.bytes.len()].copy_from_slice(piece.bytes);
    }
    Ok(image)
}

fn read_symbols(sections: &SectionTable<Header>, bytes: &[u8], flash_end: usize) -> Result<Symbols, Failure> {
    let table = sections.symbols(Little, bytes, elf::SHT_SYMTAB).map_err(damaged)?;
    let names = sections.section(table.string_section()).and_then(|names| names.data(Little, bytes));
    let names = names.unwrap_or_default();
    let mut symbols = Vec::new();
    for symbol in table.iter().take(MOST_SYMBOLS) {
        let address = symbol.st_value(Little);
        let in_section = !symbol.is_undefined(Little) && !symbol.is_absolute(Little);
        let is_code = matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_NOTYPE) && address.is_multiple_of(2);
        if in_section && is_code && (address as usize) < flash_end {
            let name = names.iter().skip(symbol.st_name(Little) as usize).take(LONGEST_SYMBOL);
            let name = name.take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
            symbols.push(Symbol { name, address, size: symbol.st_size(Little), global: !symbol.is_local() });
        }
    }
    symbols.retain(|symbol| !symbol.name.is_empty() && !symbol.name.starts_with(".L"));
    Ok(Symbols::new(symbols))
}

fn damaged(reason: impl std::fmt::Display) -> Failure {
    FailureKind::TruncatedElf.because(format!("the ELF is truncated or damaged ({reason}); copy or link it again"))
}

fn wrong_chip(message: String) -> Failure {
    FailureKind::WrongChip.because(message)
}
