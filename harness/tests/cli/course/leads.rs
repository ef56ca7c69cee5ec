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
