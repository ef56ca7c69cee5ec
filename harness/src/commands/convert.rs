//! The `convert` command: rewrites a file of positions in another format.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::{ConvertError, Converted, Converter, Format, Intake, Record, Records, Selection};
use boardjudge_reports::units::{count, counted};

use crate::input::{self, ReadOptions};
use crate::options::RulesOption;
use boardjudge_base::terminal;
use boardjudge_store::output::OutputFile;

/// Convert a file of positions to another format, and sample, shuffle or deduplicate it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge convert games.pgn boards.txt --dedupe --sample 10000 --shuffle\n  \
                        boardjudge convert positions.epd positions.p24")]
pub(super) struct Args {
    /// Board lines, FEN, EPD, CSV, JSONL, PGN or .p24, also compressed, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .txt, .fen, .epd, .csv, .tsv, .jsonl or .p24 file, or - for standard output
    #[arg(value_name = "OUT")]
    out: PathBuf,
    #[command(flatten)]
    read: ReadOptions,
    /// The output's format, if its extension does not say: boards, fen, epd, diagram, csv, tsv, jsonl or p24
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Remove duplicate positions, keeping the first of each
    #[arg(long, visible_alias = "dedup")]
    dedupe: bool,
    /// Keep a random sample of this many positions, after --dedupe
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<NonZero<u64>>)]
    sample: Option<NonZero<u64>>,
    /// Write them in random order
    #[arg(long)]
    shuffle: bool,
    /// The seed of --sample and --shuffle
    #[arg(long, value_name = "N", default_value_t = input::DEFAULT_SEED)]
    seed: u64,
    /// The maximum number of threads; the output does not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    rules: RulesOption,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let to_stdout = input::is_stdio(&args.out);
    ensure!(!(to_stdout && args.json), "the positions and --json cannot share standard output; name a file");
    let format = args.to.or(input::format_to_write(&args.out)?).or(to_stdout.then_some(Format::Boards));
    let format = format.with_context(|| {
        format!("cannot tell the format of {}; use .txt, .fen, .epd or .p24, or add --to", args.out.display())
    })?;
    let source = args.read.open(&args.input)?;
    let (name, unit) = (source.name().to_owned(), if source.format() == Format::P24 { "record" } else { "line" });
    let mut out = OutputFile::create(&args.out, args.force)?;
    let selection =
        Selection { dedupe: args.dedupe, sample: args.sample.map(u64::from), shuffle: args.shuffle, seed: args.seed };
    let mut converter = Converter::new(&mut out, format, selection)?;

    let refusal =
        |record: &Record, reason: &str| format!("{unit} {}: the format {format} cannot hold it: {reason}", record.line);
    let empty = converter.batch();
    let encode = |records: &mut Records<'_>| {
        let mut batch = empty.clone();
        let intake = batch.take(records, args.read.skip_bad);
        (batch, intake)
    };
    let mut intake = Intake::default();
    input::stream_batches(source, args.rules.rules, args.threads, encode, |(batch, later)| {
        converter.append(&batch).map_err(plain)?;
        intake.merge(later);
        if let Some((record, reason)) = intake.first_refused.as_ref().filter(|_| !args.read.skip_bad) {
            bail!("{name}, {}; {}, or add --skip-bad to leave it out", refusal(record, reason), remedy(record));
        }
        Ok(())
    })?;
    let converted = converter.finish().map_err(plain)?;
    if let Some((record, reason)) = &intake.first_refused {
        let skipped = counted(intake.refused, "position");
        terminal::warn(format!("{name}: skipped {skipped}, the first at {}", refusal(record, reason)));
    }
    if converted.written == 0 {
        bail!("{name} has no position that the format {format} can hold; write .txt instead");
    }
    out.commit()?;
    report(&args, format, &intake, converted)
}

/// A line that is no board often means that FEN or PGN was saved as `.txt`.
fn remedy(refused: &Record) -> &'static str {
    match refused.position {
        Some(_) => "write .fen or .epd instead",
        None => "add --from fen or --from pgn if that is what the file holds; otherwise write .txt instead",
    }
}

/// Leaves a write error bare, so that a closed pipe is known for what it is.
fn plain(error: ConvertError) -> anyhow::Error {
    match error {
        ConvertError::Write(error) => error.into(),
        other => other.into(),
    }
}

fn report(args: &Args, format: Format, intake: &Intake, converted: Converted) -> Result<()> {
    if intake.bare_boards && !matches!(format, Format::Boards | Format::Diagram) {
        terminal::note("a bare board is written with no rights, and with White to move unless Black is in check");
    }
    if format == Format::P24 {
        terminal::note("move numbers are not kept in .p24; they read back as 1");
    }
    if args.sample.is_some_and(|size| size.get() > converted.written) {
        terminal::warn(format!("the sample is short: there were only {}", counted(converted.written, "position")));
    }
    if args.json {
        let Converted { written, duplicates, .. } = converted;
        let Intake { read, refused, .. } = intake;
        return terminal::print_json(
            &serde_json::json!({ "read": read, "refused": refused, "duplicates": duplicates, "written": written }),
        );
    }
    let duplicates = format!("removed {}", counted(converted.duplicates, "duplicate"));
    if input::is_stdio(&args.out) || !args.out.is_file() {
        if args.dedupe {
            terminal::note(duplicates);
        }
        return Ok(());
    }
    let (read, written) = (counted(intake.read, "position"), count(converted.written));
    let duplicates = if args.dedupe { format!(", {duplicates},") } else { String::new() };
    terminal::print(format!("Read {read}{duplicates} and wrote {written} to {}.\n", args.out.display()))
}
