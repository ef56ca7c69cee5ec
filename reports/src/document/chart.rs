//! Draws charts as inline SVG, in the page's colours.
//!
//! Places are percentages of the plot, so that a chart fits any width while its words keep their size.

use crate::document::text::{markup, shortened};
use crate::document::units;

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

    /// A scale that covers `low` to `high`, with ticks at 1, 3, 10 and so on. Values go on it as their logarithms to base 10.
    pub(crate) fn logarithmic(title: impl Into<String>, low: f64, high: f64) -> Self {
        let steps: Vec<f64> = (-3..12).flat_map(|power| [1.0, 3.0].map(|first| first * 10_f64.powi(power))).collect();
        let first = steps.partition_point(|&step| step < low).clamp(1, steps.len() - 1) - 1;
        let last = steps.partition_point(|&step| step <= high).clamp(first + 1, steps.len() - 1);
        let ticks = steps[first..=last].iter().map(|&step| (step.log10(), tick(step).1)).collect();
        Self { title: title.into(), low: steps[first].log10(), high: steps[last].log10(), ticks }
    }

    /// The highest value that it shows.
    pub(crate) fn end(&self) -> f64 {
        self.high
    }

    /// A scale with these labels at 0, 1, 2 and so on. Only as many as fit are written.
    pub(crate) fn labelled(title: impl Into<String>, labels: &[String]) -> Self {
        let every = labels.len().div_ceil(5).max(1);
        let ticks = labels.iter().enumerate().step_by(every).map(|(n, label)| (n as f64, shortened(label, 11)));
        let high = labels.len().max(1) as f64 - 0.5;
        Self { title: title.into(), low: -0.5, high, ticks: ticks.collect() }
    }

    /// How far along the scale a value lies, from 0 to 100.
    fn place(&self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.0 } else { 100.0 * share.clamp(0.0, 1.0) }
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
    marks: usize,
}

impl Chart {
    /// Empty axes.
    pub(crate) fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, shapes: String::new(), legend: String::new(), marks: 0 }
    }

    /// Names a series under the chart.
    pub(crate) fn legend(&mut self, series: usize, name: &str) -> &mut Self {
        self.legend += &format!(r#"<span class="s{}">{}</span>"#, series % COLOURS, markup(name));
        self
    }

    /// A rectangle over two ranges, with a tooltip.
    pub(crate) fn bar(&mut self, series: usize, x: (f64, f64), y: (f64, f64), tip: &str) -> &mut Self {
        let ((left, bottom), (right, top)) = (self.at(x.0, y.0), self.at(x.1, y.1));
        let (width, height) = ((right - left).max(0.2), (bottom - top).max(0.0));
        let place = format!(r#"x="{left:.2}%" y="{top:.2}%" width="{width:.2}%" height="{height:.2}%""#);
        self.draw(series, &format!(r#"<rect class="shape" {place}><title>{}</title></rect>"#, markup(tip)))
    }

    /// A dot, with a tooltip.
    pub(crate) fn point(&mut self, series: usize, x: f64, y: f64, tip: &str) -> &mut Self {
        let ((x, y), tip) = (self.at(x, y), markup(tip));
        self.draw(
            series,
            &format!(r#"<circle class="shape" cx="{x:.2}%" cy="{y:.2}%" r="4.5"><title>{tip}</title></circle>"#),
        )
    }

    /// Words beside a place, on the side that has room. A phone has none, so the legend must say the same.
    pub(crate) fn label(&mut self, x: f64, y: f64, text: &str) -> &mut Self {
        let (x, y) = self.at(x, y);
        let (right, anchor) = if x > 60.0 { (-8, "end") } else { (8, "start") };
        self.shapes += &optional(&words((x, y), (right, -6), anchor, &shortened(text, 28)));
        self
    }

    /// A line through points. Two points with one `x` draw an interval.
    pub(crate) fn line(&mut self, series: usize, points: &[(f64, f64)]) -> &mut Self {
        let places: Vec<_> = points.iter().map(|&(x, y)| self.at(x, y)).collect();
        self.draw(series, &places.windows(2).map(|ends| segment("stroke", ends[0], ends[1])).collect::<String>())
    }

    /// A dashed upright line with words on top, such as a step in a history. Neighbours' words are at two heights.
    pub(crate) fn mark(&mut self, x: f64, text: &str) -> &mut Self {
        let (x, down) = (self.x.place(x), if self.marks.is_multiple_of(2) { -5 } else { -20 });
        self.shapes += &segment("mark", (x, 0.0), (x, 100.0));
        self.shapes += &words((x, 0.0), (0, down), if x > 85.0 { "end" } else { "middle" }, text);
        self.marks += 1;
        self
    }

    /// A dashed level line with words at its end, such as a time to beat.
    pub(crate) fn level(&mut self, y: f64, text: &str) -> &mut Self {
        let y = 100.0 - self.y.place(y);
        self.shapes += &segment("mark", (0.0, y), (100.0, y));
        self.shapes += &words((100.0, y), (0, 14), "end", text);
        self
    }

    pub(super) fn markup(&self, description: &str) -> String {
        let mut axes = String::new();
        for (value, label) in &self.y.ticks {
            let y = 100.0 - self.y.place(*value);
            axes += &segment("grid", (0.0, y), (100.0, y));
            axes += &words((0.0, y), (-6, 4), "end", label);
        }
        for (number, (value, label)) in self.x.ticks.iter().enumerate() {
            let x = self.x.place(*value);
            let label = words((x, 100.0), (0, 20), "middle", label);
            let is_crowded = self.x.ticks.iter().map(|(_, label)| label.len() + 1).sum::<usize>() > 20;
            axes += &segment("grid", (x, 100.0), (x, 102.0));
            axes += &if is_crowded && number % 2 == 1 { optional(&label) } else { label };
        }
        let [description, x, y] = [description, &self.x.title, &self.y.title].map(markup);
        let svg = format!(r#"<svg class="chart" role="img" aria-label="{description}">{axes}{}</svg>"#, self.shapes);
        format!(
            r#"<div class="plot"><span>{y}</span>{svg}<span>{x}</span></div><div class="legend">{}</div>"#,
            self.legend
        )
    }

    fn at(&self, x: f64, y: f64) -> (f64, f64) {
        (self.x.place(x), 100.0 - self.y.place(y))
    }

    fn draw(&mut self, series: usize, shape: &str) -> &mut Self {
        self.shapes += &format!(r#"<g class="s{}">{shape}</g>"#, series % COLOURS);
        self
    }
}

fn segment(class: &str, (x1, y1): (f64, f64), (x2, y2): (f64, f64)) -> String {
    format!(r#"<line class="{class}" x1="{x1:.2}%" y1="{y1:.2}%" x2="{x2:.2}%" y2="{y2:.2}%"/>"#)
}

/// Words that are so many pixels to the right of a place, and below it.
fn words((x, y): (f64, f64), (right, down): (i32, i32), anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x:.2}%" y="{y:.2}%" dx="{right}" dy="{down}" text-anchor="{anchor}">{}</text>"#, markup(text))
}

/// Markup that a phone leaves out.
fn optional(markup: &str) -> String {
    format!(r#"<g class="optional">{markup}</g>"#)
}
