//! The function workloads, on sketches and on the further chips.

use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use boardjudge_avr_bench::whole::Image;
use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{
    BuiltIn, Call, Chip, Direct, Error, Failure, Finished, Firmware, Launch, Launcher, Options, Profile, RunConfig,
    Testbench,
};
use boardjudge_solvers::{Rules, Verdict};

const START: &[u8] = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";

fn answers(testbench: &Testbench, firmware: &Firmware, chip: Chip) -> Vec<(Option<Verdict>, u64)> {
    let measured = testbench.measure(&RunConfig::new(firmware, chip, Rules::CHALLENGE), &Boards(&[START, b"short"]));
    measured.unwrap().into_calls().unwrap().into_iter().map(|call| (call.answer, call.cycles)).collect()
}

#[test]
fn the_further_chips_pass_the_calibration_and_count_as_an_uno_does() {
    let (testbench, plain) = (Testbench::open().unwrap(), BuiltIn::Plain.into());
    let on_uno = answers(&testbench, &plain, Chip::Atmega328p);
    for &chip in Chip::FURTHER {
        assert_eq!(chip.name().parse::<Chip>().unwrap(), chip);
        assert_eq!(answers(&testbench, &plain, chip), on_uno, "{chip}");
    }
}

#[test]
fn a_function_is_found_in_a_second_tab_of_a_sketch_that_never_calls_it() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("My Sketch");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("My Sketch.ino"), "\u{feff}void setup() { Serial.begin(9600); }\r\nvoid loop() {}").unwrap();
    let validate = "char validate(const char *line, byte length) { return length == 64 ? 'V' : 'I'; }";
    fs::write(folder.join("chess.ino"), validate).unwrap();
    let sketch = Firmware::open_whole(&folder.join("My Sketch.ino")).unwrap();
    let answers = answers(&Testbench::open().unwrap(), &sketch, Chip::Atmega32u4);
    assert_eq!([answers[0].0, answers[1].0], [Some(Verdict::Valid), Some(Verdict::Invalid)]);
}

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

type Calls = Vec<Result<Call<Option<Verdict>>, Failure>>;

fn measure(
    testbench: &Testbench,
    firmware: &Firmware,
    options: &Options,
    boards: &[&[u8]],
) -> Result<(Result<Calls, Failure>, Option<Profile>), Error> {
    let config = RunConfig { options, ..RunConfig::new(firmware, Chip::default(), Rules::CHALLENGE) };
    let measurement = testbench.measure(&config, &Boards(boards))?;
    Ok((measurement.calls, measurement.profile))
}

#[test]
fn flags_and_include_folders_reach_each_language_of_a_sketch_and_its_link() {
    let tab = r#"#include <shared.h>
        extern "C" char from_c(), from_assembly(), from_link();
        void setup() {}
        void loop() {}
        char validate(const char *line, byte length) {
            if (strcmp(TEXT, "a  'b' {build.mcu} $HOME \\ \"")) return 'I';
            return length == 0 ? FROM_CPP : length == 1 ? from_c() : length == 2 ? from_assembly() : from_link();
        }"#;
    let c = "#include <shared.h>\nchar from_c(void) { return FROM_C; }\n__attribute__((used)) char __wrap_from_link(void) { return 'C'; }";
    let assembly = "#include <shared.h>\n.global from_assembly\nfrom_assembly: ldi r24, FROM_ASSEMBLY\nret\n";
    let header = "#define FROM_CPP VALID\n#define FROM_C CHECK\n#define FROM_ASSEMBLY VALID\n";
    let scratch = tempfile::tempdir().unwrap();
    write(&scratch.path().join("Flags"), &[("Flags.ino", tab), ("part.c", c), ("fast.S", assembly)]);
    write(&scratch.path().join("headers"), &[("shared.h", header), ("unused.c", "#error never built")]);
    let text = r#"-DTEXT="a  'b' {build.mcu} $HOME \\ \"""#;
    let options = Options::default().flags([text, "-DVALID='V'", "-DCHECK='C'", "-Wl,--wrap=from_link"]);
    let options = options.include(&scratch.path().join("headers")).unwrap();

    let sketch = Firmware::open(&scratch.path().join("Flags")).unwrap();
    let (calls, _) = measure(&Testbench::open().unwrap(), &sketch, &options, &[b"", b"1", b"22", b"333"]).unwrap();
    let answers: Vec<_> = calls.unwrap().into_iter().map(|call| call.unwrap().answer.unwrap()).collect();
    assert_eq!(answers, [Verdict::Valid, Verdict::Check, Verdict::Valid, Verdict::Check]);
}

#[test]
fn a_warning_flag_applies_to_a_sketch() {
    let scratch = tempfile::tempdir().unwrap();
    write(scratch.path(), &[("Idle.ino", "void setup() { int idle; }\nvoid loop() {}")]);
    let sketch = Firmware::open(&scratch.path().join("Idle.ino")).unwrap();
    let options = Options::default().flags(["-Werror=unused-variable"]);
    let failure = measure(&Testbench::open().unwrap(), &sketch, &options, &[]).unwrap().0.unwrap_err();
    assert!(failure.log.contains("Idle.ino:1") && failure.log.contains("unused variable 'idle'"), "{}", failure.log);
}

