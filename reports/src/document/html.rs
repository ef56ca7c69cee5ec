//! Renders a document as one HTML file that loads nothing else.
//!
//! A page follows the reader's dark mode, and prints on white. Its scripts sort the tables, and filter those of 20 rows
//! or more. On a narrow screen, the less important columns are hidden until the reader ticks "All columns".

use askama::Template;

use super::table::Gauge;
use super::text::markup;
use super::{Block, Cell, Column, Document, Field, Tone};

#[derive(Template)]
#[template(path = "page.html", whitespace = "suppress")]
struct Page<'a> {
    document: &'a Document,
}

impl Document {
    /// The whole document as a self-contained page.
    pub fn html(&self) -> String {
        format!("{}\n", Page { document: self })
    }
}

/// A sentence as markup, with words between backticks set as code. Other backticks stay as they are.
fn prose(text: &str) -> String {
    let (mut html, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('`') {
        let starts_word = !before.ends_with(char::is_alphanumeric) && !after.starts_with([' ', '`']);
        let ends_word = |(code, next): &(&str, &str)| !code.ends_with(' ') && !next.starts_with(char::is_alphanumeric);
        html += &markup(before);
        if let Some((code, next)) = after.split_once('`').filter(ends_word).filter(|_| starts_word) {
            html += &format!("<code>{}</code>", markup(code));
            rest = next;
        } else {
            html.push('`');
            rest = after;
        }
    }
    html + &markup(rest)
}

impl Column {
    fn classes(&self) -> &'static str {
        match (self.numeric, self.minor) {
            (true, true) => "number minor",
            (true, false) => "number",
            (false, true) => "text minor",
            (false, false) => "text",
        }
    }
}

impl Cell {
    /// Short text is kept whole. Longer text must be free to break, or one name could stretch the table.
    fn is_long(&self) -> bool {
        self.number.is_none() && self.text.chars().count() > 24
    }

    fn tone_class(&self) -> Option<&'static str> {
        self.tone.map(|tone| match tone {
            Tone::Good => "good",
            Tone::Doubtful => "doubtful",
            Tone::Bad => "bad",
            Tone::Quiet => "quiet",
            Tone::Strong => "strong",
        })
    }
}

impl Gauge {
    /// Drawn as SVG, since browsers leave backgrounds out of print.
    fn markup(self) -> String {
        let span = |class: &str, from: f64, to: f64, height: u32| {
            let (x, y, width) = (from * 100.0, (10 - height) / 2, (to - from).max(0.0) * 100.0);
            format!(r#"<rect class="{class}" x="{x:.1}%" y="{y}" width="{width:.1}%" height="{height}" rx="2"/>"#)
        };
        let shapes = match self {
            Self::Bar(value) => span("track", 0.0, 1.0, 6) + &span("filled", 0.0, value, 6),
            Self::Interval([low, value, high]) => {
                let dot = format!(r#"<circle cx="{:.1}%" cy="5" r="2"/>"#, value * 100.0);
                span("track", 0.0, 1.0, 2) + &span("range", low, high, 10) + &dot
            }
        };
        format!(r#"<svg class="gauge" aria-hidden="true">{shapes}</svg>"#)
    }
}
