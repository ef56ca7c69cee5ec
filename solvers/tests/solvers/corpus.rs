//! Other people's positions, read from the folder that `BOARDJUDGE_CORPUS` names, through every solver.

use std::path::PathBuf;

use boardjudge_solvers::{Rules, available};

#[test]
#[ignore = "needs the corpus"]
fn corpus_verdicts_are_given_by_every_solver() {
    let folder =
        PathBuf::from(std::env::var_os("BOARDJUDGE_CORPUS").expect("BOARDJUDGE_CORPUS names the corpus folder"));
    for name in ["double-checks", "endgames", "games", "illegal-double-checks", "proved-legal", "puzzles"] {
        let text = std::fs::read_to_string(folder.join(format!("{name}.expected.tsv"))).unwrap();
        let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        assert!(rows.len() > 100, "{name}");
        let lines: Vec<_> = rows.iter().map(|row| row[0].as_bytes()).collect();
        for solver in available() {
            for (column, rules) in [(1, Rules::CHALLENGE), (2, Rules::STANDARD)] {
                for (row, verdict) in rows.iter().zip(solver.verdicts(rules, &lines)) {
                    assert_eq!(verdict.to_string(), row[column], "{} under {rules}: {}", solver.name(), row[0]);
                }
            }
        }
    }
}