#[test]
fn flags_and_include_folders_are_refused_for_an_elf() {
    let testbench = Testbench::open().unwrap();
    let (_, profile) = measure(&testbench, &BuiltIn::Plain.into(), &Options::default().profiled(), &[]).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("plain.elf"), profile.unwrap().elf).unwrap();
    let elf = Firmware::open(&scratch.path().join("plain.elf")).unwrap();
    for options in [Options::default().flags(["-DFAST"]), Options::default().include(scratch.path()).unwrap()] {
        assert!(matches!(measure(&testbench, &elf, &options, &[START]), Err(Error::AlreadyLinked)));
    }
}

#[test]
fn the_profile_of_a_sketch_has_its_own_lines_and_the_program_that_is_timed() {
    let files = [
        (
            "My Sketch.ino",
            "extern \"C\" void in_c(), in_assembly();\nvolatile char sink;\nvoid setup() { Serial.begin(9600); }\n\
             void loop() { Serial.println(sink); }\nchar validate(const char *line, byte length) {\n\
             in_tab(); in_c(); in_assembly();\nasm volatile(\"nop\\nnop\\nnop\");\nsink = length;\nreturn 'I';\n}\n",
        ),
        ("fast.S", ".global in_assembly\nin_assembly: nop\nret\n"),
        ("pause.h", "static inline void pause(void) {\n__asm__ volatile(\"rjmp .\\nrjmp .\");\n}\n"),
        ("second tab.ino", "\n\nvoid in_tab() {\nasm volatile(\"rjmp .\");\n}\n"),
        ("src/part.c", "#include \"../pause.h\"\nvoid in_c(void) {\npause();\n__asm__ volatile(\"nop\");\n}\n"),
    ];
    let scratch = tempfile::tempdir().unwrap();
    write(&scratch.path().join("My Sketch"), &files);
    let sketch = Firmware::open(&scratch.path().join("My Sketch")).unwrap();
    let testbench = Testbench::open().unwrap();
    let profiled = Options::default().profiled();

    let (calls, profile) = measure(&testbench, &sketch, &profiled, &[START]).unwrap();
    let sources = profile.unwrap().sources;
    let found: Vec<_> = sources.iter().map(|source| (source.path.to_str().unwrap(), source.text.as_str())).collect();
    assert_eq!(found, files);
    let cycles_at = |file: usize, line: u32| sources[file].lines[&line];
    assert_eq!([cycles_at(0, 7), cycles_at(1, 3), cycles_at(2, 2), cycles_at(3, 4), cycles_at(4, 4)], [3, 4, 4, 2, 1]);
    let by_line: u64 = sources.iter().flat_map(|source| source.lines.values()).sum();
    assert_eq!(by_line, calls.as_ref().unwrap()[0].as_ref().unwrap().cycles);

    let unprofiled = KeepsElf::default();
    let config = RunConfig { launcher: &unprofiled, ..RunConfig::new(&sketch, Chip::default(), Rules::CHALLENGE) };
    assert_eq!(testbench.measure(&config, &Boards(&[START])).unwrap().calls, calls);

    let open = |bytes: Vec<u8>| {
        fs::write(scratch.path().join("built.elf"), bytes).unwrap();
        Firmware::open(&scratch.path().join("built.elf")).unwrap()
    };
    let flash = |elf: &Firmware| Image::build(elf, Chip::default(), &Direct).unwrap().unwrap().hex();
    let built = open(measure(&testbench, &sketch, &profiled, &[]).unwrap().1.unwrap().elf);
    assert_eq!(flash(&built), flash(&open(unprofiled.0.into_inner().unwrap())));
    assert_eq!(measure(&testbench, &built, &Options::default(), &[START]).unwrap().0, calls);
}

#[test]
fn a_sketch_whose_c_and_cpp_share_a_type_can_be_profiled() {
    let header = "typedef struct Square Square;\ntypedef struct Square { void *piece; } Square;\n\
                  typedef struct { Square *first; } Board;\nvoid clear(Board *board);\n";
    let tab = "extern \"C\" {\n#include \"board.h\"\n}\nBoard board;\nvoid setup() { clear(&board); }\nvoid loop() {}\n\
               char validate(const char *line, byte length) { return 'I'; }\n";
    let c = "#include \"board.h\"\nvoid clear(Board *board) {}\n";
    let scratch = tempfile::tempdir().unwrap();
    write(scratch.path(), &[("Types.ino", tab), ("board.h", header), ("board.c", c)]);
    let sketch = Firmware::open(scratch.path()).unwrap();
    let (calls, profile) =
        measure(&Testbench::open().unwrap(), &sketch, &Options::default().profiled(), &[START]).unwrap();
    assert_eq!(calls.unwrap()[0].as_ref().unwrap().answer, Some(Verdict::Invalid));
    assert_eq!(profile.unwrap().sources[0].path, Path::new("Types.ino"));
}

/// Keeps the first ELF that is built, since a measurement without a profile does not return it.
#[derive(Default)]
struct KeepsElf(OnceLock<Vec<u8>>);

impl Launcher for KeepsElf {
    fn launch(&self, launch: &Launch) -> io::Result<Finished> {
        let finished = Direct.launch(launch)?;
        self.0.get_or_init(|| fs::read(launch.folder.join("firmware.elf")).unwrap());
        Ok(finished)
    }
}
