//! The forms in which entries come, and the ways in which they read and answer.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::{ALL_VALID, BOARDS, Cup};

pub(super) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn sources_are_taken_as_people_hand_them_in() {
    let cup = Cup::untimed();
    let (c, python) = (cup.program("starter-c.c"), cup.program("starter-python.py"));
    cup.enter(
        "zipped.zip",
        zip(&[("work\\src\\solve.c", c.as_bytes()), ("work/README.md", b"Hi"), ("__MACOSX/._x.c", b"\0")]),
    );
    cup.enter("modules/rules.py", &python);
    cup.enter("modules/go.py", "import rules\nrules.main()\n");
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(c.replace('\n', "\r\n").encode_utf16()).flat_map(u16::to_le_bytes).collect();
    cup.enter("Notepad User.C", utf16);
    let java = cup.program("starter-java.java").replace("class Starter", "public class Main");
    cup.enter("renamed.java", [&b"package club.entry; // caf\xe9\n"[..], java.as_bytes()].concat());
    cup.enter("own/solve.c", &c);
    cup.enter("own/entry.toml", "name = 'The Knights'\nbuild = 'gcc -O1 solve.c -o solve'\nrun = './solve'\n");
    cup.enter(".DS_Store", "");

    let results = cup.judge();
    let names = ["Notepad User", "The Knights", "modules", "renamed", "zipped"];
    assert_eq!(results.rows.keys().collect::<Vec<_>>(), names);
    names.into_iter().for_each(|name| results.assert_full_points(name));
}

#[test]
fn a_project_builds_with_its_tests_and_what_its_tools_left() {
    let cup = Cup::untimed();
    let (c, python) = (cup.program("starter-c.c"), cup.program("starter-python.py"));
    let other_program = "int main(void) { return 1; }";
    let files = [
        ("cmake/main.c", c.as_str()),
        ("cmake/build/CMakeCache.txt", ""),
        ("cmake/build/probe.c", "no C at all"),
        ("headers/src/solve.c", "#include \"chess/all.h\""),
        ("headers/inc/chess/all.h", &c),
        ("tested/fastest.c", &c),
        ("tested/tests/rules.c", other_program),
        ("unity/main.c", "#include \"rules.c\""),
        ("unity/rules.c", &c),
        ("script/contest.py", "import rules\nrules.main()\n"),
        ("script/rules.py", &python),
        ("maven/src/main/java/Starter.java", &cup.program("starter-java.java")),
        ("maven/src/test/java/StarterTest.java", "import org.junit.Test; class StarterTest {}"),
        ("driver/Rules.java", "class Rules {}"),
        ("driver/ChessTest.java", &cup.program("starter-java.java")),
        ("studio/Program.cs", &cup.program("starter-csharp.cs")),
        ("studio/obj/project.assets.json", "{}"),
        ("studio/obj/Debug/Usings.g.cs", "global using global::System;"),
        ("README.md", "Put the entries here."),
    ];
    files.into_iter().for_each(|(name, text)| cup.enter(name, text));
    let venv = [("p/solve.py", python.as_bytes()), ("p/venv/pyvenv.cfg", b""), ("p/venv/lib/pip/__main__.py", b"")];
    cup.enter("venv.zip", zip(&venv));

    let results = cup.judge();
    assert_eq!(results.rows.len(), 9);
    results.rows.keys().for_each(|name| results.assert_full_points(name));
}

#[test]
fn boards_come_three_ways_and_a_file_of_answers_beats_standard_output() {
    let cup = Cup::untimed();
    let scripts = [
        ("stdin", "sed 's/.*/V/'"),
        ("argument", "sed 's/.*/V/' \"$1\" > /dev/stdout"),
        ("named", "grep -c \"$(printf '\\r')$\" boards.txt | grep -qx 200 && sed 's/.*/V/' boards.txt"),
        ("file", "sed 's/.*/I/' boards.txt; sed 's/.*/V/' > results.txt; echo V > other.txt"),
        ("log", "echo 'Validating the boards, I think' > log.txt; cp boards.txt copy.txt; sed 's/.*/V/'"),
    ];
    for (name, script) in scripts {
        cup.enter(&format!("{name}.sh"), format!("#!/bin/sh\n{script}\n"));
    }
    cup.enter("stale/run.sh", ALL_VALID);
    cup.enter("stale/output.txt", "I\n".repeat(BOARDS));
    cup.enter("bare.txt", format!("Time To Validate = 0,5 seconds\r\n{}", "v".repeat(BOARDS)));

    let results = cup.judge();
    for name in results.rows.keys() {
        results.assert_status(name, "ok", "");
        assert_eq!(results.entry(name)["tally"], results.entry("bare")["tally"], "{name}");
    }
    assert_eq!(results.rows.len(), 7);
    assert_eq!(results.number("bare", "claimed_ns"), 500_000_000);
}

