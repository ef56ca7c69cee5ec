use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use boardjudge_reports::analysis::Evidence;
use boardjudge_reports::analysis::Rejudging;
use boardjudge_reports::pages;
use boardjudge_reports::record::{Command, Contest, Record, Revision, Scoring, Tiebreak};
use boardjudge_solvers::Rules;

use super::Outcome;
use crate::contest;
use crate::options::RunOptions;
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{provenance, terminal};
use boardjudge_store::results::{self, Saved};

/// Score a run's saved answers under other rules or scoring, and show whose rank changes
///
/// Nothing is run again, and nothing is written without --out. With no change, it checks the run's hashes and
/// recomputes its ranking.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardjudge rejudge results --rules literal\n  \
                        boardjudge rejudge results --unscored 4812 --reason 'Appeal upheld' --out results-2")]
pub(super) struct Args {
    /// The folder of a run of judge, score or demo
    run: PathBuf,
    /// Other rules: literal, challenge, strict or standard
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
    /// Other scoring: challenge, no-bluff or exact
    #[arg(long, value_name = "PRESET")]
    scoring: Option<Scoring>,
    /// Another tiebreak: measured, claimed or false-checks-then-claimed
    #[arg(long)]
    tiebreak: Option<Tiebreak>,
    /// Lines to leave out of the scoring, counted from 1, such as 17,4812-4815
    #[arg(long, value_name = "LINES", value_delimiter = ',', value_parser = line_range)]
    unscored: Vec<RangeInclusive<u64>>,
    /// The reason for the change. It is shown on the new run's pages, including the public ones
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// The contest folder, to time the entries that have no time under the new settings
    #[arg(long, value_name = "DIR")]
    contest: Option<PathBuf>,
    /// Hold that round with no sandbox
    #[arg(long, requires = "contest")]
    no_sandbox: bool,
    /// Show boards on the new run's public pages too
    #[arg(long, requires = "out")]
    reveal: bool,
    #[command(flatten)]
    output: RunOptions,
}

fn line_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    // A leading zero is what remains of a thousands separator, as in 4,012.
    let number = |text: &str| text.trim().parse().ok().filter(|_| !text.trim().starts_with('0'));
    let range = number(first).zip(number(last)).map(|(first, last)| first..=last);
    range.filter(|range| !range.is_empty()).ok_or_else(|| "give line numbers from 1, such as 17,4812-4815".to_owned())
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let saved = Saved::open(&args.run)?;
    let before = saved.contest()?;
    let mut after = new_terms(&args, before, saved.run.dataset.boards)?;
    if args.output.out.as_deref().is_some_and(|out| saved.is_in(out)) {
        bail!("{} is the run being rejudged, which stays as it is; choose another --out", saved.folder.display());
    }
    let folder = args.output.folder_for(Command::Rejudge)?;
    folder.iter().filter(|_| after.secret || saved.run.course.is_some()).for_each(results::keep_secret);

    let boards = saved.boards()?;
    let rules = args.rules.unwrap_or(saved.run.rules);
    let [old, new] = [saved.run.rules, rules].map(|rules| Evidence::new(boards.lines(), rules));
    after.recount(&new.key, |entry| saved.answers(entry))?;
    after.recount_kinds(&boards.lines(), rules, |entry| saved.answers(entry))?;
    let mut run = new_run(&saved.run, rules, after);
    if let Some(dir) = &args.contest {
        let _temporary = Temporary::open()?;
        let judged_under = before.revisions.first().map_or(saved.run.rules, |first| first.previous_rules);
        contest::retime(dir, args.no_sandbox, &mut run, judged_under, &boards, contest::SavedTimes::default())?;
    }

    let rejudging = Rejudging::between(&saved.run, &run, [&old, &new], |entry| saved.answers(entry))?;
    let mut changes = rejudging.changes();
    let is_undecided = args.contest.is_none() && rejudging.has_untimed_ties();
    if is_undecided {
        changes.push("no speed round for the new ties, so their order is not decided".to_owned());
    }
    let document = rejudging.document();
    let moves = rejudging.json();
    let changed_boards = rejudging.changed_boards();
    run.former_places = rejudging.former_places();
    run.contest.as_mut().expect("the new run was given a contest").revisions.push(Revision {
        created: run.created.clone(),
        changes: if changes.is_empty() { vec!["no change of settings".to_owned()] } else { changes },
        reason: args.reason.clone().unwrap_or_default(),
        previous_sha256: saved.sha256.clone(),
        previous_rules: saved.run.rules,
        changed_boards,
    });
    if let Some(folder) = &folder {
        saved.copy_answers(folder)?;
        results::store_boards(folder, &boards)?;
        results::save(&run, folder)?;
        if args.reason.is_none() {
            terminal::warn("the new run says that no reason was given; give one with --reason");
        }
    }
    if args.output.json {
        let mut value = pages::json(&run);
        value["moves"] = moves;
        terminal::print_json(&value)?;
    } else {
        terminal::print(document.terminal())?;
    }
    Ok(if is_undecided { Outcome::Undecided } else { Outcome::Done })
}

fn new_terms(args: &Args, before: &Contest, boards: u64) -> Result<Contest> {
    let mut after = before.clone();
    after.scoring = args.scoring.unwrap_or(before.scoring);
    after.tiebreak = args.tiebreak.unwrap_or(before.tiebreak);
    after.secret &= !args.reveal;
    after.public_copy_of = None;
    for lines in &args.unscored {
        let (last, run) = (*lines.end(), args.run.display());
        ensure!(last <= boards, "{run} has no line {last}; give --unscored lines from 1 to {boards}");
        after.unscored.extend(lines.clone());
    }
    after.unscored.sort_unstable();
    after.unscored.dedup();
    ensure!((after.unscored.len() as u64) < boards, "that leaves no line to score; name fewer with --unscored");
    Ok(after)
}

/// The machine, the tools and the method stay those that took the saved times.
fn new_run(old: &Record, rules: Rules, contest: Contest) -> Record {
    let mut run =
        Record { command: Command::Rejudge, created: provenance::now(), rules, contest: Some(contest), ..old.clone() };
    // Solvers and firmware were measured under the old rules, and say nothing about others.
    if rules != old.rules {
        run.bench = None;
        run.avr = None;
    }
    run
}
