//! The kit's statement, put together from the parts in `kit/statement/` that apply to a contest.
//!
//! A contest that is ranked by grade gets one page, and the details in a second file.

use std::fs;

use boardjudge_base::provenance;
use boardjudge_measure::targets::function::SAMPLE_TIME;
use boardjudge_measure::{CALL_BOARDS, FUNCTION_BOARDS};
use boardjudge_reports::record::{Class, Clock, RankBy, Tiebreak, Weighing};
use boardjudge_reports::text::listed;
use boardjudge_reports::units;
use boardjudge_solvers::{Fault, Rules};
use itertools::Itertools;

use super::Settings;
use super::course_statement as course;
use super::kit::{self, Starters, fill};

pub(crate) const STATEMENT: &str = "STATEMENT.md";
pub(crate) const DETAILS: &str = "JUDGING.md";

/// The built-in languages that run many times slower than C.
const INTERPRETED: [&str; 2] = ["javascript", "python"];
/// Those that come near it.
const MANAGED: [&str; 2] = ["csharp", "java"];

/// Each file's name and text.
pub(super) fn files(settings: &Settings, starters: Starters) -> Vec<(&'static str, String)> {
    let templates = match settings.rank_by {
        RankBy::Points => vec![(STATEMENT, include_str!("../../kit/statement/contest.md"))],
        RankBy::Grade => vec![
            (STATEMENT, include_str!("../../kit/statement/course.md")),
            (DETAILS, include_str!("../../kit/statement/judging.md")),
        ],
    };
    let parts = parts(settings);
    let fields = fields(settings, starters);
    let filled = |template| {
        let text = fill(&fill(template, &parts), &fields);
        text.split("\n\n").map(|block| block.trim_matches('\n')).filter(|block| !block.is_empty()).join("\n\n") + "\n"
    };
    templates.into_iter().map(|(name, template)| (name, filled(template))).collect()
}

/// Whether there is a statement with other rules, points, offer, deadline or grading than the contest now has.
pub(crate) fn is_stale(settings: &Settings) -> bool {
    let written = fs::read_to_string(settings.folder.join(kit::FOLDER).join(STATEMENT));
    let parts = [("This contest has `", terms(settings)), (course::HEADING, course::section(settings))];
    written.is_ok_and(|written| {
        parts.iter().any(|(sign, text)| written.contains(sign) && !written.contains(text.trim_end()))
    })
}

fn terms(settings: &Settings) -> String {
    let scoring = match settings.rank_by {
        RankBy::Points => format!(" and `{}` scoring", settings.scoring),
        RankBy::Grade => String::new(),
    };
    let offered = settings.languages.offered();
    let offer = if offered.is_everything() { String::new() } else { format!(" It takes only {}.", offered.in_words()) };
    format!("This contest has `{}` rules{scoring}.{offer}\n", settings.rules)
}

/// The sections, of which those about an entry that is not offered are empty. A section may hold a later one.
fn parts(settings: &Settings) -> Vec<(&'static str, String)> {
    let offered = settings.languages.offered();
    let has_functions = !settings.languages.functions().is_empty();
    let parts = [
        ("boards", true, include_str!("../../kit/statement/boards.md")),
        ("skeleton", kit::starter_paths(offered).next().is_some(), include_str!("../../kit/statement/skeleton.md")),
        ("function", has_functions, include_str!("../../kit/statement/function.md")),
        ("programs", offered.has_programs(), include_str!("../../kit/statement/programs.md")),
        ("testing", true, include_str!("../../kit/statement/testing.md")),
        ("handing_in", offered.has_host(), include_str!("../../kit/statement/handing-in.md")),
        ("own_commands", offered.has_programs(), include_str!("../../kit/statement/own-commands.md")),
        ("avr", offered.has_avr(), include_str!("../../kit/statement/avr.md")),
    ];
    parts.into_iter().map(|(name, applies, text)| (name, if applies { text } else { "" }.to_owned())).collect()
}

