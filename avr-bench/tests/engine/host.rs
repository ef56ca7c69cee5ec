//! The engine as the host's C compiler builds it.

use std::fs;
use std::process::Command;

use boardjudge_avr_bench::chess::{self, Answer, Task, TestPosition};
use tempfile::TempDir;

use super::cases::Engine;

pub(crate) struct Host {
    folder: TempDir,
}

impl Host {
    pub(crate) fn build(flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut compiler = Command::new("cc");
        compiler.current_dir(&folder).args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-o", "engine"]).args(flags);
        for (name, text) in chess::SOURCES.iter().chain([&("host.c", include_str!("../../firmware/engine/host.c"))]) {
            fs::write(folder.path().join(name), text).unwrap();
            compiler.args(name.ends_with(".c").then_some(name));
        }
        let output = compiler.output().expect("the host needs a C compiler named cc");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self { folder }
    }

    /// Asks one process about every position, so that anything left over from one search would spoil the next.
    fn run(&self, task: Task, positions: &[TestPosition], depth: u8) -> Vec<Answer> {
        let output = Command::new(self.folder.path().join("engine"))
            .args([task.function(), &depth.to_string()])
            .args(positions.iter().map(|position| &position.fen))
            .env("ASAN_OPTIONS", "detect_leaks=0")
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");

        let mut answers = Vec::new();
        let mut reports = Vec::new();
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let status = match line.split_once('\t').unwrap() {
                ("total", _) => 0,
                ("status", status) => status.parse().unwrap(),
                (text, number) => {
                    reports.push((text.to_owned(), number.parse().unwrap()));
                    continue;
                }
            };
            answers.push(chess::decode(task, status, &reports).unwrap());
            reports.clear();
        }
        assert_eq!(answers.len(), positions.len(), "{}", output.status);
        answers
    }
}

impl Engine for Host {
    fn answers(&self, task: Task, positions: &[TestPosition]) -> Vec<Answer> {
        let batches = positions.chunk_by(|one, next| one.depth == next.depth);
        let answers: Vec<_> = batches.flat_map(|batch| self.run(task, batch, batch[0].depth)).collect();
        for (position, answer) in positions.iter().zip(&answers) {
            assert_eq!(chess::check(task, position, answer), Ok(()), "{position:?}");
        }
        answers
    }
}
