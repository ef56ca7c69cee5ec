//! What `init` writes: the contest file, and the kit that contestants get.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use boardjudge_datasets::{Recipe, answers};
use boardjudge_reports::record::{Class, Clock, Scoring, Tiebreak};
use boardjudge_reports::units;
use boardjudge_solvers::{Fault, Rules};

use super::Settings;
use crate::course::statement as course;
use crate::input::Boards;
use boardjudge_base::provenance;
use boardjudge_entry::function::DRIVERS;
use boardjudge_entry::{SKELETONS, STARTERS};
use boardjudge_measure::targets::function::SAMPLE_TIME;
use boardjudge_measure::{CALL_BOARDS, FUNCTION_BOARDS};
use boardjudge_store::output::RunFolder;

pub(crate) const FOLDER: &str = "kit";
/// The organiser's own folder of complete solutions, beside the kit.
pub(crate) const SOLUTIONS: &str = "solutions";
const STATEMENT: &str = "STATEMENT.md";
const SAMPLE_BOARDS: u64 = 1000;

pub(crate) fn contest_file(seed: u64, rules: Rules, scoring: Scoring) -> String {
    let fields = [("seed", seed.to_string()), ("rules", rules.to_string()), ("scoring", scoring.to_string())];
    fill(include_str!("../../kit/contest.toml"), &fields)
}

/// What the kit's `starters/` and `avr/` hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Starters {
    Solutions,
    Skeletons,
}

impl Starters {
    /// What a contest's kit has now. It is skeletons in case of doubt, so that solutions are never handed out unasked.
    pub(crate) fn of(contest: &Path) -> Self {
        let folder = contest.join(FOLDER).join("starters");
        let found: Vec<_> =
            STARTERS.iter().filter_map(|(name, _)| fs::read_to_string(folder.join(name)).ok()).collect();
        // The solutions of every release have a switch for each rule, and no skeleton has one.
        let are_solutions = !found.is_empty() && found.iter().all(|source| source.contains("BACK_RANK_PAWN"));
        if are_solutions { Self::Solutions } else { Self::Skeletons }
    }
}

/// Writes the six starters into `place` in the folder.
pub(crate) fn write_starters(folder: &RunFolder, place: &Path, rules: Rules) -> Result<()> {
    STARTERS.into_iter().try_for_each(|(name, source)| folder.write(place.join(name), with_switches(source, rules)))
}

/// Writes a complete solution in each language, for the organiser alone.
pub(crate) fn write_solutions(folder: &RunFolder, rules: Rules) -> Result<()> {
    let place = Path::new(SOLUTIONS);
    write_starters(folder, place, rules)?;
    folder.write(place.join("starter-avr.c"), boardjudge_avr_bench::STARTER)
}

/// The C starter and its driver, as one file.
pub(super) fn c_program(rules: Rules) -> String {
    let text = |name: &str| DRIVERS.iter().chain(&STARTERS).find(|file| file.0 == name).expect("the kit has it").1;
    [text("boardjudge.h"), &with_switches(text("starter-c.c"), rules), text("driver.c")]
        .concat()
        .replace("#include \"boardjudge.h\"\n", "")
}

/// A starter with its switches set to these rules.
fn with_switches(source: &str, rules: Rules) -> String {
    let mut lines: Vec<String> = source.lines().map(|line| format!("{line}\n")).collect();
    for (switch, on) in rules.switches() {
        let constant = switch.to_uppercase().replace('-', "_");
        let line = lines.iter_mut().find(|line| line.contains(&constant)).expect("each starter has each switch");
        let spellings = [["false", "true"], ["False", "True"]];
        *line = spellings
            .iter()
            .fold(line.clone(), |line, words| line.replace(words[usize::from(!on)], words[usize::from(on)]));
    }
    lines.concat()
}

/// The samples come from a seed of their own and never from the contest's file, so they give nothing away.
pub(crate) fn write(folder: &RunFolder, settings: &Settings, starters: Starters) -> Result<()> {
    let kit = Path::new(FOLDER);
    let Recipe { generator, any_bytes, .. } = settings.recipe;
    let recipe = Recipe { generator, count: SAMPLE_BOARDS, any_bytes, ..Recipe::default() };
    let samples = Boards::generate(&recipe, settings.seed_for("samples"), settings.rules)?.dataset;
    let mut key = Vec::new();
    answers::write(&mut key, Duration::ZERO, &samples.key(settings.rules))?;
    folder.write(kit.join("boards.txt"), samples.crlf())?;
    folder.write(kit.join("answers.txt"), key)?;
    if starters == Starters::Skeletons {
        SKELETONS.into_iter().try_for_each(|(name, source)| folder.write(kit.join(name), source))?;
    } else {
        write_starters(folder, &kit.join("starters"), settings.rules)?;
        folder.write(kit.join("avr/starter-avr.c"), boardjudge_avr_bench::STARTER)?;
    }
    for (name, source) in DRIVERS.into_iter().filter(|(name, _)| !name.contains('/')) {
        folder.write(kit.join(if name.ends_with(".h") { "" } else { "drivers" }).join(name), source)?;
    }
    folder.write(kit.join(super::kit_terms::KIT_FILE), super::kit_terms::content(settings))?;
    folder.write(kit.join(STATEMENT), statement(settings, starters))
}

/// Whether there is a kit that states other rules, points, deadline or grading than the contest now has.
pub(crate) fn is_stale(settings: &Settings) -> bool {
    let written = fs::read_to_string(settings.folder.join(FOLDER).join(STATEMENT));
    let course = course::section(&settings.course, settings.speed.clock);
    let parts = [("rules and", terms(settings)), (course::HEADING, course)];
    written.is_ok_and(|written| parts.iter().any(|(sign, text)| written.contains(sign) && !written.contains(text)))
}

