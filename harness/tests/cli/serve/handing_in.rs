//! An entrant's way from the first upload to the grade, with curl.

use std::process::Command;

use super::{Cup, FAST, Server};
use crate::scratch::{Ran, Scratch};

#[test]
fn a_wrong_a_mended_and_a_faster_upload_reach_the_leaderboard_and_the_grades() {
    let mut cup = Cup::served();
    cup.resume();
    let (mended, wrong) = cup.starters();

    // The first goes by the very line that the page shows.
    cup.write("mine.c", wrong + "#warning unfinished\n");
    let home = cup.ask("ada", "/me", &[]);
    let line = home.body.split("<pre>").find(|text| text.starts_with("curl")).unwrap().split("</pre>").next().unwrap();
    let mut shell = Command::new("sh");
    let ran = Ran::of(shell.args(["-c", &line.replace("&#39;", "'")]).env("no_proxy", "*").current_dir(cup.path("")));
    let answer: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{line}: {ran:?}"));
    assert_eq!(answer["url"], cup.url("/api/submissions/0"));
    let first = cup.result(0);
    assert!(first["wrong"].as_u64() > Some(0) && first["grade"].as_f64() < Some(60.0), "{first}");
    cup.ask("organiser", "/organiser", &[])
        .is(200, &["Commonest mistakes", "back-rank-pawns", "Bob Stone and Cy Young"]);
    cup.ask("ada", "/submissions/0", &[]).is(200, &["warning: #warning unfinished"]);

    let second = cup.result(cup.upload("ada", "mine.c", &mended));
    assert!(second["status"] == "ok" && second["wrong"] == 0 && second["grade"].as_f64() >= Some(60.0), "{second}");
    let third = cup.result(cup.upload("ada", "mine.c", FAST));
    assert!(third["wrong"] == 0 && third["counts"] == true && third["problems"] == serde_json::json!([]), "{third}");
    let rows = cup.leaderboard();
    let own = rows.iter().find(|row| row["pace_setter"] == "false").unwrap();
    assert!((own["ns_per_board"].parse::<f64>().unwrap() - third["ns_per_board"].as_f64().unwrap()).abs() < 0.01);
    assert_eq!((rows.len(), &*own["versions"]), (3, "3"));

    cup.ask("ada", "/submissions/2/profile", &["-d", ""]).is(303, &[]);
    cup.wait_for("the profile", || {
        cup.ask("ada", "/submissions/2/profile", &[]).body.contains("costliest line is mine.c:").then_some(())
    });

    // An earlier version that is entered again keeps its result.
    assert_eq!(cup.ask("ada", "/submissions/0/again", &["-d", ""]).header("location"), "/submissions/3");
    assert_eq!((&cup.state(3)["grade"], &cup.state(2)["counts"]), (&first["grade"], &false.into()));

    // An import mixes with the uploads, and the final is judged while the server is up.
    cup.write("download/bob.sh", "#!/bin/sh\nsed 's/.*/V/'\n");
    cup.ok(&["import", "cup", "download"]);
    cup.ok(&["judge", "cup"]);
    cup.ok(&["audit", "cup/run"]);
    cup.ok(&["grades", "cup/run", "--out", "grades.csv"]);
    let grades = cup.csv("grades.csv");
    let grade = |id: &str| grades.iter().find(|row| row["id"] == id).unwrap()["grade"].parse::<f64>().unwrap();
    assert!((grade("ada") - first["grade"].as_f64().unwrap()).abs() <= 2.0 && grade("cy") == 0.0, "{grades:?}");
    assert!(
        cup.csv("cup/run/leaderboard.csv").iter().any(|row| row["entrant_id"] == "ada" && row["entry"] == own["entry"])
    );
    cup.ask("cy", "/me", &[]).is(200, &["Version 1 counts", "imported"]);
}

#[test]
fn a_newer_upload_replaces_the_waiting_one_and_the_same_one_is_not_doubled() {
    let cup = Cup::served();
    let [bob, ada] = ["bob", "ada"].map(|id| cup.upload(id, "mine.c", "/* the same text */"));
    let place = cup.state(bob)["place"].clone();
    let teammate = cup.upload("cy", "mine.c", "/* a better idea */");
    assert_eq!([bob, ada, teammate].map(|id| cup.state(id)["state"].clone()), ["replaced", "queued", "queued"]);
    assert_eq!(cup.state(teammate)["place"], place);
    cup.ask("bob", &format!("/submissions/{teammate}"), &[]).is(200, &["in the queue", "paused", "From Cy Young"]);
    assert_eq!((cup.upload("bob", "mine.c", "/* a better idea */"), cup.versions().len()), (teammate, 3));

    // Within one second, too, the last upload counts.
    let back = cup.upload("bob", "mine.c", "/* the same text */");
    assert_eq!((back, &cup.state(back)["counts"]), (3, &true.into()));
    cup.ok(&["import", "cup", "--use", "bob=2"]);
    cup.wait_for("the organiser's choice", || (cup.state(teammate)["counts"] == true).then_some(()));
}

#[test]
fn the_demo_serves_a_contest_with_rivals_and_two_links() {
    let scratch = Scratch::new();
    let mut server = Server::start(&mut scratch.command(&["demo", "--serve", "--listen", "0", "--out", "cup"]));
    let lines = std::io::BufRead::lines(std::io::BufReader::new(server.child.stdout.take().unwrap()));
    let said: Vec<String> = lines.take(3).map(Result::unwrap).collect();
    scratch.write("log", "");
    let cup = Cup { server: Some(server), scratch, pause: None };
    assert!(
        said[1].ends_with(&cup.links()["you"]["link"]) && said[2].ends_with(&cup.links()["organiser"]["link"]),
        "{said:?}"
    );
    cup.ask("organiser", "/organiser", &[]).is(200, &["starter-rust", "other-rules"]);
    cup.upload("you", "starter-c.c", &cup.starters().0);
    cup.wait_for("a pace-setter", || cup.leaderboard().pop());
    cup.refused(&["demo", "--serve", "--listen", "0", "--out", "cup"], &["not empty", "boardjudge serve"]);
}
