//! Each way of losing a game without being mated.

use std::sync::Arc;
use std::time::Duration;

use boardjudge_avr_bench::game::{self, Game, Opening, Player, Termination};
use boardjudge_avr_bench::whole::Image;
use boardjudge_avr_bench::{Chip, Direct};

use super::{SIMULATOR, UNO_PLAYER, WAYWARD};

fn on_chip(image: &Image) -> Player {
    Player::firmware(image.clone(), SIMULATOR.clone(), Arc::new(Direct))
}

fn as_white(white: &Player) -> Game {
    let opening = Opening::built_in().next().unwrap();
    game::play([white, &on_chip(&UNO_PLAYER)], &opening, Duration::from_millis(100)).unwrap()
}

fn with_fault(image: &Image, fault: &str) -> Game {
    as_white(&on_chip(image).with_options(vec![("Fault".into(), fault.into())]))
}

#[test]
fn each_fault_of_firmware_forfeits_with_its_reason() {
    for (fault, termination, words) in [
        ("illegal", Termination::IllegalMove, "it played \"a1a8\" in r1bqkbnr/"),
        ("wild", Termination::Crash, "0x5000, which is outside RAM"),
        ("null", Termination::Crash, "reset vector"),
        ("halt", Termination::Crash, "stopped for good"),
        ("dog", Termination::Crash, "watchdog"),
        ("overflow", Termination::StackOverflow, "in descend: the stack ran into the data"),
        // The same depth of stack is too much with a heap, and harmless without one.
        ("malloc", Termination::StackOverflow, "the stack ran into the data"),
        ("recursion", Termination::IllegalMove, "0000"),
        ("time", Termination::Time, "it took 0.25"),
        ("silent", Termination::Silence, "no `bestmove`"),
        ("late", Termination::Silence, "no `readyok`"),
        ("chatter", Termination::Silence, "no `bestmove`"),
    ] {
        let game = with_fault(&WAYWARD, fault);
        assert_eq!((game.termination, game.loser, game.moves.len()), (termination, Some(0), 6), "{fault}: {game:?}");
        assert!(game.reason.contains(words), "{fault}: {}", game.reason);
    }
}

#[test]
fn a_part_that_is_not_simulated_stops_the_game_and_is_no_forfeit() {
    let player = on_chip(&WAYWARD).with_options(vec![("Fault".into(), "external".into())]);
    let opening = Opening::from_fen("7k/8/8/8/8/8/8/K1Q5 b - - 0 1").unwrap();
    let stop = game::play([&player; 2], &opening, Duration::from_millis(100)).unwrap_err();
    assert_eq!(stop.side, 1);
    assert!(stop.error.to_string().contains("not simulated: the external clock of timer 1"), "{stop:?}");
}

#[test]
fn a_player_may_be_given_longer_to_take_in_a_position() {
    let late = on_chip(&WAYWARD).with_options(vec![("Fault".into(), "late".into())]);
    assert!(as_white(&late.with_setup_time(Duration::from_secs(7))).reason.contains("a1a8"));
}

#[test]
fn a_hex_file_has_the_same_guard_and_sizes_as_its_elf() {
    let hex = Image::from_hex(&WAYWARD.hex(), Chip::Atmega328p).unwrap();
    let [from_elf, from_hex] = [&*WAYWARD, &hex].map(|image| with_fault(image, "overflow"));
    assert_eq!(from_hex.termination, Termination::StackOverflow);
    assert_eq!(from_hex.usage, from_elf.usage);
}

#[test]
fn an_engine_on_the_host_that_ends_in_mid_game_has_crashed() {
    let script = "while read -r c _; do case $c in uci) echo uciok;; isready) echo readyok;; go) exit;; esac; done";
    let game = as_white(&Player::host(&format!("sh -c '{script}'")));
    assert_eq!((game.termination, game.loser), (Termination::Crash, Some(0)));
}
