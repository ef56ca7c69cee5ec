//! Where a firmware's cycles went: by function, label and source line, and by instruction in a listing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::elf::Program;
use crate::toolchain::{Toolchain, scratch_folder};
use crate::{Chip, Error, Failure, Launch, Launcher, lines};

/// What one function, label or instruction cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    /// Its own cycles, without those of what it calls.
    pub cycles: u64,
    /// How often it was called.
    pub calls: u64,
}

impl AddAssign for Spent {
    fn add_assign(&mut self, other: Self) {
        self.cycles += other.cycles;
        self.calls += other.calls;
    }
}

impl Spent {
    /// Adds up by name, with the most cycles first.
    pub(crate) fn totals(spent_at: &BTreeMap<u32, Self>, name: impl Fn(u32) -> String) -> Vec<(String, Self)> {
        let mut totals = BTreeMap::<String, Self>::new();
        for (&address, &spent) in spent_at {
            *totals.entry(name(address)).or_default() += spent;
        }
        let mut totals = Vec::from_iter(totals);
        totals.sort_by_key(|(_, spent)| Reverse(spent.cycles));
        totals
    }
}

/// A program and the cost of its parts. After a fault there is the program, and no costs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    /// The linked program.
    pub elf: Vec<u8>,
    /// Its disassembly, with the cycles of each instruction.
    pub listing: String,
    /// Each function that ran, with the most cycles first.
    pub functions: Vec<(String, Spent)>,
    /// The same for each stretch from one label to the next.
    pub labels: Vec<(String, Spent)>,
    /// Each source file that has a line that ran. If there are any, a function's code that has no line is listed as a
    /// file too, with line 0, so that the lines add up to the whole.
    pub sources: Vec<SourceCycles>,
}

/// The cycles of one source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceCycles {
    /// Its path in the firmware's folder.
    pub path: PathBuf,
    /// Its text. It is empty for a system header, for the Arduino core, and for the sources of a ready ELF.
    pub text: String,
    /// The cycles of each line that ran, by its number.
    pub lines: BTreeMap<u32, u64>,
}

/// A program with what it was made from.
pub(crate) struct Loaded {
    pub(crate) program: Program,
    pub(crate) elf: Vec<u8>,
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// The names in `files`, by the ends of the paths under which a sketch has them compiled.
    pub(crate) own_names: BTreeMap<PathBuf, PathBuf>,
}

impl Loaded {
    pub(crate) fn new(elf: Vec<u8>, files: Vec<(PathBuf, Vec<u8>)>, chip: Chip) -> Result<Self, Failure> {
        Ok(Self { program: Program::parse(&elf, chip)?, elf, files, own_names: BTreeMap::new() })
    }

    pub(crate) fn profile(
        self,
        mut spent_at: BTreeMap<u32, Spent>,
        toolchain: &Toolchain,
        launcher: &dyn Launcher,
    ) -> Result<Profile, Error> {
        let Self { program, elf, files, own_names } = self;
        count_tail_calls(&program, &mut spent_at);
        let mut by_file = BTreeMap::<PathBuf, BTreeMap<u32, u64>>::new();
        let mut places = lines::places(&elf, &spent_at);
        if !places.is_empty() {
            for &address in spent_at.keys() {
                let unplaced = || (format!("{} (no source line)", program.symbols.function_at(address)).into(), 0);
                places.entry(address).or_insert_with(unplaced);
            }
        }
        for (address, (path, line)) in places {
            let own_name = own_names.iter().find(|(end, _)| Path::new("sketch").join(&path).ends_with(end));
            let path = own_name.map_or(path, |(_, name)| name.clone());
            *by_file.entry(path).or_default().entry(line).or_default() += spent_at[&address].cycles;
        }
        let source = |(path, lines): (PathBuf, _)| {
            let bytes = files.iter().find(|(name, _)| *name == path).map_or(&[][..], |(_, bytes)| bytes);
            SourceCycles { path, text: String::from_utf8_lossy(bytes).into_owned(), lines }
        };
        Ok(Profile {
            listing: listing(&elf, &spent_at, toolchain, launcher)?,
            functions: Spent::totals(&spent_at, |address| program.symbols.function_at(address)),
            labels: Spent::totals(&spent_at, |address| program.symbols.label_at(address)),
            sources: by_file.into_iter().map(source).collect(),
            elf,
        })
    }
}

/// The compiler turns a last call into a jump. A jump always costs the same, so its cycles tell how often it ran.
fn count_tail_calls(program: &Program, spent_at: &mut BTreeMap<u32, Spent>) {
    let word = |address: u32| Some(u16::from_le_bytes(*program.flash.get(address as usize..)?.first_chunk()?));
    let jump = |(&from, spent): (&u32, &Spent)| {
        let opcode = word(from)?;
        let (to, cycles) = match opcode {
            0xc000..=0xcfff => (from.checked_add_signed(2 + 2 * i32::from((opcode << 4) as i16 >> 4))?, 2),
            0x940c | 0x940d => ((u32::from(opcode & 1) << 16 | u32::from(word(from + 2)?)) * 2, 3),
            _ => return None,
        };
        program.symbols.is_tail_call(from, to).then_some((to, spent.cycles / cycles))
    };
    for (to, calls) in spent_at.iter().filter_map(jump).collect::<Vec<_>>() {
        spent_at.entry(to).or_default().calls += calls;
    }
}

fn listing(
    elf: &[u8],
    spent_at: &BTreeMap<u32, Spent>,
    toolchain: &Toolchain,
    launcher: &dyn Launcher,
) -> Result<String, Error> {
    let folder = scratch_folder()?;
    std::fs::write(folder.path().join("firmware.elf"), elf)?;
    let finished = launcher.launch(&Launch {
        program: &toolchain.compiler.with_file_name("avr-objdump"),
        args: ["--disassemble", "--demangle", "firmware.elf"].map(Into::into).into(),
        folder: folder.path(),
        pipes: &[],
        time_limit: Duration::from_secs(60),
    })?;
    let annotate = |line: &str| {
        let address = line.split_once(":\t").and_then(|(address, _)| u32::from_str_radix(address.trim(), 16).ok());
        let cycles = address.and_then(|address| spent_at.get(&address)).map(|spent| spent.cycles.to_string());
        format!("{:>12}  {line}", cycles.unwrap_or_default()).trim_end().to_owned() + "\n"
    };
    let lines: String = String::from_utf8_lossy(&finished.stdout).lines().map(annotate).collect();
    Ok(format!("{:>12}\n{lines}{}", "cycles", finished.log))
}
