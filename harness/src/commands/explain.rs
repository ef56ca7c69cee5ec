use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardjudge_datasets::lines::Ending;
use boardjudge_datasets::{Dataset, Position, text};
use boardjudge_reports::analysis::Explanation;
use boardjudge_reports::units;
use boardjudge_solvers::Rules;

use crate::input::{self, ReadOptions};
use boardjudge_base::terminal;
use boardjudge_store::results::Saved;

/// Standard input is read this far, which is many times any board.
const LONGEST_INPUT: u64 = 1 << 16;

/// Say why a board has its verdict
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("source").required(true).args(["board", "dataset", "run"]),
    after_help = "Examples:\n  boardjudge explain '4k3/8/8/8/8/8/8/4R1K1 b - - 0 1'\n  \
                  boardjudge explain --dataset boards.txt --line 4812\n  \
                  boardjudge explain --run results --line 4812"
)]
pub(super) struct Args {
    /// A line of 64 characters, or a FEN; - reads it from standard input
    #[arg(conflicts_with = "line", allow_hyphen_values = true)]
    board: Option<OsString>,
    /// Take the board from this file
    #[arg(long, value_name = "FILE", requires = "line")]
    dataset: Option<PathBuf>,
    /// Take the board from this run, and show what each entry answered
    #[arg(long, requires = "line")]
    run: Option<PathBuf>,
    /// Which board, counted from 1
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<usize>)]
    line: Option<usize>,
    #[command(flatten)]
    read: ReadOptions,
    /// The rules: literal, challenge, strict or standard [default: the run's, or else challenge]
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
    /// Print JSON instead of a diagram
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (rules, number) = (args.rules.unwrap_or_default(), args.line.unwrap_or_default());
    if let Some(path) = &args.run {
        let saved = Saved::open(path)?;
        let boards = saved.contest().and_then(|_| saved.boards())?;
        let (index, line) = pick(&boards, number, path)?;
        let answer = |entry: &_| anyhow::Ok(saved.answers(entry)?.get(index).copied().flatten());
        let explanation = Explanation::new(line, args.rules.unwrap_or(saved.run.rules), Some(index));
        show(&explanation.with_answers_of(&saved.run, answer)?, args.json)
    } else if let Some(path) = &args.dataset {
        let boards = args.read.load(path, rules)?;
        let (index, line) = pick(&boards.dataset, number, path)?;
        show(&Explanation::new(line, rules, Some(index)), args.json)
    } else {
        show(&Explanation::new(&board(args.board.unwrap_or_default())?, rules, None), args.json)
    }
}

fn pick<'a>(boards: &'a Dataset, number: usize, path: &Path) -> Result<(usize, &'a [u8])> {
    number.checked_sub(1).and_then(|index| Some((index, boards.get(index)?))).with_context(|| {
        let count = units::counted(boards.len() as u64, "board");
        format!("{} has {count}, so there is no line {number}; give --line from 1 to {}", path.display(), boards.len())
    })
}

fn board(argument: OsString) -> Result<Vec<u8>> {
    let given = if argument == "-" { line_from_stdin()? } else { argument.as_encoded_bytes().to_vec() };
    let line = input::board_of(&given);
    // A board may start with a dash, so the parser lets a mistyped flag through.
    if line.len() != 64 && matches!(argument.as_encoded_bytes(), [b'-', b'-', b'a'..=b'z', ..]) {
        bail!("{} is no flag of explain; see boardjudge explain --help", argument.display());
    }
    if line.len() != 64 && Path::new(&argument).is_file() {
        bail!("{0} is a file; explain one of its boards with --dataset {0} --line N", argument.display());
    }
    if line.len() != 64 && line.iter().filter(|&&byte| byte == b'/').count() >= 4 {
        let error = Position::from_fen(&line).err().map(|error| format!(" ({error})"));
        terminal::warn(format!(
            "this looks like a FEN but is none{}, so it is read as a line",
            error.unwrap_or_default()
        ));
    }
    Ok(line)
}

fn line_from_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(LONGEST_INPUT).read_to_end(&mut bytes).context("cannot read standard input")?;
    if text::has_mark(&bytes) {
        bytes = text::decode(&bytes).into_bytes();
    }
    let ending = Ending::detect(&bytes).unwrap_or(Ending::Cr);
    match ending.split(&bytes).collect::<Vec<_>>()[..] {
        [line] => Ok(line.to_vec()),
        [] => bail!("standard input is empty; give it one board"),
        _ => bail!("standard input has several lines; choose one with --dataset - --line N"),
    }
}

fn show(explanation: &Explanation, json: bool) -> Result<()> {
    if json { terminal::print_json(&explanation.json()) } else { terminal::print(explanation.document().terminal()) }
}
