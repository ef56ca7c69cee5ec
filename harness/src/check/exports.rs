//! Writes a check's report as JUnit XML, and as the `results.json` of a Gradescope autograder.

use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::report::{Report, State, Test};

impl Report {
    pub(crate) fn junit(&self) -> String {
        let suites: String = [self].into_iter().chain(&self.rivals).map(Self::junit_suite).collect();
        // XML has no way to write these, not even as references.
        let is_forbidden = |c: char| c < ' ' && !"\t\n\r".contains(c) || matches!(c, '\u{fffe}' | '\u{ffff}');
        let suites = suites.replace(is_forbidden, "\u{fffd}");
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

    /// The score is the predicted grade, scaled to `points`. Each of the check's tests follows, with no score of its own.
    pub(crate) fn gradescope(&self, points: f64) -> Value {
        let Some(prediction) = &self.prediction else {
            return gradescope_zero("Built-in firmware is not graded.");
        };
        let scaled = |marks: f64| (marks / prediction.max_grade * points * 100.0 + 1e-9).floor() / 100.0;
        let parts = [
            ("Correctness", prediction.correctness, prediction.max_correctness),
            ("Speed", prediction.speed, prediction.max_grade - prediction.max_correctness),
        ];
        let parts = parts.into_iter().filter(|&(.., most)| most > 0.0).map(|(name, marks, most)| {
            json!({ "name": name, "score": scaled(marks), "max_score": scaled(most), "visibility": "visible" })
        });
        let tests = self.tests.iter().filter(|test| test.status != State::Skipped).map(|test| {
            json!({
                "name": test.name,
                "status": test.status,
                "output": self.describe(test.problems.iter().copied()),
                "output_format": "text",
                "visibility": "visible",
            })
        });
        json!({
            "score": scaled(prediction.grade),
            "output": format!("{}\n\n{}", self.conclusion(), self.grade_in_words().unwrap_or_default()),
            "output_format": "text",
            "tests": Vec::from_iter(parts.chain(tests)),
        })
    }
}

/// The results of a submission that could not be checked. Without any, a student sees only that the autograder failed.
pub(crate) fn gradescope_zero(reason: &str) -> Value {
    json!({ "score": 0.0, "output": format!("The score is 0: {reason}"), "output_format": "text", "tests": [] })
}
