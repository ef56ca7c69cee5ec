//! Every kind of page, in a real browser.

use boardjudge_reports::record::file_stem;
use boardjudge_solvers::Verdict;
use serde_json::json;

use super::browser::Browser;
use super::{Contest, HOSTILE};

const NAMES: &str = "[...document.querySelectorAll('tbody tr')].map(row => row.cells[1].textContent)";

#[test]
fn every_kind_of_page_loads_offline_fits_a_phone_and_keeps_names_as_text() {
    let contest = Contest::of_two_readings();
    contest.enter(HOSTILE, 1_500_000, &[Verdict::Valid; 1000]);
    contest.score();
    let scratch = &contest.scratch;
    scratch.ok(&["audit", "run", "--out", "run"]);
    for run in ["old", "new"] {
        scratch.ok(&[
            "bench",
            "--dataset",
            "boards.txt",
            "--quick",
            "--solver",
            "table",
            "--rounds",
            "6",
            "--out",
            run,
        ]);
    }
    scratch.ok(&["compare", "old", "old", "--out", "gate"]);
    scratch.ok(&["report", "old", "new", "--out", "history"]);
    scratch.ok(&["avr", "plain", "--dataset", "boards.txt", "--out", "firmware"]);

    let mut browser = Browser::start(&scratch.path("profile"));
    scratch.write("faulty.html", "<img src=absent.png><script>console.error('heard')</script>");
    browser.open(&scratch.path("faulty.html"));
    let heard = format!("{:?}", browser.complaints());
    assert!(heard.contains("absent.png") && heard.contains("heard"), "{heard}");

    let feedback = format!("feedback/{}.html", file_stem(HOSTILE));
    let of_contest = ["index.html", "leaderboard.html", "audit.html", &feedback, &format!("public/{feedback}")];
    let others = ["old/bench.html", "old/index.html", "gate/compare.html", "history/history.html", "firmware/avr.html"];
    let pages = of_contest.iter().map(|page| format!("run/{page}")).chain(others.map(str::to_owned));
    let phone = json!({ "width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": true });
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    for page in pages {
        browser.open(&scratch.path(&page));
        browser.evaluate("document.querySelectorAll('th button').forEach(button => button.click())");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 375, "{page}");
        assert_eq!(browser.evaluate("document.images.length"), 0, "{page}");
        assert_eq!(browser.complaints(), [""; 0], "{page}");
    }

    browser.open(&scratch.path("run/leaderboard.html"));
    sorts_by_value_and_shows_names_as_text(&mut browser);
    follows_dark_mode_but_prints_on_white(&mut browser);
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.open(&scratch.path("run/leaderboard.html"));
    assert_eq!(browser.evaluate(NAMES)[0], "right");
    assert_eq!(browser.evaluate("document.querySelectorAll('button').length"), 0);
}

fn sorts_by_value_and_shows_names_as_text(browser: &mut Browser) {
    let hostile = HOSTILE.replace('\x1b', r"\u{1b}");
    assert_eq!(browser.evaluate(NAMES), json!(["right", "literal", hostile]));
    let click = "[...document.querySelectorAll('th button')].find(button => button.textContent == 'Claimed').click()";
    browser.evaluate(click);
    // As text, 1.50 s would come before 100 µs.
    assert_eq!(browser.evaluate(NAMES), json!(["literal", "right", hostile]));
    browser.evaluate(click);
    assert_eq!(browser.evaluate(NAMES), json!([hostile, "right", "literal"]));
}

fn follows_dark_mode_but_prints_on_white(browser: &mut Browser) {
    let mut paper = |media: &str| {
        let dark = json!([{ "name": "prefers-color-scheme", "value": "dark" }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "media": media, "features": dark }));
        browser.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])").as_u64().unwrap()
    };
    assert!(paper("screen") < 50);
    assert_eq!(paper("print"), 255);
}
