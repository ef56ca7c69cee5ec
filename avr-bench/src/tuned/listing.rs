//! Writes lines as assembly, in the shortest form by which each branch and jump reaches its label.
//!
//! The assembler does not do this for the AVR: it only reports a target that is too far.

use std::collections::HashMap;
use std::fmt::Write;

use super::graph::{Condition, Part};

/// How many words a conditional branch can pass over, either way.
pub(super) const BRANCH_REACH: usize = 63;
/// The same for `rjmp`. Beyond it `jmp` takes a word and a cycle more.
const RJMP_REACH: usize = 2047;

type Label = usize;

pub(super) enum Line {
    Label(Label, Part),
    /// One word.
    Instruction(String),
    Branch(Condition, Label),
    Jump(Label),
    /// A place where nothing falls through, so that a jump may be put there for branches that do not reach.
    Relay(Label),
}

/// The text of a file that defines one function.
pub(super) fn write(name: &str, lines: Vec<Line>) -> String {
    let mut listing = Listing::new(lines);
    listing.prefer_direct_branches();
    // Growth can put other targets out of reach. Dropping the unused relays afterwards cannot.
    while listing.grow() {}
    let landings = listing.landings();

    let mut text = format!("\t.text\n\t.global {name}\n\t.type {name}, @function\n{name}:\n");
    let mut current = None;
    for (index, line) in listing.lines.iter().enumerate() {
        if let Line::Label(_, part) = *line
            && current.replace(part) != Some(part)
        {
            let _ = writeln!(text, "{}.{index}:", part.label());
        }
        let _ = writeln!(text, "{}", listing.text(index, &landings));
    }
    text + &format!("\t.size {name}, . - {name}\n")
}

struct Listing {
    lines: Vec<Line>,
    words: Vec<usize>,
    addresses: Vec<usize>,
    /// The line of each label.
    labels: HashMap<Label, usize>,
}

/// For each line, the line that it branches to, and whether any branches to it.
struct Landings {
    of: Vec<Option<usize>>,
    used: Vec<bool>,
}

impl Listing {
    fn new(lines: Vec<Line>) -> Self {
        let words = lines.iter().map(|line| usize::from(!matches!(line, Line::Label(..)))).collect();
        let label =
            |(index, line): (usize, &Line)| if let Line::Label(label, _) = line { Some((*label, index)) } else { None };
        let labels = lines.iter().enumerate().filter_map(label).collect();
        let mut listing = Self { lines, words, addresses: Vec::new(), labels };
        listing.locate();
        listing
    }

    fn locate(&mut self) {
        self.addresses =
            self.words.iter().scan(0, |next, words| Some(std::mem::replace(next, *next + words))).collect();
    }

    fn reaches(&self, from: usize, to: usize, reach: usize) -> bool {
        (self.addresses[from] + 1).abs_diff(self.addresses[to]) <= reach
    }

    /// Swaps the targets of a branch and the jump after it, where only the jump's is near.
    fn prefer_direct_branches(&mut self) {
        for index in 1..self.lines.len() {
            let near = |label| self.reaches(index - 1, self.labels[&label], BRANCH_REACH);
            if let [Line::Branch(Condition { flag, set }, aside), Line::Jump(ahead)] = self.lines[index - 1..=index]
                && near(ahead)
                && !near(aside)
            {
                self.lines[index - 1] = Line::Branch(Condition { flag, set: !set }, ahead);
                self.lines[index] = Line::Jump(aside);
            }
        }
    }

    /// Lengthens whatever does not reach, and says whether anything did not.
    fn grow(&mut self) -> bool {
        let jump = |from, label| if self.reaches(from, self.labels[label], RJMP_REACH - 1) { 1 } else { 2 };
        let needed = self.lines.iter().enumerate().map(|(index, line)| match line {
            Line::Jump(label) | Line::Relay(label) => jump(index, label),
            Line::Branch(_, label) if self.ways_to(index, *label).is_empty() => 1 + jump(index, label),
            _ => 0,
        });
        let words: Vec<usize> = needed.zip(&self.words).map(|(needed, words)| needed.max(*words)).collect();
        let grew = words != self.words;
        self.words = words;
        self.locate();
        grew
    }

    /// The lines within reach of a branch that are the label, or that jump to it.
    fn ways_to(&self, branch: usize, label: Label) -> Vec<usize> {
        let near = |index: &usize| self.reaches(branch, *index, BRANCH_REACH);
        if near(&self.labels[&label]) {
            return vec![self.labels[&label]];
        }
        let around = (branch..self.lines.len()).take_while(near).chain((0..branch).rev().take_while(near));
        around.filter(|index| matches!(self.lines[*index], Line::Jump(to) | Line::Relay(to) if to == label)).collect()
    }

    /// Shares relays between branches: a new one is taken only if need be, and then as far on as possible.
    fn landings(&self) -> Landings {
        let mut landings = Landings { of: vec![None; self.lines.len()], used: vec![false; self.lines.len()] };
        for (index, line) in self.lines.iter().enumerate() {
            let (Line::Branch(_, label), 1) = (line, self.words[index]) else { continue };
            let is_free = |way: usize| landings.used[way] || !matches!(self.lines[way], Line::Relay(_));
            if let Some(way) = self.ways_to(index, *label).into_iter().max_by_key(|way| (is_free(*way), *way)) {
                landings.of[index] = Some(way);
                landings.used[way] = true;
            }
        }
        landings
    }

    fn text(&self, index: usize, landings: &Landings) -> String {
        let jump = |label, words| format!("\t{} .L{}", if words == 1 { "rjmp" } else { "jmp" }, self.labels[label]);
        let branch = |flag, set| format!("\t{} {flag},", if set { "brbs" } else { "brbc" });
        let words = self.words[index];
        match &self.lines[index] {
            Line::Label(..) => format!(".L{index}:"),
            Line::Instruction(instruction) => format!("\t{instruction}"),
            Line::Relay(_) if !landings.used[index] => String::new(),
            Line::Jump(label) | Line::Relay(label) => format!(".L{index}:{}", jump(label, words)),
            Line::Branch(Condition { flag, set }, label) => match landings.of[index] {
                Some(landing) => format!("{} .L{landing}", branch(flag, *set)),
                None => format!("{} .L{index}\n{}\n.L{index}:", branch(flag, !set), jump(label, words - 1)),
            },
        }
    }
}
