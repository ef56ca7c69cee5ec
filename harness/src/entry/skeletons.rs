//! The skeletons that a kit can hand out in place of the starters. Entrants often hand the unused ones back.

use super::Submission;
use super::clutter::is_document;
use super::function::DRIVERS;
use super::submission::extension;

/// Each skeleton, with its path in the kit.
pub(crate) const SKELETONS: [(&str, &str); 7] = [
    ("starters/starter-c.c", include_str!("../../kit/skeletons/skeleton.c")),
    ("starters/starter-cpp.cpp", include_str!("../../kit/skeletons/skeleton.cpp")),
    ("starters/starter-csharp.cs", include_str!("../../kit/skeletons/Skeleton.cs")),
    ("starters/starter-java.java", include_str!("../../kit/skeletons/Skeleton.java")),
    ("starters/starter-python.py", include_str!("../../kit/skeletons/skeleton.py")),
    ("starters/starter-rust.rs", include_str!("../../kit/skeletons/skeleton.rs")),
    ("avr/starter-avr.c", include_str!("../../kit/skeletons/skeleton-avr.c")),
];

impl Submission {
    /// Stops counting unchanged skeletons and drivers among its files, if it has work of its own.
    pub(super) fn set_the_kit_aside(&mut self) {
        let is_unchanged = |file: &String| {
            let length = self.folder().join(file).metadata().map_or(0, |found| found.len());
            let mut alike = SKELETONS.iter().chain(&DRIVERS).filter(|(_, text)| text.len() as u64 == length);
            extension(file) != "h" && alike.any(|(_, text)| self.text(file) == *text)
        };
        let own: Vec<String> = self.files.iter().filter(|file| !is_unchanged(file)).cloned().collect();
        let is_work =
            |file: &String| !is_document(file) && !["", "h", "toml", "txt"].contains(&extension(file).as_str());
        if own.iter().any(is_work) {
            self.files = own;
        }
    }
}
