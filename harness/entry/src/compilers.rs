//! Stands between a build and its compilers for C, C++ and Rust.
//!
//! Each compiler that a build may use gets a wrapper script, first on the `PATH`. The wrapper logs the call (see
//! [`calls`](crate::calls)), adds the [`BuildOptions`], and starts the real compiler. So the options apply in the same
//! way whether the judge, make, CMake, Cargo or the entry's own command runs the compiler.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, iter};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_base::tree;
use boardjudge_sandbox::{Job, is_system};
use regex_lite::Regex;

use crate::beside::is_includable;
use crate::calls::CALLS;
use crate::command::Command;
use crate::submission::{extension, file_name};
use crate::toolchain::Toolchain;
use crate::{BuildOptions, Failure, Language, Runner, Submission, quoted, split_failure};

const WRAPPERS: &str = ".driver/bin";
pub(crate) const RUSTC: &str = "rustc";

/// The names of a C compiler and of its C++ compiler.
const PAIRS: [(&str, &str); 5] =
    [("clang", "clang++"), ("gcc", "g++"), ("icx", "icpx"), ("icc", "icpc"), ("cc", "c++")];

const MOST_INCLUDED_FILES: usize = 20_000;

/// The compilers of one build.
#[derive(Default)]
pub(crate) struct Compilers {
    pub(crate) found: Vec<Compiler>,
    /// Those that the build names and this machine lacks.
    lacking: Vec<String>,
}

pub(crate) struct Compiler {
    /// What the build calls it, such as `cc` or `/usr/bin/clang`.
    word: String,
    /// The compiler that runs, which `--cc` may have chosen.
    pub(crate) name: String,
    pub(crate) version: String,
    /// The flags that come before and after those of the build.
    pub(crate) before: Vec<String>,
    pub(crate) after: Vec<String>,
    path: PathBuf,
    toolchain: Toolchain,
}

impl Runner {
    /// The compilers that `command` may run. `flags` go to those of the entry's language.
    pub(crate) fn compilers(
        &self,
        submission: &Submission,
        command: &Command,
        language: &str,
        flags: &[String],
        options: &BuildOptions,
    ) -> Result<Compilers> {
        let mut words = compiler_words(&command.text());
        if submission.project.is_some() || submission.manifest.build.is_some() {
            let has = |name| !submission.sources_in(&self.languages, name).is_empty();
            words.extend(build_files(submission).flat_map(|file| compiler_words(&submission.text(file))));
            words.extend(["cc", "c++", "gcc", "g++"].map(str::to_owned).into_iter().filter(|_| has("c") || has("cpp")));
            words.extend(has("rust").then(|| RUSTC.to_owned()));
        }
        let mut compilers = Compilers::default();
        for word in words {
            let is_rust = word == RUSTC;
            let chosen = options.cc.as_ref().filter(|_| !is_rust).map(|cc| counterpart(cc, is_for_cpp(&word)));
            let name = chosen.clone().unwrap_or(word.clone());
            // An entry must not make the sandbox show a folder by naming a program in it.
            let is_allowed = chosen.is_some() || !name.contains('/') || is_system(Path::new(&name));
            let found = if is_allowed { split_failure(self.find_compiler(&name))?.ok() } else { None };
            let Some((path, toolchain)) = found else {
                ensure!(chosen.is_none(), lacks(&name));
                compilers.lacking.push(word);
                continue;
            };
            let version = toolchain.version.clone().unwrap_or_default();
            let before = if is_rust || is_for_cpp(&word) { Vec::new() } else { leniency(&version) };
            let after = if is_rust == (language == "rust") { flags.to_vec() } else { Vec::new() };
            compilers.found.push(Compiler { word, name, version, before, after, path, toolchain });
        }
        Ok(compilers)
    }

    fn find_compiler(&self, name: &str) -> Result<(PathBuf, Toolchain)> {
        if name == RUSTC {
            let toolchain = self.toolchain("rust")??;
            return Ok((toolchain.program(RUSTC).ok_or_else(|| lacks(name))?, toolchain));
        }
        let in_sandbox = || which::which_in(name, Some(self.sandbox.search_path()), "/").ok();
        let path = tree::find_program(name).or_else(in_sandbox).ok_or_else(|| lacks(name))?;
        let program = path.to_string_lossy().into_owned();
        let version = Some(vec![program.clone(), "--version".to_owned()]);
        let compiler = Language { needs: vec![program.clone()], version, ..Language::default() };
        let toolchain = self.find_once(&program, &compiler)??;
        // gcc finds its parts from where it lies, so a link from elsewhere would not do.
        let installed = toolchain.program(file_name(name)).filter(|_| !name.contains('/'));
        Ok((installed.unwrap_or(path), toolchain))
    }
}

