//! Sources, folders and ELFs, and each thing that can be wrong with them.

use std::fs;
use std::process::Command;

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{Chip, FailureKind, Firmware, RunConfig};
use boardjudge_solvers::{Rules, Verdict};
use tempfile::TempDir;

use super::{Bench, START, assembly, c};

const UNO: Chip = Chip::Atmega328p;
const WITH_MAIN: &str =
    "volatile char answer = 'C'; char validate(void) { return answer; } int main(void) { for (;;); }";

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn link(source: &str, flags: &[&str]) -> Vec<u8> {
    let folder = folder_of(&[("a.c", source.as_bytes())]);
    let status = Command::new("avr-gcc").current_dir(&folder).args(["-Os", "a.c", "-o", "a.elf"]).args(flags).status();
    assert!(status.unwrap().success());
    fs::read(folder.path().join("a.elf")).unwrap()
}

fn elf(bytes: &[u8]) -> Firmware {
    Firmware::open(&folder_of(&[("a.elf", bytes)]).path().join("a.elf")).unwrap()
}

#[track_caller]
fn assert_refused(bench: &Bench, firmware: &Firmware, chip: Chip, kind: FailureKind, words: &str) {
    let failure = bench.failure(firmware, chip);
    assert_eq!(failure.kind, kind, "{failure:?}");
    assert!(failure.message.contains(words) || failure.log.contains(words), "{failure:?}");
}

#[test]
fn an_elf_is_measured_with_or_without_start_up_code() {
    let bench = Bench::new();
    for chip in Chip::ALL {
        let firmware = elf(&link(WITH_MAIN, &[&format!("-mmcu={chip}")]));
        assert_eq!(bench.call(&firmware, chip).answer, Some(Verdict::Check));
    }
    let bare =
        link("volatile char a = 'C', b; char validate(void) { return a + b; }", &["-mmcu=atmega328p", "-nostdlib"]);
    assert_eq!(bench.call(&elf(&bare), UNO).answer, Some(Verdict::Check));
}

#[test]
fn a_folder_without_sources_gives_its_elf_whatever_that_is_called() {
    let [program, object] =
        [&["-mmcu=atmega328p"][..], &["-mmcu=atmega328p", "-c"]].map(|flags| link(WITH_MAIN, flags));
    let folder = folder_of(&[("a.out", &program), ("a.o", &object), ("README", b"notes")]);
    assert_eq!(Bench::new().call(&Firmware::open(folder.path()).unwrap(), UNO).answer, Some(Verdict::Check));
}

#[test]
fn a_main_of_its_own_is_neither_run_nor_counted() {
    let bench = Bench::new();
    let with_main = c("int main(void) { for (;;) PORTB++; }", "return 'V';");
    assert_eq!(bench.measure(&with_main, UNO, &[START]), bench.measure(&c("", "return 'V';"), UNO, &[START]));
}

#[test]
fn cpp_runs_its_constructors_and_needs_no_extern_c() {
    let source = "#include <stdint.h>
        struct Judge { volatile char answer; Judge() { answer = 'C'; } __attribute__((noinline)) char say() const { return answer; } } judge;
        char validate(const char *, uint8_t) { constexpr auto none = 0; return judge.say() + none; }";
    let measurement = Bench::new().measure(&Firmware::from_sources(&[("judge.cpp", source)]), UNO, &[START]);
    assert!(measurement.functions.iter().any(|(function, _)| function == "Judge::say"), "{:?}", measurement.functions);
    assert_eq!(measurement.into_calls().unwrap()[0].answer, Some(Verdict::Check));
}

#[test]
fn a_folder_may_mix_languages_and_encodings() {
    let utf16 = "\u{feff}#include \"letter.h\"\r\nchar validate(void) { return letter(); }\r\n";
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_of(&[
        ("-my validator.C", &utf16),
        ("include/letter.h", b"char letter(void);"),
        ("asm/letter.s", b"\xef\xbb\xbf.global letter\r\nletter: ldi r24, 'C'\r\nret\r\n"),
        ("._letter.c", b"\0\x05\x16\x07"),
        ("README.md", b"notes"),
    ]);
    let firmware = Firmware::open(folder.path()).unwrap();
    assert_eq!((firmware.language(), Bench::new().call(&firmware, UNO).answer), ("c", Some(Verdict::Check)));
}

#[test]
fn a_source_file_sees_the_headers_beside_it_and_no_other_source() {
    let folder = folder_of(&[
        ("mine.c", b"#include \"letter.h\"\nchar validate(void) { return LETTER; }"),
        ("letter.h", b"#define LETTER 'C'"),
        ("other.c", b"#error not mine"),
    ]);
    let firmware = Firmware::open(&folder.path().join("mine.c")).unwrap();
    assert_eq!(Bench::new().call(&firmware, UNO).answer, Some(Verdict::Check));
}

#[test]
fn what_is_not_firmware_is_an_error() {
    let folder = folder_of(&[("empty/notes.txt", b""), ("blink.hex", b":00000001FF"), ("linked/a.c", b"")]);
    std::os::unix::fs::symlink("../blink.hex", folder.path().join("linked/key.h")).unwrap();
    let huge = fs::File::create(folder.path().join("huge.c")).unwrap();
    huge.set_len(1 << 32).unwrap();
    let cases = [("empty", "no .c"), ("blink.hex", "linked ELF"), ("linked", "key.h is a link"), ("huge.c", "32 MB")];
    for (name, words) in cases {
        let error = Firmware::open(&folder.path().join(name)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(words), "{error}");
    }
}

