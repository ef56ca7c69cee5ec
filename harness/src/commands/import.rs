use std::path::PathBuf;

use anyhow::Result;

use crate::contest::Settings;
use crate::course;
use boardjudge_base::temporary::Temporary;
use boardjudge_base::terminal;

/// Import submissions from Moodle, Canvas, Gradescope or GitHub Classroom
///
/// They are kept in DIR/handins, for `judge`. Importing again adds versions and loses none.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge import spring-cup submissions.zip --roster class.csv")]
pub(super) struct Args {
    /// The contest's folder, as made by `init`
    dir: PathBuf,
    /// A zip, a tar archive or a folder, oldest first
    #[arg(value_name = "DOWNLOAD", required_unless_present = "roster")]
    downloads: Vec<PathBuf>,
    /// A CSV file with `id` and any of `name`, `email`, `team`, `alias` and `submitted`, or a Moodle worksheet or a
    /// Canvas gradebook; may be repeated
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// For GitHub Classroom, the ASSIGNMENT in folder names of the form ASSIGNMENT-LOGIN
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let _temporary = Temporary::open()?;
    let terms = Settings::read(&args.dir)?.course;
    let imported = course::import(&args.dir, &terms, &args.downloads, &args.roster, args.assignment.as_deref())?;
    if args.json { terminal::print_json(&imported) } else { terminal::print(imported.document().terminal()) }
}
