//! The clock, the quota and the freeze, each changed while the server runs.

use jiff::{SignedDuration, Timestamp};

use super::Cup;

/// So many minutes from now, as `contest.toml` writes it.
fn minutes(from_now: i64) -> String {
    format!("{:.0}", Timestamp::now() + SignedDuration::from_mins(from_now))
}

#[test]
fn the_opening_the_deadline_and_the_quota_apply_at_once() {
    let cup = Cup::served();
    let opens = format!("opens = {}", minutes(60));
    cup.add(&format!("[serve]\n{opens}\nper_hour = 3"));
    cup.try_upload("ada", "a.c", "1").is(403, &["opens at"]);
    for path in ["/statement", "/kit.zip"] {
        cup.ask("ada", path, &[]).is(403, &["opens at"]);
        cup.ask("organiser", path, &[]).is(200, &[]);
    }
    cup.set(&opens, &format!("opens = {}", minutes(-60)));
    cup.upload("ada", "a.c", "1");

    cup.set("format = 2", &format!("format = 2\ndeadline = {}", minutes(-30)));
    cup.add(&format!("[late]\nrule = \"refuse\"\ngrace_minutes = 0\n[extensions]\ncy = {}", minutes(30)));
    cup.try_upload("ada", "a.c", "2").is(403, &["late work is refused"]);
    cup.ask("ada", "/submissions/0/again", &["-d", ""]).is(403, &["late work is refused"]);
    assert_eq!(cup.state(cup.upload("bob", "b.c", "1"))["days_late"], 0);
    cup.set("grace_minutes = 0", "grace_minutes = 40");
    assert_eq!(cup.state(cup.upload("ada", "a.c", "2"))["days_late"], 0);
    cup.set("rule = \"refuse\"\ngrace_minutes = 40", "percent_per_day = 25");
    assert_eq!(cup.state(cup.upload("ada", "a.c", "3"))["days_late"], 1);
    cup.ask("ada", "/me", &[]).is(200, &["1 day late"]);

    let refused = cup.try_upload("ada", "a.c", "4");
    assert!(refused.is(429, &["3 uploads an hour"]).header("retry-after").parse::<u32>().unwrap() > 3000);
    cup.add("[disqualified]\nbob = \"a private reason\"");
    cup.try_upload("cy", "b.c", "2").is(403, &["disqualified"]).lacks(&["private reason"]);
    assert_eq!(cup.versions().len(), 4);
}

#[test]
fn a_mistake_in_the_settings_or_the_index_stops_nothing_and_the_organiser_sees_it() {
    let cup = Cup::served();
    let problem = |words: &str, is_shown: bool| {
        cup.wait_for(words, || {
            (cup.ask("organiser", "/organiser", &[]).body.contains(words) == is_shown).then_some(())
        });
    };
    cup.add("[serve]\nper_hour = 1");
    cup.upload("ada", "a.c", "1");
    let settings = cup.read("cup/contest.toml");
    for (broken, words) in
        [(settings.replace("per_hour = 1", "per_hour = many"), "per_hour = many"), (String::new(), "neither")]
    {
        cup.write("cup/contest.toml", broken);
        problem(words, true);
        cup.try_upload("ada", "a.c", "2").is(429, &[]);
        cup.ask("ada", "/me", &[]).is(200, &[]).lacks(&["contest.toml"]);
    }
    cup.write("cup/contest.toml", settings.replace("per_hour = 1", "per_hour = 9").replace("Validate Chess", "Spring"));
    problem("Problem:", false);
    cup.curl(&[&cup.url("/")]).is(200, &["Spring Positions"]);

    let index = cup.read("cup/handins/index.json");
    cup.write("cup/handins/index.json", "{");
    problem("is damaged", true);
    cup.try_upload("ada", "a.c", "2").is(503, &["does not count"]).lacks(&["index.json"]);
    cup.ask("ada", "/submissions/0", &[]).is(200, &[]);
    cup.write("cup/handins/index.json", index);
    assert_eq!(cup.upload("ada", "a.c", "2"), 1);
    problem("Problem:", false);
}

#[test]
fn a_freeze_hides_later_uploads_from_all_but_their_owner_and_the_organiser() {
    let mut cup = Cup::served();
    cup.add("[grading]\ntiers = []");
    cup.resume();
    cup.result(cup.upload("ada", "a.c", "no program"));
    std::thread::sleep(std::time::Duration::from_secs(1));
    let freeze = format!("freeze = {}", minutes(0));
    cup.add(&format!("[serve]\n{freeze}"));
    let public = || ["/", "/leaderboard.csv"].map(|path| cup.curl(&[&cup.url(path)]).body);
    let before = cup.wait_for("the freeze", || Some(public()).filter(|[page, _]| page.contains("is frozen")));

    let later = [cup.upload("ada", "a.cpp", "no program"), cup.upload("bob", "b.c", "no program")];
    later.into_iter().for_each(|version| _ = cup.result(version));
    assert_eq!(public(), before);
    cup.ask("bob", "/me", &[]).is(200, &["build-failed"]).lacks(&["on the public leaderboard"]);
    cup.ask("organiser", "/organiser/leaderboard", &[]).is(200, &["Bob Stone", "cpp"]);
    cup.set(&freeze, "");
    cup.wait_for("the thaw", || (cup.leaderboard().len() == 2).then_some(()));
}