#[test]
fn each_rule_switch_is_a_macro() {
    let bench = Bench::new();
    for (switch, _) in Rules::LITERAL.switches() {
        let firmware = c("", &format!("return RULE_{} ? 'C' : 'V';", switch.to_uppercase().replace('-', "_")));
        let answer = |rules| {
            let measurement = bench.0.measure(&RunConfig::new(&firmware, UNO, rules), &Boards(&[START])).unwrap();
            measurement.into_calls().unwrap()[0].answer.unwrap()
        };
        let on = format!("literal+{switch}").parse().unwrap();
        assert_eq!([answer(Rules::LITERAL), answer(on)], [Verdict::Valid, Verdict::Check]);
    }
}

#[test]
fn a_failed_build_keeps_the_compilers_words() {
    let bench = Bench::new();
    assert_refused(&bench, &c("", "return nothing;"), UNO, FailureKind::BuildFailed, "firmware.c:6");
    assert_refused(&bench, &c("char absent(void);", "return absent();"), UNO, FailureKind::BuildFailed, "absent");
}

#[test]
fn too_big_for_the_chip() {
    let bench = Bench::new();
    let tables = "const char a[20000] PROGMEM = {1}, b[20000] PROGMEM = {2};";
    let in_flash = c(tables, "return pgm_read_byte(a + length) + pgm_read_byte(b + length);");
    assert_refused(&bench, &in_flash, UNO, FailureKind::TooBig, "32768 bytes of flash");
    assert!(bench.measure(&in_flash, Chip::Atmega1280, &[START]).into_calls().is_ok());

    let in_ram = |bytes| c(&format!("volatile char cells[{bytes}];"), "return cells[length];");
    assert_refused(&bench, &in_ram(3000), UNO, FailureKind::TooBig, "2048");
    assert_refused(&bench, &in_ram(2000), UNO, FailureKind::TooBig, "leave no stack");

    let bloated = assembly(".section .notes | .space 70000000 | .text");
    assert_refused(&bench, &bloated, UNO, FailureKind::TooBig, "object files");

    let oversized = format!("#include <avr/pgmspace.h>\n{tables} {WITH_MAIN}");
    let oversized = link(&oversized, &["-mmcu=atmega328p", "-Wl,--defsym=__TEXT_REGION_LENGTH__=128k"]);
    assert_refused(&bench, &elf(&oversized), UNO, FailureKind::TooBig, "bytes of flash, and the atmega328p has 32768");
}

#[test]
fn no_validate() {
    let bench = Bench::new();
    for source in ["char check(void) { return 'V'; }", "char validate = 'V';", ""] {
        let firmware = Firmware::from_sources(&[("a.c", source)]);
        assert_refused(&bench, &firmware, UNO, FailureKind::MissingFunction, "no function `validate`");
    }
    let stripped = elf(&link(WITH_MAIN, &["-mmcu=atmega328p", "-s"]));
    assert_refused(&bench, &stripped, UNO, FailureKind::MissingFunction, "do not strip");
}

#[test]
fn another_chips_elf() {
    let bench = Bench::new();
    let cases = [
        (&["-mmcu=atmega2560"][..], "--mcu atmega2560"),
        (&["-mmcu=atmega168"], "built for the atmega168"),
        (&["-mmcu=atmega1280", "-nostartfiles"], "avr51"),
    ];
    for (flags, words) in cases {
        assert_refused(&bench, &elf(&link(WITH_MAIN, flags)), UNO, FailureKind::WrongChip, words);
    }
}

#[test]
fn a_truncated_elf() {
    let (bench, whole) = (Bench::new(), link(WITH_MAIN, &["-mmcu=atmega328p"]));
    for length in (0..whole.len()).step_by(37).chain([whole.len() - 1]) {
        assert_refused(&bench, &elf(&whole[..length]), UNO, FailureKind::TruncatedElf, "truncated");
    }
}

#[test]
fn a_foreign_elf() {
    let bench = Bench::new();
    let cases = [
        (fs::read("/bin/true").unwrap(), "another processor"),
        (b"this is a text file".to_vec(), "not an ELF"),
        (link(WITH_MAIN, &["-mmcu=atmega328p", "-c"]), "object file"),
    ];
    for (bytes, words) in cases {
        assert_refused(&bench, &elf(&bytes), UNO, FailureKind::ForeignElf, words);
    }
}

#[test]
fn no_damage_to_the_headers_of_an_elf_breaks_the_lab() {
    let (bench, whole) = (Bench::new(), link(WITH_MAIN, &["-mmcu=atmega328p"]));
    let is_refused = |&position: &usize| {
        let mut damaged = whole.clone();
        damaged[position] ^= 0xff;
        bench.measure(&elf(&damaged), UNO, &[START]).into_calls().is_err()
    };
    let headers = 52 + 2 * 32;
    assert!((0..headers).filter(is_refused).count() > 30);
}
