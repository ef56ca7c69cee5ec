//! Kills and a full disk. `scripts/rush.py` does the same at full size.

use std::fs::{self, File};
use std::process::Command;

use super::{Cup, ROSTER, Server};
use crate::scratch::{BINARY, Ran};

#[test]
fn a_short_rush_with_kills_loses_and_doubles_nothing() {
    let mut rush = Command::new("python3");
    rush.args([
        "../scripts/rush.py",
        BINARY,
        "--entrants",
        "30",
        "--uploads",
        "30",
        "--seconds",
        "4",
        "--readers",
        "2",
    ]);
    let ran = Ran::of(rush.args(["--kills", "4", "--queue-minutes", "0"]));
    assert!(ran.code == Some(0) && ran.stdout.contains("30 acknowledged, 0 lost, 0 doubled"), "{ran:?}");
}

#[test]
fn a_restart_keeps_the_results_and_finishes_the_queue() {
    let mut cup = Cup::served();
    cup.add("[grading]\ntiers = []");
    let done = cup.upload("ada", "a.c", "no program");
    let running = cup.upload("bob", "b.sh", "#!/bin/sh\n[ $(wc -l) = 300 ] && sleep 2\nexit 1\n");
    cup.resume();
    let result = cup.result(done);
    cup.wait_for("the second job", || (cup.state(running)["state"] == "running").then_some(()));
    let waiting = cup.upload("ada", "a.c", "still no program");
    cup.server = None;
    cup.set("wall_seconds = 30", "wall_seconds = 29");
    cup.serve(&[]);
    assert_eq!(cup.state(done)["status"], result["status"]);
    cup.ask("ada", &format!("/submissions/{done}"), &[]).is(200, &["before a change"]);
    assert_ne!(cup.state(waiting)["state"], "replaced");
    assert_eq!([running, waiting].map(|version| cup.result(version)["status"].clone()), ["crashed", "build-failed"]);
}

/// The contest lies on a small file system in the server's own mount namespace, which the test reaches through /proc.
#[test]
fn on_a_full_disk_uploads_are_refused_and_the_queue_waits_for_room() {
    let mut cup = Cup::new();
    cup.add("[grading]\ntiers = []");
    cup.enrol(ROSTER);
    let script = r#"mkdir small && mount -t tmpfs -o size=4m none small && cp -a cup small/ && exec "$0" serve small/cup --listen 0"#;
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "sh", "-c", script, BINARY]).current_dir(cup.path(""));
    let server = Server::start(unshare.stderr(File::create(cup.path("log")).unwrap()));
    let small = std::path::PathBuf::from(format!("/proc/{}/cwd/small", server.child.id()));
    cup.server = Some(server);
    fs::copy(small.join("cup/links.csv"), cup.path("cup/links.csv")).unwrap();
    let pause = File::open(small.join("cup")).unwrap();
    pause.lock_shared().unwrap();

    let first = cup.upload("ada", "a.c", "no program");
    let arriving = || fs::read_dir(small.join("cup/live/partial")).unwrap().count();
    cup.wait_for("the upload's copy to go", || (arriving() == 0).then_some(()));
    fs::write(small.join("filler"), vec![0; 4 << 20]).unwrap_err();
    pause.unlock().unwrap();
    cup.wait_for("the judge's complaint", || {
        cup.ask("organiser", "/organiser", &[]).body.contains("make room").then_some(())
    });
    cup.ask("organiser", "/organiser/links/ada", &["-d", ""]).is(503, &[]);
    // Each further page of room lets the write get one step further.
    let filler = File::options().write(true).open(small.join("filler")).unwrap();
    let mut refusals = 0;
    while cup.try_upload("bob", "b.c", "no program either").status == 503 {
        refusals += 1;
        filler.set_len(filler.metadata().unwrap().len() - 4096).unwrap();
    }
    filler.set_len(0).unwrap();
    assert!(refusals > 1);
    assert_eq!([first, first + 1].map(|version| cup.result(version)["status"].clone()), ["build-failed"; 2]);
    let index: serde_json::Value =
        serde_json::from_slice(&fs::read(small.join("cup/handins/index.json")).unwrap()).unwrap();
    let stored = |version: &serde_json::Value| {
        fs::read_to_string(small.join("cup/handins").join(version["path"].as_str().unwrap())).unwrap()
    };
    assert_eq!(
        Vec::from_iter(index["versions"].as_array().unwrap().iter().map(stored)),
        ["no program", "no program either"]
    );
}
