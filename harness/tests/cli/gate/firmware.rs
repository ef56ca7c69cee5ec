//! The gate on AVR sources.

use super::with_boards;
use crate::tuning::exits;

/// Firmware that spends so many cycles on the one board of `boards.txt` that starts with `!`, and so many on the rest.
fn firmware(rare: u32, usual: u32) -> String {
    format!(
        "char validate(const char *line) {{
    if (line[0] == '!')
        __builtin_avr_delay_cycles({rare});
    else
        __builtin_avr_delay_cycles({usual});
    return 'I';
}}\n"
    )
}

#[test]
fn a_worse_worst_board_fails_though_the_mean_is_better_unless_a_budget_allows_it() {
    let scratch = with_boards();
    scratch.write("boards.txt", "!\n".to_owned() + &("K".repeat(64) + "\n").repeat(99));
    scratch.write("a.c", firmware(300, 300));
    scratch.write("b.c", firmware(600, 270));
    let ran = exits(&scratch, 1, "compare a.c b.c --dataset boards.txt --out result");
    assert!(
        ran.stdout.contains("Regression: the worst board of b went from") && ran.stdout.contains("b.c:3"),
        "{}",
        ran.stdout
    );
    let rows = scratch.csv("result/compare.csv");
    let verdict = |metric| &*rows.iter().find(|row| row["metric"] == metric).unwrap()["verdict"];
    assert_eq!([verdict("cycles"), verdict("worst board")], ["faster", "slower"]);
    assert!(scratch.read("result/old/avr.csv").contains("\na,") && scratch.read("result/new/avr.csv").contains("\nb,"));

    let stored = "compare result/old result/new --budget flash=500 --budget";
    assert!(exits(&scratch, 0, &format!("{stored} worst=700")).stdout.contains("within its budget of 700"));
    assert!(exits(&scratch, 1, &format!("{stored} worst=500")).stdout.contains("over its budget of 500"));
    exits(&scratch, 0, &format!("{stored} worst=700 --budget mean=300"));
    exits(&scratch, 1, &format!("{stored} worst=700 --budget mean=270"));
    exits(&scratch, 1, "compare result/new result/new --budget flash=10");
    scratch.refused(&["compare", "a.c", "b.c", "--budget", "rom=1"], &["flash=2048"]);
    scratch.refused(&["compare", "a.c", "b.c", "--seconds", "1"], &["--seconds does nothing", "--host"]);
    scratch.refused(&["compare", "result/old", "result/new", "--threshold", "5"], &["--threshold does nothing"]);
}
