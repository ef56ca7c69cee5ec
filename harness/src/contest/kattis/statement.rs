//! A package's problem statement: in LaTeX for Kattis, and in HTML for DOMjudge, which shows no LaTeX.

use boardjudge_reports::document::Document;
use boardjudge_solvers::Fault;
use itertools::Itertools;

use super::Grading;
use crate::contest::Settings;
use crate::contest::{kit::fill, statement};

pub(super) struct Statement {
    title: String,
    blocks: Vec<Block>,
}

/// In any of these, words between backticks are code.
enum Block {
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
}

impl Block {
    /// Reads the lines between two empty lines of the template.
    fn of(text: &str) -> Self {
        if let Some(heading) = text.strip_prefix("## ") {
            Self::Heading(heading.to_owned())
        } else if text.starts_with("- ") {
            Self::List(text.lines().map(|item| item.trim_start_matches("- ").to_owned()).collect())
        } else {
            Self::Paragraph(text.lines().join(" "))
        }
    }
}

impl Statement {
    /// The input has at most so many `lines`, and none has more bytes than `longest`.
    pub(super) fn new(settings: &Settings, grading: Grading, lines: usize, longest: usize) -> Self {
        let Settings { rules, scoring: points, .. } = *settings;
        let faults = Fault::ALL.into_iter().filter(|&fault| rules.tests(fault));
        let scoring = match grading {
            Grading::Scoring => include_str!("../../../kit/kattis/points.md"),
            Grading::PassFail => "Every answer must be right.",
        };
        let fields = [
            ("faults", faults.map(|fault| format!("- {}", statement::meaning(fault, rules))).join("\n")),
            ("lines", lines.to_string()),
            ("longest", longest.to_string()),
            ("scoring", scoring.to_owned()),
            ("correct", points.correct.to_string()),
            ("check", points.check.to_string()),
            ("false_check", points.false_check.to_string()),
            ("missed_check", points.missed_check.to_string()),
        ];
        let text = fill(include_str!("../../../kit/kattis/statement.md"), &fields);
        Self { title: settings.title.clone(), blocks: text.trim_end().split("\n\n").map(Block::of).collect() }
    }

    /// Kattis adds the sample itself.
    pub(super) fn latex(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) => format!("\\section*{{{}}}\n", prose(text)),
            Block::Paragraph(text) => format!("{}\n", prose(text)),
            Block::List(items) => {
                let items = items.iter().map(|item| format!("\\item {}\n", prose(item))).join("");
                format!("\\begin{{itemize}}\n{items}\\end{{itemize}}\n")
            }
        };
        format!("\\problemname{{{}}}\n\n{}", escaped(&self.title), self.blocks.iter().map(block).join("\n"))
    }

    pub(super) fn html(&self, sample_input: &str, sample_output: &str) -> String {
        let mut page = Document::new(&self.title);
        for block in &self.blocks {
            match block {
                Block::Heading(text) => page.heading(text),
                Block::Paragraph(text) => page.paragraph(text),
                Block::List(items) => page.list(items),
            };
        }
        page.heading("Sample input").preformatted(sample_input);
        page.heading("Sample output").preformatted(sample_output);
        page.html()
    }
}

fn prose(text: &str) -> String {
    let parts = text.split('`').map(escaped).enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { format!("\\texttt{{{part}}}") } else { part }).join("")
}

fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        _ if character.is_control() => " ".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
