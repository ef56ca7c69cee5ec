//! Renders a document as plain text, with no colour or cursor codes.

use comfy_table::{CellAlignment, TableComponent, presets};
use itertools::Itertools;

use super::{Block, Document, Table};
use crate::document::text::shortened;

/// One long name would otherwise widen every row.
const WIDEST_CELL: usize = 100;

impl Document {
    /// The summary as plain text.
    pub fn terminal(&self) -> String {
        let head = [self.title.as_str(), &self.subtitle].into_iter().filter(|line| !line.is_empty()).join("\n");
        let parts = std::iter::once(head).chain(self.summary().iter().map(block)).filter(|part| !part.is_empty());
        parts.map(|part| format!("{}\n", part.trim_end())).join("\n")
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) | Block::Paragraph(text) | Block::Preformatted(text) => text.clone(),
        Block::Warning(text) => format!("! {text}"),
        Block::List(items) => items.iter().map(|item| format!("- {item}\n")).collect(),
        Block::Facts(facts) => {
            let width = facts.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
            facts.iter().map(|(label, value)| format!("{label:width$}  {value}\n")).collect()
        }
        Block::Table(table) => table.terminal(),
        Block::Listing(_)
        | Block::Highlights(_)
        | Block::Links(_)
        | Block::Chart(_)
        | Block::Chessboards(_)
        | Block::Replays(_)
        | Block::Form(_) => String::new(),
    }
}

impl Table {
    /// Aligned columns under a ruled header.
    pub fn terminal(&self) -> String {
        let columns = self.plain_columns();
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).set_style(TableComponent::HeaderLines, '-');
        table.remove_style(TableComponent::VerticalLines).remove_style(TableComponent::MiddleHeaderIntersections);
        table.set_header(columns.iter().map(|(_, column)| &column.title));
        for row in &self.rows {
            table.add_row(columns.iter().map(|&(position, _)| shortened(&row[position].plain(), WIDEST_CELL)));
        }
        for (position, (drawn, (_, column))) in table.column_iter_mut().zip(&columns).enumerate() {
            drawn.set_padding((if position == 0 { 0 } else { 2 }, 0));
            if column.numeric {
                drawn.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.lines().map(|line| format!("{}\n", line.trim_end())).collect()
    }
}
