//! Sketches with libraries, laid out as their authors publish them.

use super::words;
use crate::scratch::{Ran, Scratch};

/// A library with one function, in a file of its own so that it must be compiled and linked.
fn library(scratch: &Scratch, folder: &str, name: &str, includes: &str, value: &str) {
    scratch.write(format!("{folder}/{name}.h"), format!("#pragma once\nstruct {name} {{ static int value(); }};\n"));
    let source = format!("#include <{name}.h>\n{includes}\nint {name}::value() {{ return {value}; }}\n");
    scratch.write(format!("{folder}/{name}.cpp"), source);
}

fn run_at_home(scratch: &Scratch, command: &str) -> Ran {
    Ran::of(scratch.command(&words(command)).env("HOME", scratch.path("home")).env_remove("ARDUINO_DIRECTORIES_USER"))
}

#[test]
fn a_library_is_found_in_each_place_where_the_ide_or_an_author_puts_one() {
    let scratch = Scratch::new();
    scratch.write("home/.arduino15/preferences.txt", format!("sketchbook.path={}\r\n", scratch.path("book").display()));
    library(&scratch, "book/libraries/Deep", "Deep", "#include <wire.h>", "1");
    library(&scratch, "book/libraries/Given", "Given", "#error the flag comes first", "0");
    library(&scratch, "book/libraries/Own", "Own", "#error the sketch comes first", "0");
    library(&scratch, "given/Given-main/src", "Given", "#include <Deep.h>", "1 + Deep::value()");
    scratch.write("given/Given-main/library.properties", "name=Given\r\n");
    library(&scratch, "Parent/src", "Parent", "", "3");
    let sketch = "Parent/examples/arduino/All";
    library(&scratch, &format!("{sketch}/src/Own"), "Own", "#include \"arduino.h\"\n#include \"four.tpp\"", "FOUR");
    scratch.write(format!("{sketch}/src/Own/four.tpp"), "#include <string.h>\n#define FOUR strlen(\"four\")\n");
    scratch.write(format!("{sketch}/src/string.h"), "#error the compiler's header comes first");
    scratch.write(format!("{sketch}/src/Own/examples/Test/main.cpp"), "#error an example is not compiled");
    library(&scratch, &format!("{sketch}/libraries/Beside"), "Beside", "", "5");
    let tab = "#include <Given.h>\n#include <Parent.h>\n#include <Own.h>\n#include \"src/Own/Own.h\"\n#include <Beside.h>\n\
               void setup() { Serial.begin(57600); Serial.println(\n\
               Given::value() * 1000 + Parent::value() * 100 + Own::value() * 10 + Beside::value()); }\nvoid loop() {}\n";
    scratch.write(format!("{sketch}/All.ino"), tab);
    let ran = run_at_home(&scratch, &format!("play {sketch}/All.ino --libraries given"));
    assert_eq!(ran.stdout, "2345\n", "{ran:?}");
}

#[test]
fn a_missing_library_is_named_and_avr_takes_it_from_the_flag() {
    let scratch = Scratch::new();
    let validate = "char validate(const char *line, byte length) { return Answer::value(); }";
    scratch.write("Mine/Mine.ino", format!("#include <Answer.h>\nvoid setup() {{}}\nvoid loop() {{}}\n{validate}\n"));
    scratch.refused(&["play", "Mine"], &["includes Answer.h, which no library has", "--libraries"]);
    scratch.refused(&["play", "Mine", "--libraries", "absent"], &["absent: there is no Arduino library"]);
    library(&scratch, "Answer", "Answer", "", "'I'");
    scratch.refused(&["play", "--libraries", "Answer"], &["only for a sketch of your own"]);
    scratch.write("boards.txt", ".".repeat(64));
    scratch.ok(&words("avr Mine --libraries Answer --dataset boards.txt --out run"));
    assert_eq!(["status", "wrong"].map(|column| scratch.csv("run/avr.csv")[0][column].clone()), ["ok", "0"]);
}
