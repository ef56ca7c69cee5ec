//! The `validate` command: writes the answer file for a file of boards.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use boardjudge_datasets::validate::{Validated, Validator};
use boardjudge_solvers::{Verdict, buggy, by_name, simd};
use serde::Serialize;

use crate::input::{self, ReadOptions};
use crate::options::RulesOption;
use boardjudge_base::terminal;
use boardjudge_store::output::OutputFile;

/// Validate a file of boards, and write the answers in the challenge's format
///
/// The input is streamed, so it may be of any size. The time line gives the time spent in the solver by the busiest
/// thread; reading the file and finding its line ends are not counted.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge validate boards.txt > answers.txt\n  \
                        cat games.pgn | boardjudge validate - --from pgn --rules standard --json")]
pub(super) struct Args {
    /// Board lines, FEN, EPD, CSV, JSONL, PGN or .p24, also compressed, or - for standard input
    file: PathBuf,
    /// reference, cozy-chess, scalar, table, simd, a back end (avx512, avx2, ssse3, neon, portable) or a buggy validator
    #[arg(long, value_name = "NAME", default_value = "simd")]
    solver: String,
    /// The maximum number of threads, up to 64 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    read: ReadOptions,
    /// Write the answer file here instead of to standard output
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Print the counts and the time as JSON. Without --out, it includes the answers
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    solver: &'a str,
    /// What `simd` stood for.
    #[serde(skip_serializing_if = "Option::is_none")]
    back_end: Option<&'static str>,
    rules: String,
    threads: usize,
    boards: u64,
    invalid: u64,
    valid: u64,
    check: u64,
    time_ns: u128,
}

pub(super) fn run(args: Args) -> Result<()> {
    let solver = by_name(&args.solver)?;
    let rules = args.rules.rules;
    let source = args.read.open(&args.file)?;
    let mut out = OutputFile::create(&args.out, args.force)?;
    let mistake = buggy::by_name(solver.name()).map(buggy::Buggy::mistake);
    mistake.iter().for_each(|mistake| terminal::note(format!("{} is wrong on purpose: it {mistake}", solver.name())));

    let validator = Validator { solver: &*solver, rules };
    let Validated { mut answers, threads, time } =
        input::stream(source, rules, args.threads, |source, streaming| Ok(validator.run(source, streaming)?))?;
    if !args.json {
        answers.write_file(time, &mut out)?;
        return out.commit();
    }

    let counts = answers.counts()?;
    let summary = Summary {
        solver: solver.name(),
        back_end: (solver.name() == "simd").then(simd::best_name),
        rules: rules.to_string(),
        threads,
        boards: counts.iter().sum(),
        invalid: counts[Verdict::Invalid.index()],
        valid: counts[Verdict::Valid.index()],
        check: counts[Verdict::Check.index()],
        time_ns: time.as_nanos(),
    };
    if input::is_stdio(&args.out) {
        // The answers need not fit in memory, so they are streamed into the object as its last field.
        let fields = serde_json::to_string_pretty(&summary)?;
        write!(out, "{},\n  \"answers\": \"", fields.trim_end_matches(['\n', '}']))?;
        answers.write_letters(&mut out)?;
        out.write_all(b"\"\n}\n")?;
        out.commit()?;
    } else {
        answers.write_file(time, &mut out)?;
        out.commit()?;
        terminal::print_json(&summary)?;
    }
    Ok(())
}
