use std::path::PathBuf;

use anyhow::Result;
use boardjudge_datasets::{Digest, Records, Summary};
use boardjudge_reports::document::{Cell, Column, Document, Table};
use boardjudge_reports::units::{counted, share};
use boardjudge_solvers::Rules;

use crate::input::{self, ReadOptions};
use crate::options::RulesOption;
use boardjudge_base::terminal;

/// How many numbers of pieces share a row of the table.
const BAND: usize = 4;

/// Show a dataset's verdicts, faults and numbers of pieces
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge summary games.pgn --rules standard")]
pub(super) struct Args {
    /// Board lines, FEN, EPD, CSV, JSONL, PGN or .p24, also compressed, or - for standard input
    #[arg(required_unless_present = "dataset")]
    file: Option<PathBuf>,
    /// Another way to give FILE
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    dataset: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
    #[command(flatten)]
    rules: RulesOption,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Report {
    name: String,
    sha256: String,
    rules: Rules,
    #[serde(flatten)]
    summary: Summary,
}

pub(super) fn run(args: Args) -> Result<()> {
    let (path, rules) = (args.file.or(args.dataset).unwrap_or_default(), args.rules.rules);
    let source = args.read.open(&path)?;
    let name = source.name().to_owned();
    let mut summary = Summary::default();
    let mut digest = Digest::default();
    let summarise = |records: &mut Records<'_>| {
        let boards = records.boards();
        let batch = Summary::of(&boards, rules);
        (boards, batch)
    };
    input::stream_batches(source, rules, None, summarise, |(boards, batch)| {
        summary.merge(batch);
        digest.update(boards.crlf());
        Ok(())
    })?;
    let report = Report { name, sha256: digest.finish(), rules, summary };
    input::manifest_of(&path, &report.sha256);
    if args.json { terminal::print_json(&report) } else { terminal::print(report.document().terminal()) }
}

impl Report {
    fn document(&self) -> Document {
        let Summary { counts, men, .. } = &self.summary;
        let mut document = Document::new(format!("{}: {}", self.name, counted(counts.boards, "board")));
        document.facts([("Rules", self.rules.to_string()), ("SHA-256", self.sha256.clone())]);
        let verdicts = [("I (invalid)", counts.invalid), ("V (valid)", counts.valid), ("C (check)", counts.check)];
        document.table(self.table("Verdict", verdicts));
        if !counts.faults.is_empty() {
            document.table(self.table("Fault", counts.faults.iter().map(|(fault, &count)| (fault.name(), count))));
        }
        // The bands end at multiples of their width, so that a full set of 32 closes one.
        let bands = (0..=64).step_by(BAND).map(|last: usize| {
            let first = last.saturating_sub(BAND - 1);
            let label = if last == 0 { "0".to_owned() } else { format!("{first} to {last}") };
            (label, men.range(first..=last).map(|(_, count)| count).sum())
        });
        if !men.is_empty() {
            document.table(self.table("Pieces", bands.filter(|&(_, count)| count > 0)));
        }
        document
    }

    fn table(&self, title: &str, rows: impl IntoIterator<Item = (impl AsRef<str>, u64)>) -> Table {
        let mut table = Table::new([Column::text(title), Column::number("Boards"), Column::number("Share")]);
        for (label, count) in rows {
            table.row([Cell::text(label), Cell::count(count), Cell::text(share(count, self.summary.counts.boards))]);
        }
        table
    }
}
