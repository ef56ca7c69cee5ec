use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::contest::kit::{Purpose, Starters};
use crate::contest::{self, ENTRIES, Settings, kit};
use crate::options::{RulesOption, ScoringOption};
use boardjudge_base::terminal;
use boardjudge_reports::record::RankBy;
use boardjudge_store::output::RunFolder;

/// Make a contest folder: its settings, a place for entries, and a kit to hand out
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardjudge init spring-cup --rules strict\n  boardjudge init assignment-3 --course"
)]
pub(super) struct Args {
    /// The folder to make
    dir: PathBuf,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    scoring: ScoringOption,
    /// Set it up for grading: functions in C, C++ and Rust, a one-page statement, and ranks that follow the grades
    #[arg(long, conflicts_with = "scoring")]
    course: bool,
    /// The seed of the final boards [default: a fresh random one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Only update the kit, to match the existing contest.toml
    #[arg(long, conflicts_with_all = ["seed", "rules", "scoring", "course"])]
    kit: bool,
    /// Put skeletons in the kit, for entrants to fill in [default: what the kit has, or else skeletons]
    #[arg(long)]
    skeletons: bool,
    /// Put complete solutions in the kit, for entrants to make faster
    #[arg(long, conflicts_with = "skeletons")]
    solutions: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let dir = args.dir.display();
    let starters = match (args.skeletons, args.solutions) {
        (true, _) => Starters::Skeletons,
        (_, true) => Starters::Solutions,
        _ => Starters::of(&args.dir),
    };
    let folder = RunFolder::claim(&args.dir, true)?;
    folder.keep_secret(|name| name == contest::FILE || Path::new(name).starts_with(kit::SOLUTIONS));
    let mut source = args.dir.clone();
    if !args.kit {
        for taken in [contest::FILE, kit::FOLDER] {
            ensure!(
                !args.dir.join(taken).exists(),
                "{dir} already holds {taken}; choose another folder, or add --kit to write the kit again"
            );
        }
        let seed = args.seed.map_or_else(crate::input::fresh_seed, Ok)?;
        fs::create_dir_all(args.dir.join(ENTRIES)).with_context(|| format!("cannot make {dir}/{ENTRIES}"))?;
        let purpose = if args.course { Purpose::Course } else { Purpose::Contest(args.scoring.scoring) };
        let text = kit::contest_file(seed, args.rules.rules, purpose);
        folder.hold(contest::FILE, &text)?;
        // The kit is made from a copy, so that the contest appears whole or not at all.
        source = folder.scratch_path();
        let copied = fs::create_dir(&source).and_then(|()| fs::write(source.join(contest::FILE), text));
        copied.with_context(|| format!("cannot write in {dir}; make room"))?;
    }
    let settings = Settings::read(&source)?;
    folder.holding(|| kit::write(&folder, &settings, starters))?;
    folder.holding(|| kit::write_solutions(&folder, settings.rules))?;
    let (name, text) = crate::course::GIT_ATTRIBUTES;
    if !args.dir.join(name).exists() {
        folder.hold(name, text)?;
    }
    folder.publish(Some(contest::FILE), |name| Path::new(name).starts_with(kit::FOLDER))?;
    contest::secrets::warn_of_weak_seed(&settings);
    let is_plain = dir.to_string().chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let typed = if is_plain { dir.to_string() } else { boardjudge_entry::quoted(&[dir.to_string()]) };
    let (has, switch) = match starters {
        Starters::Solutions => ("complete solutions", "skeletons"),
        Starters::Skeletons => ("skeletons", "solutions"),
    };
    let last_steps = match settings.rank_by {
        RankBy::Points => {
            format!("3. Put the entries in {}.\n4. Run: boardjudge judge {typed}", args.dir.join(ENTRIES).display())
        }
        RankBy::Grade => format!(
            "3. Download the hand-ins and the class list, and run: boardjudge import {typed} DOWNLOAD --roster LIST\n\
             4. Run: boardjudge judge {typed}\n\
             5. Run: boardjudge grades {typed}/run --into GRADEBOOK --out filled.csv"
        ),
    };
    terminal::print(format!(
        "1. Look over {settings}. Keep it private, and the complete solutions in {solutions} too.\n   \
         After a change, such as a deadline, run: boardjudge init --kit {typed}\n\
         2. Hand out {kit}. Its starters are {has}; for {switch}, run: boardjudge init --kit {typed} --{switch}\n\
         {last_steps}\n",
        settings = args.dir.join(contest::FILE).display(),
        solutions = args.dir.join(kit::SOLUTIONS).display(),
        kit = args.dir.join(kit::FOLDER).display(),
    ))
}
