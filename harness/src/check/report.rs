//! The result of a check: a row for each test, and the problems that the tests found.

use boardjudge_datasets::Dataset;
use boardjudge_reports::document::{Cell, Column, Table};
use boardjudge_reports::text::visible;
use boardjudge_reports::units;
use boardjudge_solvers::Rules;
use itertools::Itertools;
use serde::Serialize;

use super::prediction::Prediction;
use boardjudge_entry::{Built, Failure};
use boardjudge_reports::record::Build;
use boardjudge_search::Line;
use boardjudge_search::case::Symptom;
use boardjudge_search::examine::{Finding, Tried};
use boardjudge_search::validator::Reply;
use boardjudge_search::words::Problem;

const SANITIZERS: &str = "address and undefined-behaviour sanitizers";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Passed,
    Failed,
    Skipped,
}

#[derive(Serialize)]
pub(super) struct Test {
    pub(super) name: &'static str,
    pub(super) status: State,
    /// Whether it runs in full on any machine. Only those tests count for a grade.
    pub(super) required: bool,
    pub(super) boards: usize,
    wrong: usize,
    /// Why it was skipped, or how far it got.
    pub(super) note: String,
    /// The indices of its problems.
    pub(super) problems: Vec<usize>,
}

impl Test {
    fn new(name: &'static str, status: State) -> Self {
        Self { name, status, required: true, boards: 0, wrong: 0, note: String::new(), problems: Vec::new() }
    }
}

#[derive(Serialize)]
pub(crate) struct Report {
    format: u32,
    pub(super) entry: String,
    rules: String,
    seed: u64,
    /// Whether this program and each of its rivals passed.
    pub(crate) passed: bool,
    /// The program that would be judged.
    build: Option<Build>,
    notes: Vec<String>,
    pub(super) tests: Vec<Test>,
    pub(super) problems: Vec<Problem>,
    /// The entry's other solutions.
    pub(super) rivals: Vec<Report>,
    /// The grade of the program that would be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prediction: Option<Prediction>,
    #[serde(skip)]
    switches: Rules,
    /// Whether a run hung, after which no further test is worth its time.
    #[serde(skip)]
    pub(super) hangs: bool,
}

impl Report {
    pub(super) fn new(entry: &str, rules: Rules, seed: u64) -> Self {
        Self {
            format: 1,
            entry: visible(entry),
            rules: rules.to_string(),
            seed,
            passed: true,
            build: None,
            notes: Vec::new(),
            tests: Vec::new(),
            problems: Vec::new(),
            rivals: Vec::new(),
            prediction: None,
            switches: rules,
            hangs: false,
        }
    }

    pub(super) fn set_build(&mut self, built: &Built) {
        self.build = Some(built.build.clone());
        self.notes.clone_from(&built.notes);
    }

    pub(super) fn add_rival(&mut self, rival: Self) {
        self.passed &= rival.passed;
        self.rivals.push(rival);
    }

    fn add(&mut self, test: Test) {
        self.passed &= test.status != State::Failed;
        self.tests.push(test);
    }

    fn add_problem(&mut self, problem: Problem) -> usize {
        self.problems.push(problem);
        self.problems.len() - 1
    }

    pub(super) fn not_built(mut self, failure: &Failure) -> Self {
        let log = format!("{}\n{}", failure.reason, failure.log);
        let problems = vec![self.add_problem(Problem::general("It does not build".to_owned(), &log))];
        self.add(Test { problems, ..Test::new("build", State::Failed) });
        self
    }

    pub(super) fn add_suites(&mut self, (suites, findings): (Vec<Tried>, Vec<Finding>)) {
        self.problems.extend(findings.iter().map(|finding| Problem::of(finding, self.switches)));
        for Tried { name, is_required, size, tally } in suites {
            let is_its = |finding: &Finding| finding.symptoms.iter().any(|symptom| tally.symptoms.contains(symptom));
            let (status, note) = match size {
                _ if !tally.symptoms.is_empty() => (State::Failed, String::new()),
                Some(size) if is_required && tally.cases < size => {
                    (State::Skipped, "not run after the hang".to_owned())
                }
                _ if tally.cases == 0 => (State::Skipped, "no time was left".to_owned()),
                Some(size) if tally.cases < size => {
                    (State::Passed, format!("{} of its cases", units::share(tally.cases as u64, size as u64)))
                }
                _ => (State::Passed, String::new()),
            };
            let problems = findings.iter().positions(is_its).collect();
            self.add(Test {
                name,
                status,
                required: is_required,
                boards: tally.boards,
                wrong: tally.wrong,
                note,
                problems,
            });
        }
    }

    /// Wrong answers that the usual build gave too do not count against this test.
    pub(super) fn add_sanitized(&mut self, (suites, findings): (Vec<Tried>, Vec<Finding>)) {
        let mut test = Test::new(SANITIZERS, if findings.is_empty() { State::Passed } else { State::Failed });
        test.required = false;
        test.boards = suites.iter().map(|suite| suite.tally.boards).sum();
        for finding in &findings {
            let mut problem = Problem::of(finding, self.switches);
            problem.title += " under the sanitizers";
            test.problems.push(self.add_problem(problem));
        }
        self.add(test);
    }

