//! Finds the source line of each address in a program, from the DWARF line tables of its ELF.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection};

/// A file and a line number. The path of a file inside the compiler's working folder is relative to that folder.
pub(crate) type Place = (PathBuf, u32);

/// The places of those addresses that have one. A stripped or damaged ELF has none.
pub(crate) fn places<T>(elf: &[u8], addresses: &BTreeMap<u32, T>) -> BTreeMap<u32, Place> {
    let Ok(file) = ElfFile32::<object::LittleEndian>::parse(elf) else { return BTreeMap::new() };
    let section = |id: SectionId| {
        let bytes = file.section_by_name(id.name()).and_then(|section| section.data().ok());
        Ok(EndianSlice::new(bytes.unwrap_or_default(), LittleEndian))
    };
    Dwarf::load(section).and_then(|dwarf| read(&dwarf, addresses)).unwrap_or_default()
}

fn read<T>(
    dwarf: &Dwarf<EndianSlice<LittleEndian>>,
    addresses: &BTreeMap<u32, T>,
) -> gimli::Result<BTreeMap<u32, Place>> {
    let mut places = BTreeMap::new();
    // An address is taken out once it is placed, so that overlapping rows cost nothing.
    let mut left: std::collections::BTreeSet<u64> = addresses.keys().map(|&address| address.into()).collect();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let Some(program) = unit.line_program.clone() else { continue };
        let working_folder = unit.comp_dir.map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default();
        let (mut rows, mut previous, mut is_dropped) = (program.rows(), None::<gimli::LineRow>, false);
        while let Some((header, &row)) = rows.next_row()? {
            let Some(start) = previous.replace(row).filter(|start| !start.end_sequence()) else {
                // The lines of a function that the linker left out begin at 0, where the vector table is.
                is_dropped = row.address() == 0;
                continue;
            };
            let covered: Vec<u64> = left.range(start.address()..row.address().max(start.address())).copied().collect();
            let (Some(file), Some(line)) = (start.file(header), start.line()) else { continue };
            if is_dropped || covered.is_empty() {
                continue;
            }
            let text = |value| dwarf.attr_string(&unit, value).map(|text| text.to_string_lossy().into_owned());
            let folder = file.directory(header).filter(|_| file.directory_index() > 0).map(text).transpose()?;
            let path = Path::new(&folder.unwrap_or_default()).join(text(file.path_name())?);
            let path = without_dots(path.strip_prefix(&working_folder).unwrap_or(&path));
            for address in covered {
                left.remove(&address);
                places.insert(address as u32, (path.clone(), line.get() as u32));
            }
        }
    }
    Ok(places)
}

/// Turns `./src/../board.h` into `board.h`, so that a header has one name, however it is included.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
