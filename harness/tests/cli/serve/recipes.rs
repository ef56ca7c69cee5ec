//! The manual's proxy and unit, with a real nginx and systemd's own checker.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use super::{Cup, ROSTER};
use crate::scratch::{BINARY, Ran, Scratch};

fn recipe(language: &str) -> String {
    let page = std::fs::read_to_string("../docs/serve.md").unwrap();
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().to_owned()
}

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_manuals_proxy_carries_links_and_uploads_over_tls_and_logs_no_token() {
    let mut cup = Cup::new();
    cup.enrol(ROSTER);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let base = format!("https://judge.example.org:{port}");
    cup.serve(&["--url", &base]);
    let mut openssl = Command::new("openssl");
    openssl.args(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem"
            .split(' '),
    );
    let ran = Ran::of(openssl.args(["-subj", "/CN=judge.example.org"]).current_dir(cup.path("")));
    assert_eq!(ran.code, Some(0), "{ran:?}");

    let site = recipe("nginx")
        .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
        .replace("http://127.0.0.1:8080", &cup.url(""))
        .replace("/etc/letsencrypt/live/judge.example.org/", "");
    assert_eq!((site.matches("listen").count(), site.matches("listen 127.0.0.1").count()), (1, 1));
    let folders: String =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {name};")).concat();
    let main = "daemon off; master_process off; pid nginx.pid; events {}";
    cup.write("nginx.conf", format!("{main} http {{ {folders} access_log access.log;\n{site}}}"));
    let places = format!("{}:/usr/sbin:../.tools/nginx/usr/sbin", std::env::var("PATH").unwrap());
    let program = which::which_in("nginx", Some(places), ".").expect("nginx is missing; run scripts/setup.sh tests");
    let mut nginx = Command::new(program);
    let mut nginx =
        Nginx(nginx.arg("-p").arg(cup.path("")).args(["-c", "nginx.conf", "-e", "error.log"]).spawn().unwrap());
    cup.wait_for("nginx", || {
        assert!(nginx.0.try_wait().unwrap().is_none(), "{}", cup.read("error.log"));
        TcpStream::connect(("127.0.0.1", port)).ok()
    });

    let mut server = cup.server.take().unwrap();
    let resolve = format!("judge.example.org:{port}:127.0.0.1");
    let curl = |args: &[&str]| {
        cup.curl(&[&["--resolve", &resolve, "--cacert", "fullchain.pem", "-b", "jar", "-c", "jar"], args].concat())
    };
    let link = cup.links()["ada"]["link"].clone();
    assert!(curl(&[&link]).is(303, &[]).header("set-cookie").ends_with("; Secure"));
    let home = curl(&[&format!("{base}/me")]);
    home.is(200, &["Ada Quill", &format!("{base}/api/submissions")]);
    cup.write("mine.c", "x".repeat(7 << 20));
    let field = format!("form_token={}", home.form_token());
    curl(&["-F", "file=@mine.c", "-F", &field, "-H", &format!("Origin: {base}"), &format!("{base}/submissions")])
        .is(303, &[]);
    let bearer = format!("Authorization: Bearer {}", cup.token("bob"));
    let answer =
        curl(&["-H", &bearer, "-F", "file=@roster.csv", &format!("{base}/api/submissions")]).is(202, &[]).json();
    curl(&["-H", &bearer, answer["url"].as_str().unwrap()]).is(200, &["queued"]);

    // nginx quotes the request in its error log when the server is down.
    server.child.kill().and_then(|()| server.child.wait()).unwrap();
    curl(&[&link]).is(502, &[]);
    curl(&[&base]).is(502, &[]);
    for log in ["access.log", "error.log"].map(|name| cup.read(name)) {
        assert!(log.contains("GET /") && !log.contains(&cup.token("ada")) && !log.contains(&cup.token("bob")), "{log}");
    }
}

#[test]
fn under_a_path_every_link_and_form_stays_there() {
    let mut cup = Cup::new();
    cup.enrol(ROSTER);
    cup.serve(&["--url", "https://example.org/cup/"]);
    assert_eq!(cup.links()["ada"]["link"], format!("https://example.org/cup/link/{}", cup.token("ada")));
    cup.upload("ada", "a.c", "1");
    for (id, path) in [("ada", "/cup"), ("ada", "/cup/me"), ("ada", "/submissions/0"), ("organiser", "/cup/organiser")]
    {
        let page = cup.ask(id, path, &[]);
        assert_eq!(
            page.is(200, &["=\"/cup/"]).body.matches("=\"/").count(),
            page.body.matches("=\"/cup/").count(),
            "{path}"
        );
    }
}

#[test]
fn systemd_accepts_the_manuals_unit() {
    let scratch = Scratch::new();
    scratch.write("boardjudge.service", recipe("ini").replace("/usr/local/bin/boardjudge", BINARY));
    let ran = Ran::of(Command::new("systemd-analyze").arg("verify").arg(scratch.path("boardjudge.service")));
    assert!(ran.code == Some(0) && !ran.stderr.contains("boardjudge.service"), "{ran:?}");
}
