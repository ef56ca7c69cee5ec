//! The leaderboard page: the winners, the ranked tables, and how places are decided.

pub(super) mod decided;
pub(super) mod rows;
mod table;
mod terms;

use boardjudge_solvers::Verdict;

use super::entrant::{not_judged, owner_and_name};
use super::method::{contest_facts, flags};
use crate::analysis::leaderboard::Leaderboard;
use crate::analysis::ranking::Standing;
use crate::document::text::{listed, shortened};
use crate::document::{Document, Report, units};
use crate::record::{Class, Clock, Status};

impl Leaderboard<'_> {
    pub(super) fn report(&self) -> Report {
        let mut document = Document::new(&self.contest.title);
        document.subtitle(self.subtitle());
        document.answer(self.answer()).cautions(self.moves_in_words()).warnings(flags(self.contest));
        document.highlights(self.highlights());
        let (host, avr) = (self.class(Class::Host), self.class(Class::Avr));
        if !host.is_empty() || avr.is_empty() {
            document.table(table::host(self, &host));
        }
        if !avr.is_empty() {
            document.heading("AVR class").table(table::avr(self, &avr));
        }
        if self.has_times_on(Clock::Function) && self.has_times_on(Clock::Process) {
            document.paragraph(
                "Whole programs follow the function entries that they tie with, in order of process time. That time \
                 includes start-up, input and output, so it does not compare with a function's.",
            );
        }
        if self.standings.iter().any(|standing| standing.unranked_time().is_some()) {
            document.paragraph(
                "A time after ~ is from the scoring run, with start-up, input and output. It is never ranked.",
            );
        }
        document.list(self.failures().chain(not_judged(self.run))).end_summary();
        self.add_moves(&mut document);
        document.heading("How places are decided").list(terms::ranking(self));
        document.heading("Method").facts(contest_facts(self.run, self.contest));
        Report { document, files: vec![("leaderboard.csv".to_owned(), rows::csv(self))] }
    }

    pub(super) fn subtitle(&self) -> String {
        let order = if self.is_by_grade() {
            "in order of marks".to_owned()
        } else {
            format!("{} scoring, {} at most", self.contest.scoring, units::counted(self.max_points, "point"))
        };
        format!(
            "{} on {}, {} rules, {order}",
            units::counted(self.standings.len() as u64, "entry"),
            units::counted(self.run.dataset.boards, "board"),
            self.run.rules,
        )
    }

    fn answer(&self) -> String {
        let clause = |class, suffix: &str| {
            let winners = self.winners(class);
            let (rank, names, earned) = (winners.first()?.rank?, self.names(&winners), self.earned(winners[0]));
            Some(match (rank, winners.len()) {
                (1, 1) => format!("{names} takes first place{suffix} with {earned}"),
                (1, _) => format!("{names} share first place{suffix} with {earned}"),
                (_, 1) => format!("{names} is the best entrant{suffix}, with {earned}, behind only pace-setters"),
                _ => format!("{names} are the best entrants{suffix}, with {earned}, behind only pace-setters"),
            })
        };
        match (clause(Class::Host, ""), clause(Class::Avr, " on AVR")) {
            (Some(host), Some(avr)) => format!("{host}, and {avr}."),
            (Some(only), None) | (None, Some(only)) => format!("{only}."),
            (None, None) => "No entrant has earned a point.".to_owned(),
        }
    }

    pub(super) fn highlights(&self) -> Vec<[String; 3]> {
        let winner = |(class, label): (Class, &str)| {
            let winners = self.winners(class);
            let earned = self.earned(winners.first()?);
            Some([label.to_owned(), self.names(&winners), earned])
        };
        let classes = [(Class::Host, "Best entrant"), (Class::Avr, "Best on AVR")];
        let mut figures: Vec<_> = classes.into_iter().filter_map(winner).collect();
        let ranked = || self.standings.iter().filter(|standing| standing.rank.is_some());
        let note = format!("of {}", units::counted(ranked().count() as u64, "ranked entry"));
        figures.push(["Every answer right".to_owned(), units::count(self.flawless() as u64), note]);
        if let Some(tally) = ranked().map(|standing| standing.entry.tally).find(|tally| tally.boards() > 0) {
            let [invalid, valid, check] = Verdict::ALL.map(|one| units::count(tally.boards_with(one)));
            let note = format!("{invalid} invalid, {valid} valid, {check} in check");
            figures.push(["Boards scored".to_owned(), units::count(tally.boards()), note]);
        }
        figures
    }

    /// The entrants with the best rank in a class, if they have earned a point. A pace-setter cannot win.
    fn winners(&self, class: Class) -> Vec<&Standing<'_>> {
        let mut winners = self.class(class);
        winners.retain(|one| one.rank.is_some() && one.points > 0 && !one.entry.is_pace_setter());
        let best = winners.iter().filter_map(|one| one.rank).min();
        winners.retain(|one| one.rank == best);
        winners
    }

    fn names(&self, winners: &[&Standing]) -> String {
        match winners.len() {
            ..=2 => listed(winners.iter().map(|one| shortened(&owner_and_name(self.run, one.entry), 40))),
            many => units::counted(many as u64, "entry"),
        }
    }

    fn earned(&self, winner: &Standing) -> String {
        if self.contest.counts_points(winner.entry.class) {
            format!("{} of {} points", units::count(winner.points), units::count(self.max_points))
        } else {
            "the most marks".to_owned()
        }
    }

    fn failures(&self) -> impl Iterator<Item = String> {
        let entries = self.standings.iter().map(|standing| standing.entry);
        let failed = entries.filter(|entry| entry.status != Status::Ok && !entry.reason.is_empty());
        failed.map(|entry| {
            format!("{} ({}): {}", owner_and_name(self.run, entry), entry.status, entry.reason.replace('\n', " "))
        })
    }
}
