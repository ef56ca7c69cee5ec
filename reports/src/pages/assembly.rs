//! The part of a profile page that shows the machine instructions that ran, beside their source lines.

use crate::document::{Document, units};
use crate::record::Profile;
use crate::record::profile::Instruction;

/// Longer instructions are cut, so that the source stays in view.
const WIDTH: usize = 44;

impl Profile {
    pub(super) fn add_assembly(&self, document: &mut Document) {
        let mut functions = Vec::from_iter(self.assembly.chunk_by(|one, next| one.function == next.function));
        let weight = |code: &[Instruction]| code.iter().map(|one| one.cost.weight()).fold(0, u64::saturating_add);
        functions.sort_by_key(|code| std::cmp::Reverse(weight(code)));
        if !functions.is_empty() {
            let listings: Vec<String> = functions.into_iter().map(|code| self.listing(code)).collect();
            document.heading(format!("{}: assembly", self.name)).listing([(String::new(), listings.join("\n"))]);
        }
    }

    /// A source line stands beside the first of each run of its instructions.
    fn listing(&self, code: &[Instruction]) -> String {
        let row = |[runs, branch, cache, address, instruction, source]: [&str; 6]| {
            let line =
                format!("{runs:>11} {branch:>8} {cache:>8} {address:>7}  {instruction:<WIDTH$.WIDTH$}  {source}");
            format!("{}\n", line.trim_end())
        };
        let mut text = format!("{}:\n", code[0].function);
        text += &row(["runs", "branch", "cache", "address", "instruction", "source"]);
        let mut previous = None;
        for one in code {
            let is_new_line = previous.replace(&one.place) != Some(&one.place);
            let source = one.place.as_ref().filter(|_| is_new_line).map(|(path, line)| self.quoted(path, *line));
            let [branch, cache] = [one.cost.misses, one.cost.cache_misses]
                .map(|misses| misses.filter(|&misses| misses > 0).map(units::count).unwrap_or_default());
            let runs = units::count(one.cost.amount);
            let address = format!("{:x}", one.address);
            text += &row([&runs, &branch, &cache, &address, &one.text, &source.unwrap_or_default()]);
        }
        text
    }

    fn quoted(&self, path: &str, number: u32) -> String {
        let mut lines = self.sources.iter().filter(|source| source.path == path).flat_map(|source| &source.lines);
        let text = lines.find(|line| line.number == number).map_or("", |line| line.text.trim());
        format!("{path}:{number}  {text}")
    }
}
