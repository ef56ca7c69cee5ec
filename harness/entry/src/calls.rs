//! Reads the log of a build's calls to its compilers, which shows what was compiled, with what, and how.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::kind::stem;
use crate::submission::{extension, resolve};

/// Each call is a file in this folder of a build, named by its process. It holds the build's folder, the working
/// folder, the compiler and its arguments, each ended by a NUL.
pub(crate) const CALLS: &str = ".driver/calls";

const SOURCES: [&str; 8] = ["asm", "c", "c++", "cc", "cpp", "cxx", "rs", "s"];

/// The options of gcc, clang and rustc whose value is the next argument.
const WITH_VALUE: &str = "-o -x -D -U -I -L -l -MF -MQ -MT -arch -idirafter -imacros -include -iquote -isystem -mllvm \
                          -target -Xassembler -Xclang -Xlinker --param -C --cap-lints --cfg --check-cfg --crate-name \
                          --crate-type --edition --extern --out-dir";

/// Options that say what to write or link, and not how to compile.
static ABOUT_OUTPUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(-c$|-s$|-shared$|-[olLM]|-Wl,|-Xlinker)").expect("it is a constant"));

/// Options that tell a reader nothing about the code.
static PLUMBING: LazyLock<Regex> = LazyLock::new(|| {
    let c = r"-[Ix]|-w$|-i(dirafter|quote|system)|-Dmain=";
    let rust =
        r"-C (metadata|extra-filename|incremental|embed-bitcode|strip)|--(crate|out|extern|check|cap|emit|error|json)";
    Regex::new(&format!("^({c}|{rust})")).expect("it is a constant")
});

pub(crate) struct Call {
    /// The name of its wrapper.
    pub(crate) compiler: String,
    /// Its working folder. This and the other paths start from the top of the build.
    pub(crate) folder: PathBuf,
    /// The sources that it compiled.
    pub(crate) sources: Vec<String>,
    /// How it compiled them. Each option has its value with it.
    pub(crate) options: Vec<Vec<String>>,
    objects: Vec<PathBuf>,
    output: Option<PathBuf>,
}

/// The calls of a finished build, in order.
pub(crate) fn read(build: &Path) -> Vec<Call> {
    let files = fs::read_dir(build.join(CALLS)).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = files.sorted_by_key(|path| (path.as_os_str().len(), path.clone()));
    files.filter_map(|path| Call::parse(&String::from_utf8_lossy(&fs::read(path).ok()?), build)).collect()
}

/// The calls that compiled the sources of an executable. Those that it gets from libraries are not found.
pub(crate) fn behind<'a>(calls: &'a [Call], executable: &str) -> Vec<&'a Call> {
    let links = calls.iter().rfind(|call| call.output.as_deref() == Some(Path::new(executable)));
    let Some(link) = links else { return Vec::new() };
    let compiles = link.objects.iter().filter_map(|object| calls.iter().rfind(|call| call.makes(object)));
    [link].into_iter().chain(compiles).filter(|call| !call.sources.is_empty()).collect()
}

impl Call {
    fn parse(log: &str, build: &Path) -> Option<Self> {
        let mut fields = log.split_terminator('\0');
        let (top, working, compiler) = (fields.next()?, fields.next()?, fields.next()?);
        let folder = Path::new(working).strip_prefix(top).ok()?.to_owned();
        // Without a sandbox, each build has another top folder.
        let to_top = format!("{}.", "../".repeat(folder.components().count()));
        let mut arguments = fields.map(|argument| argument.replace(top, &to_top));

        let compiler = compiler.to_owned();
        let mut call = Self { compiler, folder, sources: vec![], options: vec![], objects: vec![], output: None };
        while let Some(argument) = arguments.next() {
            if ["-E", "-M", "-MM", "-fsyntax-only"].contains(&&*argument) {
                return None;
            } else if argument.starts_with(['-', '@']) {
                let value = WITH_VALUE.split(' ').contains(&&*argument).then(|| arguments.next()).flatten();
                if let Some(output) = argument.strip_prefix("-o") {
                    call.output = Some(resolve(&call.folder, value.as_deref().unwrap_or(output)));
                }
                call.options
                    .extend((!ABOUT_OUTPUT.is_match(&argument)).then(|| [argument].into_iter().chain(value).collect()));
            } else {
                let path = resolve(&call.folder, &argument);
                if SOURCES.contains(&&*extension(&argument)) && build.join(&path).is_file() {
                    call.sources.push(path.to_string_lossy().into_owned());
                } else {
                    call.objects.push(path);
                }
            }
        }
        Some(call)
    }

    fn makes(&self, object: &Path) -> bool {
        match &self.output {
            Some(output) => output == object,
            None => self.sources.iter().any(|source| stem(source) == stem(&object.to_string_lossy())),
        }
    }

    pub(crate) fn compiles(&self, file: &str) -> bool {
        self.sources.iter().any(|source| source == file)
    }

    /// The options that bear on the code, for the record.
    pub(crate) fn flags(&self) -> impl Iterator<Item = String> {
        self.options.iter().map(|option| option.join(" ")).filter(|option| !PLUMBING.is_match(option))
    }
}
