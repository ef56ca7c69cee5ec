use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::contest::Settings;
use crate::course;
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;

/// Import submissions from a course system, git clones or a plain folder
///
/// It reads downloads from Moodle, Canvas, Blackboard, Gradescope and Classroom 50, and any folder or zip with one item
/// for each ID. They are kept in DIR/handins, for `judge`. Importing again adds versions and loses none, and the newest
/// counts. If it cannot be told which that is, the exit code is 3.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge import spring-cup submissions.zip --roster class.csv\n  \
                        boardjudge import spring-cup --use 101=2")]
pub(super) struct Args {
    /// The contest's folder, as made by `init`
    dir: PathBuf,
    /// A zip, a tar archive or a folder; the order does not matter
    #[arg(value_name = "DOWNLOAD", required_unless_present_any = ["roster", "choices"])]
    downloads: Vec<PathBuf>,
    /// A CSV file with `id` and any of `name`, `email`, `team`, `alias` and `submitted`, or a Moodle worksheet or a
    /// Canvas gradebook; may be repeated
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// Make this version of an entrant's work count, until newer work comes; may be repeated
    #[arg(long = "use", value_name = "ID=VERSION", value_parser = choice)]
    choices: Vec<(String, usize)>,
    /// For git clones, the ASSIGNMENT in folder names of the form ASSIGNMENT-LOGIN
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

fn choice(text: &str) -> Result<(String, usize), &'static str> {
    let parsed = text.rsplit_once('=').and_then(|(id, number)| Some((id.to_owned(), number.trim().parse().ok()?)));
    parsed.ok_or("write an entrant's ID and the number of a version, as in 101=2")
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let _temporary = Temporary::open()?;
    let terms = Settings::read(&args.dir)?.course;
    let request = course::Request {
        downloads: &args.downloads,
        rosters: &args.roster,
        assignment: args.assignment.as_deref(),
        choices: &args.choices,
    };
    let report = course::import(&args.dir, &terms, &request)?;
    if args.json { terminal::print_json(&report) } else { terminal::print(report.document().terminal()) }?;
    Ok(if report.is_decided() { Outcome::Done } else { Outcome::Undecided })
}
