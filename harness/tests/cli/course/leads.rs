//! The audit's leads on entrants whose work is alike.

use serde_json::Value;

use super::{ALL_CHECK, Class, zip};

fn groups(leads: &Value) -> Vec<Vec<&str>> {
    fn ids(lead: &Value) -> Vec<&str> {
        lead["entrants"].as_array().unwrap().iter().map(|entrant| entrant["id"].as_str().unwrap()).collect()
    }
    leads.as_array().unwrap().iter().map(ids).collect()
}

#[test]
fn identical_files_and_unusual_wrong_answers_are_leads_and_typical_mistakes_are_not() {
    let class = Class::untimed();
    let odd = [3, 17, 29, 44, 58, 71, 90, 104, 133, 150, 162, 177];
    class.write("cup/entries/ann.txt", class.answers(odd));
    class.write("cup/entries/bob.txt", class.answers(odd.into_iter().chain([199])));
    class.write("cup/entries/cyd.txt", class.answers(odd.map(|line| line + 1)));
    let other_rules = class.ok(&["validate", "first/boards.txt", "--rules", "strict"]).stdout;
    ["dee", "eve"].into_iter().for_each(|name| class.write(format!("cup/entries/{name}.txt"), &other_rules));
    let (copied, header) = (format!("{ALL_CHECK}{}", "# A remark.\n".repeat(20)), class.read("cup/kit/boardjudge.h"));
    class.write("cup/entries/fay.sh", &copied);
    class.write("cup/entries/gus.zip", zip(&[("renamed.sh", &copied), ("boardjudge.h", &header)]));
    class.write("cup/entries/hal.zip", zip(&[("own.sh", &format!("{copied}#\n")), ("boardjudge.h", &header)]));
    assert!(class.judge()["dee"]["correct"].parse::<u32>().unwrap() <= 197);

    let audit: Value = serde_json::from_str(&class.ok(&["audit", "cup/run", "--json"]).stdout).unwrap();
    assert_eq!(groups(&audit["identical_files"]), [["fay", "gus"]]);
    assert_eq!(groups(&audit["same_wrong_answers"]), [["ann", "bob"]]);
    assert_eq!(audit["same_wrong_answers"][0]["lines"], Value::from(odd.to_vec()));

    assert!(class.ok(&["audit", "cup/run", "--sources", "sources"]).stdout.contains("not a verdict"));
    assert_eq!(class.read("sources/gus/renamed.sh"), copied);
}

#[test]
fn a_disguise_hides_no_copy_and_work_done_apart_is_not_alike() {
    let class = Class::untimed();
    class.ok(&["init", "--kit", "cup", "--skeletons"]);
    let disguised = |source: &str| {
        let renamed = source.replace("white", "w").replace("square", "sq").replace("attack", "hit");
        format!("// My own work.\r\n{}", renamed.replace("    ", "\t").replace(" {\n", "\n/* here */ {\n"))
    };
    let own = include_str!("../../fixtures/own-work.c");
    class.write("cup/entries/ann.c", own);
    class.write("cup/entries/bob/solve.c", disguised(own) + "int unused(int n) { return n * n - 1; }\n");
    class.write("cup/entries/cyd.c", disguised(&class.read("cup/solutions/starter-c.c")));
    class.write("cup/entries/dee.py", class.read("cup/solutions/starter-python.py").replace("board: ", "board  : "));
    class.write("cup/entries/eve.c", class.read("cup/kit/starters/starter-c.c") + "/* I give up. */\n");
    // The kit's files, even when edited, make nobody alike.
    for (name, added) in [("fay", "line[0] == 'K'"), ("gus", "length > 70 || line[9] != '.'")] {
        let skeleton = class.read("cup/kit/starters/starter-c.c");
        class.write(
            format!("cup/entries/{name}/a.c"),
            skeleton.replace("(void)line;", &format!("if ({added}) return 'C';")),
        );
        class.write(format!("cup/entries/{name}/b.h"), class.read("cup/kit/test.c") + "//" + name);
    }
    class.ok(&["judge", "cup", "--out", "elsewhere"]);

    let audit: Value =
        serde_json::from_str(&class.ok(&["audit", "elsewhere", "--contest", "cup", "--json"]).stdout).unwrap();
    assert_eq!(groups(&audit["alike_sources"]), [["ann", "bob"]]);
    assert_eq!(groups(&audit["like_a_solution"]), [["cyd"], ["dee"]]);
    assert_eq!(audit["like_a_solution"][0]["solution"], "starter-c.c");
    assert_eq!(audit["only_the_kit"], serde_json::json!([{"id": "eve", "name": "eve"}]));

    let page = class.ok(&["audit", "elsewhere"]).stdout;
    let copies = page.split("Answers that ignore the board").next().unwrap();
    assert!(copies.contains("was not compared") && copies.contains("JPlag"), "{page}");
}
