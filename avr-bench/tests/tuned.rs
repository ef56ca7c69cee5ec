//! The `tuned` firmware against the reference, in the simulator.
//!
//! It has code of its own for each man on each square, and for each usual place of a king, so the tests are
//! exhaustive over those rather than sampled.

use std::sync::LazyLock;

use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{BuiltIn, Call, Chip, Firmware, Measurement, RunConfig, Testbench};
use boardjudge_solvers::{Rules, Verdict, conformance, reference};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

static LAB: LazyLock<Testbench> = LazyLock::new(|| Testbench::open().unwrap());

const LETTERS: &[u8; 13] = b".PNBRQKpnbrqk";
/// Each rule set that it follows.
const RULES: [Rules; 4] = [
    Rules::LITERAL,
    Rules { back_rank_pawn: true, ..Rules::LITERAL },
    Rules { both_in_check: true, ..Rules::LITERAL },
    Rules::CHALLENGE,
];

type Line = Vec<u8>;

fn measure(chip: Chip, rules: Rules, lines: &[Line]) -> Measurement<Option<Verdict>> {
    let lines: Vec<&[u8]> = lines.iter().map(Vec::as_slice).collect();
    LAB.measure(&RunConfig::new(&Firmware::from(BuiltIn::Tuned), chip, rules), &Boards(&lines)).unwrap()
}

#[track_caller]
fn assert_key(chip: Chip, rules: Rules, lines: &[Line], key: &[Verdict]) -> Vec<Call<Option<Verdict>>> {
    let calls = measure(chip, rules, lines).into_calls().unwrap();
    assert_eq!(calls.len(), lines.len());
    for ((line, call), verdict) in lines.iter().zip(&calls).zip(key) {
        assert_eq!(call.answer, Some(*verdict), "{} under {rules} on the {chip}", line.escape_ascii());
    }
    calls
}

#[track_caller]
fn assert_right(chip: Chip, rules: Rules, lines: &[Line]) -> Vec<Call<Option<Verdict>>> {
    let key: Vec<Verdict> = lines.iter().map(|line| reference::verdict(line, rules)).collect();
    assert_key(chip, rules, lines, &key)
}

#[track_caller]
fn assert_right_under_both_presets(lines: &[Line]) {
    assert_right(Chip::Atmega328p, Rules::LITERAL, lines);
    assert_right(Chip::Atmega328p, Rules::CHALLENGE, lines);
}

fn with(line: &[u8], changes: &[(usize, u8)]) -> Line {
    let mut line = line.to_vec();
    changes.iter().for_each(|&(square, byte)| line[square] = byte);
    line
}

/// The same position with the colours exchanged.
fn recoloured(line: &Line) -> Line {
    let swap_case = |&byte: &u8| if byte.is_ascii_alphabetic() { byte ^ 0x20 } else { byte };
    line.chunks(8).rev().flatten().map(swap_case).collect()
}

fn ray(from: usize, (files, rows): (isize, isize)) -> Vec<usize> {
    let step = |at: &usize| {
        let (file, row) = ((at % 8).checked_add_signed(files)?, (at / 8).checked_add_signed(rows)?);
        (file < 8 && row < 8).then_some(row * 8 + file)
    };
    std::iter::successors(step(&from), step).collect()
}

/// Games in which up to four squares are then changed or exchanged, which keeps to the likely paths of the code and
/// leaves them at every point.
fn disturbed_games(seed: u64, count: usize) -> Vec<Line> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut lines = conformance::played_boards(seed, count);
    for line in &mut lines {
        for _ in 0..below(5) {
            match below(4) {
                0 => line[below(64)] = LETTERS[below(13)],
                _ => line.swap(below(64), below(64)),
            }
        }
    }
    lines
}

/// White's king in his own half, among a few men, so that several alarms are raised at once.
fn besieged_kings(seed: u64, count: usize) -> Vec<Line> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let board = |index: usize| {
        let mut line = vec![b'.'; 64];
        for &man in b"qrrbnnppPPPPPPNR" {
            if below(2) == 0 {
                line[if man.eq_ignore_ascii_case(&b'p') { 24 + below(32) } else { below(64) }] = man;
            }
        }
        let line = with(&line, &[(below(16), b'k'), (32 + below(32), b'K')]);
        if index.is_multiple_of(2) { line } else { recoloured(&line) }
    };
    (0..count).map(board).collect()
}

fn seeded_boards(seed: u64, each: usize) -> Vec<Line> {
    [conformance::random_boards, disturbed_games, besieged_kings].iter().flat_map(|make| make(seed, each)).collect()
}

#[test]
fn matches_the_literal_and_challenge_columns_on_every_chip() {
    let cases = conformance::cases();
    let lines: Vec<Line> = cases.iter().map(|case| case.line.to_vec()).collect();
    for column in 0..2 {
        let key: Vec<Verdict> = cases.iter().map(|case| case.verdicts[column].1).collect();
        for chip in Chip::ALL {
            assert_key(chip, cases[0].verdicts[column].0, &lines, &key);
        }
    }
}

#[test]
fn follows_each_switch_on_seeded_boards() {
    let lines = seeded_boards(1, 10_000);
    for rules in RULES {
        assert_right(Chip::Atmega328p, rules, &lines);
    }
    assert_right(Chip::Atmega1280, Rules::LITERAL, &lines);
    assert_right(Chip::Atmega2560, Rules::CHALLENGE, &lines);
}

#[test]
fn knows_every_byte_on_every_square() {
    assert_right_under_both_presets(&conformance::every_byte_on_every_square());
}

