//! Renders a document as GitHub-flavoured Markdown.

use itertools::Itertools;

use super::{Block, Document, Table};

impl Document {
    /// The summary as Markdown.
    pub fn markdown(&self) -> String {
        let title = if self.title.is_empty() { String::new() } else { format!("## {}", escaped(&self.title)) };
        let parts = [title, escaped(&self.subtitle)].into_iter().chain(self.summary().iter().map(block));
        parts.filter(|part| !part.is_empty()).map(|part| format!("{}\n", part.trim_end())).join("\n")
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("### {}", escaped(text)),
        Block::Paragraph(text) => escaped(text),
        Block::Warning(text) => format!("> **Note:** {}", escaped(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}\n", escaped(item))).collect(),
        Block::Facts(facts) => {
            facts.iter().map(|(label, value)| format!("- **{}:** {}\n", escaped(label), escaped(value))).collect()
        }
        Block::Preformatted(text) => {
            let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}text\n{text}\n{fence}")
        }
        Block::Table(found) => table(found),
        Block::Listing(_)
        | Block::Highlights(_)
        | Block::Links(_)
        | Block::Chart(_)
        | Block::Chessboards(_)
        | Block::Replays(_)
        | Block::Form(_) => String::new(),
    }
}

fn table(table: &Table) -> String {
    let columns = table.plain_columns();
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut text = line(columns.iter().map(|(_, column)| inline(&column.title)).collect());
    text += &line(columns.iter().map(|(_, column)| if column.numeric { "--:" } else { ":--" }.to_owned()).collect());
    for row in &table.rows {
        text += &line(columns.iter().map(|&(position, _)| inline(&row[position].plain())).collect());
    }
    text
}

/// Text that starts a line, where a dash or a number could open a list.
fn escaped(text: &str) -> String {
    let text = inline(text.trim_start());
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let opens_list = if digits.is_empty() {
        rest.starts_with(['-', '+', '='])
    } else {
        rest.starts_with(". ") || rest.starts_with(") ")
    };
    if opens_list { format!("{digits}\\{rest}") } else { text }
}

fn inline(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '@' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    // A bare address would become a link.
    safe.replace("://", "\\://").replace("www.", "www\\.")
}
