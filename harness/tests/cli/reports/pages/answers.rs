//! What the pages must say and do, so that they do not mislead a reader or get in the way.

use crate::reports::browser::Browser;
use crate::scratch::Scratch;

/// A page, a part of it, and words that a reader sees there on a phone.
const SEEN: &[(&str, &str, &[&str])] = &[
    ("appeal/leaderboard.html", "td:first-child", &["was 2", "was 1"]),
    ("appeal/leaderboard.html", ".answer + .warning", &["moved 2 entries"]),
    (
        "appeal/leaderboard.html",
        "main",
        &["Who moved", "from the rule back-rank-pawn", "The rule back-rank-pawn changed"],
    ),
    (
        "appeal/public/index.html",
        "main",
        &["Who moved", "from the rule back-rank-pawn", "The rule back-rank-pawn changed"],
    ),
    (
        "appeal/feedback/literal.html",
        ".answer + .warning",
        &["from rank 2 to rank 1: +", "from the rule back-rank-pawn"],
    ),
    ("appeal/public/feedback/right.html", ".answer + .warning", &["from rank 1 to rank 2: -"]),
    ("timed/leaderboard.html", "td:last-child", &["39.6 times as long as bitboards", "3 points fewer than =1+1"]),
    ("timed/leaderboard.html", "td:last-child", &["11 false checks more than ray-walk", "+6.2% against bitboards"]),
    ("crowd/leaderboard.html", "tr:last-child td:last-child", &["claims 1.00 ns more than entry-498"]),
    ("quiet/bench.html", ".highlights", &["FASTEST"]),
    ("quiet/bench.html", "td:first-child", &["simd|table|scalar|floor"]),
    ("busy/bench.html", ".answer ~ .warning:has(~ .highlights)", &["the machine is noisy"]),
    ("history/history.html", "td", &["time|+100.0%", "% to +", "slower"]),
    ("noise/history.html", "td", &["time|+60.0%", "% to +", "may be noise"]),
    ("mixed/history.html", "#section-1 + .tools + .scroll tr:first-child td", &["scalar", "+100.0%", "slower"]),
    ("mixed/history.html", "figure:has(.mark)", &["+100.0%", "scalar"]),
    ("paced/leaderboard.html", "tr:first-child td", &["bitboards\npace-setter"]),
    ("timed/feedback/ray-walk.html", "dt, dd", &["Gap to the next rank|"]),
    (
        "run/feedback/literal.html",
        "dt, dd",
        &["Place decided by|points|Gap to the next rank|", "fewer than right (rank 1)"],
    ),
    ("run/audit.html", "h2 + p", &["Yes. all-C earns", "Yes. They change under", "No. An entry with one of these"]),
    ("thrice/standings.html", "tr:first-child td:last-child", &["+1"]),
    ("timed-season/standings.html", "td", &[" a board"]),
    ("noise/history.html", ".answer + .warning", &["may be noise"]),
    ("noise/history.html", ".warning code", &["compare"]),
    ("firmware/avr.html", "a.section", &["ATmega328P|plain on the ATmega328P", "Method"]),
    ("firmware/avr.html", "figure:has(.board use) b", &["Line "]),
];

/// A page, and a script that must give `true` there.
const TRUE: &[(&str, &str)] = &[
    ("busy/bench.html", "!/fastest/i.test(document.querySelector('main').innerText)"),
    // On a linear scale up to 400 ns, the dots of 2 and 4 ns would be half a percent apart.
    (
        "quiet/bench.html",
        "const [a, b] = document.querySelectorAll('.gauge circle'); b.cx.baseVal.valueInSpecifiedUnits - a.cx.baseVal.valueInSpecifiedUnits > 8",
    ),
    ("history/history.html", "document.querySelectorAll('.mark').length == 1"),
    ("paced/feedback/bitboards.html", "!/claimed time|submission sha/i.test(document.querySelector('main').innerText)"),
    // A hot line links to its place in the source, which scrolls sideways and does not wrap.
    (
        "firmware/profile.html",
        "const link = document.querySelector('td a'), line = document.getElementById(link.hash.slice(1)), box = line.parentNode;
         line.textContent.includes(` ${link.textContent.split(':').pop()}  `) && line.getClientRects().length == 1 && box.scrollWidth > box.clientWidth",
    ),
    (
        "crowd/leaderboard.html",
        "scrollTo(0, 9000); const header = document.querySelector('th').getBoundingClientRect();
         const covered = [...document.querySelectorAll('td a')].findLast(one => one.getBoundingClientRect().top < header.bottom - 15);
         covered.focus(); covered.getBoundingClientRect().top >= header.bottom",
    ),
    ("noise/history.html", "!document.querySelector('.mark, .bad')"),
    // No series and no gauge is green, amber or red.
    (
        "firmware/avr.html",
        "[...document.querySelectorAll('.shape, .filled')].every(one => { const [r, g, b] = getComputedStyle(one).fill.match(/\\d+/g).map(Number); return b >= r && b >= g })",
    ),
    (
        "crowd/leaderboard.html",
        "scrollTo(0, 9000); Math.abs(document.querySelector('th').getBoundingClientRect().top) < 2",
    ),
];

pub(super) fn unmet(browser: &mut Browser, scratch: &Scratch) -> Vec<String> {
    let mut unmet = Vec::new();
    browser.show(320, "screen", "light");
    for (page, part, words) in SEEN {
        browser.open(&scratch.path(page));
        let seen = browser.texts(part).join("|");
        let missing = words.iter().filter(|words| !seen.contains(**words));
        unmet.extend(missing.map(|words| format!("{page}: {words:?} is not in {seen:?}")));
    }
    for (page, script) in TRUE {
        browser.open(&scratch.path(page));
        unmet.extend((browser.evaluate(script) != true).then(|| format!("{page}: {script}")));
    }
    unmet
}

pub(super) fn check_tables(browser: &mut Browser, scratch: &Scratch) {
    assert_eq!(
        scratch.csv("noise/history.csv").iter().find(|row| row["step"] == "slower").unwrap()["note"],
        "may be noise"
    );

    browser.open(&scratch.path("crowd/leaderboard.html"));
    browser.evaluate("document.querySelector('[type=search]').focus()");
    browser.call("Input.insertText", serde_json::json!({ "text": "ENTRY-499" }));
    assert_eq!(browser.texts("td a"), ["entry-499"]);
    browser.evaluate("document.querySelector('[type=search]').select()");
    browser.call("Input.insertText", serde_json::json!({ "text": "zoe" }));
    assert_eq!(browser.texts("td a"), ["Zoë", "entry-251"], "the second claims more than the first");

    browser.open(&scratch.path("timed/leaderboard.html"));
    let shows_language = |browser: &mut Browser| browser.texts("td").contains(&"python".to_owned());
    assert!(!shows_language(browser));
    browser.evaluate("document.querySelector('[type=checkbox]').click()");
    assert!(shows_language(browser));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 320);

    // These are what Chromium needs to print the headings on every sheet.
    browser.show(super::PAPER, "print", "light");
    let style = "['thead', 'th button'].map(one => getComputedStyle(document.querySelector(one))).map(one => one.display + ' ' + one.breakInside)";
    assert_eq!(browser.evaluate(style), serde_json::json!(["table-header-group avoid", "contents auto"]));
}
