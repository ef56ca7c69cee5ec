//! The `check` command: tests one entry thoroughly, and shows its smallest failing boards.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use boardjudge_avr_bench::Chip;
use boardjudge_entry::BuildOptions;
use boardjudge_solvers::Rules;

use super::Outcome;
use crate::check::{Check, Report, Settings, gradescope_zero};
use crate::input::DEFAULT_SEED;
use crate::options::{BuildFlags, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;
use boardjudge_store::output::{self, OutputFile};

/// Test one entry for bugs, and show the smallest boards that it gets wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardjudge check mine.c
  boardjudge check mine.py --kit kit
  boardjudge check src --rules standard --seconds 60 --junit check.xml --save failing.txt")]
pub(super) struct Args {
    /// A source file, a folder, a zip, an executable, or AVR firmware
    entry: PathBuf,
    /// The rules: literal, challenge, strict or standard [default: challenge]
    #[arg(long, value_name = "PRESET", conflicts_with = "kit")]
    rules: Option<Rules>,
    /// Take the rules, the limits and the languages from a contest's kit, and predict the grade
    #[arg(long, value_name = "DIR")]
    kit: Option<PathBuf>,
    /// How long to search random boards. The fixed tests always run in full
    #[arg(long, value_name = "S", default_value = "7", value_parser = |text: &str| up_to(text, 86_400.0))]
    seconds: f64,
    /// The seed of the random boards
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Write the failing boards as a dataset
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the predicted grade and the results as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// The maximum score in results.json
    #[arg(long, value_name = "N", default_value = "100", requires = "gradescope", value_parser = |text: &str| up_to(text, 1e6))]
    points: f64,
    /// Replace those files if they exist
    #[arg(long)]
    force: bool,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sandbox: SandboxOption,
    /// The chip [default: atmega328p]
    #[arg(long, value_name = "CHIP", conflicts_with = "kit", help_heading = "For firmware")]
    mcu: Option<Chip>,
    /// Run portable C or C++ on this machine instead: far more boards, and the sanitizers
    #[arg(long, conflicts_with = "mcu", help_heading = "For firmware")]
    host: bool,
    #[command(flatten, next_help_heading = "Building")]
    build: BuildFlags,
}

fn up_to(text: &str, most: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=most).contains(number))
        .ok_or_else(|| format!("give a number from 0 to {most}"))
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let paths = [&args.save, &args.junit, &args.gradescope];
    output::protect_input(&args.entry)?;
    let [save, junit, gradescope] =
        paths.map(|path| path.as_deref().map(|path| OutputFile::create(path, args.force)).transpose());
    let mut files = [save?, junit?, gradescope?];

    let report = match examine(&args) {
        Ok(report) => report,
        Err(error) => {
            let [_, _, gradescope] = files;
            if let Some(mut file) = gradescope {
                writeln!(file, "{:#}", gradescope_zero(&format!("{error:#}")))?;
                file.commit()?;
            }
            return Err(error);
        }
    };

    let results = format!("{:#}\n", report.gradescope(args.points));
    let contents = [report.failing_boards().crlf().to_vec(), report.junit().into_bytes(), results.into_bytes()];
    for (file, content) in files.iter_mut().zip(contents) {
        file.iter_mut().try_for_each(|file| file.write_all(&content))?;
    }
    OutputFile::commit_all(files.into_iter().flatten())?;
    // A file that went to standard output must stay whole.
    if !paths.into_iter().flatten().any(|path| crate::input::is_stdio(path)) {
        if args.json { terminal::print_json(&report) } else { terminal::print(report.terminal()) }?;
    }
    Ok(if report.passed { Outcome::Done } else { Outcome::GateFailed })
}

fn examine(args: &Args) -> Result<Report> {
    let mut settings = args.kit.as_deref().map(Settings::of_kit).transpose()?.unwrap_or_default();
    settings.conditions.rules = args.rules.unwrap_or(settings.conditions.rules);
    settings.conditions.chip = args.mcu.unwrap_or(settings.conditions.chip);
    let check = Check {
        settings,
        sandbox: args.sandbox.open()?,
        seed: args.seed,
        time: std::time::Duration::from_secs_f64(args.seconds),
        options: BuildOptions { on_host: args.host, ..args.build.options()? },
        expects_firmware: args.host || args.mcu.is_some(),
        needs_grade: args.gradescope.is_some(),
    };
    check.run(&args.entry)
}
