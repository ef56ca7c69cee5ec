//! The charts of the AVR page: a histogram of cycles, and cycles against flash.

use boardjudge_solvers::Verdict;

use crate::analysis::avr::Summary;
use crate::document::text::meaning;
use crate::document::{Axis, Chart, Document, units};

const MOST_BINS: u64 = 48;

/// Stacks the boards of each verdict, in bins of a whole number of cycles.
pub(super) fn add_histogram(document: &mut Document, by_verdict: &[Vec<u64>; 3], firmware: &str) {
    let Some(&max) = by_verdict.iter().flatten().max() else { return };
    let names = Verdict::ALL.map(meaning);
    let width = max / MOST_BINS + 1;
    let mut bins = vec![[0_u64; 3]; (max / width + 1) as usize];
    for (verdict, cycles) in by_verdict.iter().enumerate() {
        cycles.iter().for_each(|cycles| bins[(cycles / width) as usize][verdict] += 1);
    }
    let tallest = bins.iter().map(|bin| bin.iter().sum::<u64>()).max().unwrap_or(0);
    let x = Axis::linear("cycles", 0.0, bins.len() as f64 * width as f64);
    let mut chart = Chart::new(x, Axis::linear("boards", 0.0, tallest.max(5) as f64));
    for (bin, counts) in (0_u64..).zip(&bins) {
        let (from, to) = (bin * width, (bin + 1).saturating_mul(width));
        let mut below = 0;
        for (verdict, &boards) in counts.iter().enumerate().filter(|(_, boards)| **boards > 0) {
            let range = format!("{} to {} cycles", units::count(from), units::count(to - 1));
            let tip = format!("{}, {range}: {}", names[verdict], units::counted(boards, "board"));
            chart.bar(verdict, (from as f64, to as f64), (below as f64, (below + boards) as f64), &tip);
            below += boards;
        }
    }
    for (verdict, name) in names.iter().enumerate() {
        chart.legend(verdict, name);
    }
    document.chart(&chart, format!("Histogram of the cycles that {firmware} takes, by true verdict."));
}

/// Of the firmware on one chip, plots what got every answer right.
pub(super) fn add_cycles_against_flash(document: &mut Document, ranked: &[&Summary], noun: &str) {
    let points: Vec<_> = ranked.iter().filter_map(|summary| point(summary)).collect();
    if points.is_empty() {
        return;
    }
    let most = |figure: fn(&Point) -> f64| points.iter().map(figure).fold(0.0, f64::max) * 1.1;
    let (width, height) = (most(|point| point.flash), most(|point| point.cycles));
    let y = Axis::linear(format!("mean cycles a {noun}"), 0.0, height);
    let mut chart = Chart::new(Axis::linear("flash, in bytes", 0.0, width), y);
    for (series, &Point { name, flash, cycles }) in points.iter().enumerate() {
        let tip = format!("{name}: {} cycles, {} bytes", units::figure(cycles), units::figure(flash));
        chart.point(series, flash, cycles, &tip).legend(series, name);
        // Labels of neighbouring points would print over each other, and the legend names those.
        let is_near =
            |other: &&Point| (other.cycles - cycles).abs() < height / 14.0 && (other.flash - flash).abs() < width / 4.0;
        if points.iter().filter(is_near).count() <= 1 {
            chart.label(flash, cycles, name);
        }
    }
    document.chart(&chart, "Cycles against flash, for firmware that got every answer right. Lower left is better.");
}

struct Point<'a> {
    name: &'a str,
    flash: f64,
    cycles: f64,
}

fn point<'a>(summary: &Summary<'a>) -> Option<Point<'a>> {
    let measured = summary.measured;
    let cycles = summary.rank.and(summary.cycles)?.mean();
    Some(Point { name: &measured.firmware, flash: measured.memory?.flash_bytes as f64, cycles })
}