fn fields(settings: &Settings, starters: Starters) -> Vec<(&'static str, String)> {
    let Settings { rules, scoring, limits, .. } = *settings;
    let offered = settings.languages.offered();
    let bullets = |items: Vec<String>| items.iter().map(|item| format!("- {item}")).join("\n");
    let faults = Fault::ALL.into_iter().filter(|&fault| rules.tests(fault));
    let starter = if starters == Starters::Skeletons { "a skeleton to fill in" } else { "a working entry" };
    let counts_false_checks = settings.terms().counts_false_checks(Class::Avr);
    vec![
        ("task", if offered.has_programs() { "a function, or a program," } else { "a function" }.to_owned()),
        ("terms", terms(settings)),
        ("reach", reach(settings)),
        ("faults", bullets(faults.map(|fault| format!("`{fault}`: {}", meaning(fault, rules))).collect())),
        ("correct", scoring.correct.to_string()),
        ("check", scoring.check.to_string()),
        ("false_check", scoring.false_check.to_string()),
        ("missed_check", scoring.missed_check.to_string()),
        ("ties", ties(settings)),
        ("timing", timing(settings)),
        ("functions", bullets(settings.languages.functions())),
        ("cores", settings.cores.map_or("every core".to_owned(), |cores| units::counted(cores as u64, "core"))),
        ("wall_seconds", limits.wall_seconds.to_string()),
        ("cpu_seconds", limits.cpu_seconds.to_string()),
        ("memory_mb", limits.memory_mb.to_string()),
        ("output_mb", limits.output_mb.to_string()),
        ("processes", limits.processes.to_string()),
        ("cycle_budget", settings.cycle_budget.to_string()),
        ("avr_ties", if counts_false_checks { ", then by fewer false checks," } else { "" }.to_owned()),
        ("mcu", settings.mcu.to_string()),
        ("cpu", provenance::machine().cpu),
        ("instructions", provenance::vector_instructions().join("`, `")),
        ("languages", bullets(settings.languages.described())),
        ("starter", starter.to_owned()),
        ("skeletons", kit::starter_paths(offered).map(|path| format!("`{path}`")).join(", ")),
        ("entry", kit::first_entry(offered)),
        ("tests", kit::test_files(offered).map(|(name, _)| format!("`{name}`")).join(" or ")),
        ("course", course::section(settings)),
        ("title", settings.title.clone()),
    ]
}

/// What the choice of a kind of entry or of a language costs. It comes first, since entrants choose before they read on.
fn reach(settings: &Settings) -> String {
    let offered = settings.languages.offered();
    let scheme = &settings.course.grading;
    let is_speed_graded = settings.states_grading && scheme.most() > scheme.correctness;
    let cap = format!("{} of the {} marks", scheme.correctness, scheme.most());
    let mut sentences = Vec::new();
    if offered.has_programs() && settings.speed.clock == Clock::Function {
        if is_speed_graded {
            sentences.push(format!("**A whole program earns at most {cap}:** only a function earns marks for speed."));
        } else if settings.tiebreak == Tiebreak::Measured {
            sentences.push("A whole program ranks below a function that is as correct, however fast it is.".to_owned());
        }
    }
    let among = |names: [&'static str; 2]| {
        let is_unaided = |name: &&str| offered.has_language(name) && !scheme.allowance.contains_key(*name);
        Some(listed(names.into_iter().filter(is_unaided))).filter(|names| !names.is_empty())
    };
    if is_speed_graded {
        sentences.extend(
            among(INTERPRETED).map(|slow| format!("**In {slow}, expect at most {cap}:** speed is set against C.")),
        );
        sentences.extend(among(MANAGED).map(|slow| format!("In {slow}, full marks for speed are hard to reach.")));
        let aided = scheme.allowance.iter().filter(|(name, _)| offered.has_language(name));
        sentences.extend(aided.map(|(name, divisor)| format!("In {name}, your time is divided by {divisor}.")));
    } else if settings.tiebreak == Tiebreak::Measured {
        sentences.extend(
            among(INTERPRETED)
                .map(|slow| format!("All languages are timed alike, so {slow} will seldom win on speed.")),
        );
    }
    if offered.has_avr() && is_speed_graded {
        sentences.push(format!("Firmware for the AVR earns at most {cap}."));
    }
    sentences.join("\n")
}

fn ties(settings: &Settings) -> String {
    match settings.tiebreak {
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
    }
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
    let for_grades = settings.generates_any_number() && settings.course.grading.weighing == Weighing::ByKind;
    let for_programs = match for_grades && settings.speed.clock == Clock::Process {
        true => format!("{last}, or on more like them if the contest is graded"),
        false => last.clone(),
    };
    let programs = "A whole program is timed from its start to its exit, on <program_boards>. It comes after the function \
                    entries that it ties with.";
    let fields = [
        ("programs", if settings.languages.offered().has_programs() { programs } else { "" }.to_owned()),
        ("function_boards", named.clone().or(more).unwrap_or(last)),
        ("program_boards", named.unwrap_or(for_programs)),
        ("sample_ms", SAMPLE_TIME.as_millis().to_string()),
        ("call_boards", units::count(CALL_BOARDS as u64)),
        ("cpu", provenance::machine().cpu),
    ];
    match settings.speed.clock {
        Clock::Function => fill(include_str!("../../kit/statement/function-clock.md"), &fields),
        _ => fill(include_str!("../../kit/statement/process-clock.md"), &fields),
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
