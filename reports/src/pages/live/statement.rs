//! Shows a kit's statement as a page. It knows the Markdown that `init` writes, and leaves any other markup as text.

use itertools::Itertools;

use super::Frame;
use crate::document::{Cell, Document, Table};
use crate::live::Route;

const FENCE: &str = "```";

impl Frame<'_> {
    /// The statement's files, one after the other.
    pub fn statement(&self, files: &[String]) -> Document {
        let mut page = self.page("Statement");
        page.links([self.card("kit.zip", &Route::Kit, "This statement, and the files that it names")]);
        for text in files {
            let text = text.replace("\r\n", "\n");
            for (prose, code) in text.split(FENCE).chain([""]).tuples() {
                let blocks =
                    prose.split("\n\n").map(|block| block.trim_matches('\n')).filter(|block| !block.is_empty());
                blocks
                    .filter(|block| block.strip_prefix("# ") != Some(self.title))
                    .for_each(|block| add(&mut page, block));
                // The rest of the fence's line names the language.
                if let Some((_, code)) = code.split_once('\n') {
                    page.preformatted(code);
                }
            }
        }
        page
    }
}

fn add(page: &mut Document, block: &str) {
    let prose = |text: &str| text.replace("**", "").split_whitespace().join(" ");
    if block.lines().all(|line| line.starts_with("    ")) {
        page.preformatted(block.lines().map(|line| &line[4..]).join("\n"));
    } else if block.starts_with('#') {
        let (heading, rest) = block.split_once('\n').unwrap_or((block, ""));
        page.heading(prose(heading.trim_start_matches('#')));
        if !rest.is_empty() {
            add(page, rest);
        }
    } else if let Some(items) = block.strip_prefix("- ") {
        page.list(items.split("\n- ").map(prose));
    } else if let Some(table) = table(block) {
        page.table(table);
    } else {
        page.paragraph(prose(block));
    }
}

fn table(block: &str) -> Option<Table> {
    let cells = |line: &str| {
        let inside = line.trim().strip_prefix('|')?.strip_suffix('|')?;
        Some(inside.split('|').map(|cell| cell.trim().replace('`', "")).collect_vec())
    };
    let rows: Vec<Vec<String>> = block.lines().map(cells).collect::<Option<_>>()?;
    let [titles, _rule, body @ ..] = &rows[..] else { return None };
    let mut table = Table::new(titles.iter().map(String::as_str)).unsortable();
    for row in body {
        table.row((0..titles.len()).map(|at| row.get(at).map(Cell::text).unwrap_or_default()));
    }
    Some(table)
}