impl Compilers {
    pub(crate) fn called(&self, word: &str) -> Option<&Compiler> {
        self.found.iter().rfind(|compiler| file_name(&compiler.word) == word)
    }

    /// Writes the wrappers and copies the include folders into a build's folder. Gives all that they depend on.
    pub(crate) fn install(&self, stage: &Path, submission: &Submission, options: &BuildOptions) -> Result<String> {
        let _ = fs::remove_dir_all(stage.join(CALLS));
        let mut scripts = String::new();
        for compiler in self.found.iter().filter(|compiler| !compiler.word.contains('/')).chain(self.named_by_path()) {
            let script = compiler.wrapper(options);
            tree::create(&stage.join(WRAPPERS).join(file_name(&compiler.word)), true)?.write_all(script.as_bytes())?;
            scripts += &(script + &compiler.version);
        }
        for compiler in self.named_by_path() {
            for path in build_files(submission).map(|file| stage.join(file)) {
                let text = boardjudge_datasets::text::decode(&fs::read(&path)?);
                if text.contains(&compiler.word) {
                    fs::write(path, text.replace(&compiler.word, file_name(&compiler.word)))?;
                }
            }
        }
        for (number, folder) in options.include.iter().enumerate().filter(|_| !self.found.is_empty()) {
            copy_headers(folder, &stage.join(format!(".driver/include-{number}")))
                .with_context(|| format!("cannot read the include folder {}", folder.display()))?;
        }
        Ok(scripts)
    }

    /// A path would bypass the `PATH`, so the build gets the bare name, whose wrapper starts that path.
    fn named_by_path(&self) -> impl Iterator<Item = &Compiler> {
        self.found.iter().filter(|compiler| compiler.word.contains('/'))
    }

    /// Makes a build's job use the wrappers.
    pub(crate) fn wrap(&self, job: &mut Job) {
        if self.found.is_empty() {
            return;
        }
        for compiler in self.named_by_path() {
            job.command.iter_mut().for_each(|word| *word = word.replace(&compiler.word, file_name(&compiler.word)));
        }
        let script = format!("mkdir -p {CALLS}; export PATH=\"$PWD/{WRAPPERS}:$PATH\"; exec \"$@\"");
        job.command.splice(..0, ["sh", "-c", &script, "sh"].map(str::to_owned));
    }

    /// Lets a job see the compilers, and with them their run-time libraries.
    pub(crate) fn add_to(&self, job: &mut Job) {
        self.found.iter().for_each(|compiler| compiler.toolchain.add_to(job));
    }

    /// The failure of a build, or `unavailable` if its log names a compiler that this machine lacks.
    pub(crate) fn blame(&self, failure: Failure) -> Failure {
        let said = compiler_words(&failure.log);
        match self.lacking.iter().find(|name| said.contains(*name)) {
            Some(name) => lacks(name).logging(failure.log),
            None => failure,
        }
    }
}

impl Compiler {
    fn wrapper(&self, options: &BuildOptions) -> String {
        let mut after = quoted(&self.after);
        if self.word == RUSTC {
            // valgrind finds the function by its symbol.
            let instrumentation = options.instrumentation.iter().flat_map(|one| one.for_rust());
            iter::once(&"-Cstrip=none").chain(instrumentation).for_each(|flag| after += &format!(" {flag}"));
        } else {
            options.instrumentation.iter().flat_map(|one| one.for_c()).for_each(|flag| after += &format!(" {flag}"));
            (0..options.include.len()).for_each(|number| after += &format!(" -I\"$top/.driver/include-{number}\""));
            after += " -idirafter \"$top/.driver\"";
            if self.version.contains("clang") {
                after += " -Qunused-arguments";
            }
        }
        format!(
            "#!/bin/sh\ntop=${{0%/{WRAPPERS}/*}}\nprintf '%s\\0' \"$top\" \"$PWD\" {} \"$@\" >\"$top/{CALLS}/$$\"\n\
             PATH=${{PATH#*/{WRAPPERS}:}}\nexec {} {} \"$@\" {after}\n",
            file_name(&self.word),
            quoted(&[self.path.to_string_lossy()]),
            quoted(&self.before),
        )
    }
}

fn lacks(name: &str) -> Failure {
    Failure::unavailable(format!(
        "It is built with {name}, which the judge lacks; install that, or name another compiler."
    ))
}

/// The files in which a project or an entry's own command may name a compiler.
fn build_files(submission: &Submission) -> impl Iterator<Item = &String> {
    submission.files.iter().filter(|file| {
        let name = file_name(file).to_lowercase();
        name.contains("makefile") || name == "cmakelists.txt" || ["cmake", "mk", "sh"].contains(&&*extension(file))
    })
}

