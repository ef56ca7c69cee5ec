//! Links: joining, rosters that change, and links that are replaced.

use super::{Cup, ROSTER};

#[test]
fn without_a_roster_people_join_until_the_organiser_closes_the_link() {
    let mut cup = Cup::new();
    cup.serve(&[]);
    let join = cup.links()["join"]["link"].clone();
    cup.curl(&[&join]).is(200, &["Your name"]);
    cup.ask("join", "/api/submissions", &["-d", ""]).is(401, &[]);
    cup.curl(&["-d", "name=+", &join]).is(400, &["Give your name"]);
    let joined = cup.curl(&["-d", "name=Ada+Quill&email=ada%40example.org", &join]);
    let (id, row) = cup.wait_for("the new row", || cup.links().into_iter().find(|(_, row)| row["name"] == "Ada Quill"));
    assert!(joined.header("set-cookie").contains(&row["token"]) && row["email"] == "ada@example.org");
    cup.upload(&id, "a.c", "1");

    // Those who have joined are no roster that a download must match.
    cup.write("download/dee.c", super::FAST);
    cup.write("download/eve.c", super::FAST);
    assert!(!cup.ok(&["import", "cup", "download"]).stdout.contains("roster"));
    cup.ask("organiser", "/organiser/join", &["-d", "joining=closed"]).is(303, &[]);
    cup.curl(&["-d", "name=Late", &join]).is(401, &[]);
    cup.serve(&[]);
    assert_eq!(Vec::from_iter(cup.links().into_keys()), [&id, "organiser"]);
    cup.ask("organiser", "/organiser/join", &["-d", "joining=open"]).is(303, &[]);
    assert!(!join.ends_with(&cup.token("join")));

    // An address that was only claimed gives nobody a student's place.
    cup.enrol(&format!("{ROSTER}dee,Dee Lane,,\n"));
    cup.wait_for("the roster", || cup.links().contains_key("ada").then_some(()));
    assert!(!cup.links().contains_key("join"));
    cup.ask("ada", "/submissions/0", &[]).is(404, &[]);
    cup.ask(&id, "/submissions/0", &[]).is(200, &[]);
    cup.ask("dee", "/submissions/1", &[]).is(200, &["imported"]);
}

#[test]
fn links_outlast_a_restart_and_a_new_roster_and_a_new_one_ends_the_old() {
    let mut cup = Cup::new();
    cup.enrol(ROSTER);
    cup.write("cup/live/tokens.json", include_str!("../../fixtures/tokens-1.json"));
    cup.serve(&[]);
    assert_eq!([cup.token("ada"), cup.token("organiser")], ["1".repeat(40), "0".repeat(40)]);
    let version = cup.upload("ada", "a.c", "1");

    // Moodle knows Ada by another number, and a student has the organiser's ID.
    cup.enrol("id,name,email\norganiser,Or Ganiser,\n");
    cup.write("worksheet.csv", "Identifier,Full name,Email address,Status,Grade,Maximum Grade\nParticipant 101,Ada Quill,ada@example.org,Submitted,,10\n");
    cup.write("download/Ada Quill_101_assignsubmission_file/a.c", "2");
    cup.ok(&["import", "cup", "download", "--roster", "worksheet.csv"]);
    let last = cup.upload("ada", "a.c", "3");
    assert_eq!((&cup.state(last)["version"], &cup.state(last)["counts"]), (&3.into(), &true.into()));
    cup.ask("organiser (2)", "/organiser", &[]).is(403, &[]);

    let [old, bobs] = ["ada", "bob"].map(|id| cup.token(id));
    cup.ask("organiser", "/organiser/links/ada", &["-d", ""]).is(303, &[]);
    for _ in 0..2 {
        cup.curl(&[&cup.url(&format!("/link/{old}"))]).is(401, &["replaced"]);
        cup.curl(&["-H", &format!("Authorization: Bearer {old}"), &cup.url("/me")]).is(401, &[]);
        cup.ask("ada", &format!("/submissions/{version}"), &[]).is(200, &[]);
        assert_eq!(cup.token("bob"), bobs);
        cup.serve(&[]);
    }
}

#[test]
fn what_is_in_the_way_is_refused_and_kept() {
    let mut cup = Cup::new();
    let serve = ["serve", "cup", "--listen", "0"];
    cup.refused(&["serve", "elsewhere", "--listen", "0"], &["boardjudge init"]);
    cup.refused(&["serve", "cup", "--url", "judge.example.org"], &["https://"]);
    for name in ["live/notes.txt", "links.csv"] {
        cup.write(format!("cup/{name}"), "mine");
        cup.refused(&serve, &["move"]);
        assert_eq!(cup.read(&format!("cup/{name}")), "mine");
        std::fs::remove_file(cup.path(format!("cup/{name}"))).unwrap();
    }
    cup.serve(&[]);
    cup.refused(&serve, &["another server"]);
    cup.refused(&["serve", "cup", "--listen", &cup.url("")["http://".len()..]], &["another --listen"]);
}
