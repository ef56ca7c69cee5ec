//! The leaderboard of `init --course` follows the grades.

use itertools::Itertools;

use super::Class;
use crate::scratch::Scratch;
use crate::tuning::planted;

#[test]
fn no_entry_ranks_above_one_with_a_higher_grade() {
    let class = Class(Scratch::new());
    class.ok(&["init", "cup", "--course"]);
    class.set("count = 10000", "count = 200");
    class.set("[speed]", "[speed]\nbudget_seconds = 0\ncount = 2000");
    // By points, the bluffer is level with a correct entry, and the slip comes last but for the skeleton.
    let entries = [
        ("correct", ""),
        ("bluffer", "if (answers[i] == 'V') answers[i] = 'C';"),
        ("slip", "if (answers[i] == 'C' && line[0] != '.' && line[63] == '.') answers[i] = 'V';"),
        ("constant", "answers[i] = 'C';"),
    ];
    entries.iter().for_each(|(name, change)| class.write(format!("cup/entries/{name}.c"), planted(change)));
    class.write("cup/entries/skeleton.c", class.read("cup/kit/starters/starter-c.c"));
    let rows = class.judge();
    let grades = class.grades();
    let rank = |name: &str| rows[name]["rank"].parse::<u32>().unwrap();
    let grade = |name: &str| grades[name]["grade"].parse::<f64>().unwrap();
    let points = |name: &str| rows[name]["points"].parse::<u32>().unwrap();
    assert!(points("bluffer") > points("slip") && grade("bluffer") < grade("slip"), "{grades:#?}");
    for (one, other) in grades.keys().tuple_combinations() {
        assert_eq!(Some(rank(one).cmp(&rank(other))), grade(other).partial_cmp(&grade(one)), "{one}, {other}");
    }
    assert!(rank("table") <= rank("correct") && rank("plain") < rank("slip"), "{rows:#?}");

    let public = class.rows("cup/run/public/leaderboard.csv", "entrant_id");
    assert!(rows.iter().all(|(name, row)| public[name]["rank"] == row["rank"]));
    let page = class.read("cup/run/public/leaderboard.md");
    assert!(page.contains("in order of marks") && !page.contains("Points"), "{page}");
    for name in ["index.html", "leaderboard.html", "feedback/slip.html"] {
        let page = class.read(&format!("cup/run/public/{name}"));
        assert!(!page.contains("Points") && !page.contains("for a check found"), "{name}");
    }
}
