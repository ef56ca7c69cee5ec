//! The manual and the help are true: their commands run, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::scratch::{BINARY, Ran, Scratch};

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

/// A page's `sh` blocks run in order in an empty folder.
#[test]
fn the_commands_of_each_page_run() {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let run = |(name, page): (PathBuf, String)| {
        let scratch = Scratch::new();
        let script = blocks(&page, "sh");
        let mut shell = Command::new("bash");
        let ran = Ran::of(shell.args(["-exc", &script.concat()]).env("PATH", &path).current_dir(scratch.path("")));
        assert_eq!(ran.code, Some(0), "{}:\n{}", name.display(), ran.stderr);
        script.len()
    };
    let blocks_run: usize = pages().into_par_iter().with_max_len(1).map(run).sum();
    assert!(blocks_run >= 20, "only {blocks_run} blocks were found");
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

#[test]
fn every_link_leads_to_a_file_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string("../README.md").unwrap();
    for (name, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(name.with_file_name(target).exists(), "{} links to {target}", name.display());
        }
        let linked = name.strip_prefix("..").unwrap().display().to_string();
        assert!(linked == "README.md" || readme.contains(&format!("]({linked})")), "the README lacks {linked}");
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
