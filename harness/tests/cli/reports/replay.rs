//! Stepping through the games of a match, in a real browser.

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
    assert_eq!(shown, serde_json::json!(scratch.read("boards.txt").lines().collect::<Vec<_>>()));
    assert!(browser.complaints().is_empty());
}
