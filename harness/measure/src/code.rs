//! Digests that tell whether two programs are the same code, whatever their names and comments.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_base::provenance;
use boardjudge_datasets::Digest;
use boardjudge_entry::{Built, Program};
use object::elf::SHF_ALLOC;
use object::{Object, ObjectSection, SectionFlags, SectionKind};

/// The folder of a build that holds the judge's own files.
pub const DRIVER_FOLDER: &str = ".driver";

/// Files that a compiled program does not read when it runs.
const SOURCES: [&str; 13] = ["asm", "c", "c++", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inc", "rs", "s"];

/// The digest of one file. Of an ELF, only what is loaded counts, without the note that holds its build ID.
pub fn of_file(path: &Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(loaded_sections(&bytes).unwrap_or_else(|| provenance::sha256(&bytes)))
}

fn loaded_sections(bytes: &[u8]) -> Option<String> {
    let file = object::File::parse(bytes).ok()?;
    file.section_by_name(".text")?;
    let mut digest = Digest::default();
    digest.update(&file.entry().to_le_bytes());
    for section in file.sections().filter(|section| section.kind() != SectionKind::Note) {
        if matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(SHF_ALLOC) != 0) {
            digest.update(&section.address().to_le_bytes());
            digest.update(&section.size().to_le_bytes());
            digest.update(section.data().ok()?);
        }
    }
    Some(digest.finish())
}

/// The digest of all that an entry can use when it runs: its command, its files and, for a script, its interpreter.
pub fn of_entry(built: &Built) -> Result<Option<String>> {
    let Some(program) = built.artifact.program() else { return Ok(None) };
    let is_native = is_native(program);
    let own_names = [Some(built.build.program.as_str()), program.job().command[0].strip_prefix("./")];
    let without_name = |word: &str| if own_names.contains(&Some(word)) { String::new() } else { word.to_owned() };
    let mut files = Vec::new();
    for (path, name) in program.files()? {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_compiled_in = SOURCES.contains(&&*extension) || name.starts_with(DRIVER_FOLDER);
        // Python's byte code follows from its sources, but holds their names.
        let is_unused = is_native && is_compiled_in || extension == "md" || name.contains("__pycache__/");
        if !is_unused {
            files.push((without_name(&name), of_file(&path)?));
        }
    }
    files.sort();
    let command: Vec<String> =
        program.job().command.iter().map(|word| without_name(word.trim_start_matches("./"))).collect();
    let interpreter = built.build.version.as_ref().filter(|_| !is_native);
    provenance::digest(&(files, command, interpreter, &program.job().env)).map(Some)
}

/// Whether it starts as machine code of its own, and not in an interpreter.
pub fn is_native(program: &Program) -> bool {
    let mut magic = [0; 4];
    let read = |path| fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic));
    program.executable().map(read).is_some_and(|read| read.is_ok()) && magic == *b"\x7fELF"
}
