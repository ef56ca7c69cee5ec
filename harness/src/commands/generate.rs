//! The `generate` command: writes a seeded dataset and its manifest.

use std::fs;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardjudge_datasets::{Counts, Digest, Format, Generator, Manifest, Recipe};
use boardjudge_reports::units::{count, counted};

use crate::input::{self, ReadOptions, RecipeOptions};
use boardjudge_base::terminal;
use boardjudge_store::output::OutputFile;

/// Generate a seeded dataset of board lines, and its manifest
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge generate --count 10000 --out boards.txt\n  \
                        boardjudge generate --file games.pgn --mix 20,70,10 --out real.txt")]
pub(super) struct Args {
    /// The file to write, or - for standard output. The manifest goes in FILE.manifest.json
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    recipe: RecipeOptions,
    #[command(flatten)]
    read: ReadOptions,
    /// The number of threads; the output does not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<NonZero<u8>>)]
    threads: Option<NonZero<u8>>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print the manifest as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (recipe, chosen_seed, rules) = args.recipe.resolve()?;
    let seed = chosen_seed.map_or_else(input::fresh_seed, Ok)?;
    let to_stdout = input::is_stdio(&args.out);
    ensure!(!(to_stdout && args.json), "the boards and --json cannot share standard output; add --out FILE");
    ensure!(
        input::format_to_write(&args.out)?.is_none_or(|format| format == Format::Boards),
        "generate writes board lines, so name a .txt file; `convert` makes other formats from it"
    );
    let mut out = OutputFile::create(&args.out, args.force)?;
    let is_stream = to_stdout || args.out.exists() && !args.out.is_file();
    let beside = Manifest::path_beside(&args.out);
    let mut manifest_file = (!is_stream).then(|| create_manifest(&beside)).transpose()?;

    let (generator, file_sha256) = input::generator(&recipe, seed, rules, &args.read)?;
    if is_stream && chosen_seed.is_none() {
        terminal::note(format!("the seed is {seed}; --seed {seed} makes these boards again"));
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, |n| n.get().into())).build()?;
    let (counts, bytes, sha256) = threads.install(|| write_lines(&generator, recipe.count, &mut out))?;

    let recipe = recipe.settled(rules)?;
    let manifest = Manifest {
        format: Manifest::FORMAT,
        generator: recipe.version(),
        seed,
        rules,
        recipe: Recipe { generator: None, ..recipe },
        file_sha256,
        counts,
        bytes,
        sha256,
    };
    if let Some(file) = &mut manifest_file {
        writeln!(file, "{}", serde_json::to_string_pretty(&manifest)?)?;
    }
    OutputFile::commit_all([out].into_iter().chain(manifest_file))?;
    if args.json {
        terminal::print_json(&manifest)?;
    } else if !is_stream {
        terminal::print(describe(&manifest, &args.out, &beside))?;
    }
    Ok(())
}

/// The user did not name this file, so not even `--force` replaces anything but a manifest.
fn create_manifest(path: &Path) -> Result<OutputFile> {
    let is_manifest = || path.is_file() && fs::read(path).is_ok_and(|bytes| Manifest::from_json(&bytes).is_ok());
    ensure!(
        !path.is_symlink() && (!path.exists() || is_manifest()),
        "{} is in the way of the manifest, and boardjudge did not write it; move it, or choose another --out",
        path.display()
    );
    OutputFile::create(path, true)
}

/// Gives the counts, the size and the SHA-256 of what it wrote.
fn write_lines(generator: &Generator, lines: u64, out: &mut OutputFile) -> Result<(Counts, u64, String)> {
    let bar = terminal::progress(lines);
    let (mut counts, mut bytes, mut digest) = (Counts::default(), 0, Digest::default());
    for batch in generator.batches() {
        let batch = batch?;
        out.write_all(batch.lines.crlf())?;
        digest.update(batch.lines.crlf());
        bytes += batch.lines.crlf().len() as u64;
        counts.add_batch(&batch);
        bar.set_position(counts.boards);
    }
    Ok((counts, bytes, digest.finish()))
}

fn describe(manifest: &Manifest, out: &Path, beside: &Path) -> String {
    let Manifest { counts, rules, seed, .. } = manifest;
    format!(
        "Wrote {} to {}: {} I, {} V and {} C under the rules `{rules}`, from the seed {seed}.\nThe manifest is {}.\n",
        counted(counts.boards, "board"),
        out.display(),
        count(counts.invalid),
        count(counts.valid),
        count(counts.check),
        beside.display()
    )
}
