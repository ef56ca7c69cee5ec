//! Writes a check's report as JUnit XML, and as the `results.json` of a Gradescope autograder.

use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::report::{Report, State, Test};

impl Report {
    pub(crate) fn junit(&self) -> String {
        let suites: String = [self].into_iter().chain(&self.rivals).map(Self::junit_suite).collect();
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n")
    }

    fn junit_suite(&self) -> String {
        let entry = escape(&self.entry);
        let case = |test: &Test| {
            let inside = match test.status {
                State::Passed => String::new(),
                State::Skipped => format!(r#"<skipped message="{}"/>"#, escape(&test.note)),
                State::Failed => {
                    let title = test.problems.first().map_or("", |&at| &self.problems[at].title);
                    let text = self.describe(test.problems.iter().copied());
                    format!(r#"<failure message="{}">{}</failure>"#, escape(title), escape(text))
                }
            };
            format!("    <testcase classname=\"{entry}\" name=\"{}\">{inside}</testcase>\n", escape(test.name))
        };
        let count = |state| self.tests.iter().filter(|test| test.status == state).count();
        let (tests, failures, skipped) = (self.tests.len(), count(State::Failed), count(State::Skipped));
        let cases: String = self.tests.iter().map(case).collect();
        format!(
            "  <testsuite name=\"{entry}\" tests=\"{tests}\" \
             failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\">\n{cases}  </testsuite>\n"
        )
    }

    /// Each required test has an equal share of the points. The others have one share together, so that a score does not
    /// depend on how many of them a slow machine got to.
    pub(crate) fn gradescope(&self, points: f64) -> Value {
        let (required, others): (Vec<&Test>, Vec<&Test>) = self.tests.iter().partition(|test| test.required);
        let mut rows: Vec<_> =
            required.iter().map(|&test| (test.name, test.status == State::Passed, vec![test])).collect();
        if !others.is_empty() {
            let finished = required.iter().all(|test| test.status != State::Skipped);
            rows.push(("seeded search", finished && others.iter().all(|test| test.status != State::Failed), others));
        }
        let rounded = |score: f64| (score * 100.0).round() / 100.0;
        let (share, passed) = (points / rows.len() as f64, rows.iter().filter(|row| row.1).count());
        let row = |(name, passed, tests): &(&str, bool, Vec<&Test>)| {
            let problems = std::collections::BTreeSet::from_iter(tests.iter().flat_map(|test| test.problems.clone()));
            let output = if problems.is_empty() && !passed {
                "It was not run after the hang.".to_owned()
            } else {
                self.describe(problems)
            };
            json!({
                "name": name,
                "score": if *passed { rounded(share) } else { 0.0 },
                "max_score": rounded(share),
                "status": if *passed { State::Passed } else { State::Failed },
                "output": output,
                "output_format": "text",
                "visibility": "visible",
            })
        };
        let tests: Vec<Value> = rows.iter().map(row).collect();
        json!({ "score": rounded(share * passed as f64), "output": self.conclusion(), "output_format": "text", "tests": tests })
    }
}
