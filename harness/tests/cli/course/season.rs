//! Deadlines, extensions, disqualification, practice rounds, standings and private pages.

use super::{ALL_CHECK, ALL_VALID, Class, zip};

#[test]
fn late_work_is_refused_unless_there_is_an_extension_and_all_of_it_is_recorded() {
    let class = Class::untimed();
    let wrong = class.answers(1..=20);
    let right = class.answers([]);
    class.set_deadline();
    class.add(
        "[late]\nrule = 'refuse'\ngrace_minutes = 5\n[extensions]\n3 = 2030-03-03T12:00:00Z\n\
         [disqualified]\n4 = 'Copied from last year'",
    );
    class.write("first.zip", zip(&[("ann_1_10_answers.txt", &wrong)]));
    class.write(
        "second.zip",
        zip(&["ann_1", "bob_2", "cyd_3", "dee_4", "eve_5"].map(|who| (format!("{who}_20_answers.txt"), &right))),
    );
    let late = "2030-03-02T10:00:00+01:00";
    class.write("times.csv", format!("id,submitted\n1,{late}\n2,{late}\n3,{late}\n4,\n5,2030-03-01 23:04 +0000\n"));
    class.import(&["first.zip"]);
    class.import(&["second.zip", "--roster", "times.csv"]);
    class.ok(&["judge", "cup"]);

    let rows = class.rows("cup/run/leaderboard.csv", "entrant_id");
    assert_eq!(
        rows.iter().map(|(id, row)| [id, &*row["correct"]]).collect::<Vec<_>>(),
        [["1", "180"], ["3", "200"], ["5", "200"]]
    );
    let grades = class.grades();
    assert_eq!(["2", "3", "4", "5"].map(|id| &*grades[id]["grade"]), ["0", "100", "0", "100"]);
    let notes = [("1", "version 1 of 2"), ("2", "after the deadline"), ("3", "extension until"), ("4", "Copied from")];
    notes.into_iter().for_each(|(id, words)| assert!(grades[id]["note"].contains(words), "{grades:?}"));
    assert_eq!(class.json("cup/run/run.json")["course"]["terms"]["disqualified"]["4"], "Copied from last year");
    assert!(class.read("cup/run/private/4.html").contains("Copied from last year"));
    let public = class.contents("cup/run/public");
    assert!(public.contains(": disqualified") && !public.contains("Copied from"));
}

#[test]
fn practice_rounds_have_their_own_boards_and_standings_follow_each_entrant() {
    let class = Class::untimed();
    class.ok(&["generate", "--count", "200", "--seed", "5", "--out", "cup/final.txt"]);
    class.set("# dataset = \"boards.txt\"", "dataset = 'final.txt'");
    class.write("cup/entries/ada/solve.sh", ALL_VALID);
    class.write("cup/entries/bob.sh", ALL_CHECK);
    class.ok(&["judge", "cup", "--practice", "week-1"]);
    class.ok(&["judge", "cup", "--practice", "week-2"]);
    class.write(
        "cup/entries/ada/solve.sh",
        format!("#!/bin/sh\necho '{}'", class.ok(&["validate", "cup/final.txt"]).stdout),
    );
    class.write("cup/entries/ada/entry.toml", "name = 'The Knights'");
    assert_eq!(class.judge()["ada"]["entry"], "The Knights");
    assert!(class.read("cup/run/leaderboard.md").contains("ada, as"));

    let [one, two, last] =
        ["rounds/week-1", "rounds/week-2", "run"].map(|run| class.read(&format!("cup/{run}/boards.txt")));
    // Any two sets can share a few boards, such as those of the first moves of a game.
    let shared = |a: &str, b: &str| a.lines().filter(|line| b.lines().any(|other| other == *line)).count();
    assert!(shared(&one, &last).max(shared(&two, &last)).max(shared(&one, &two)) < 10);
    assert!(class.ok(&["grades", "cup/rounds/week-1"]).stderr.contains("practice round week-1"));
    class.refused(&["judge", "cup", "--practice", "../run"], &["letters, digits"]);

    let ran = class.ok(&["standings", "cup", "--out", "site"]);
    assert!(ran.stdout.contains("ada leads after 3 rounds") && ran.stdout.contains("+1"), "{ran:?}");
    let rows = class.csv("site/standings.csv");
    let ada = rows.iter().filter(|row| row["entrant"] == "ada").map(|row| [&*row["round"], &*row["rank"]]);
    assert_eq!(ada.collect::<Vec<_>>(), [["week-1", "2"], ["week-2", "2"], ["final", "1"]]);
}

#[test]
fn a_private_page_has_the_build_log_and_no_hidden_board() {
    let class = Class::untimed();
    class.write("cup/entries/broken.c", "int main(void) { return undeclared_thing; }\n");
    class.write("cup/entries/leaky.sh", "#!/bin/sh\ncat >&2\nexit 1\n");
    class.write("cup/entries/wrong.sh", ALL_VALID);
    class.judge();
    assert!(class.read("cup/run/private/broken.html").contains("undeclared_thing"));
    assert!(!class.contents("cup/run/public").contains("undeclared_thing"));
    let (boards, private) = (class.read("cup/run/boards.txt"), class.contents("cup/run/private"));
    let shows_a_board = |text: &str| boards.lines().any(|board| board.len() == 64 && text.contains(board));
    assert!(shows_a_board(&class.read("cup/run/feedback/leaky.html")) && !shows_a_board(&private));
    assert!(!private.contains("738291046573829104") && !private.contains("href=\"../"));
    assert_eq!(class.rows("cup/run/private.csv", "id")["leaky"]["page"], "private/leaky.html");
}
