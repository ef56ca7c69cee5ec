//! The reference against verdicts that were computed apart from it.

use std::path::PathBuf;
use std::{env, fs};

use boardjudge_solvers::{Rules, conformance, reference};

#[test]
fn matches_the_verdicts_and_faults_of_every_case() {
    let cases = conformance::cases();
    assert!(cases.len() > 5_000);
    for case in cases {
        let line = case.line.escape_ascii();
        for (rules, verdict) in case.verdicts {
            assert_eq!(reference::verdict(case.line, rules), verdict, "{line} under {rules}: {}", case.note);
        }
        assert_eq!(reference::faults(case.line, Rules::STRICT), case.strict_faults, "{line}: {}", case.note);
    }
}

#[test]
#[ignore = "needs the folder named by BOARDJUDGE_CORPUS"]
fn matches_the_corpus() {
    let folder = PathBuf::from(env::var_os("BOARDJUDGE_CORPUS").expect("BOARDJUDGE_CORPUS names the corpus"));
    for name in ["double-checks", "endgames", "games", "illegal-double-checks", "proved-legal", "puzzles"] {
        let table = fs::read_to_string(folder.join(format!("{name}.expected.tsv"))).unwrap();
        assert!(table.lines().count() > 100, "{name}");
        for row in table.lines().skip(1) {
            let line = row.split('\t').next().unwrap();
            let [challenge, standard] =
                [Rules::CHALLENGE, Rules::STANDARD].map(|rules| reference::verdict(line.as_bytes(), rules));
            assert_eq!(format!("{line}\t{challenge}\t{standard}"), row, "{name}");
        }
    }
}
