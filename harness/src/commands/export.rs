//! The `export` command: writes a contest in the form that another system hosts.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::contest::kattis::{self, Grading};
use crate::contest::{Competition, ENTRIES, Settings, kit};
use crate::input::DatasetOptions;
use boardjudge_base::temporary::Cleaner;
use boardjudge_base::{terminal, tree};

/// Write a contest as a problem package, for Kattis or DOMjudge to host
///
/// The package holds the final boards and a solution, so keep it private.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge export spring-cup --kattis chessboards")]
pub(super) struct Args {
    /// The contest's folder
    dir: PathBuf,
    /// The folder to make; its name, in lower-case letters and digits, is the problem's short name
    #[arg(long, value_name = "OUT")]
    kattis: PathBuf,
    /// Accept only a submission whose answers are all right. This is the default
    #[arg(long)]
    pass_fail: bool,
    /// Score submissions by the contest's points instead. For Kattis only: DOMjudge would accept any answer
    #[arg(long, conflicts_with = "pass_fail")]
    points: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (out, shown) = (&args.kattis, args.kattis.display());
    let settings = Settings::read(&args.dir)?;
    let is_free = fs::symlink_metadata(out).is_err() || fs::read_dir(out).is_ok_and(|mut files| files.next().is_none());
    ensure!(is_free, "{shown} already exists; delete it, or choose another folder");
    let cannot_write = || format!("cannot write {shown} (check that its folder exists, is writable and has room)");
    let beside = out.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let beside = beside.canonicalize().with_context(cannot_write)?;
    let name = out.file_name().with_context(|| format!("{shown} has no name; name the package's folder"))?;
    for folder in [kit::FOLDER, ENTRIES].map(|folder| args.dir.join(folder)) {
        let is_inside = folder.canonicalize().is_ok_and(|folder| beside.join(name).starts_with(folder));
        ensure!(!is_inside, "the package holds the final boards; choose a folder outside {}", folder.display());
    }

    let competition = Competition::without_entries(settings);
    let boards = competition.boards(&DatasetOptions::default())?;
    let grading = if args.points { Grading::Scoring } else { Grading::PassFail };
    let files = kattis::package(&competition.settings, &boards.dataset, grading)?;
    // Other users cannot enter this folder, and it gets its name only when it is complete.
    let mut staging = tempfile::Builder::new();
    staging.prefix(".export-").permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let staged = staging.tempdir_in(&beside).with_context(cannot_write)?;
    let _cleaner = Cleaner::of(staged.path());
    for (name, bytes) in files {
        tree::create(&staged.path().join(name), false)
            .and_then(|mut file| file.write_all(&bytes))
            .with_context(cannot_write)?;
    }
    fs::rename(staged.path(), beside.join(name)).with_context(cannot_write)?;

    if !name.as_encoded_bytes().iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        terminal::warn(format!("Kattis takes only lower-case letters and digits in a problem's name; rename {shown}"));
    }
    let hosts = if args.points { "Kattis, and not for DOMjudge, which reads no score" } else { "Kattis or DOMjudge" };
    terminal::print(format!(
        "Wrote {shown} for {hosts}. It holds the final boards and a solution, so keep it private.\n"
    ))
}
