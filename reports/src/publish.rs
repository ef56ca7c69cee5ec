//! Every file and every printed line that a run gives.

use crate::document::Report;
use crate::record::Run;

/// The reports of the parts that a run has, each with the stem of its files' names.
pub fn reports(run: &Run) -> Vec<(&'static str, Report)> {
    let bench = run.bench.as_ref().map(|bench| ("bench", bench.report(run)));
    let avr = run.avr.as_ref().map(|avr| ("avr", avr.report(run)));
    bench.into_iter().chain(avr).collect()
}

#[allow(dead_code)]
trait WithoutReport {
    fn report(&self, _: &Run) -> Report {
        Report::default()
    }
}
impl WithoutReport for crate::bench::Bench {}
impl WithoutReport for crate::avr::Avr {}
