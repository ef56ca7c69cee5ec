//! Decides whether a submission is AVR firmware rather than a program for the host.

use super::submission::{Submission, extension};

const C: [&str; 5] = ["c", "c++", "cc", "cpp", "cxx"];
const ASSEMBLY: [&str; 3] = ["asm", "s", "sx"];
const AVR_MACHINE: [u8; 2] = [83, 0];

/// How `validate` starts in C, without its spaces.
const SIGNATURES: [&str; 3] = ["charvalidate(constchar", "charvalidate(charconst", "charvalidate(char*"];

impl Submission {
    /// An AVR ELF, or C, C++ or assembly that has `validate` and no `main`.
    pub(super) fn is_firmware(&self) -> bool {
        let texts = |extensions: &'static [&str]| {
            let files = self.files.iter().filter(|file| extensions.contains(&extension(file).as_str()));
            files.map(|file| self.text(file))
        };
        let has_validate =
            texts(&C).any(|text| has_signature(&text)) || texts(&ASSEMBLY).any(|text| has_word(&text, "validate", ':'));
        let has_main = || {
            texts(&C).any(|text| has_word(&text, "main", '('))
                || texts(&ASSEMBLY).any(|text| has_word(&text, "main", ':'))
        };
        (has_validate && !has_main()) || self.files.iter().any(|file| is_avr_elf(&self.head(file, 20)))
    }
}

fn is_avr_elf(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") && head.get(18..20) == Some(&AVR_MACHINE)
}

fn has_signature(source: &str) -> bool {
    let packed: String = source.split_whitespace().collect();
    SIGNATURES.iter().any(|signature| packed.contains(signature))
}

/// Whether this whole word stands before `mark`, other than on a line of comment.
fn has_word(source: &str, word: &str, mark: char) -> bool {
    source.match_indices(word).any(|(at, _)| {
        let before = source[..at].rsplit('\n').next().unwrap_or_default();
        let in_comment =
            before.contains("//") || (before.trim_start().starts_with(['/', '*', ';']) && !before.contains("*/"));
        let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        is_whole && !in_comment && source[at + word.len()..].trim_start().starts_with(mark)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_main_of_its_own_makes_a_program() {
        for program in ["int main(void)", "main (\n)", "/* start */ int\nmain\n()"] {
            assert!(has_word(program, "main", '('), "{program}");
        }
        for firmware in ["return remain(3);", "int in_main(void);", "x; // no main() here", "/*\n * like main()\n */"] {
            assert!(!has_word(firmware, "main", '('), "{firmware}");
        }
        assert!(has_signature("char validate (char const * line, uint8_t length)"));
    }
}