/// The compilers that a text names, such as `clang++-15` or `/usr/bin/x86_64-linux-gnu-gcc`.
fn compiler_words(text: &str) -> BTreeSet<String> {
    static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
        let names = r"gcc|g\+\+|clang|clang\+\+|cc|c\+\+|icx|icpx|icc|icpc|tcc";
        Regex::new(&format!(r"^(rustc|(/[\w./+-]*/)?(\w+-)*({names})(-mp)?(-[\d.]+)?)$")).expect("it is a constant")
    });
    let words = text.split(|c: char| c.is_whitespace() || "=:;,@(){}\"'`".contains(c));
    words.filter(|word| word.len() < 200 && COMPILER.is_match(word)).map(str::to_owned).collect()
}

pub(crate) fn is_for_cpp(compiler: &str) -> bool {
    PAIRS.iter().any(|(_, cpp)| file_name(compiler).contains(cpp))
}

/// The compiler of the same make for C++ or for C: `clang-15` and `clang++-15` are each other's counterparts.
fn counterpart(compiler: &str, for_cpp: bool) -> String {
    let name = file_name(compiler);
    let folder = &compiler[..compiler.len() - name.len()];
    let mut swaps = PAIRS.iter().map(|&(c, cpp)| if for_cpp { (c, cpp) } else { (cpp, c) });
    match swaps.find(|(from, _)| name.contains(from)).filter(|_| is_for_cpp(name) != for_cpp) {
        Some((from, to)) => format!("{folder}{}", name.replacen(from, to, 1)),
        None => compiler.to_owned(),
    }
}

/// The flags that make a later compiler accept the C that GCC 12 accepts, such as a call with no declaration.
fn leniency(version: &str) -> Vec<String> {
    let number = Regex::new(r"(\)|version) (\d+)\.").expect("it is a constant");
    let major: u32 = number.captures(version).and_then(|found| found[2].parse().ok()).unwrap_or(0);
    let flags: &[&str] = match (version.contains("clang"), major) {
        (true, 15..) => &[
            "-Wno-error=implicit-function-declaration",
            "-Wno-error=implicit-int",
            "-Wno-error=int-conversion",
            "-Wno-error=incompatible-function-pointer-types",
        ],
        (false, 14) => &["-fpermissive"],
        (false, 15..) => &["-fpermissive", "-std=gnu17"],
        _ => &[],
    };
    flags.iter().map(|&flag| flag.to_owned()).collect()
}

/// The sandbox's user may not be allowed to read the folder itself.
fn copy_headers(folder: &Path, to: &Path) -> Result<()> {
    if !folder.is_dir() {
        bail!("it is not a folder; name the folder that holds the headers");
    }
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    for (count, entry) in tree::walk(folder).into_iter().filter_entry(is_visible).enumerate() {
        ensure!(count < MOST_INCLUDED_FILES, "it has over {MOST_INCLUDED_FILES} files; name a folder of headers alone");
        let entry = entry.map_err(io::Error::from)?;
        // Some libraries have headers with no extension.
        let is_bare = entry.path().extension().is_none() && !tree::is_executable(&entry.metadata()?);
        if entry.path().is_file() && (is_includable(entry.path()) || is_bare) {
            tree::copy(entry.path(), &to.join(tree::relative(&entry, folder)))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_are_told_from_other_words() {
        let text =
            "CC:=/usr/bin/clang-15\n%.o: %.cc\n\t@g++ -std=c++17 -lgcc x.cc; clang-format; gcc-ar\nset(X \"icx\")";
        assert_eq!(Vec::from_iter(compiler_words(text)), ["/usr/bin/clang-15", "g++", "icx"]);
    }

    #[test]
    fn each_compiler_has_its_counterpart() {
        for (c, cpp) in [("gcc-14", "g++-14"), ("/opt/gcc/bin/clang", "/opt/gcc/bin/clang++"), ("cc", "c++")] {
            assert_eq!([counterpart(c, true), counterpart(cpp, true)], [cpp, cpp]);
            assert_eq!([counterpart(c, false), counterpart(cpp, false)], [c, c]);
        }
    }

    #[test]
    fn only_compilers_that_are_stricter_than_gcc_12_are_made_lenient() {
        assert!(leniency("gcc (Debian 12.2.0-14+deb12u1) 12.2.0").is_empty());
        assert!(leniency("Debian clang version 14.0.6").is_empty());
        assert_eq!(leniency("cc (Debian 14.2.0-19) 14.2.0"), ["-fpermissive"]);
        assert_eq!(leniency("gcc (GCC) 15.1.1 20250425 (Red Hat 15.1.1-1)"), ["-fpermissive", "-std=gnu17"]);
        assert_eq!(leniency("Debian clang version 19.1.7 (3+b1)").len(), 4);
    }
}
