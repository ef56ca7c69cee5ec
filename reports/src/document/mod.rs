//! One model of a report, rendered for the terminal, as Markdown and as a page.
//!
//! Every string given to it is plain text, and each renderer keeps it so.

mod chart;
mod chessboard;
mod csv;
mod form;
mod html;
mod markdown;
mod opening;
mod pgn;
mod replay;
mod table;
mod terminal;
pub mod text;
pub mod units;

pub(crate) use chart::{Axis, Chart};
pub(crate) use chessboard::Chessboard;
pub(crate) use csv::csv_of;
pub(crate) use form::{Field, Form};
pub use pgn::Pgn;
pub(crate) use replay::Replay;
pub use table::{Cell, Column, Table};
pub(crate) use table::{TableBuilder, Tone};

use text::{visible, visible_lines};

/// A title and what follows it.
///
/// ```
/// let mut document = boardjudge_reports::document::Document::new("Results");
/// document.list(["<b>ann</b>"]);
/// assert_eq!(document.markdown(), "## Results\n\n- &lt;b&gt;ann&lt;/b&gt;\n");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Document {
    title: String,
    subtitle: String,
    navigation: Vec<Link>,
    opening: opening::Opening,
    blocks: Vec<Block>,
    /// The positions of the blocks that only the terminal and Markdown show.
    off_page: Vec<usize>,
    /// How many of the blocks the terminal and Markdown show, if not all.
    summary: Option<usize>,
    reload_seconds: Option<u32>,
}

#[derive(Clone, Debug)]
enum Block {
    Heading(String),
    Paragraph(String),
    Warning(String),
    List(Vec<String>),
    Facts(Vec<(String, String)>),
    Preformatted(String),
    /// Lines in columns, which must not wrap. Each has its anchor, or an empty one.
    Listing(Vec<(String, String)>),
    Table(Table),
    /// Each is a label, a value and a note.
    Highlights(Vec<[String; 3]>),
    Links(Vec<Link>),
    Chart(Figure),
    Chessboards(Vec<Figure>),
    Replays(Vec<Replay>),
    Form(Form),
}

#[derive(Clone, Debug)]
struct Link {
    label: String,
    target: String,
    note: String,
}

/// A drawing with its caption.
#[derive(Clone, Debug, Default)]
struct Figure {
    /// Markup that this module made.
    drawing: String,
    title: String,
    lines: Vec<String>,
    /// What was drawn, as text to copy.
    source: String,
}

impl Document {
    /// A document with nothing under its title. An empty title is not printed.
    pub fn new(title: impl AsRef<str>) -> Self {
        Self { title: visible(title.as_ref()), ..Self::default() }
    }

    /// Sets the line under the title.
    pub(crate) fn subtitle(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.subtitle = visible(text.as_ref());
        self
    }

    /// Starts a section.
    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(Block::Heading(visible(text.as_ref())))
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(Block::Paragraph(visible(text.as_ref())))
    }

    /// Adds something that a reader must not miss.
    pub fn warning(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(Block::Warning(visible(text.as_ref())))
    }

    /// Adds a warning for each item.
    pub(crate) fn warnings(&mut self, items: Vec<String>) -> &mut Self {
        items.into_iter().fold(self, Self::warning)
    }

    /// Adds a bulleted list, unless it is empty.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        let items: Vec<String> = items.into_iter().map(|item| visible(item.as_ref())).collect();
        if items.is_empty() { self } else { self.push(Block::List(items)) }
    }

    /// Adds labelled values.
    pub fn facts(&mut self, facts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> &mut Self {
        let facts = facts.into_iter().map(|(label, value)| (visible(label.as_ref()), visible(value.as_ref())));
        self.push(Block::Facts(facts.collect()))
    }

    /// Adds text whose lines and spaces are kept, such as a log.
    pub fn preformatted(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(Block::Preformatted(visible_lines(text.as_ref())))
    }

    /// Adds lines in columns to the page alone, each after its anchor. A line with an empty anchor cannot be linked to.
    pub(crate) fn listing(&mut self, lines: impl IntoIterator<Item = (String, String)>) -> &mut Self {
        self.push(Block::Listing(lines.into_iter().map(|(anchor, line)| (anchor, visible_lines(&line))).collect()))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// Adds a row of large figures to the page alone, each as label, value and note.
    pub(crate) fn highlights(&mut self, figures: impl IntoIterator<Item = [String; 3]>) -> &mut Self {
        let figures = figures.into_iter().map(|texts| texts.map(|text| visible(&text)));
        self.push(Block::Highlights(figures.collect()))
    }

    /// Adds a chart to the page alone.
    pub(crate) fn chart(&mut self, chart: &Chart, caption: impl AsRef<str>) -> &mut Self {
        let caption = caption.as_ref();
        let figure = Figure { drawing: chart.markup(caption), lines: vec![visible(caption)], ..Figure::default() };
        self.push(Block::Chart(figure))
    }

    /// Adds chessboards to the page alone, each with a title and lines of caption.
    pub(crate) fn chessboards<'a>(
        &mut self,
        boards: impl IntoIterator<Item = (Chessboard<'a>, String, Vec<String>)>,
    ) -> &mut Self {
        let figures = boards.into_iter().map(|(board, title, lines)| Figure {
            drawing: board.markup(),
            source: board.source(),
            title: visible(&title),
            lines: lines.iter().map(|line| visible(line)).collect(),
        });
        self.push(Block::Chessboards(figures.collect()))
    }

    /// Ends what the terminal and Markdown show. Whatever is added later is on the page alone.
    pub(crate) fn end_summary(&mut self) -> &mut Self {
        self.summary.get_or_insert(self.blocks.len());
        self
    }

    /// Adds cards that lead to other files, each as label, relative path and note.
    pub(crate) fn links(&mut self, links: impl IntoIterator<Item = [String; 3]>) -> &mut Self {
        let links = links.into_iter().map(|[label, target, note]| Link::new(&label, &target, &note));
        self.push(Block::Links(links.collect()))
    }

    /// Adds a link to the bar above the title.
    pub(crate) fn navigate_to(&mut self, label: &str, target: &str) -> &mut Self {
        self.navigation.push(Link::new(label, target, ""));
        self
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    fn summary(&self) -> &[Block] {
        &self.blocks[..self.summary.unwrap_or(self.blocks.len())]
    }
}

impl Link {
    fn new(label: &str, target: &str, note: &str) -> Self {
        Self { label: visible(label), target: target.to_owned(), note: visible(note) }
    }
}

/// What one part of a run has to show.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Printed, and saved as a page and as Markdown.
    pub document: Document,
    /// Further files, such as CSV, each as name and content.
    pub files: Vec<(String, String)>,
}

#[cfg(test)]
mod tests;
