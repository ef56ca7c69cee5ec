use boardjudge_datasets::Format::{Fen, P24};
use boardjudge_datasets::p24::{PackError, pack, unpack};
use boardjudge_datasets::{Position, ReadSettings, Selection, played_positions};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::reading::*;

const STORED: &[u8] = include_bytes!("../fixtures/version-1.p24");
const STORED_FENS: &str = include_str!("../fixtures/version-1.fen");

fn position(fen: &str) -> Position {
    Position::from_fen(fen.as_bytes()).unwrap()
}

#[test]
fn the_stored_file_is_what_is_read_and_written() {
    assert_eq!(read(P24, STORED).fens(), STORED_FENS.lines().collect::<Vec<_>>());
    assert_eq!(write(&read(Fen, STORED_FENS).records, P24, Selection::default()), STORED);
    assert_eq!(STORED.len(), 24 + 24 * STORED_FENS.lines().count() + 48);
}

#[test]
fn the_example_of_the_format_page_holds() {
    let record = pack(&position("4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 1")).unwrap();
    assert_eq!(record[..8], 0x0800_0018_0000_0009_u64.to_be_bytes());
    assert_eq!(record[8..], (0x600_u128 << 116 | 0x34B8).to_be_bytes());
}

#[test]
fn a_million_played_positions_come_back_from_fen_through_p24() {
    let (mut castling, mut en_passant, mut promoted, mut repeated) = (0, 0, 0, 0);
    for played in played_positions(24).take(1_000_000) {
        let parsed = Position { repetitions: played.repetitions.min(3), ..position(&played.to_string()) };
        assert_eq!(Position { repetitions: played.repetitions, ..parsed }, played);
        assert_eq!(unpack(&pack(&parsed).unwrap()), Ok(Position { move_number: 1, ..parsed }));
        castling += u32::from(played.castling[0] != 0);
        en_passant += u32::from(played.en_passant.is_some());
        promoted += u32::from(played.board.iter().filter(|&&man| man == b'Q').count() > 1);
        repeated += u32::from(played.repetitions > 0);
    }
    assert!([castling, en_passant, promoted, repeated].iter().all(|&count| count > 1000));
}

/// The largest digit stands on every square, so each case is the largest number of its kind.
#[test]
fn every_split_of_the_men_fits_in_191_bits() {
    let homes =
        [(b'K', 63, b'R', 60, b'K'), (b'Q', 56, b'R', 60, b'K'), (b'k', 7, b'r', 4, b'k'), (b'q', 0, b'r', 4, b'k')];
    for (rights, en_passant) in (0..16).flat_map(|rights| [(rights, false), (rights, true)]) {
        let mut base = Position { clock: 127, repetitions: 3, ..Position::from_board([b'.'; 64]) };
        let held = homes.iter().enumerate().filter(|(bit, _)| rights >> bit & 1 == 1);
        for (slot, (_, &(letter, corner, rook, home, king))) in held.enumerate() {
            (base.castling[slot], base.board[corner], base.board[home]) = (letter, rook, king);
        }
        if en_passant {
            (base.en_passant, base.board[31]) = (Some(23), b'p');
        }
        let (back, inner): (Vec<usize>, Vec<usize>) =
            (0..64).filter(|&square| base.board[square] == b'.').partition(|square| !(8..56).contains(square));
        let spare = back.len() + inner.len() - 32;
        for (on_back, inside) in
            (0..=back.len()).flat_map(|on_back| (0..=spare - on_back).map(move |inside| (on_back, inside)))
        {
            let mut full = base;
            back[..on_back].iter().for_each(|&square| full.board[square] = b'n');
            inner[..inside].iter().for_each(|&square| full.board[square] = b'p');
            let record = pack(&full).unwrap();
            assert_eq!(record[9] & 0x08, 0, "{full} needs the spare bit");
            assert_eq!(unpack(&record), Ok(full));
        }
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let cases = [
        ("P3k3/8/8/8/8/8/8/4K3 w - -", PackError::BackRankPawn),
        ("rnbqkbnr/pppppppp/8/3N4/8/8/PPPPPPPP/RNBQKBNR w - -", PackError::Men(33)),
        ("1r3kr1/8/8/8/8/8/8/1R3KR1 w GBgb -", PackError::Castling('G')),
        ("4k3/8/8/8/8/8/8/4K3 w q -", PackError::Castling('q')),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", PackError::EnPassant),
        ("4k3/8/8/4p3/4P3/8/8/4K3 w - e3", PackError::EnPassant),
        ("4k3/8/8/8/8/8/8/4K3 w - - 128 1", PackError::Clock(128)),
        ("4k3/8/8/8/8/8/8/4K3 w - - rc 5;", PackError::Repetitions(4)),
    ];
    for (fen, error) in cases {
        assert_eq!(pack(&position(fen)), Err(error), "{fen}");
    }
    let mut strange = position(START);
    strange.board[9] = b'x';
    assert_eq!(pack(&strange), Err(PackError::Character));
}

#[test]
fn random_records_are_refused_or_pack_to_themselves() {
    let mut random = ChaCha8Rng::seed_from_u64(24);
    let mut accepted = 0;
    for round in 0..200_000 {
        let mut record = [0; 24];
        random.fill_bytes(&mut record);
        // Most numbers are too large for their pieces, so some are shortened.
        record[9..9 + round % 6].fill(0);
        if let Ok(position) = unpack(&record) {
            assert_eq!(pack(&position), Ok(record));
            accepted += 1;
        }
    }
    assert!(accepted > 10_000);
}

#[test]
fn every_truncation_and_every_changed_byte_is_named() {
    let skipping = ReadSettings { skip_bad: true, ..settings(P24) };
    for at in 1..STORED.len() {
        refused(P24, &STORED[..at], &["truncated"]);
        let mut changed = STORED.to_vec();
        changed[at] ^= 0x10;
        assert!(read_with(changed, &skipping).unwrap_err().contains("corrupt"), "byte {at}");
    }
    refused(P24, [STORED, b"x"].concat(), &["corrupt"]);
    refused(P24, [&STORED[..24], &STORED[48..]].concat(), &["corrupt"]);
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut newer = STORED.to_vec();
    newer[11] = 2;
    refused(P24, newer, &["version 2", "upgrade"]);
}
