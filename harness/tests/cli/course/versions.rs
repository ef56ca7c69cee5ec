//! Which version counts, what is kept of it, and what it is called in public.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{ALL_CHECK, ALL_VALID, Class, ids, zip_on};

const FILE: &str = "Cy Young_101_assignsubmission_file/solve.sh";

impl Class {
    /// A Moodle download of one file, which is dated this day of 2024.
    fn folder_on(&self, day: u64, folder: &str, text: &str) {
        self.write(format!("{folder}/{FILE}"), text);
        let file = File::options().write(true).open(self.path(folder).join(FILE)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_704_067_200 + day * 86_400)).unwrap();
    }
}

#[test]
fn the_newest_work_counts_whatever_the_order_of_import() {
    let class = Class::untimed();
    class.write("friday.zip", zip_on(10, &[(FILE, ALL_VALID)]));
    class.folder_on(6, "monday", ALL_CHECK);
    class.import(&["friday.zip", "monday"]);
    assert_eq!(class.judged_file("101"), ALL_VALID);

    class.folder_on(20, "copy-of-monday", ALL_CHECK);
    assert_eq!(class.import(&["copy-of-monday"])["added"], 0);
    assert_eq!(class.judged_file("101"), ALL_VALID);

    class.write("back-to-the-first.zip", zip_on(12, &[(FILE, ALL_CHECK)]));
    assert_eq!(class.import(&["back-to-the-first.zip", "friday.zip"])["added"], 1);
    assert_eq!(class.judged_file("101"), ALL_CHECK);
}

#[test]
fn if_the_order_cannot_be_told_use_says_which_version_counts() {
    let class = Class::untimed();
    class.write("cup/entries/other.sh", ALL_VALID);
    class.folder_on(6, "one", ALL_VALID);
    class.folder_on(6, "two", ALL_CHECK);
    let report = class.undecided(&["one", "two"]);
    assert_eq!(report["held"][0]["versions"].as_array().unwrap().len(), 2);
    let entrant = &class.entrants()["101"];
    assert!(
        entrant["participation"] == "missing" && entrant["held"].as_str().unwrap().contains("--use"),
        "{entrant:#}"
    );

    class.refused(&["import", "cup", "--use", "101=3"], &["from 1 to 2"]);
    class.refused(&["import", "cup", "--use", "102=1"], &["102 is no entrant"]);
    assert_eq!(ids(&class.import(&["--use", "101=1"])), ["101"]);
    class.import(&["two"]);
    assert_eq!(class.judged_file("101"), ALL_VALID);

    class.folder_on(7, "three", "#!/bin/sh\n");
    class.import(&["three"]);
    assert_eq!(class.judged_file("101"), "#!/bin/sh\n");
}

#[test]
fn a_version_that_is_too_large_holds_the_grade() {
    let class = Class::untimed();
    class.write("cup/entries/other.sh", ALL_VALID);
    class.folder_on(6, "small", ALL_CHECK);
    class.folder_on(7, "large", ALL_VALID);
    File::create(class.path("large").join(FILE).with_file_name("film.mp4")).unwrap().set_len(257 << 20).unwrap();
    class.undecided(&["small", "large"]);
    assert!(class.entrants()["101"]["held"].as_str().unwrap().contains("too large"));
    class.import(&["--use", "101=1"]);
    assert!(class.entrants()["101"]["notes"].to_string().contains("a later version was too large"));
}

#[test]
fn a_contest_survives_git_and_a_changed_hand_in_is_not_judged() {
    let class = Class::untimed();
    let folder = "download/Bo Chen_102_assignsubmission_file";
    class.write(format!("{folder}/gen_solve.sh"), ALL_VALID);
    class.write(format!("{folder}/.gitignore"), "gen_*\n");
    class.write(format!("{folder}/.gitattributes"), "* text eol=crlf\n");
    class.write(format!("download/{FILE}"), ALL_CHECK);
    fs::create_dir(class.path("download/Eli Empty_103_assignsubmission_file")).unwrap();
    class.import(&["download"]);
    let before = class.entrants();
    class.shell(
        "mv cup first && cd first && echo '*.sh' >.gitignore && git init -q && git add -A && \
         git -c user.name=T -c user.email=t@example.org commit -qm Save && git -c core.autocrlf=true clone -q . ../cup",
    );
    assert!(!class.path("cup/entries").exists());
    class.ok(&["rejudge", "cup/run"]);
    assert_eq!(class.entrants(), before);

    class.shell("for file in cup/handins/101/*/solve.sh; do echo >>$file; done");
    let entrants = class.entrants();
    assert!(entrants["101"]["held"].as_str().unwrap().contains("no longer matches"), "{entrants:#?}");
    assert_eq!((&entrants["101"]["participation"], &entrants["102"]), (&json!("missing"), &before["102"]));
    fs::remove_dir_all(class.path("cup/handins/101")).unwrap();
    class.import(&["download"]);
    assert_eq!(class.entrants(), before);
}

#[test]
fn a_student_with_no_alias_gets_one_that_stays_and_that_outsiders_cannot_work_out() {
    let aliases = [(); 3].map(|()| {
        let class = Class::untimed();
        class.folder_on(6, "first", ALL_VALID);
        class.import(&["first"]);
        (class.judge()["101"]["entry"].clone(), class)
    });
    assert!(aliases.iter().any(|(alias, _)| *alias != aliases[0].0), "the same seed and student give other aliases");
    let (alias, class) = &aliases[0];
    class.write("second/Ann Ash_100_assignsubmission_file/Ann_Ash.sh", ALL_CHECK);
    class.write("roster.csv", "id,name,team\n100,Ann Ash,Team Ash\n101,Cy Young,\n");
    class.import(&["second", "--roster", "roster.csv"]);
    assert_eq!(class.judge()["101"]["entry"], *alias);
    let private = class.read("cup/run/private/101.html");
    assert!(private.contains("Name on public pages") && private.contains(alias));
    let public = class.contents("cup/run/public");
    assert!(public.contains(alias) && !public.contains("Young") && !public.contains("Ash"));
}

#[test]
fn an_index_of_each_format_opens_and_takes_new_versions() {
    for index in [include_str!("../../fixtures/handins-1.json"), include_str!("../../fixtures/handins-2.json")] {
        let class = Class::untimed();
        class.write("cup/handins/index.json", index);
        class.write("cup/handins/101/1-5f0c1e7a/solve.sh", ALL_VALID);
        assert_eq!(class.judge()["101"]["entry"], "Night Owl");
        assert_eq!(class.grades()["101"]["late"], "2");
        class.write("later/Zoë Müller_101_assignsubmission_file/solve.sh", ALL_CHECK);
        class.import(&["later"]);
        assert_eq!(class.json("cup/handins/index.json")["format"], 2);
        assert_eq!(class.judged_file("101"), ALL_CHECK);
    }
}
