//! Draws charts as inline SVG, in the page's colours.

use itertools::Itertools;

use crate::document::text::{markup, shortened};
use crate::document::units;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 340.0;
const LEFT: f64 = 84.0;
const RIGHT: f64 = WIDTH - 36.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 56.0;
const COLOURS: usize = 6;

/// A titled scale with its ticks.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    title: String,
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An even scale that covers `low` to `high` and ends on round figures.
    pub(crate) fn linear(title: impl Into<String>, low: f64, high: f64) -> Self {
        let high = if high > low { high } else { low + low.abs().max(1.0) };
        let rough = (high - low) / 5.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|m| m * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        let ticks = (0..=((last - first) as u8).min(10)).map(|n| tick((first + f64::from(n)) * step)).collect();
        Self { title: title.into(), low: first * step, high: last * step, ticks }
    }

    /// A scale with these labels at 0, 1, 2 and so on. Only as many as fit are written.
    pub(crate) fn labelled(title: impl Into<String>, labels: &[String]) -> Self {
        let every = labels.len().div_ceil(5).max(1);
        let ticks = labels.iter().enumerate().step_by(every).map(|(n, label)| (n as f64, shortened(label, 11)));
        let high = labels.len().max(1) as f64 - 0.5;
        Self { title: title.into(), low: -0.5, high, ticks: ticks.collect() }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        from + (to - from) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

fn tick(value: f64) -> (f64, String) {
    let (scaled, suffix) = match value.abs() {
        1e9.. => (value / 1e9, "G"),
        1e6.. => (value / 1e6, "M"),
        _ => (value, ""),
    };
    let figure = units::figure(scaled);
    let figure = if figure.contains('.') { figure.trim_end_matches('0').trim_end_matches('.') } else { &figure };
    (value, format!("{figure}{suffix}"))
}

/// Shapes on two axes. Each shape belongs to a series, whose number picks its colour.
#[derive(Clone, Debug)]
pub(crate) struct Chart {
    x: Axis,
    y: Axis,
    shapes: String,
    legend: String,
}

impl Chart {
    /// Empty axes.
    pub(crate) fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, shapes: String::new(), legend: String::new() }
    }

    /// Names a series under the chart.
    pub(crate) fn legend(&mut self, series: usize, name: &str) -> &mut Self {
        self.legend += &format!(r#"<span class="s{}">{}</span>"#, series % COLOURS, markup(name));
        self
    }

    /// A rectangle over two ranges, with a tooltip.
    pub(crate) fn bar(&mut self, series: usize, x: (f64, f64), y: (f64, f64), tip: &str) -> &mut Self {
        let ((left, bottom), (right, top)) = (self.at(x.0, y.0), self.at(x.1, y.1));
        let (width, height) = ((right - left - 1.0).max(1.0), (bottom - top).max(0.0));
        let place = format!(r#"x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}""#);
        self.draw(series, &format!(r#"<rect class="shape" {place}><title>{}</title></rect>"#, markup(tip)))
    }

    /// A dot, with a tooltip.
    pub(crate) fn point(&mut self, series: usize, x: f64, y: f64, tip: &str) -> &mut Self {
        let ((x, y), tip) = (self.at(x, y), markup(tip));
        self.draw(
            series,
            &format!(r#"<circle class="shape" cx="{x:.1}" cy="{y:.1}" r="4.5"><title>{tip}</title></circle>"#),
        )
    }

    /// Words beside a place, on the side that has room.
    pub(crate) fn label(&mut self, x: f64, y: f64, text: &str) -> &mut Self {
        let (x, y) = self.at(x, y);
        let (x, anchor) = if x > WIDTH * 0.7 { (x - 8.0, "end") } else { (x + 8.0, "start") };
        self.shapes += &words(x, y - 6.0, anchor, &shortened(text, 28));
        self
    }

    /// A line through points. Two points with one `x` draw an interval.
    pub(crate) fn line(&mut self, series: usize, points: &[(f64, f64)]) -> &mut Self {
        let points = points.iter().map(|&(x, y)| self.at(x, y)).map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
        self.draw(series, &format!(r#"<polyline class="stroke" points="{points}"/>"#))
    }

    /// A dashed upright line with words on top, such as a step in a history.
    pub(crate) fn mark(&mut self, x: f64, text: &str) -> &mut Self {
        let x = self.x.place(x, LEFT, RIGHT);
        self.shapes += &format!(r#"<path class="mark" d="M{x:.1} {TOP}V{BOTTOM}"/>"#);
        self.shapes += &words(x, TOP - 4.0, "middle", text);
        self
    }

    pub(super) fn markup(&self, description: &str) -> String {
        let description = markup(description);
        let mut svg =
            format!(r#"<svg class="chart" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{description}">"#);
        for (value, label) in &self.y.ticks {
            let y = self.y.place(*value, BOTTOM, TOP);
            svg += &format!(r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/>"#);
            svg += &words(LEFT - 8.0, y + 4.0, "end", label);
        }
        for (value, label) in &self.x.ticks {
            let x = self.x.place(*value, LEFT, RIGHT);
            svg += &format!(r#"<path class="grid" d="M{x:.1} {BOTTOM}v6"/>"#);
            svg += &words(x, BOTTOM + 24.0, "middle", label);
        }
        svg += &words(0.0, 16.0, "start", &self.y.title);
        svg += &words(LEFT.midpoint(RIGHT), HEIGHT - 6.0, "middle", &self.x.title);
        format!(r#"{svg}{}</svg><div class="legend">{}</div>"#, self.shapes, self.legend)
    }

    fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (self.x.place(x, LEFT, RIGHT), self.y.place(y, BOTTOM, TOP))
    }

    fn draw(&mut self, series: usize, shape: &str) -> &mut Self {
        self.shapes += &format!(r#"<g class="s{}">{shape}</g>"#, series % COLOURS);
        self
    }
}

fn words(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, markup(text))
}
