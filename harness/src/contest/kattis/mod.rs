//! Writes a contest as a Kattis problem package, in the legacy format that Kattis and DOMjudge both take.
//!
//! `problem_statement/` is LaTeX for Kattis. `problem.html` and `.timelimit` are for DOMjudge. `submissions/` has the C
//! starter as a whole program, and one that calls every board valid.

mod statement;

use anyhow::Result;
use boardjudge_datasets::{Dataset, Recipe, answers};
use boardjudge_reports::record::Tally;
use boardjudge_solvers::Verdict;
use itertools::Itertools;

use super::{Settings, kit};
use crate::input::Boards;
use boardjudge_base::provenance;
use statement::Statement;

/// The statement prints the sample in full.
const SAMPLE_BOARDS: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grading {
    /// The contest's points, for Kattis alone. DOMjudge reads no score, and would accept any answer.
    Scoring,
    /// Accepted only if every answer is right.
    PassFail,
}

/// Each file of the package, with its path.
pub(crate) fn package(settings: &Settings, secret: &Dataset, grading: Grading) -> Result<Vec<(String, Vec<u8>)>> {
    let recipe = Recipe { generator: settings.recipe.generator, count: SAMPLE_BOARDS, ..Recipe::default() };
    let sample = Boards::generate(&recipe, settings.seed_for("samples"), settings.rules)?.dataset;
    let lines = secret.len().max(sample.len());
    let longest = secret.iter().chain(sample.iter()).map(<[u8]>::len).max().unwrap_or_default();

    let statement = Statement::new(settings, grading, lines, longest);

    let scoring = settings.scoring;
    let mut files = Vec::new();
    let mut add = |name: &str, bytes: &[u8]| files.push((name.to_owned(), bytes.to_vec()));
    let mut test_data = format!("input_validator_flags: {lines} {longest}\n");
    for (group, boards) in [("sample", &sample), ("secret", secret)] {
        let key = boards.key(settings.rules);
        let mut rows = Vec::new();
        answers::write_rows(&mut rows, &key)?;
        let input = boards.iter().flat_map(|line| [line, b"\n"]).collect_vec().concat();
        add(&format!("data/{group}/boards.in"), &input);
        add(&format!("data/{group}/boards.ans"), &rows);
        if grading == Grading::PassFail && group == "sample" {
            add("problem.html", statement.html(str::from_utf8(&input)?, str::from_utf8(&rows)?).as_bytes());
        }
        if grading == Grading::Scoring {
            let range = format!("range: 0 {}\n", key.iter().map(|&truth| most_points(settings, truth)).sum::<u64>());
            add(&format!("data/{group}/testdata.yaml"), format!("{range}grader_flags: sum\n").as_bytes());
            if group == "secret" {
                test_data += &format!("{range}on_reject: continue\ngrader_flags: ignore_sample\n");
            }
        }
    }
    add("data/testdata.yaml", test_data.as_bytes());

    let limits = settings.limits;
    // A JSON string is a YAML string.
    let mut problem = format!("name: {}\nuuid: {}\n", serde_json::to_string(&settings.title)?, uuid(secret));
    problem += &match grading {
        Grading::PassFail => "validation: custom\n".to_owned(),
        Grading::Scoring => format!(
            "type: scoring\nvalidation: custom score\nvalidator_flags: {} {} {} {}\n",
            scoring.correct, scoring.check, scoring.false_check, scoring.missed_check
        ),
    };
    problem += &format!("limits:\n  memory: {}\n  output: {}\n", limits.memory_mb, limits.output_mb);
    add("problem.yaml", problem.as_bytes());
    add(".timelimit", format!("{}\n", limits.cpu_seconds.ceil()).as_bytes());
    add("problem_statement/problem.en.tex", statement.latex().as_bytes());
    add("input_validators/lines/lines.c", include_bytes!("../../../kit/kattis/lines.c"));
    add("output_validators/answers/answers.c", include_bytes!("../../../kit/kattis/answers.c"));
    add("submissions/accepted/starter.c", kit::c_program(settings.rules).as_bytes());
    if secret.key(settings.rules).iter().any(|&truth| truth != Verdict::Valid) {
        let verdict = if grading == Grading::Scoring { "partially_accepted" } else { "wrong_answer" };
        add(&format!("submissions/{verdict}/always_valid.c"), include_bytes!("../../../kit/kattis/always_valid.c"));
    }
    Ok(files)
}

fn most_points(settings: &Settings, truth: Verdict) -> u64 {
    let points = |answer| settings.scoring.points(&Tally::of(&[truth], &[Some(answer)]));
    Verdict::ALL.into_iter().map(points).fold(0, u64::max)
}

/// The same boards give the same UUID, so that a second export replaces the first on the host.
fn uuid(boards: &Dataset) -> String {
    let hex = provenance::sha256(format!("kattis {}", boards.sha256()));
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32])
}
