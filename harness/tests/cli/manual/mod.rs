//! The manual and the help are true: their commands run and print what is shown, and their links lead somewhere.

mod record_fields;
mod transcript;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rayon::prelude::*;

use crate::scratch::{BINARY, Ran, Scratch};

const WALK_THROUGHS: [&str; 4] = ["organiser.md", "engineer.md", "maintainer.md", "embedded.md"];

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["../README.md".into()]).filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn commands(scratch: &Scratch) -> Vec<String> {
    let help = scratch.ok(&["--help"]).stdout;
    let listed = help.lines().take_while(|line| *line != "Options:");
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// The pages' commands make every kind of run, so their records also test the list of `run.json`'s fields.
#[test]
fn the_commands_of_each_page_run_and_print_what_it_shows() {
    let run = |(name, page): (PathBuf, String)| {
        let scratch = Scratch::new();
        let steps = transcript::steps(&page);
        transcript::replay(&name, &steps, &scratch);
        let is_walk_through = WALK_THROUGHS.iter().any(|walk_through| name.ends_with(walk_through));
        let outputs = steps.iter().filter(|step| !step.shown.is_empty()).count();
        assert!(!is_walk_through || outputs >= 3, "{} shows only {outputs} outputs", name.display());
        record_fields::records_in(&scratch.path(""))
    };
    // What a thread of the global pool prints goes to the test that started it, so a failure's message would be lost.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    let records: Vec<_> = pool.install(|| pages().into_par_iter().with_max_len(1).flat_map(run).collect());
    record_fields::compare(&fs::read_to_string("../docs/results.md").unwrap(), &records);
}

#[test]
fn the_troubleshooting_page_quotes_messages_of_the_program() {
    let page = fs::read_to_string("../docs/troubleshooting.md").unwrap();
    let first_cells = page.lines().filter_map(|row| row.split('|').nth(1));
    let quotes: Vec<&str> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert!(quotes.len() >= 15, "{quotes:?}");
    let binary = fs::read(BINARY).unwrap();
    for quote in quotes {
        assert!(memchr::memmem::find(&binary, quote.as_bytes()).is_some(), "no message has {quote:?}");
    }
}

/// `bash` blocks need the reader's own files or a long time, so only their commands and flags are checked.
#[test]
fn every_flag_in_the_other_blocks_and_in_the_help_examples_exists() {
    let scratch = Scratch::new();
    let commands = commands(&scratch);
    assert!(commands.len() >= 17, "{commands:?}");
    let helps: Vec<String> = commands.iter().map(|command| scratch.ok(&[command, "--help"]).stdout).collect();
    let mut examples: Vec<String> = pages().iter().map(|(_, page)| blocks(page, "bash").concat()).collect();
    for (command, help) in commands.iter().zip(&helps) {
        let (_, example) = help.split_once("\nExample").unwrap_or_else(|| panic!("{command} has no example"));
        assert!(example.contains(&format!("boardjudge {command}")), "{example}");
        examples.push(example.to_owned());
    }
    for line in examples.iter().flat_map(|text| text.split(['\n', '|', ';', '&'])) {
        let mut words = line.split_whitespace().skip_while(|word| *word != "boardjudge").skip(1);
        let Some(index) = words.next().and_then(|word| commands.iter().position(|command| command == word)) else {
            continue;
        };
        let options = helps[index].split("\nExample").next().unwrap();
        for flag in words.filter(|word| word.starts_with("--")).filter_map(|word| word.split('=').next()) {
            assert!(options.split([' ', '\n', ',']).any(|word| word == flag), "{flag} in {line:?}");
        }
    }
}

/// The text outside code blocks.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// The anchor of each heading, as GitHub makes it.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase();
        title.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string("../README.md").unwrap();
    let changelog = (PathBuf::from("../CHANGELOG.md"), fs::read_to_string("../CHANGELOG.md").unwrap());
    for (name, page) in pages().into_iter().chain([changelog]) {
        let prose = prose(&page);
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { name.clone() } else { name.with_file_name(file) };
            assert!(target.exists(), "{} links to {link}", name.display());
            if !anchor.is_empty() {
                let anchors = anchors(&fs::read_to_string(target).unwrap());
                assert!(anchors.iter().any(|known| known == anchor), "{} links to {link}", name.display());
            }
        }
        let linked = name.strip_prefix("..").unwrap().display().to_string();
        assert!(!linked.starts_with("docs") || readme.contains(&format!("]({linked})")), "the README lacks {linked}");
    }
}

#[test]
fn there_is_a_version_and_a_completion_script_that_bash_accepts() {
    let scratch = Scratch::new();
    assert_eq!(scratch.ok(&["--version"]).stdout, format!("boardjudge {}\n", env!("CARGO_PKG_VERSION")));
    scratch.write("completions", scratch.ok(&["completions", "bash"]).stdout);
    let script = ". ./completions; COMP_WORDS=(boardjudge ju); COMP_CWORD=1; _boardjudge boardjudge ju boardjudge; echo $COMPREPLY";
    assert_eq!(Ran::of(Command::new("bash").args(["-c", script]).current_dir(scratch.path(""))).stdout, "judge\n");
}
