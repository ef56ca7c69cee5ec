//! The reference against verdicts that were computed apart from it.

use std::path::PathBuf;
use std::{env, fs};

use boardjudge_solvers::{Fault, Rules, Verdict, by_name, conformance, reference};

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

/// A board with these men, each written as in `Ke1`.
fn board(men: &str) -> Vec<u8> {
    let mut line = vec![b'.'; 64];
    for &[man, file, rank] in men.split(' ').map(|word| word.as_bytes().as_array().unwrap()) {
        line[usize::from(8 * (b'8' - rank) + file - b'a')] = man;
    }
    line
}

#[test]
fn attacks_agree_with_cozy_chess() {
    let peer = by_name("cozy-chess").unwrap();
    let boards = [conformance::attacker_and_king_pairs(), conformance::random_boards(11, 20_000)].concat();
    let lines: Vec<_> = boards.iter().map(Vec::as_slice).collect();
    let rules = Rules { promotion: true, ..Rules::LITERAL };
    for (line, expected) in lines.iter().zip(peer.verdicts(rules, &lines)) {
        assert_eq!(reference::verdict(line, rules), expected, "{}", line.escape_ascii());
    }
}

#[test]
fn each_kind_of_last_move_is_taken_back_only_where_it_was_legal() {
    let (possible, impossible) = (Verdict::Check, Verdict::Invalid);
    let cases = [
        ("a double push that uncovers a rook", "Kh8 kh2 Ra2 na1 pa3 Pe4", possible),
        ("a double push over a man", "Kh8 kh2 Ra2 na1 pa3 Pe4 pe3", impossible),
        ("a pawn with nowhere to have come from", "Ka1 kd5 Pe4 pd3 pf3 pe3", impossible),
        ("a capture by a pawn", "Ka1 kd5 Pe4 pd3 pe3", possible),
        ("short castling", "Kg1 Rf1 Pf2 Pg2 Ph2 ka1", possible),
        ("castling out of check", "Kg1 Rf1 Pf2 Pg2 Ph2 ka1 re8", impossible),
        ("castling through check", "Kg1 Rf1 Pf2 Pg2 Ph2 ka1 bb5", impossible),
        ("long castling", "Kc1 Rd1 Pd2 Pb2 Pc2 kh1", possible),
        ("long castling over a man", "Kc1 Rd1 Pd2 Pb2 Pc2 kh1 Nb1", impossible),
        ("en passant that uncovers two lines", "Ka1 kd6 Rd1 Bh2 Pe6", possible),
        ("en passant on a pawn that cannot have moved two squares", "Ka1 kd6 Rd1 Bh2 Pe6 pe7", impossible),
    ];
    for (what, men, verdict) in cases {
        assert_eq!(reference::verdict(&board(men), Rules::STRICT), verdict, "{what}");
    }
}

#[test]
fn two_checked_kings_have_no_last_move() {
    let rules = Rules { impossible_check: true, ..Rules::LITERAL };
    let faults = reference::faults(&board("Ka1 kd8 Rd2 rh1"), rules);
    assert_eq!(faults, [Fault::ImpossibleCheck].into_iter().collect());
}

#[test]
fn an_examination_has_the_same_faults_as_the_verdict() {
    for line in conformance::random_boards(13, 500) {
        for rules in conformance::every_rules() {
            let examination = reference::examine(&line, rules);
            let faults = examination.findings.iter().map(|finding| finding.fault).collect();
            assert_eq!(reference::faults(&line, rules), faults);
            assert!(examination.findings.iter().all(|finding| rules.tests(finding.fault)));
            assert!(
                examination.verdict == Verdict::Invalid
                    || examination.checks.is_empty() == (examination.verdict == Verdict::Valid)
            );
        }
    }
}

#[test]
fn each_finding_names_its_squares() {
    let cases = [
        ("Ka1", Rules::CHALLENGE, "Black has no king.", ""),
        ("Ka1 Kc1 kh8", Rules::CHALLENGE, "White has 2 kings (a1 and c1); a side has exactly one.", "a1 c1"),
        ("Ka1 kh8 qb8 qc8", Rules::CHALLENGE, "Black has 2 queens (b8 and c8); the limit is 1.", "b8 c8"),
        ("Ka1 kh8 Bh1 Bf1", Rules::CHALLENGE, "White has 2 bishops on light squares (f1 and h1).", "f1 h1"),
        ("Ka1 kb2", Rules::CHALLENGE, "The kings touch (b2 and a1).", "b2 a1"),
        ("Ka1 kh8 Pd8", Rules::CHALLENGE, "White has 1 pawn on a back rank (d8).", "d8"),
        ("Ka1 kd8 Rd2 rh1", Rules::CHALLENGE, "Both kings are in check (from d2 and h1).", "d2 h1"),
        ("Ka1 ke5 Nd3 Nf3", Rules::STRICT, "No last move can have given the check from d3 and f3.", "d3 f3"),
        (
            "Ka1 kh8 Pa2 Pb2 Pc2 Pd2 Pe2 Pf2 Pg2 Ph2 Qb1 Qc1 Rd1",
            Rules::STANDARD,
            "White has 8 pawns and 1 piece that only promotion can give; together the limit is 8.",
            "a2 b2 c2 d2 e2 f2 g2 h2 b1 c1",
        ),
        ("Ka1 kh8 xe4", Rules::LITERAL, "The line has 'x' on e4; a square is one of KQRBNP, kqrbnp or a dot.", "e4"),
    ];
    for (men, rules, sentence, squares) in cases {
        let [finding] = &reference::examine(&board(men), rules).findings[..] else { panic!("{men}") };
        let named: Vec<_> = finding.squares.iter().map(ToString::to_string).collect();
        assert_eq!((&*finding.sentence, &*named.join(" ")), (sentence, squares));
    }
}

#[test]
fn every_checker_is_found_with_its_line() {
    let checks = reference::examine(&board("Ka1 ke5 Re2 Nd3"), Rules::STANDARD).checks;
    let sentences: Vec<_> = checks.iter().map(|check| &*check.sentence).collect();
    assert_eq!(
        sentences,
        ["The white knight on d3 checks the black king on e5.", "The white rook on e2 checks the black king on e5."]
    );
    let lines: Vec<Vec<_>> =
        checks.iter().map(|check| check.between.iter().map(ToString::to_string).collect()).collect();
    assert_eq!(lines, [vec![], vec!["e3", "e4"]]);
}