#[test]
fn refuses_every_other_length() {
    let start = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
    let lines: Vec<Line> = (0..=320).map(|length| start.iter().copied().cycle().take(length).collect()).collect();
    assert_right(Chip::Atmega328p, Rules::CHALLENGE, &lines);
}

#[test]
fn sees_every_attacker_of_every_king() {
    assert_right_under_both_presets(&conformance::attacker_and_king_pairs());
}

#[test]
fn stops_at_every_blocker() {
    let steps = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let mut lines = Vec::new();
    for (king, step) in (0..64).flat_map(|king| steps.map(|step| (king, step))) {
        let ray = ray(king, step);
        let is_apart = |square: &usize| (square / 8).abs_diff(king / 8) > 1 && !ray.contains(square);
        let kings = with(&[b'.'; 64], &[(king, b'K'), ((0..64).find(is_apart).unwrap(), b'k')]);
        let sliders = [b'q', if step.0 == 0 || step.1 == 0 { b'r' } else { b'b' }];
        for (distance, &from) in ray.iter().enumerate() {
            for (&between, slider) in ray[..distance].iter().flat_map(|between| sliders.map(|man| (between, man))) {
                lines.extend(b"PQnr".map(|blocker| with(&kings, &[(from, slider), (between, blocker)])));
            }
        }
    }
    lines.extend(lines.iter().map(recoloured).collect::<Vec<_>>());
    assert_right(Chip::Atmega328p, Rules::LITERAL, &lines);
}

#[test]
fn no_crowd_wraps_a_count_round() {
    let mut lines = Vec::new();
    for &man in &LETTERS[1..] {
        // A stride of 2 keeps bishops on one colour for a rank, and 5 scatters the men.
        for (count, stride) in (0..=64).flat_map(|count| [1, 2, 5].map(|stride| (count, stride))) {
            let men: Vec<_> = (0..count).map(|nth| ((8 + nth * stride) % 64, man)).collect();
            let crowd = with(&[b'.'; 64], &men);
            lines.extend([with(&crowd, &[(5, b'k'), (7, b'K')]), crowd]);
        }
    }
    assert_right_under_both_presets(&lines);
}

#[test]
fn counts_each_man_on_each_square() {
    // Each kind is at its limit, or one short of it, so that counting a man wrongly either way changes a verdict.
    let full = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
    let mut lines = Vec::new();
    for (from, to) in (0..16).chain(48..64).flat_map(|from| (0..64).map(move |to| (from, to))) {
        lines.extend([with(full, &[(to, full[from])]), with(full, &[(from, b'.'), (to, full[from])])]);
    }
    assert_right_under_both_presets(&lines);
}

#[test]
fn counts_the_pawns_of_any_position_exactly() {
    let mut lines = Vec::new();
    for (index, game) in conformance::played_boards(2, 5_000).iter().enumerate() {
        let pawn = [b'P', b'p'][index % 2];
        let missing = 8 - game.iter().filter(|byte| **byte == pawn).count();
        let free = (0..48).map(|nth| 8 + (index + nth * 7) % 48).filter(|square| game[*square] == b'.');
        let added: Vec<_> = free.take(missing + 1).map(|square| (square, pawn)).collect();
        lines.extend([with(game, &added[..missing]), with(game, &added)]);
    }
    assert_right_under_both_presets(&lines);
}

#[test]
fn leaves_room_for_a_boot_loader_and_uses_no_ram() {
    for rules in RULES {
        let measurement = measure(Chip::Atmega328p, rules, &conformance::played_boards(3, 100));
        let size = measurement.size.unwrap();
        assert!(size.flash_bytes <= 32_768 - 512, "{} bytes under {rules}", size.flash_bytes);
        assert_eq!(size.static_ram_bytes, 0);
        assert!(measurement.into_calls().unwrap().iter().all(|call| call.stack_bytes == 2));
    }
}

#[test]
fn refuses_other_switches_by_name() {
    let tuned = Firmware::from(BuiltIn::Tuned);
    for (rules, switch) in
        [("strict", "impossible-check"), ("standard", "impossible-check"), ("literal+promotion", "promotion")]
    {
        let config = RunConfig::new(&tuned, Chip::Atmega328p, rules.parse().unwrap());
        let refusal = LAB.measure(&config, &Boards(&[b""])).err().unwrap().to_string();
        assert!(refusal.contains(switch) && refusal.contains("challenge"), "{refusal}");
    }
}

#[test]
#[ignore = "needs the corpus, in the folder named by BOARDJUDGE_CORPUS"]
fn corpus_games_are_right_and_within_the_cycle_target() {
    let folder = std::env::var("BOARDJUDGE_CORPUS").unwrap();
    let text = std::fs::read_to_string(format!("{folder}/games.boards.txt")).unwrap();
    let lines: Vec<Line> = text.lines().map(Line::from).collect();
    let cycles: u64 = assert_right(Chip::Atmega328p, Rules::CHALLENGE, &lines).iter().map(|call| call.cycles).sum();
    let mean = cycles as f64 / lines.len() as f64;
    assert!(mean <= 700.0, "{mean} cycles a board");
}

#[test]
#[ignore = "takes minutes"]
fn follows_each_switch_on_millions_of_boards() {
    for (seed, rules) in (100..).zip(RULES.into_iter().cycle()).take(12) {
        assert_right(Chip::ALL[seed % 3], rules, &seeded_boards(seed as u64, 150_000));
    }
}
