//! The `score` command: ranks answer files that already exist.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::{Format, is_archive_name, unpacked};
use boardjudge_reports::record::{Command, Contest, Entry, Status, Tiebreak};
use boardjudge_solvers::Verdict;
use itertools::{Itertools, izip};

use crate::input::{ReadOptions, is_stdio};
use crate::options::{RulesOption, RunOptions, ScoringOption};
use boardjudge_base::{provenance, terminal, tree};
use boardjudge_entry::names;
use boardjudge_store::results;

/// An answer file may have this much, and eight bytes more for each board.
const SPARE_BYTES: u64 = 32 << 20;

/// Score and rank answer files, without running any program
///
/// Each file is one entry, named after the file. Nothing is written without --out.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge score --dataset boards.txt ann.txt bob.txt --out results")]
pub(super) struct Args {
    /// Answer files, or folders of them; - is standard input
    #[arg(required = true)]
    answers: Vec<PathBuf>,
    /// The boards that the answers are for
    #[arg(long, value_name = "FILE")]
    dataset: PathBuf,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    scoring: ScoringOption,
    /// How to break ties: false-checks-then-claimed, claimed (the time line alone) or measured (false
    /// checks alone, since nothing is timed)
    #[arg(long, default_value_t = Tiebreak::FalseChecksThenClaimed)]
    tiebreak: Tiebreak,
    /// The heading of the leaderboard
    #[arg(long, default_value = "Leaderboard")]
    title: String,
    /// Show boards on the public pages too
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    run: RunOptions,
}

pub(super) fn run(args: Args) -> Result<()> {
    let files = answer_files(&args.answers, &args.dataset)?;
    let folder = args.run.folder_for(Command::Score)?;
    folder.iter().filter(|_| !args.reveal).for_each(results::keep_secret);
    let rules = args.rules.rules;
    let boards = args.read.load(&args.dataset, rules)?;
    let key = boards.dataset.key(rules);

    let limit = SPARE_BYTES + 8 * key.len() as u64;
    let contents: Vec<Vec<u8>> = files.iter().map(|file| read(file, limit)).collect::<Result<_>>()?;
    if contents.iter().all(Vec::is_empty) {
        bail!("{} is empty, and there is nothing else to score; name a file of answers", files[0].display());
    }
    let mut entries = Vec::new();
    let names = names::distinct(files.iter().map(|file| name_choices(file)));
    for (file, name, bytes) in izip!(&files, names, contents) {
        let mut entry = entry(name, &bytes, &key);
        entry.warnings.iter().for_each(|warning| terminal::warn(format!("{}: {warning}", file.display())));
        entry.answers =
            folder.as_ref().map(|folder| results::store_answers(folder, &entry.name, &bytes)).transpose()?;
        entries.push(entry);
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));

    let mut run = provenance::new_run(Command::Score, boards.info, rules);
    let (scoring, tiebreak) = (args.scoring.scoring, args.tiebreak);
    run.contest = Some(Contest { scoring, tiebreak, secret: !args.reveal, entries, ..Contest::new(args.title) });
    if let Some(folder) = &folder {
        results::store_boards(folder, &boards.dataset)?;
        results::save(&run, folder)?;
    }
    results::print(&run, args.run.json)
}

/// Opens folders, and leaves out the dataset, which a shell's `*` easily brings along.
fn answer_files(named: &[PathBuf], dataset: &Path) -> Result<Vec<PathBuf>> {
    let readers = named.iter().filter(|path| is_stdio(path)).count() + usize::from(is_stdio(dataset));
    ensure!(readers <= 1, "standard input can be read only once; give - for one file at most");
    let mut files = Vec::new();
    for path in named {
        if is_stdio(path) || !fs::metadata(path).with_context(|| cannot_read(path))?.is_dir() {
            files.push(path.clone());
        } else {
            for entry in tree::walk(path).max_depth(1) {
                let found = entry.with_context(|| cannot_read(path))?.into_path();
                if found.is_dir() {
                    terminal::note(format!("{} is a folder, so it is not scored", found.display()));
                } else if !found.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".") {
                    files.push(found);
                }
            }
        }
    }
    let dataset = fs::canonicalize(dataset).ok();
    let is_dataset = |file: &mut PathBuf| dataset.is_some() && fs::canonicalize(file).ok() == dataset;
    for file in files.extract_if(.., is_dataset) {
        terminal::note(format!("{} is the dataset, so it is not scored", file.display()));
    }
    ensure!(!files.is_empty(), "no answer file was found at {}; name at least one", named[0].display());
    if let Some(file) = files.iter().duplicates().next() {
        bail!("{} is named twice; name each file once", file.display());
    }
    Ok(files)
}

/// A file's name without its extension, then its path without the extension, then its whole path.
fn name_choices(file: &Path) -> [String; 3] {
    let is_compressed = is_archive_name(file) && Format::of_path(&file.with_extension("")).is_some();
    let plain = if is_compressed { file.with_extension("") } else { file.to_owned() };
    let stem = if is_stdio(file) { "stdin".to_owned() } else { names::of_path(&plain) };
    [stem, file.with_extension("").display().to_string(), file.display().to_string()]
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if is_stdio(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| cannot_read(path))?)
    };
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).with_context(|| cannot_read(path))?;
    if bytes.len() as u64 <= limit {
        // One damaged archive is its entry's loss, and must not keep the others from being scored.
        let no_answers = |error| {
            terminal::warn(error);
            Vec::new()
        };
        let unpacked = unpacked(&bytes, &path.display().to_string(), limit + 1);
        bytes = unpacked.map_or_else(no_answers, |content| content.unwrap_or(bytes));
    }
    if bytes.len() as u64 > limit {
        bail!("{} is over {} MB, too large to be answers to these boards; leave it out", path.display(), limit >> 20);
    }
    Ok(bytes)
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the answer file {} (check its name and permissions)", path.display())
}

fn entry(name: String, bytes: &[u8], key: &[Verdict]) -> Entry {
    let marked = results::mark(bytes, key);
    let (status, reason) = match marked.answered {
        0 => (Status::NoAnswers, "the file holds no row of the letters I, V and C"),
        _ => (Status::Ok, ""),
    };
    Entry {
        name,
        language: "answers".to_owned(),
        status,
        reason: reason.to_owned(),
        warnings: marked.warnings,
        tally: marked.tally,
        claimed_ns: marked.claimed_ns,
        source_sha256: Some(provenance::sha256(bytes)),
        ..Entry::default()
    }
}
