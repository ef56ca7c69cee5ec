//! The files of a kit, and how they are known when an entrant hands them back.

use boardjudge_solvers::Rules;

use crate::Submission;
use crate::function::DRIVERS;
use crate::submission::{extension, file_name};

/// One language's example entry, in its two forms.
#[derive(Clone, Copy)]
pub struct Starter {
    pub language: &'static str,
    /// Its place in the kit. The names differ without their extensions, so the starters can be entered side by side.
    pub path: &'static str,
    pub skeleton: &'static str,
    pub solution: &'static str,
}

impl Starter {
    pub fn file_name(&self) -> &'static str {
        file_name(self.path)
    }
}

/// C comes first.
pub const STARTERS: [Starter; 7] = [
    Starter {
        language: "c",
        path: "starters/starter-c.c",
        skeleton: include_str!("../kit/skeletons/skeleton.c"),
        solution: include_str!("../kit/starters/starter.c"),
    },
    Starter {
        language: "cpp",
        path: "starters/starter-cpp.cpp",
        skeleton: include_str!("../kit/skeletons/skeleton.cpp"),
        solution: include_str!("../kit/starters/starter.cpp"),
    },
    Starter {
        language: "csharp",
        path: "starters/starter-csharp.cs",
        skeleton: include_str!("../kit/skeletons/Skeleton.cs"),
        solution: include_str!("../kit/starters/Starter.cs"),
    },
    Starter {
        language: "java",
        path: "starters/starter-java.java",
        skeleton: include_str!("../kit/skeletons/Skeleton.java"),
        solution: include_str!("../kit/starters/Starter.java"),
    },
    Starter {
        language: "python",
        path: "starters/starter-python.py",
        skeleton: include_str!("../kit/skeletons/skeleton.py"),
        solution: include_str!("../kit/starters/starter.py"),
    },
    Starter {
        language: "rust",
        path: "starters/starter-rust.rs",
        skeleton: include_str!("../kit/skeletons/skeleton.rs"),
        solution: include_str!("../kit/starters/starter.rs"),
    },
    Starter {
        language: "avr",
        path: "avr/starter-avr.c",
        skeleton: include_str!("../kit/skeletons/skeleton-avr.c"),
        solution: boardjudge_avr_bench::STARTER,
    },
];

/// The programs that test an entry against the samples, by file name.
pub const TESTS: [(&str, &str); 2] =
    [("test.c", include_str!("../kit/testing/test.c")), ("test.rs", include_str!("../kit/testing/test.rs"))];

/// Its default target links nothing, so that the judge never takes the test for a whole program.
pub const MAKEFILE: &str = include_str!("../kit/testing/Makefile");

/// Words from the first line of each test, and of the Makefile. They survive an entrant's edits.
const TEST_MARK: &str = "Tests an entry against the kit's samples";
const MAKEFILE_MARK: &str = "The kit's Makefile.";

/// The C starter, as a function entry.
pub fn c_starter(rules: Rules) -> String {
    with_switches(STARTERS[0].solution, rules)
}

/// A starter with its switches set to these rules.
pub fn with_switches(source: &str, rules: Rules) -> String {
    let mut lines: Vec<String> = source.lines().map(|line| format!("{line}\n")).collect();
    for (switch, on) in rules.switches() {
        let constant = switch.to_uppercase().replace('-', "_");
        let line = lines.iter_mut().find(|line| line.contains(&constant)).expect("each starter has each switch");
        let spellings = [["false", "true"], ["False", "True"]];
        *line = spellings
            .iter()
            .fold(line.clone(), |line, words| line.replace(words[usize::from(!on)], words[usize::from(on)]));
    }
    lines.concat()
}

impl Submission {
    /// Whether a file is a driver, a test, or the Makefile with no change but the name of the entry.
    pub(crate) fn is_tool_of_the_kit(&self, file: &str) -> bool {
        let name = file_name(file);
        if name == "Makefile" {
            return fixed_part(&self.text(file)) == fixed_part(MAKEFILE);
        }
        // The drivers of earlier kits differ a little from today's.
        (DRIVERS.iter().any(|driver| driver.0 == name) && self.text(file).contains("BOARDJUDGE_CALLS"))
            || (TESTS.iter().any(|test| test.0 == name) && is_only_a_test(&self.text(file)))
            || self.is_one_of(file, DRIVERS.iter().chain(&TESTS).map(|(_, text)| *text))
    }

    /// Whether a file is a starter or a skeleton that nobody has worked on.
    pub(crate) fn is_untouched_starter(&self, file: &str) -> bool {
        self.is_one_of(file, STARTERS.iter().flat_map(|starter| [starter.skeleton, starter.solution]))
    }

    /// Whether it is laid out as the kit is. Then neither its folders nor its Makefile show which file is the work: a
    /// skeleton may have been tried out and left, and the Makefile may still name it.
    pub(crate) fn is_kit_handed_back(&self) -> bool {
        let is_in_starters = |file: &String| file.split('/').rev().nth(1) == Some("starters");
        let is_makefile = |file: &String| file_name(file) == "Makefile" && self.text(file).contains(MAKEFILE_MARK);
        self.files.iter().any(|file| is_in_starters(file) || is_makefile(file))
    }

    fn is_one_of<'a>(&self, file: &str, texts: impl Iterator<Item = &'a str>) -> bool {
        let length = self.folder().join(file).metadata().map_or(0, |found| found.len() as usize);
        let mut alike = texts.filter(|text| text.len().abs_diff(length) < 400);
        extension(file) != "h" && alike.any(|text| essence(text) == essence(&self.text(file)))
    }
}

/// An entrant may have added lines for debugging to a test, but may also have written the function in it.
fn is_only_a_test(source: &str) -> bool {
    source.contains(TEST_MARK)
        && !["void validate_boards", "fn validate_boards"].iter().any(|head| source.contains(head))
}

/// A Makefile without the lines that `init` fills in.
fn fixed_part(makefile: &str) -> String {
    let is_fixed = |line: &&str| !line.starts_with("ENTRY") && !line.starts_with("AVR_RULES");
    essence(&makefile.lines().filter(is_fixed).collect::<String>())
}

/// A source without what differs from kit to kit and from editor to editor: the switches of the rules, and spaces.
fn essence(source: &str) -> String {
    source.split_whitespace().collect::<String>().to_lowercase().replace("false", "true")
}
