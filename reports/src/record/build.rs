//! Which of an entry's programs was measured, and how it was compiled.

use serde::{Deserialize, Serialize};

/// One built program. All of it is untrusted text, and none of it goes on a public page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// Its name among the entry's files, such as `fast.c` or `solve from Makefile`.
    pub program: String,
    /// The entry's other programs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// The compiler, unless it came ready to run.
    pub compiler: Option<String>,
    /// What that compiler gives as its version.
    pub version: Option<String>,
    /// The flags that bear on its code.
    pub flags: Vec<String>,
}

impl Build {
    /// The compiler and its flags, as in `gcc -O2 -mavx2`.
    pub fn command(&self) -> Option<String> {
        let words: Vec<&str> = [self.compiler.as_ref()?].into_iter().chain(&self.flags).map(String::as_str).collect();
        Some(words.join(" "))
    }
}
