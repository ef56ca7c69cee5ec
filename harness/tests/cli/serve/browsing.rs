//! An entrant's way from the link to the leaderboard, in Chromium with scripts turned off.

use serde_json::json;

use super::{Cup, FAST};
use crate::reports::browser::Browser;

/// Waits, through any reloads, until an element that the selector matches has these words.
#[track_caller]
fn sees(cup: &Cup, browser: &mut Browser, selector: &str, words: &str) {
    let has_them =
        format!("[...document.querySelectorAll({selector:?})].some(one => one.textContent.includes({words:?}))");
    cup.wait_for(words, || browser.finds(&format!("document.readyState == 'complete' && {has_them}")).then_some(()));
}

/// Waits until a version's page has its result, which must open with these words.
#[track_caller]
fn concludes(cup: &Cup, browser: &mut Browser, words: &str) {
    sees(cup, browser, "h2", "Build");
    assert!(browser.texts(".answer")[0].starts_with(words), "{}", browser.texts("main")[0]);
}

fn click(browser: &mut Browser, selector: &str, words: &str) {
    browser.evaluate(&format!(
        "[...document.querySelectorAll({selector:?})].find(one => one.textContent.includes({words:?})).click()"
    ));
}

fn go_home(cup: &Cup, browser: &mut Browser) {
    click(browser, "nav a", "My entry");
    sees(cup, browser, "h1", "Ada Quill");
}

fn upload(cup: &Cup, browser: &mut Browser, text: &str) {
    cup.write("mine.c", text);
    let found = browser.call("Runtime.evaluate", json!({ "expression": "document.querySelector('[type=file]')" }));
    browser.call(
        "DOM.setFileInputFiles",
        json!({ "objectId": found["result"]["objectId"], "files": [cup.path("mine.c")] }),
    );
    click(browser, "button", "Upload");
}

#[track_caller]
fn assert_fits_a_phone(browser: &mut Browser) {
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
}

#[test]
fn from_the_link_through_a_wrong_a_mended_and_a_faster_upload_to_the_leaderboard() {
    let mut cup = Cup::served();
    let (mended, wrong) = cup.starters();
    let browser = &mut Browser::start(&cup.path("profile"));
    browser.show(360, "screen", "light");
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.call("Page.navigate", json!({ "url": cup.links()["ada"]["link"] }));
    sees(&cup, browser, ".answer", "Nothing has been handed in");
    assert_eq!(browser.evaluate("location.href + document.cookie"), cup.url("/me"));
    click(browser, "a", "The task");
    sees(&cup, browser, "li", "the kings touch");
    assert_fits_a_phone(browser);
    go_home(&cup, browser);

    upload(&cup, browser, &wrong);
    sees(&cup, browser, ".answer", "number 3 in the queue");
    cup.resume();
    concludes(&cup, browser, "It gives wrong answers");
    sees(&cup, browser, ".warning", "back-rank-pawns");
    sees(&cup, browser, "figure:has(svg.board)", "This is I");
    assert_fits_a_phone(browser);
    go_home(&cup, browser);

    browser.evaluate(&format!("document.querySelector('textarea').value = {}", json!(mended)));
    click(browser, "button", "Hand in");
    concludes(&cup, browser, "Every answer is right");
    sees(&cup, browser, "dd", "40 × ln(");
    sees(&cup, browser, ".highlights small", " to ");
    go_home(&cup, browser);

    upload(&cup, browser, FAST);
    sees(&cup, browser, "h1", "Version 3");
    concludes(&cup, browser, "Every answer is right");
    go_home(&cup, browser);
    assert_eq!(browser.texts("td:first-child"), ["Version 3\ncounts", "Version 2", "Version 1"]);
    assert_eq!(browser.texts(".chart circle").len(), 3);
    assert_fits_a_phone(browser);
    let alias = browser.texts(".subtitle")[0].rsplit("calls you ").next().unwrap().trim_end_matches('.').to_owned();

    click(browser, "nav a", "Leaderboard");
    sees(&cup, browser, "td", &alias);
    sees(&cup, browser, "td:has(small)", "tablepace-setter");
    sees(&cup, browser, ".legend", &alias);
    assert!(
        browser.finds("document.documentElement.scrollWidth == 360 && !document.body.textContent.includes('Quill')")
    );
    cup.upload("bob", "rook.c", "no program");
    sees(&cup, browser, "tr:last-child", "Rooks");
}