    pub(super) fn skip_sanitizers(&mut self, reason: String) {
        self.add(Test { note: visible(&reason), required: false, ..Test::new(SANITIZERS, State::Skipped) });
    }

    /// Adds a run as the judge will make it.
    pub(super) fn add_trial(&mut self, lines: &[Line], reply: &Reply) {
        let is_wrong = |(at, line): &(usize, &Line)| Symptom::of(line, reply.answer(*at), self.switches).is_some();
        let wrong = lines.iter().enumerate().filter(is_wrong).count();
        let mut test =
            Test { boards: lines.len(), wrong, ..Test::new("a run under the contest's limits", State::Failed) };
        let title = format!("It fails on {} under the contest's limits", units::counted(lines.len() as u64, "board"));
        match &reply.failure {
            Some(Failure { reason, log, .. }) => {
                test.problems.push(self.add_problem(Problem::general(title, &format!("{reason}\n{log}"))));
            }
            None if wrong == 0 => (test.status, test.note) = (State::Passed, units::duration(reply.seconds * 1e9)),
            None if self.problems.is_empty() => {
                let text = format!("It gave {}.", units::counted(wrong as u64, "wrong answer"));
                test.problems.push(self.add_problem(Problem::general(title, &text)));
            }
            None => test.problems.extend(0..self.problems.len()),
        }
        self.add(test);
    }

    /// The result in a sentence for each program.
    pub(super) fn conclusion(&self) -> String {
        match self.build.as_ref().filter(|_| !self.rivals.is_empty()) {
            None => self.verdict(&self.entry),
            Some(build) => {
                let (entry, program) = (&self.entry, visible(&build.program));
                let heading =
                    format!("{entry} holds {} solutions, and {program} would be judged.", self.rivals.len() + 1);
                let others = self.rivals.iter().map(|rival| rival.verdict(&rival.entry));
                [heading, self.verdict(&program)].into_iter().chain(others).join("\n")
            }
        }
    }

    fn verdict(&self, name: &str) -> String {
        let boards = units::counted(self.tests.iter().map(|test| test.boards as u64).sum(), "board");
        let rules = &self.rules;
        if self.tests.iter().all(|test| test.status != State::Failed) {
            format!("{name} passes: every answer was right on {boards}, under the {rules} rules.")
        } else {
            format!(
                "{name} fails, with {} under the {rules} rules.",
                units::counted(self.problems.len() as u64, "problem")
            )
        }
    }

    /// These problems, each under its number.
    pub(super) fn describe(&self, problems: impl IntoIterator<Item = usize>) -> String {
        let describe = |at: usize| format!("{}. {}\n\n{}\n", at + 1, self.problems[at].title, self.problems[at].text);
        problems.into_iter().map(describe).join("\n")
    }

    pub(crate) fn terminal(&self) -> String {
        let details = [self].into_iter().chain(&self.rivals).map(Self::details);
        [self.conclusion() + "\n"].into_iter().chain(details).chain(self.grade_in_words()).join("\n")
    }

    pub(super) fn grade_in_words(&self) -> Option<String> {
        let prediction = self.prediction.as_ref()?;
        let has_failed = self.tests.iter().any(|test| test.status == State::Failed);
        let caution = "\nThe required tests do not show the problems above, but the final boards may: mend them.";
        let is_unseen = has_failed && prediction.correctness == prediction.max_correctness;
        Some(format!("{}{}\n", prediction.text, if is_unseen { caution } else { "" }))
    }

    /// Which program was tested, its tests and its problems.
    fn details(&self) -> String {
        let program = self.build.as_ref().map_or(&self.entry, |build| &build.program);
        let command = self.build.as_ref().and_then(Build::command).map(|command| format!(", built with {command}"));
        let tested = format!("Tested {program}{}.", command.unwrap_or_default());
        let notes = self.notes.iter().map(|note| format!("Note: {note}."));
        let heading: String = [tested].into_iter().chain(notes).map(|line| visible(&line) + "\n").collect();
        let mut table =
            Table::new([Column::text("Test"), Column::number("Boards"), Column::number("Wrong"), "Result".into()]);
        for test in &self.tests {
            let result = match test.status {
                State::Passed => Cell::text("passed").note(&test.note),
                State::Skipped => Cell::text("skipped").note(&test.note),
                State::Failed => Cell::text("FAILED").note(test.problems.iter().map(|at| at + 1).join(", ")),
            };
            table.row([Cell::text(test.name), Cell::count(test.boards as u64), Cell::count(test.wrong as u64), result]);
        }
        let parts = [heading, table.terminal(), self.describe(0..self.problems.len())];
        parts.iter().filter(|part| !part.is_empty()).join("\n")
    }

    /// The lines of every problem.
    pub(crate) fn failing_boards(&self) -> Dataset {
        let problems = [self].into_iter().chain(&self.rivals).flat_map(|report| &report.problems);
        Dataset::from_lines(problems.flat_map(|problem| &problem.lines))
    }
}
