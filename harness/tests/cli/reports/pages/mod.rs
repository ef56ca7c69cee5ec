//! Every kind of page, in a real browser: at three widths, in light and dark, and in print.

mod answers;
mod links;
mod site;

use boardjudge_reports::record::file_stem;
use serde_json::json;

use super::HOSTILE;
use super::browser::Browser;

/// The pages that [`site::build`] writes, each with words of the sentence that must open it.
const PAGES: &[(&str, &str)] = &[
    ("run/index.html", "right takes first place"),
    ("run/leaderboard.html", "right takes first place"),
    ("run/audit.html", "Guessing pays: all-C earns"),
    ("run/feedback/HOSTILE.html", "This entry has rank 3"),
    ("run/public/feedback/HOSTILE.html", "This entry has rank 3"),
    ("appeal/leaderboard.html", "literal takes first place"),
    ("timed/leaderboard.html", "bitboards and mailbox share first place"),
    ("timed/feedback/typo.html", "This entry could not be built. See \"Build log\" below."),
    ("crowd/leaderboard.html", "entry-000 takes first place"),
    ("quiet/index.html", "simd is the fastest"),
    ("quiet/bench.html", "simd is the fastest, at 2.00 ns a board"),
    ("busy/bench.html", "simd and table are too close to call"),
    ("gate/compare.html", "Regression: "),
    ("history/history.html", "scalar got worse in"),
    ("history/index.html", "(time +100.0%). There is 1 step in 2 runs"),
    ("mixed/history.html", "scalar got worse in"),
    ("paced/leaderboard.html", "mailbox is the best entrant"),
    ("noise/history.html", "No step stands out from the noise"),
    ("firmware/avr.html", "cycles a board on the ATmega328P"),
    ("firmware/profile.html", "the costliest"),
    ("counted/instructions.html", "for table"),
    ("season/standings.html", "literal leads after 2 rounds"),
    ("cup/run/private/ann.html", "This entry has rank"),
    ("match/match.html", "Elo"),
    ("engine/avr.html", "No firmware got every answer right"),
];

/// The width of A4 paper inside its margins, in pixels.
const PAPER: u32 = 718;

const NAMES: &str = "[...document.querySelectorAll('tbody tr')].map(row => row.cells[1].textContent)";

/// Whatever is wrong with the look of the open page.
const FAULTS: &str = "(() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter(one => one.checkVisibility());
    const box = (one) => one.getBoundingClientRect();
    const leaves = (one, parent) => box(one).right > box(parent).right + 0.5 || box(one).left < box(parent).left - 0.5;
    const labels = all('.chart text').filter(one => getComputedStyle(one.parentNode).display != 'none');
    const faults = {
        'the page overflows': [document.body].filter(() => document.documentElement.scrollWidth > WIDTH),
        'a table overflows': all('table, td').filter(one => leaves(one, one.closest('.scroll'))),
        'a label leaves its chart': labels.filter(one => leaves(one, one.closest('figure'))),
        'a label is tiny': labels.filter(one => box(one).height < 11),
        'backticks show': all('p, li, dd, td, h2').filter(one => one.textContent.includes('`')),
        'a link has no section': all('a.section').filter(one => !document.querySelector(one.hash)),
        'a name became markup': [...document.images],
    };
    return Object.entries(faults).flatMap(([fault, found]) => found.slice(0, 1).map(one => fault + ': ' + one.textContent.slice(0, 80)));
})()";

#[test]
fn every_kind_of_page_opens_with_its_answer_and_fits_every_screen() {
    let scratch = site::build();
    let mut browser = Browser::start(&scratch.path("profile"));
    scratch.write(
        "faulty.html",
        "<p style='width: 400px'>`a`</p><img src=absent.png><script>console.error('heard')</script>",
    );
    browser.show(320, "screen", "light");
    browser.open(&scratch.path("faulty.html"));
    let heard = format!("{:?} {}", browser.complaints(), browser.evaluate(&FAULTS.replace("WIDTH", "320")));
    super::assert_has(&heard, &["absent.png", "heard", "overflows", "backticks", "markup"]);

    let mut faults = Vec::new();
    for (page, answer) in PAGES {
        browser.open(&scratch.path(page.replace("HOSTILE", &file_stem(HOSTILE))));
        let opening = browser.texts("main > :not(h1, .subtitle)").swap_remove(0);
        if !opening.contains(answer) || browser.texts(".answer") != [opening.as_str()] {
            faults.push(format!("{page} opens with: {opening}"));
        }
        browser.evaluate("document.querySelectorAll('th button').forEach((one, n) => n < 3 && one.click())");
        let screens =
            [320, 768, 1280].into_iter().flat_map(|width| ["light", "dark"].map(|tone| (width, "screen", tone)));
        for (width, media, scheme) in screens.chain([(PAPER, "print", "dark")]) {
            browser.show(width, media, scheme);
            let found = browser.evaluate(&FAULTS.replace("WIDTH", &width.to_string()));
            faults.extend(found.as_array().unwrap().iter().map(|fault| format!("{page}, {media} {width}: {fault}")));
            let red = browser.evaluate("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])");
            assert_eq!(red.as_u64().unwrap() < 50, (media, scheme) == ("screen", "dark"), "{page}");
        }
        assert_eq!(browser.complaints(), [""; 0], "{page}");
        browser.show(320, "screen", "light");
    }
    faults.extend(answers::unmet(&mut browser, &scratch));
    faults.extend(links::dead_ends(&scratch));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    answers::check_tables(&mut browser, &scratch);

    browser.show(1280, "screen", "light");
    browser.open(&scratch.path("run/leaderboard.html"));
    sorts_by_value_and_shows_names_as_text(&mut browser);
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.open(&scratch.path("run/leaderboard.html"));
    assert_eq!(browser.evaluate(NAMES)[0], "right");
    assert_eq!(browser.evaluate("document.querySelectorAll('button, input').length"), 0);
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