#[test]
fn firmware_is_known_however_it_is_spelt() {
    let cup = Cup::untimed();
    cup.enter("assembly.asm", ".global validate\nvalidate:\n ldi r24, 86\n ret\n");
    let source = "static char remain(void) { return 'V'; }\nchar validate(char const *line, unsigned char length) { return remain(); }";
    cup.enter("spelling.c", source);
    let results = cup.judge();
    for name in ["assembly", "spelling"] {
        results.assert_status(name, "ok", "");
        assert_eq!(results.rows[name]["class"], "avr");
    }
}

#[test]
fn what_cannot_be_built_says_why_and_stops_nobody_else() {
    let cup = Cup::untimed();
    cup.enter("fine.sh", ALL_VALID);
    cup.enter("escapes.zip", zip(&[("../../contest.toml", b"")]));
    cup.enter("bomb.zip", zip(&[("main.c", &vec![b' '; 65 << 20])]));
    cup.enter("torn.zip", &zip(&[("main.c", b"int main() {}")])[..40]);
    cup.enter("greedy/entry.toml", "run = 'true'\n\n[limits]\nwall_seconds = 999\n");
    cup.enter("syntax.py", "def (:\n");
    cup.enter("twins/a.py", "print('V')");
    cup.enter("twins/b.py", "print('I')");
    cup.enter("hollow/README.md", "To follow.");
    cup.enter("silent.txt", "");

    let results = cup.judge();
    results.assert_status("fine", "ok", "");
    results.assert_status("silent", "no-answers", "");
    let failures = [
        ("escapes", "leaves its folder"),
        ("bomb", "over 64 MB"),
        ("torn", "cannot be unpacked"),
        ("greedy", "entry.toml, line 3: unknown field `limits`"),
        ("syntax", "SyntaxError"),
        ("twins", "a.py or b.py"),
        ("hollow", "no program"),
    ];
    failures.into_iter().for_each(|(name, words)| results.assert_status(name, "build-failed", words));
}

#[test]
fn a_missing_toolchain_is_unranked_until_the_contest_adds_it() {
    let cup = Cup::untimed();
    cup.set(
        "[limits]",
        "[languages.zig]\nextensions = ['zig']\nrun = ['no-such-zig', '{main}']\nremedy = 'fetch zig'\n[limits]",
    );
    cup.enter("a.zig", "");
    cup.enter("b.sed", "s/.*/V/");
    cup.enter("c/entry.toml", "run = 'no-such-ruby x.rb'");
    cup.enter("d.rar", "");
    let results = cup.judge();
    for (name, remedy) in [("d", "unpack it"), ("a", "fetch zig"), ("b", "[languages.NAME]"), ("c", "no-such-ruby")] {
        results.assert_status(name, "unavailable", remedy);
        assert_eq!(results.rows[name]["rank"], "");
    }

    cup.set("[limits]", "[languages.sed]\nextensions = ['sed']\nrun = ['sed', '-f', '{main}']\n[limits]");
    let results = cup.judge();
    results.assert_status("b", "ok", "");
    assert_eq!(results.number("b", "rank"), 1);
}

#[test]
fn a_runtime_that_runs_out_of_heap_has_hit_the_memory_limit() {
    let cup = Cup::untimed();
    cup.set("memory_mb = 1024", "memory_mb = 200");
    cup.enter(
        "heap.java",
        "class Heap { public static void main(String[] a) { System.out.println(new long[50_000_000].length); } }",
    );
    cup.judge().assert_status("heap", "memory-limit", "OutOfMemoryError");
}
