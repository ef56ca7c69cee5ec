//! Stepping through the games of a match, in a real browser.

use serde_json::{Value, json};

use super::browser::Browser;
use crate::games::stored_match;
use crate::scratch::Scratch;

/// The board as a line of 64 letters, read back from the drawing.
const BOARD: &str = "(() => {
    const line = Array(64).fill('.');
    for (const piece of document.querySelectorAll('.replay use')) {
        const letter = piece.getAttribute('href').at(-1), at = piece.y.baseVal.value / 5 + piece.x.baseVal.value / 40;
        line[at] = piece.classList.contains('white') ? letter.toUpperCase() : letter;
    }
    return line.join('');
})()";

#[test]
fn the_page_of_a_match_shows_every_position_that_its_pgn_has() {
    let scratch = Scratch::new();
    scratch.ok(&["report", stored_match().to_str().unwrap(), "--out", "run"]);
    scratch.ok(&["convert", "run/games.pgn", "boards.txt"]);
    let mut browser = Browser::start(&scratch.path("profile"));
    browser.open(&scratch.path("run/match.html"));
    let shown = browser.evaluate(&format!(
        "const choice = document.querySelector('select'), boards = [];
        for (const game of choice.options) {{
            game.selected = true;
            choice.dispatchEvent(new Event('change'));
            document.querySelector('[aria-label=\"First position\"]').click();
            for (const _ of document.querySelectorAll('.replay p button')) {{
                document.querySelector('[aria-label=\"Next move\"]').click();
                boards.push({BOARD});
            }}
        }}
        boards"
    ));
    assert_eq!(shown, json!(scratch.read("boards.txt").lines().collect::<Vec<_>>()));
    assert!(browser.complaints().is_empty());
}

#[test]
fn the_address_keeps_the_game_and_the_move_and_the_whole_game_prints() {
    let scratch = Scratch::new();
    let mut run: Value = serde_json::from_slice(&std::fs::read(stored_match()).unwrap()).unwrap();
    let long = &mut run["match"]["games"][1];
    long["fen"] = Value::Null;
    long["moves"] = json!(["g1f3 g8f6 f3g1 f6g8"; 100].join(" "));
    long["san"] = json!(["Nf3 Nf6 Ng1 Ng8"; 100].join(" "));
    scratch.write("long/run.json", run.to_string());
    scratch.ok(&["report", "long", "--out", "run"]);
    let mut browser = Browser::start(&scratch.path("profile"));
    browser.open(&scratch.path("run/match.html"));
    browser.evaluate(
        "const choice = document.querySelector('.replay select');
        choice.selectedIndex = 1; choice.dispatchEvent(new Event('change')); choice.focus()",
    );
    for kind in ["keyDown", "keyUp"] {
        browser
            .call("Input.dispatchKeyEvent", json!({ "type": kind, "key": "ArrowLeft", "windowsVirtualKeyCode": 37 }));
    }
    let until = |condition: &str| {
        format!("new Promise(done => setInterval(() => {condition} && done(), 20) + setTimeout(done, 20000))")
    };
    browser.evaluate(&until("location.hash.endsWith('399')"));
    let state = format!(
        "[location.hash, document.querySelector('.replay select').selectedIndex,
        document.querySelector('.replay [aria-current=true]').textContent, {BOARD}.indexOf('n', 8)]"
    );
    let expected = json!(["#game=2&ply=399", 1, "200. Ng1", 21]);
    assert_eq!(browser.evaluate(&state), expected);

    browser.open(&scratch.path("run/index.html"));
    browser.go_back();
    assert_eq!(browser.evaluate(&state), expected);

    let is_cut_off = "(list => list.scrollHeight > list.clientHeight)(document.querySelector('.replay p'))";
    for (medium, expected) in [("screen", true), ("print", false)] {
        browser.show(700, medium, "light");
        assert_eq!(browser.evaluate(is_cut_off), expected, "{medium}");
    }
}