fn terms(settings: &Settings) -> String {
    format!("`{}` rules and `{}` scoring", settings.rules, settings.scoring)
}

fn statement(settings: &Settings, starters: Starters) -> String {
    let (rules, scoring, limits) = (settings.rules, settings.scoring, settings.limits);
    let bullets = |items: Vec<String>| items.iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n");
    let faults = Fault::ALL.into_iter().filter(|&fault| rules.tests(fault));
    let ties = match settings.tiebreak {
        Tiebreak::Measured => format!(
            "Equal points are split by fewer false checks, and then by a speed round. An entry loses one place for each \
             entry that is surely more than {}% faster. One that fails a timed run, or answers worse in one, has no time \
             and comes after those that it ties with.\n\n{}",
            settings.speed.margin_percent,
            timing(settings)
        ),
        Tiebreak::Claimed => "Equal points are split by the time on your time line.".to_owned(),
        Tiebreak::FalseChecksThenClaimed => {
            "Equal points are split by fewer false checks, and then by the time on your time line.".to_owned()
        }
    };
    let fields = [
        ("terms", terms(settings)),
        ("faults", bullets(faults.map(|fault| format!("`{fault}`: {}", meaning(fault, rules))).collect())),
        ("correct", scoring.correct.to_string()),
        ("check", scoring.check.to_string()),
        ("false_check", scoring.false_check.to_string()),
        ("missed_check", scoring.missed_check.to_string()),
        ("ties", ties.trim_end().to_owned()),
        ("functions", bullets(settings.languages.functions())),
        ("cores", settings.cores.map_or("every core".to_owned(), |cores| units::counted(cores as u64, "core"))),
        ("wall_seconds", limits.wall_seconds.to_string()),
        ("cpu_seconds", limits.cpu_seconds.to_string()),
        ("memory_mb", limits.memory_mb.to_string()),
        ("output_mb", limits.output_mb.to_string()),
        ("processes", limits.processes.to_string()),
        ("cycle_budget", settings.cycle_budget.to_string()),
        (
            "avr_ties",
            if settings.terms().counts_false_checks(Class::Avr) { ", then by fewer false checks," } else { "" }
                .to_owned(),
        ),
        ("mcu", settings.mcu.to_string()),
        ("cpu", provenance::machine().cpu),
        ("instructions", provenance::vector_instructions().join("`, `")),
        ("languages", bullets(settings.languages.described())),
        (
            "starter",
            if starters == Starters::Skeletons { "a skeleton to fill in" } else { "a working entry" }.to_owned(),
        ),
        ("course", course::section(&settings.course, settings.speed.clock)),
        ("title", settings.title.clone()),
    ];
    fill(include_str!("../../kit/STATEMENT.md"), &fields)
}

/// What the speed round times, on which boards, and where.
fn timing(settings: &Settings) -> String {
    let boards = |count| units::counted(count, "board");
    let named = match (&settings.speed.dataset, settings.speed.count) {
        (Some(_), _) => Some("a hidden file of boards".to_owned()),
        (None, count) => count.map(|count| format!("{} like the final ones", boards(count))),
    };
    let last = match settings.dataset {
        Some(_) => "the final boards".to_owned(),
        None => format!("the final {}", boards(settings.recipe.count)),
    };
    let more = settings.generates_any_number() && settings.recipe.count < FUNCTION_BOARDS;
    let more = more.then(|| format!("{} like the final ones", boards(FUNCTION_BOARDS)));
    let fields = [
        ("function_boards", named.clone().or(more).unwrap_or(last.clone())),
        ("program_boards", named.unwrap_or(last)),
        ("sample_ms", SAMPLE_TIME.as_millis().to_string()),
        ("call_boards", units::count(CALL_BOARDS as u64)),
        ("cpu", provenance::machine().cpu),
    ];
    match settings.speed.clock {
        Clock::Function => fill(include_str!("../../kit/function-clock.md"), &fields),
        _ => fill(include_str!("../../kit/process-clock.md"), &fields),
    }
}

pub(super) fn meaning(fault: Fault, rules: Rules) -> &'static str {
    match fault {
        Fault::Length => "the line is not 64 bytes long. An empty line is a board too, and is `I`.",
        Fault::Character => "a byte is none of `KQRBNPkqrbnp.`.",
        Fault::Kings => "a side has no king, or more than one.",
        Fault::Material if rules.promotion => {
            "a side's pawns and promoted pieces come to more than 8. Promoted are its queens beyond one, its rooks \
             and knights beyond two, and its bishops beyond one on each colour of square."
        }
        Fault::Material => "a side has more than 8 pawns, 1 queen, 2 rooks, 2 bishops or 2 knights.",
        Fault::Bishops => "two bishops of one side stand on squares of one colour.",
        Fault::AdjacentKings => "the kings touch, also corner to corner.",
        Fault::BackRankPawn => "a pawn stands on rank 1 or rank 8.",
        Fault::BothInCheck => "both kings are attacked.",
        Fault::ImpossibleCheck => {
            "no last move can have given the check. There must be an earlier board, with none of the faults above and \
             with that king not attacked, from which one legal move leads here. Captures, double pushes, en passant \
             and castling count, and promotion does if extra pieces are allowed above."
        }
    }
}

pub(super) fn fill(template: &str, fields: &[(&str, String)]) -> String {
    fields.iter().fold(template.to_owned(), |text, (name, value)| text.replace(&format!("<{name}>"), value))
}
