//! Compares names as different systems and people write them.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What Moodle leaves of the characters that it escapes in a group's name.
const REMNANTS: [&str; 5] = ["amp;", "lt;", "gt;", "quot;", "#039;"];

/// With each accented letter in one form. macOS writes another in the names of files.
pub(super) fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The same for two spellings of a name that was typed by hand.
pub(super) fn typed(name: &str) -> String {
    name.nfkc().collect::<String>().to_lowercase().trim_end_matches('.').split_whitespace().join(" ")
}

/// The same for a team's name and for what a download makes of it in the name of a folder.
pub(super) fn in_file_name(name: &str) -> String {
    let name = REMNANTS.iter().fold(name.to_owned(), |name, remnant| name.replace(remnant, ""));
    typed(&name.replace(|c| "&<>\"`|':\\/".contains(c), "").replace(['_', '-', '*', '?'], " "))
}

/// The words of a name, in lower case and without accents.
pub(super) fn words(name: &str) -> Vec<String> {
    let plain = name.nfkd().filter(|&c| !is_combining_mark(c)).collect::<String>().to_lowercase();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether they have the same letters, as `Ada Quill`, `Quill, Ada` and `quillada` do.
pub(super) fn are_same(this: &str, that: &str) -> bool {
    let letters = |name| words(name).concat().chars().sorted().collect_vec();
    letters(this) == letters(that)
}

/// Whether one person could have both names: a list may lack a middle name, or have a nickname.
pub(super) fn are_alike(this: &str, that: &str) -> bool {
    let shares_a_word = |ours: &[String], theirs: &[String]| {
        let is_run_together = |word: &String| matches!(theirs, [whole] if word.len() > 2 && whole.contains(word));
        let mut ours = ours.iter().filter(|word| word.len() > 1 && !word.bytes().all(|byte| byte.is_ascii_digit()));
        ours.any(|word| theirs.contains(word) || is_run_together(word))
    };
    let [ours, theirs] = [this, that].map(words);
    shares_a_word(&ours, &theirs) || shares_a_word(&theirs, &ours) || are_same(this, that)
}
