//! The starters and skeletons of a kit, and how they are known when an entrant hands them back.

use crate::Submission;
use crate::function::DRIVERS;
use crate::submission::{extension, file_name};

/// The starters by file name. Their names differ without the extension, so they can be entered side by side.
pub const STARTERS: [(&str, &str); 6] = [
    ("starter-c.c", include_str!("../kit/starters/starter.c")),
    ("starter-cpp.cpp", include_str!("../kit/starters/starter.cpp")),
    ("starter-csharp.cs", include_str!("../kit/starters/Starter.cs")),
    ("starter-java.java", include_str!("../kit/starters/Starter.java")),
    ("starter-python.py", include_str!("../kit/starters/starter.py")),
    ("starter-rust.rs", include_str!("../kit/starters/starter.rs")),
];

/// Each skeleton, with its path in the kit.
pub const SKELETONS: [(&str, &str); 7] = [
    ("starters/starter-c.c", include_str!("../kit/skeletons/skeleton.c")),
    ("starters/starter-cpp.cpp", include_str!("../kit/skeletons/skeleton.cpp")),
    ("starters/starter-csharp.cs", include_str!("../kit/skeletons/Skeleton.cs")),
    ("starters/starter-java.java", include_str!("../kit/skeletons/Skeleton.java")),
    ("starters/starter-python.py", include_str!("../kit/skeletons/skeleton.py")),
    ("starters/starter-rust.rs", include_str!("../kit/skeletons/skeleton.rs")),
    ("avr/starter-avr.c", include_str!("../kit/skeletons/skeleton-avr.c")),
];

impl Submission {
    /// Whether a file is a driver, or a starter or skeleton that nobody has worked on.
    pub(crate) fn is_from_the_kit(&self, file: &str) -> bool {
        // The drivers of earlier kits differ a little from today's.
        if DRIVERS.iter().any(|(name, _)| *name == file_name(file)) && self.text(file).contains("BOARDJUDGE_CALLS") {
            return true;
        }
        let length = self.folder().join(file).metadata().map_or(0, |found| found.len() as usize);
        let texts = STARTERS.iter().chain(&SKELETONS).chain(&DRIVERS).map(|(_, text)| *text);
        let mut alike = texts.chain([boardjudge_avr_bench::STARTER]).filter(|text| text.len().abs_diff(length) < 400);
        extension(file) != "h" && alike.any(|text| essence(text) == essence(&self.text(file)))
    }
}

/// A source without what differs from kit to kit and from editor to editor: the switches of the rules, and spaces.
fn essence(source: &str) -> String {
    source.split_whitespace().collect::<String>().to_lowercase().replace("false", "true")
}
