//! Builds a runner against the installed simavr.
//!
//! Compiling is slow, so each object file is kept in the user's cache folder. Its name is a digest of the compiler's
//! version and the preprocessed source, which includes simavr's headers. The runner itself is linked every time.

use std::env;
use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::Error;
use crate::toolchain::{missing, on_path, output_of};

/// What both runners are built on.
const MACHINE: [(&str, &str); 4] = [
    ("decode.h", include_str!("../runner/decode.h")),
    ("decode.c", include_str!("../runner/decode.c")),
    ("machine.h", include_str!("../runner/machine.h")),
    ("machine.c", include_str!("../runner/machine.c")),
];

const FLAGS: [&str; 2] = ["-std=gnu11", "-O2"];

/// Where distributions put simavr, for a machine without pkg-config.
const USUAL_SIMAVR_FLAGS: &str = "-I/usr/include/simavr -I/usr/local/include/simavr -lsimavr";

pub(crate) fn simavr_version() -> String {
    ask_pkg_config(&["--modversion"]).unwrap_or_else(|| "unknown".to_owned())
}

/// Builds a runner in `folder`, from the names and texts of its own files.
pub(crate) fn build_runner(own: &[(&str, &str)], folder: &Path) -> Result<PathBuf, Error> {
    build_with_cache(own, folder, user_cache().as_deref())
}

fn build_with_cache(own: &[(&str, &str)], folder: &Path, cache: Option<&Path>) -> Result<PathBuf, Error> {
    let compiler = ["cc", "gcc", "clang"].into_iter().find_map(on_path);
    let compiler = compiler.ok_or_else(|| missing("a C compiler for this machine (cc)"))?;
    let files = [&MACHINE, own].concat();
    for (name, text) in &files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    let simavr = ask_pkg_config(&["--cflags", "--libs"]).unwrap_or_else(|| USUAL_SIMAVR_FLAGS.to_owned());
    let cc = |arguments: &[&str]| {
        let mut command = Command::new(&compiler);
        let output =
            command.current_dir(folder).args(FLAGS).args(arguments).args(simavr.split_whitespace()).output()?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        crate::room::check(crate::room::FOR_A_BUILD)?;
        let log = String::from_utf8_lossy(&output.stderr);
        let complaint = log.lines().find(|line| line.contains("error") || line.contains("cannot"));
        Err(missing(&format!("libsimavr and its headers ({})", complaint.unwrap_or("cc failed"))))
    };

    let settings = [cc(&["--version"])?, cc(&["-dumpmachine"])?, FLAGS.concat().into(), simavr.clone().into()].concat();
    let mut objects = Vec::new();
    for source in files.iter().map(|(name, _)| *name).filter(|name| name.ends_with(".c")) {
        let object = format!("{source}.o");
        let key = Sha256::new_with_prefix(&settings).chain_update(cc(&["-E", source])?).finalize();
        let kept = cache.map(|cache| cache.join(key.iter().map(|byte| format!("{byte:02x}")).collect::<String>()));
        if let Some(bytes) = kept.as_deref().and_then(load) {
            fs::write(folder.join(&object), bytes)?;
        } else {
            cc(&["-c", source, "-o", &object])?;
            // A cache that cannot be written only costs time.
            let _ = kept.map(|kept| keep(&folder.join(&object), &kept));
        }
        objects.push(object);
    }
    cc(&["-o", "runner"].into_iter().chain(objects.iter().map(String::as_str)).collect::<Vec<_>>())?;
    Ok(folder.join("runner"))
}

/// The folder for object files. There is none if it would belong to another user.
fn user_cache() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("boardjudge/simavr");
    // Under `sudo`, the home may be another user's.
    let nearest = folder.ancestors().find_map(|folder| folder.metadata().ok())?;
    is_own(&nearest).then(|| DirBuilder::new().recursive(true).mode(0o700).create(&folder))?.ok()?;
    Some(folder)
}

fn is_own(found: &Metadata) -> bool {
    found.uid() == rustix::process::geteuid().as_raw()
}

/// A kept file has the digest of the object, and then the object. One that is damaged, or that another user could
/// have written, is passed over.
fn load(kept: &Path) -> Option<Vec<u8>> {
    let mut file = File::open(kept).ok()?;
    file.metadata().ok().filter(|found| is_own(found) && found.mode() & 0o022 == 0)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    let (digest, object) = bytes.split_at_checked(Sha256::output_size())?;
    (Sha256::digest(object)[..] == *digest).then(|| object.to_vec())
}

fn keep(object: &Path, kept: &Path) -> io::Result<()> {
    let object = fs::read(object)?;
    let file = NamedTempFile::new_in(kept.with_file_name(""))?;
    fs::write(&file, [&Sha256::digest(&object)[..], &object].concat())?;
    Ok(file.persist(kept).map(drop)?)
}

fn ask_pkg_config(questions: &[&str]) -> Option<String> {
    output_of(Command::new("pkg-config").args(questions).arg("simavr"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_kept_object_is_used_only_while_it_is_whole_private_and_of_the_same_source() {
        let cache = tempfile::tempdir().unwrap();
        let exit_code = |header: &str| {
            let folder = tempfile::tempdir().unwrap();
            let own = [("code.h", header), ("main.c", "#include \"code.h\"\nint main(void) { return CODE; }")];
            let runner = build_with_cache(&own, folder.path(), Some(cache.path())).unwrap();
            Command::new(runner).status().unwrap().code().unwrap()
        };
        let kept = || {
            let paths = fs::read_dir(cache.path()).unwrap().map(|file| file.unwrap().path());
            paths.map(|path| (path.clone(), path.metadata().unwrap().ino())).collect::<BTreeMap<_, _>>()
        };
        assert_eq!(exit_code("#define CODE 3"), 3);
        let first = kept();
        assert_eq!(exit_code("#define CODE 3"), 3);
        assert_eq!(kept(), first);

        assert_eq!(exit_code("#define CODE 4"), 4);
        let (main, _) = kept().into_iter().find(|(path, _)| !first.contains_key(path)).unwrap();
        let whole = fs::read(&main).unwrap();
        fs::write(&main, &whole[..whole.len() - 1]).unwrap();
        assert_eq!(exit_code("#define CODE 4"), 4);
        assert_eq!(fs::read(&main).unwrap(), whole);
        fs::set_permissions(&main, Permissions::from_mode(0o666)).unwrap();
        assert_eq!(load(&main), None);
    }

    /// Users' compilers may warn of new things, so only this test makes warnings fatal.
    #[test]
    fn the_runner_compiles_without_a_warning() {
        let flags = ask_pkg_config(&["--cflags"]).unwrap().replace("-I", "-isystem");
        let output = Command::new("cc")
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/runner"))
            .args(["-std=gnu11", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "decode.c", "machine.c", "main.c"])
            .args(crate::whole::RUNNER.iter().map(|(name, _)| name).filter(|name| name.ends_with(".c")))
            .args(flags.split_whitespace())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
