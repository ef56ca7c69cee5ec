//! `serve`, used through curl, Chromium and nginx, all on loopback.

mod access;
mod browsing;
mod durability;
mod handing_in;
mod limits;
mod people;
mod recipes;
mod terms;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::scratch::{Ran, Scratch};

const SEED: &str = "738291046573829104";
const FAST: &str = include_str!("../../fixtures/halfway.c");

/// Bob and Cy are a team.
const ROSTER: &str = "id,name,email,team\nada,Ada Quill,ada@example.org,\nbob,Bob Stone,,Rooks\ncy,Cy Young,,Rooks\n";

/// A small contest in the folder `cup` of a scratch folder, and its server.
struct Cup {
    /// Before the folder, so that it ends first.
    server: Option<Server>,
    scratch: Scratch,
    /// While this is held, the queue stands still, as it does for `judge`.
    pause: Option<File>,
}

/// It is killed when dropped.
struct Server {
    child: Child,
    address: String,
}

/// What curl got.
#[derive(Debug)]
struct Got {
    status: u16,
    headers: String,
    body: String,
}

impl Deref for Cup {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Server {
    /// Waits for its first line.
    fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { child, address: String::new() };
        BufReader::with_capacity(1, server.child.stdout.as_mut().unwrap()).read_line(&mut server.address).unwrap();
        assert!(server.address.starts_with("http://127.0.0.1:"), "the server did not start");
        server.address.pop();
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Cup {
    /// With no roster, and not served yet. Its queue is paused.
    fn new() -> Self {
        let scratch = Scratch::new();
        scratch.ok(&["init", "cup", "--solutions", "--seed", SEED]);
        let pause = File::open(scratch.path("cup")).unwrap();
        pause.lock_shared().unwrap();
        let cup = Self { server: None, scratch, pause: Some(pause) };
        cup.set("count = 10000", "count = 300");
        cup.set("[speed]", "[speed]\nbudget_seconds = 0\ncount = 2000");
        cup
    }

    /// With the roster, and served. Its queue is paused.
    fn served() -> Self {
        let mut cup = Self::new();
        cup.enrol(ROSTER);
        cup.serve(&[]);
        cup
    }

    fn enrol(&self, roster: &str) {
        self.write("roster.csv", roster);
        self.ok(&["import", "cup", "--roster", "roster.csv"]);
    }

    /// Kills any earlier server. What they say goes to the file `log`.
    fn serve(&mut self, flags: &[&str]) {
        self.server = None;
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        let mut command = self.command(&[&["serve", "cup", "--listen", "127.0.0.1:0"], flags].concat());
        self.server = Some(Server::start(command.stderr(log)));
    }

    fn resume(&mut self) {
        self.pause.take().unwrap().unlock().unwrap();
    }

    #[track_caller]
    fn set(&self, from: &str, to: &str) {
        let text = self.read("cup/contest.toml");
        assert!(text.contains(from), "{from:?} is not in contest.toml");
        self.write("edited", text.replacen(from, to, 1));
        std::fs::rename(self.path("edited"), self.path("cup/contest.toml")).unwrap();
    }

    fn add(&self, table: &str) {
        self.set("[recipe]", &format!("{table}\n\n[recipe]"));
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.server.as_ref().unwrap().address)
    }

    fn links(&self) -> BTreeMap<String, BTreeMap<String, String>> {
        self.csv("cup/links.csv").into_iter().map(|row| (row["id"].clone(), row)).collect()
    }

    fn token(&self, id: &str) -> String {
        self.links()[id]["token"].clone()
    }

    #[track_caller]
    fn curl(&self, args: &[&str]) -> Got {
        let mut curl = Command::new("curl");
        curl.args([
            "--disable",
            "--silent",
            "--show-error",
            "--include",
            "--path-as-is",
            "--noproxy",
            "*",
            "-m",
            "120",
        ]);
        let ran = Ran::of(curl.args(args).current_dir(self.path("")));
        assert_eq!(ran.code, Some(0), "{args:?}: {ran:?}\n{}", self.read("log"));
        let text = ran.stdout.strip_prefix("HTTP/1.1 100 Continue\r\n\r\n").unwrap_or(&ran.stdout);
        let (headers, body) = text.split_once("\r\n\r\n").unwrap();
        Got {
            status: headers.split(' ').nth(1).unwrap().parse().unwrap(),
            headers: headers.to_owned(),
            body: body.to_owned(),
        }
    }

    /// A request with the token of this row of `links.csv`.
    #[track_caller]
    fn ask(&self, id: &str, path: &str, args: &[&str]) -> Got {
        self.curl(&[&["-H", &format!("Authorization: Bearer {}", self.token(id)), &self.url(path)], args].concat())
    }

    #[track_caller]
    fn try_upload(&self, id: &str, name: &str, text: &str) -> Got {
        self.write(format!("uploads/{name}"), text);
        self.ask(id, "/api/submissions", &["-F", &format!("file=@uploads/{name}")])
    }

    /// Gives the version's ID.
    #[track_caller]
    fn upload(&self, id: &str, name: &str, text: &str) -> u64 {
        let got = self.try_upload(id, name, text);
        assert_eq!(got.status, 202, "{got:?}");
        got.json()["id"].as_u64().unwrap()
    }

    #[track_caller]
    fn state(&self, version: u64) -> Value {
        self.ask("organiser", &format!("/api/submissions/{version}"), &[]).json()
    }

    #[track_caller]
    fn result(&self, version: u64) -> Value {
        self.wait_for("a result", || Some(self.state(version)).filter(|state| state["state"] == "done"))
    }

    fn leaderboard(&self) -> Vec<BTreeMap<String, String>> {
        self.write("live.csv", self.curl(&[&self.url("/leaderboard.csv")]).body);
        self.csv("live.csv")
    }

    #[track_caller]
    fn wait_for<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(600) {
            if let Some(found) = look() {
                return found;
            }
            assert!(!self.read("log").contains("panicked"), "{}", self.read("log"));
            std::thread::sleep(Duration::from_millis(200));
        }
        panic!("gave up waiting for {what}\n{}", self.read("log"));
    }

    fn versions(&self) -> Vec<Value> {
        self.json("cup/handins/index.json")["versions"].as_array().unwrap().clone()
    }

    /// The C starter, and the same without one rule.
    fn starters(&self) -> (String, String) {
        let right = self.read("cup/kit/starters/starter-c.c");
        (right.clone(), right.replace("BACK_RANK_PAWN = true", "BACK_RANK_PAWN = false"))
    }
}

impl Got {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    fn header(&self, name: &str) -> &str {
        let value = |line| str::split_once(line, ": ").filter(|(own, _)| own.eq_ignore_ascii_case(name));
        self.headers.lines().find_map(value).unwrap_or_else(|| panic!("no {name} in {self:?}")).1
    }

    /// Asserts its status, and that it has each of `words`.
    #[track_caller]
    fn is(&self, status: u16, words: &[&str]) -> &Self {
        let shown = self.body.split("</style>").last().unwrap();
        assert_eq!(self.status, status, "{shown}");
        words.iter().for_each(|word| assert!(self.body.contains(word), "{word:?} is not in: {shown}"));
        self
    }

    #[track_caller]
    fn lacks(&self, words: &[&str]) -> &Self {
        words.iter().for_each(|word| {
            assert!(!self.body.contains(word) && !self.headers.contains(word), "{word:?} is in: {self:?}")
        });
        self
    }

    #[track_caller]
    fn form_token(&self) -> &str {
        self.body.split("name=\"form_token\" value=\"").nth(1).unwrap().split('"').next().unwrap()
    }
}
