//! Predicts an entry's grade, by assessing it as `judge` will, on other boards and on this machine.

use anyhow::Result;
use boardjudge_datasets::Recipe;
use boardjudge_entry::{Built, Runner};
use boardjudge_reports::analysis::Marks;
use boardjudge_reports::document::Document;
use boardjudge_reports::record::{Clock, Grading, Weighing};
use serde::Serialize;

use crate::assess::{Assessment, Scorer, TimeLimits, Timer, Wanted, assess, pace_setter};
use crate::contest::kit_terms::GradingTerms;
use crate::input::Boards;

#[derive(Serialize)]
pub(super) struct Prediction {
    pub(super) grade: f64,
    pub(super) max_grade: f64,
    pub(super) correctness: f64,
    #[serde(skip)]
    pub(super) max_correctness: f64,
    pub(super) speed: f64,
    /// The grade and its arithmetic, in words.
    pub(super) text: String,
}

impl GradingTerms {
    /// For a score without a kit that has a scheme.
    pub(super) fn correctness_alone() -> Self {
        let scheme = Grading { correctness: 100.0, scale: None, ..Grading::continuous() };
        Self { scheme, timed_boards: None, budget_seconds: None }
    }

    /// `built` is absent if the entry does not build.
    pub(super) fn predict(&self, runner: &Runner, built: Option<&Built>, seed: u64) -> Result<Prediction> {
        let scheme = &self.scheme;
        let Some(built) = built else { return Ok(self.prediction(None, "It does not build.")) };
        let conditions = runner.conditions();
        let recipe = Recipe { count: conditions.boards, ..Recipe::latest() };
        // The tests have this seed's own boards.
        let boards = Boards::generate(&recipe, !seed, conditions.rules)?;
        let scorer = Scorer::new(runner, &boards.dataset, Some(scheme))?;
        let mut lack = None;
        for name in scheme.pace_setters() {
            lack = lack.or(pace_setter(runner, name)?.err().map(|failure| (name, failure)));
        }
        let wanted = Wanted {
            dataset: None,
            count: self.timed_boards,
            recipe: &recipe,
            has_more: true,
            scored_boards: conditions.boards,
            hides_start_up: scheme.weighing == Weighing::ByKind && conditions.clock == Clock::Process,
            seed: seed.rotate_left(32) ^ 1,
            made_under: conditions.rules,
            checked_under: conditions.rules,
        };
        let limits = TimeLimits { margin_percent: 0.0, budget_seconds: self.budget_seconds };
        let timer = Timer {
            runner,
            scoring: &scorer.pool,
            unscored: &[],
            boards: wanted.prepare()?,
            limits,
            scheme: Some(scheme),
        };
        let is_timed = lack.is_none() && !scheme.pace_setters().is_empty();
        let Assessment { entry, marks, .. } = assess(built, &scorer, is_timed.then_some(&timer), scheme)?;

        let remark = match (lack, entry.timing.and_then(|timing| timing.failure)) {
            (Some((name, failure)), _) => {
                format!("Speed cannot be measured here, since {name} does not build. {failure}")
            }
            (_, Some(failure)) => format!("Here {failure}"),
            _ if entry.pace.is_some() => {
                "Speed was measured on this machine. The judge's machine may give a few marks more or less.".to_owned()
            }
            _ => String::new(),
        };
        Ok(self.prediction(Some(marks), &remark))
    }

    fn prediction(&self, marks: Option<Marks>, remark: &str) -> Prediction {
        let grade = marks.as_ref().map_or(0.0, Marks::total);
        let max_grade = self.scheme.most();
        let mut document = Document::new(format!("Predicted grade: {grade} of {max_grade}"));
        marks.iter().for_each(|marks| marks.add_arithmetic(&mut document));
        Prediction {
            grade,
            max_grade,
            correctness: marks.as_ref().map_or(0.0, |marks| marks.correctness),
            max_correctness: self.scheme.correctness,
            speed: marks.as_ref().map_or(0.0, |marks| marks.speed),
            text: format!("{}\n{}", document.terminal(), boardjudge_reports::text::visible(remark))
                .trim_end()
                .to_owned(),
        }
    }
}
