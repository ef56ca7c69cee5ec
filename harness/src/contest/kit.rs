//! What `init` writes: the contest file, and the kit that contestants get.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use boardjudge_datasets::{Recipe, answers};
use boardjudge_reports::record::Scoring;
use boardjudge_solvers::Rules;

use super::{Settings, statement};
use crate::input::Boards;
use boardjudge_entry::function::DRIVERS;
use boardjudge_entry::{Kind, MAKEFILE, Offered, STARTERS, Starter, TESTS};
use boardjudge_entry::{c_starter, with_switches};
use boardjudge_store::output::RunFolder;

pub(crate) const FOLDER: &str = "kit";
/// The organiser's own folder of complete solutions, beside the kit.
pub(crate) const SOLUTIONS: &str = "solutions";
const SAMPLE_BOARDS: u64 = 1000;

/// What a new contest is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Contest(Scoring),
    Course,
}

pub(crate) fn contest_file(seed: u64, rules: Rules, purpose: Purpose) -> String {
    let (choices, scoring) = match purpose {
        Purpose::Contest(scoring) => (include_str!("../../kit/choices-contest.toml"), scoring),
        Purpose::Course => (include_str!("../../kit/choices-course.toml"), Scoring::default()),
    };
    let fields = [
        ("choices", choices.trim_end().to_owned()),
        ("seed", seed.to_string()),
        ("rules", rules.to_string()),
        ("scoring", scoring.to_string()),
    ];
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
        let read = |starter: &Starter| fs::read_to_string(contest.join(FOLDER).join(starter.path)).ok();
        let found: Vec<String> = STARTERS.iter().filter_map(read).collect();
        // The solutions of every release have a switch for each rule, and no skeleton has one.
        let are_solutions = !found.is_empty() && found.iter().all(|source| source.contains("BACK_RANK_PAWN"));
        if are_solutions { Self::Solutions } else { Self::Skeletons }
    }
}

/// Writes the six solutions for the host into `place` in the folder.
pub(crate) fn write_starters(folder: &RunFolder, place: &Path, rules: Rules) -> Result<()> {
    host_starters().try_for_each(|one| folder.write(place.join(one.file_name()), with_switches(one.solution, rules)))
}

fn host_starters() -> impl Iterator<Item = Starter> {
    STARTERS.into_iter().filter(|starter| starter.language != Kind::Firmware.language())
}

/// Writes a complete solution in each language, for the organiser alone.
pub(crate) fn write_solutions(folder: &RunFolder, rules: Rules) -> Result<()> {
    let place = Path::new(SOLUTIONS);
    write_starters(folder, place, rules)?;
    folder.write(place.join("starter-avr.c"), boardjudge_avr_bench::STARTER)
}

/// The C starter and its driver, as one file.
pub(super) fn c_program(rules: Rules) -> String {
    let text = |name: &str| DRIVERS.iter().find(|file| file.0 == name).expect("the kit has it").1;
    [text("boardjudge.h"), &c_starter(rules), text("driver.c")].concat().replace("#include \"boardjudge.h\"\n", "")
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
    let offered = settings.languages.offered();
    for Starter { path, skeleton, solution, .. } in offered_starters(offered) {
        let source = match starters {
            Starters::Skeletons => skeleton.to_owned(),
            Starters::Solutions if path.starts_with("avr/") => solution.to_owned(),
            Starters::Solutions => with_switches(solution, settings.rules),
        };
        folder.write(kit.join(path), source)?;
    }
    for (name, source) in DRIVERS.into_iter().filter(|(name, _)| needs_driver(offered, name)) {
        folder.write(kit.join(if name.ends_with(".h") { "" } else { "drivers" }).join(name), source)?;
    }
    test_files(offered).try_for_each(|(name, source)| folder.write(kit.join(name), source))?;
    folder.write(kit.join("Makefile"), makefile(offered, settings.rules))?;
    folder.write(kit.join(super::kit_terms::KIT_FILE), super::kit_terms::content(settings))?;
    statement::files(settings, starters).into_iter().try_for_each(|(name, text)| folder.write(kit.join(name), text))
}

fn makefile(offered: &Offered, rules: Rules) -> String {
    let avr_rules = if offered.has_avr() { boardjudge_avr_bench::rule_macros(rules).join(" ") } else { String::new() };
    fill(MAKEFILE, &[("entry", first_entry(offered)), ("avr_rules", avr_rules)])
}

fn offered_starters(offered: &Offered) -> impl Iterator<Item = Starter> {
    let is_offered =
        |name| if name == Kind::Firmware.language() { offered.has_avr() } else { offered.has_language(name) };
    STARTERS.into_iter().filter(move |starter| is_offered(starter.language))
}

/// Where the kit has its starters.
pub(super) fn starter_paths(offered: &Offered) -> impl Iterator<Item = &'static str> {
    offered_starters(offered).map(|starter| starter.path)
}

/// The file that the Makefile and the statement take as their example.
pub(super) fn first_entry(offered: &Offered) -> String {
    starter_paths(offered).next().unwrap_or("mine").to_owned()
}

/// The test in C also marks the answers of other languages, so every kit has it.
pub(super) fn test_files(offered: &Offered) -> impl Iterator<Item = (&'static str, &'static str)> {
    TESTS.into_iter().filter(|(name, _)| !name.ends_with(".rs") || offered.has_language("rust"))
}

fn needs_driver(offered: &Offered, name: &str) -> bool {
    let languages: &[&str] = match name.rsplit('.').next() {
        _ if name.contains('/') => &[],
        Some("c") => &["c", "cpp"],
        Some("cs") => &["csharp"],
        Some("java") => &["java"],
        Some("py") => &["python"],
        Some("rs") => &["rust"],
        _ => return true,
    };
    languages.iter().any(|language| offered.has_language(language))
}

pub(super) fn fill(template: &str, fields: &[(&str, String)]) -> String {
    fields.iter().fold(template.to_owned(), |text, (name, value)| text.replace(&format!("<{name}>"), value))
}
