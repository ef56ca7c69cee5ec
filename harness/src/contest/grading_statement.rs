//! What the statement says of how grades are reached.

use boardjudge_reports::record::{Clock, Grading, RankBy, Scale, Weighing};
use boardjudge_reports::text::listed;
use boardjudge_reports::units;

use crate::assess::Wanted;
use crate::contest::Settings;

pub(crate) fn paragraphs(settings: &Settings) -> String {
    let scheme = &settings.course.grading;
    let offered = settings.languages.offered();
    let opening = if settings.rank_by == RankBy::Grade { "The" } else { "If this contest is graded, the" };
    let mut text = format!("{opening} grade is out of {}. {}", scheme.most(), correctness(scheme));
    if scheme.pace_setters().is_empty() {
        return text;
    }
    text += "\n\n";
    text += &scheme.scale.as_ref().map_or_else(|| tiers(scheme), |scale| on_scale(scale, &scheme.pace_setter));
    if !scheme.allowance.is_empty() {
        let divisors = scheme.allowance.iter().map(|(language, divisor)| format!("{divisor} for {language}"));
        text += &format!("Times are first divided by {}. ", listed(divisors));
    }
    text += &match (settings.speed.clock, scheme.weighing) {
        (Clock::Function, _) if !offered.has_programs() && !offered.has_avr() => String::new(),
        (Clock::Function, _) => {
            "Only a function entry can earn them: a whole program, firmware or an answer file earns none.".to_owned()
        }
        (_, Weighing::ByAnswer) => "Firmware and answer files earn none.".to_owned(),
        (_, Weighing::ByKind) => format!(
            "So that start-up counts for little, a program may be timed on up to {} boards, and must have room for them.\n\
             Firmware and answer files earn none.",
            units::count(Wanted::MOST_FOR_PROGRAMS)
        ),
    };
    text
}

fn correctness(scheme: &Grading) -> String {
    let most = scheme.correctness;
    match scheme.weighing {
        Weighing::ByAnswer => format!(
            "Correctness earns up to {most} marks. They follow the number of right\n\
             answers, and not the points: giving the most common verdict for every board earns 0, only a perfect entry earns all,\n\
             and the marks rise evenly in between."
        ),
        Weighing::ByKind => format!(
            "A correct entry earns {most} marks: it is right on the final boards\n\
             and in the required tests of `boardjudge check`. A missing rule costs a fifth of those marks, a stray slip far less,\n\
             and a constant answer earns 0. The command `boardjudge check` above also predicts your grade."
        ),
    }
}

fn on_scale(Scale { marks, zero_at }: &Scale, full_at: &str) -> String {
    let slow =
        if zero_at == Grading::PLAIN { "a plain solution in C".to_owned() } else { format!("the solver `{zero_at}`") };
    format!(
        "A correct entry also earns up to {marks} marks for speed: none if it is no faster than {slow}, and all if it\n\
         is as fast as boardjudge's solver `{full_at}`. In between, each doubling of speed earns the same.\n"
    )
}

fn tiers(scheme: &Grading) -> String {
    let pace_setter = &scheme.pace_setter;
    let rows =
        scheme.tiers.iter().map(|tier| format!("| {} × that of `{pace_setter}` | {} |\n", tier.within, tier.marks));
    format!(
        "A perfect entry also earns marks for speed. It is timed in the same rounds as boardjudge's solver `{pace_setter}`.\n\n\
         | Your time, at most | Marks |\n|---|---|\n{}\n",
        rows.collect::<String>()
    )
}
