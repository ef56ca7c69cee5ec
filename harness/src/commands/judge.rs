use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boardjudge_reports::record::{Record, Scoring, Status};
use boardjudge_reports::text;
use boardjudge_solvers::Rules;

use crate::contest::shards::Share;
use crate::contest::slurm::Cluster;
use crate::contest::{Competition, ROUNDS, ResultsFolder, Retime, Settings, results_folder, secrets, statement};
use crate::input::DatasetOptions;
use crate::options::{Count, RunOptions, SandboxOption};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{provenance, terminal};
use boardjudge_store::results;

/// More than any one machine has cores.
const MOST_JOBS: usize = 4096;

/// Build, run, score and rank a contest's entries
///
/// The results go to DIR/run unless --out says otherwise. Run the same command again to resume after an
/// interruption, or to judge only the entries that have changed: the others keep their times. With --force, those that failed are tried again too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardjudge judge spring-cup")]
pub(super) struct Args {
    /// The contest's folder, as made by `init`
    dir: PathBuf,
    #[command(flatten)]
    dataset: DatasetOptions,
    /// Override the contest's rules: literal, challenge, strict or standard
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
    /// Override the contest's scoring: challenge, no-bluff or exact
    #[arg(long, value_name = "PRESET")]
    scoring: Option<Scoring>,
    /// Override the contest's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Hold a practice round on its own boards, and save it in DIR/rounds/NAME
    #[arg(long, value_name = "NAME", value_parser = round_name)]
    practice: Option<String>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    sandbox: SandboxOption,
    /// How many entries to build and score at once. Timing is always done one entry at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<Count<MOST_JOBS>>,
    /// Time every entry again, which can change every grade a little
    #[arg(long, conflicts_with_all = ["shard", "slurm"])]
    retime: bool,
    /// Score only this share of the entries, into DIR/shards/K-of-N, for `merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<Share>,
    /// Judge as a Slurm array job of N shards, wait for it, and merge
    #[arg(long, value_name = "N", conflicts_with = "shard", value_parser = boardjudge_base::count::parse::<NonZero<u32>>)]
    slurm: Option<NonZero<u32>>,
    /// An option for sbatch, as in --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

fn round_name(name: &str) -> Result<String, &'static str> {
    let is_plain = (1..=60).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    is_plain.then(|| name.to_owned()).ok_or("use up to 60 letters, digits and hyphens, as in week-1")
}

pub(super) fn run(args: Args) -> Result<super::Outcome> {
    let _temporary = Temporary::open()?;
    let mut settings = Settings::read(&args.dir)?;
    if statement::is_stale(&settings) {
        let dir = args.dir.display();
        terminal::warn(format!(
            "the kit states other rules or points, or another deadline or grading; write it again with `boardjudge init --kit {dir}`"
        ));
    }
    settings.rules = args.rules.unwrap_or(settings.rules);
    settings.scoring = args.scoring.unwrap_or(settings.scoring);
    settings.seed = args.seed.or(settings.seed);

    if args.shard.is_none() && args.dataset.dataset.is_none() {
        secrets::warn_of_weak_seed(&settings);
        secrets::warn_if_readable(&settings);
    }
    if let Some(name) = &args.practice {
        settings.practise(name);
    }

    // A login node only submits, and need not be able to confine anything.
    let sandbox = args.slurm.is_none().then(|| args.sandbox.open()).transpose()?;
    let mut competition = Competition::gather(settings)?;
    if args.retime {
        competition.retime = Retime::All;
    } else if args.run.force {
        competition.retime = Retime::Failures;
    }
    let home = args.practice.as_ref().map(|name| args.dir.join(ROUNDS).join(name));
    let out = args.run.out.clone().unwrap_or_else(|| match args.shard {
        Some(Share { index, of }) => home.unwrap_or(args.dir.clone()).join(format!("shards/{index}-of-{of}")),
        None => home.unwrap_or(args.dir.join("run")),
    });
    results_folder::claim(&out, args.run.force)?;
    let boards = competition.boards(&args.dataset)?;
    let output = ResultsFolder::open(&out, args.run.force)?;
    if args.run.force {
        output.forget_failures();
    }

    competition.note_origin(&output.folder)?;

    let no_sandbox = args.sandbox.no_sandbox;
    let mut run = if let Some(sandbox) = sandbox {
        let private: Vec<&Path> = args.dataset.dataset.iter().chain([&out]).map(AsRef::as_ref).collect();
        let runner = competition.runner(sandbox, &private)?;
        let shard = args.shard.map(|share| competition.shard(share, &boards, no_sandbox)).transpose()?;
        competition.judge(&runner, &boards, &output.folder, args.jobs_here(), shard)?
    } else {
        let (shards, judge_options) = (args.slurm.map_or(1, NonZero::get), args.for_shards()?);
        let (competition, boards, output, sbatch_options) = (&competition, &boards, &output, &args.sbatch[..]);
        let jobs = args.jobs.map(|jobs| jobs.0);
        Cluster { competition, boards, output, shards, no_sandbox, jobs, judge_options, sbatch_options }.judge()?
    };
    output.publish(&mut run, &boards.dataset)?;
    warn_of_entries(&run);
    results::print(&run, args.run.json)?;
    let leaves_work_out = args.shard.is_none() && run.course.as_ref().is_some_and(crate::course::leaves_work_out);
    Ok(if leaves_work_out { super::Outcome::Undecided } else { super::Outcome::Done })
}

/// A large class would bury the leaderboard, and each entry's feedback page has its own warnings in full.
fn warn_of_entries(run: &Record) {
    const SHOWN: usize = 20;
    let entries = run.contest.iter().flat_map(|contest| &contest.entries).filter(|entry| entry.status == Status::Ok);
    let mut warnings = entries.flat_map(|entry| entry.warnings.iter().map(move |warning| (&entry.name, warning)));
    for (name, warning) in warnings.by_ref().take(SHOWN) {
        terminal::warn(format!("{}: {warning}", text::visible(name)));
    }
    if let more @ 1.. = warnings.count() {
        terminal::warn(format!("{more} more warnings are on the entries' feedback pages"));
    }
}

impl Args {
    /// Entries that had to share a core could pass the wall-clock limit through no fault of their own.
    fn jobs_here(&self) -> usize {
        let cores = provenance::cores();
        let asked = self.jobs.map_or(cores, |jobs| jobs.0);
        if asked > cores {
            terminal::note(format!("--jobs is lowered to {cores}, so that each entry has a core to itself"));
        }
        asked.min(cores)
    }

    /// The options that shape the contest, to be repeated on each node. Slurm starts a job in this same folder.
    fn for_shards(&self) -> Result<Vec<String>> {
        let (path, read) = (self.dataset.dataset.as_deref(), &self.dataset.read);
        ensure!(path != Some(Path::new("-")), "the nodes cannot read standard input; give --dataset a file");
        let options = [
            path.map(|path| format!("--dataset={}", path.display())),
            read.from.map(|format| format!("--from={format}")),
            read.column.as_ref().map(|column| format!("--column={column}")),
            read.skip_bad.then(|| "--skip-bad".to_owned()),
            self.rules.map(|rules| format!("--rules={rules}")),
            self.scoring.map(|scoring| format!("--scoring={scoring}")),
            self.seed.map(|seed| format!("--seed={seed}")),
            self.practice.as_ref().map(|name| format!("--practice={name}")),
            self.sandbox.no_sandbox.then(|| "--no-sandbox".to_owned()),
        ];
        Ok(options.into_iter().flatten().collect())
    }
}
