//! The supported library items, used from outside with their signatures. `docs/library.md` lists them.

use std::error::Error;

use boardjudge_avr_bench::workload::{Boards, Interface, Reply, Request};
use boardjudge_avr_bench::{Call, Chip, Failure, Firmware, Measurement, RunConfig, Testbench, Workload};
use boardjudge_datasets::{Dataset, Recipe, generate};
use boardjudge_reports::pages;
use boardjudge_reports::record::Record;
use boardjudge_solvers::{Rules, Solver, Verdict, by_name, conformance, reference, verdict};

type Outcome = Result<(), Box<dyn Error>>;

/// Knows nothing of `impossible-check` but what the library gives it.
struct Mine;

impl Solver for Mine {
    fn name(&self) -> &str {
        "mine"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        for (line, verdict) in lines.iter().zip(&mut *verdicts) {
            *verdict = reference::verdict(line, Rules { impossible_check: false, ..rules });
        }
        reference::reject_impossible_checks(rules, lines, verdicts);
    }
}

/// Calls `twice` once, with the number 21.
struct Twice;

impl Workload for Twice {
    type Answer = u8;

    fn interface(&self) -> Interface {
        Interface { function: "twice", input_bytes: 1, reports: false, budget: 1000, batch: 1, stops_at_fault: true }
    }

    fn items(&self) -> usize {
        1
    }

    fn request(&self, _: usize) -> Request {
        Request { input: vec![0], number: 21 }
    }

    fn answer(&self, _: usize, reply: Reply) -> u8 {
        reply.value
    }
}

#[test]
fn one_board_needs_no_solver() {
    let fools_mate = b"rnb.kbnrpppp.ppp............p.........Pq.....P..PPPPP..PRNBQKBNR";
    assert_eq!(verdict(fools_mate, Rules::STANDARD), Verdict::Check);
}

#[test]
fn a_solver_of_ones_own_conforms() -> Outcome {
    conformance::check(&Mine)?;
    let boards: Vec<Vec<u8>> = conformance::played_boards(1_u64, 10_usize);
    let lines: Vec<&[u8]> = boards.iter().map(Vec::as_slice).collect();
    for rules in [Rules::LITERAL, Rules::CHALLENGE, Rules::STRICT, Rules::STANDARD] {
        let verdicts: Vec<Verdict> = Mine.verdicts(rules, &lines);
        assert_eq!(verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Valid | Verdict::Check)).count(), 10);
    }
    Ok(())
}

#[test]
fn a_built_in_solver_agrees_with_a_generated_key() -> Outcome {
    let recipe = Recipe { count: 100, ..Recipe::default() };
    let dataset = generate(&recipe, 7, Rules::CHALLENGE)?;
    let verdicts = by_name("simd")?.verdicts(Rules::CHALLENGE, &dataset.lines());
    assert_eq!(verdicts, dataset.key(Rules::CHALLENGE));
    let lines: Vec<&[u8]> = Dataset::lines(&dataset);
    let key: Vec<Verdict> = Dataset::key(&dataset, Rules::STRICT);
    assert_eq!([lines.len(), key.len()], [100; 2]);
    Ok(())
}

#[test]
fn a_record_gives_its_leaderboard() -> Outcome {
    let text = std::fs::read_to_string("../reports/tests/fixtures/format-2/run.json")?;
    let record = Record::from_json(&text)?;
    let winner = &pages::json(&record)["leaderboard"][0];
    assert_eq!(winner["rank"], 1);
    let tables: String = pages::terminal(&record);
    assert!(tables.contains(serde_json::Value::as_str(&winner["entry"]).unwrap()));
    Ok(())
}

#[test]
fn firmware_is_measured_on_boards() -> Outcome {
    let source = "char validate(const char *line, unsigned char length) { return length == 64 ? 'V' : 'I'; }";
    let firmware = Firmware::from_sources(&[("mine.c", source)]);
    let config = RunConfig::new(&firmware, Chip::default(), Rules::CHALLENGE);
    let measurement = Testbench::open()?.measure(&config, &Boards(&[b"too short"]))?;
    let calls = measurement.into_calls().expect("the firmware builds and returns");
    assert_eq!(calls[0].answer, Some(Verdict::Invalid));
    assert!(calls[0].cycles < 20);
    Ok(())
}

#[test]
fn firmware_is_measured_on_a_workload_of_ones_own() -> Outcome {
    let firmware = Firmware::from_sources(&[("twice.c", "char twice(const char *in, char n) { return 2 * n; }")]);
    let testbench = Testbench::open()?;
    for chip in [Chip::Atmega328p, Chip::Atmega1280, Chip::Atmega2560] {
        let measurement = Testbench::measure(&testbench, &RunConfig::new(&firmware, chip, Rules::CHALLENGE), &Twice)?;
        let calls: Result<Vec<Call<u8>>, Failure> = Measurement::into_calls(measurement);
        assert_eq!(calls.unwrap()[0].answer, 42);
    }
    Ok(())
}

#[test]
fn every_example_and_item_of_the_page_is_used_here() {
    let page = std::fs::read_to_string("../docs/library.md").unwrap();
    let tests = include_str!("library.rs");
    let examples = page.split("```").filter_map(|block| block.strip_prefix("rust\n")).flat_map(str::lines);
    for line in examples.filter(|line| !line.starts_with("use ")) {
        assert!(tests.contains(line), "{line}");
    }
    let items: Vec<&str> = page.lines().filter_map(|row| row.strip_prefix("| `")?.split(['`', '(']).next()).collect();
    assert!(items.len() >= 23, "{items:?}");
    for item in items {
        let without_module = item.trim_start_matches("record::").trim_start_matches("workload::");
        assert!(tests.contains(without_module), "{item}");
    }
}
