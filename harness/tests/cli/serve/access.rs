//! Who may have what: every route as each kind of visitor, forms from other sites, and entries that look around.

use super::{Cup, FAST, SEED};

/// The statuses for nobody, for an entrant of another team, for Bob's teammate Cy, for Bob, and for the organiser.
/// Version 0 is Bob's. The requests that end a link come last.
const ROUTES: [(&str, &str, [u16; 5]); 34] = [
    ("GET", "/", [200, 200, 200, 200, 200]),
    ("GET", "/leaderboard.csv", [200, 200, 200, 200, 200]),
    ("GET", "/link/0123456789012345678901234567890123456789", [401, 401, 401, 401, 401]),
    ("POST", "/link/0123456789012345678901234567890123456789", [401, 401, 401, 401, 401]),
    ("GET", "/me", [401, 200, 200, 200, 303]),
    ("GET", "/statement", [401, 200, 200, 200, 200]),
    ("GET", "/kit.zip", [401, 200, 200, 200, 200]),
    ("GET", "/submissions/0", [401, 404, 200, 200, 200]),
    ("GET", "/submissions/0/files/0", [401, 404, 200, 200, 200]),
    ("GET", "/submissions/0/files/1", [401, 404, 404, 404, 404]),
    ("GET", "/submissions/0/profile", [401, 404, 200, 200, 200]),
    ("POST", "/submissions/0/profile", [401, 404, 409, 409, 409]),
    ("POST", "/submissions/0/again", [401, 404, 303, 303, 403]),
    ("GET", "/submissions/0/again", [401, 404, 405, 405, 403]),
    ("GET", "/submissions/99", [401, 404, 404, 404, 404]),
    ("GET", "/api/submissions/0", [401, 404, 200, 200, 200]),
    ("DELETE", "/api/submissions/0", [401, 404, 405, 405, 405]),
    ("POST", "/submissions", [401, 303, 303, 303, 403]),
    ("POST", "/api/submissions", [401, 202, 202, 202, 403]),
    ("GET", "/organiser", [401, 403, 403, 403, 200]),
    ("GET", "/organiser/leaderboard", [401, 403, 403, 403, 200]),
    ("GET", "/organiser/entrants/ada", [401, 403, 403, 403, 200]),
    ("GET", "/organiser/entrants/nobody", [401, 403, 403, 403, 404]),
    ("GET", "/organiser/links/ada", [401, 403, 403, 403, 405]),
    ("GET", "/contest.toml", [404; 5]),
    ("GET", "/links.csv", [404; 5]),
    ("GET", "/handins/index.json", [404; 5]),
    ("GET", "/kit.zip/../contest.toml", [404; 5]),
    ("GET", "/submissions/0/files/..%2f..%2f..%2fcontest.toml", [404; 5]),
    ("GET", "/sign-out", [401, 405, 405, 405, 405]),
    ("POST", "/sign-out", [401, 303, 303, 303, 303]),
    ("POST", "/organiser/join", [401, 403, 403, 403, 303]),
    ("POST", "/organiser/links/ada", [401, 403, 403, 403, 303]),
    ("POST", "/organiser/links/organiser", [401, 403, 403, 403, 303]),
];

#[test]
fn every_route_gives_each_visitor_only_their_own() {
    let cup = Cup::served();
    cup.upload("bob", "rook.c", "/* Bob's own idea */");
    cup.write("note.c", "/* a note */");
    let tokens = ["ada", "cy", "bob", "organiser"].map(|id| cup.token(id));
    for (method, path, statuses) in ROUTES {
        for (visitor, status) in
            [None, Some("ada"), Some("cy"), Some("bob"), Some("organiser")].into_iter().zip(statuses)
        {
            let args = if method == "POST" { ["-F", "file=@note.c"] } else { ["-X", method] };
            let got = visitor
                .map_or_else(|| cup.curl(&[&args[..], &[&cup.url(path)]].concat()), |id| cup.ask(id, path, &args));
            assert_eq!(got.status, status, "{method} {path} as {visitor:?}");
            assert_eq!([got.header("cache-control"), got.header("referrer-policy")], ["no-store", "no-referrer"]);
            got.lacks(&[SEED]);
            match visitor {
                None => {
                    got.lacks(&["Quill", "Stone", "own idea", "rook.c"]).lacks(&tokens.each_ref().map(String::as_str))
                }
                Some("ada") => got.lacks(&["Stone", "Young", "own idea", "rook.c", &tokens[1], &tokens[2], &tokens[3]]),
                Some("cy") => got.lacks(&["Quill", &tokens[0], &tokens[2], &tokens[3]]),
                Some("bob") => got.lacks(&["Quill", &tokens[0], &tokens[1], &tokens[3]]),
                _ => &got,
            };
        }
    }
    assert!(tokens.iter().all(|token| token.len() >= 40 && !cup.read("log").contains(token)));
    for private in ["cup/links.csv", "cup/live"] {
        let mode = std::os::unix::fs::MetadataExt::mode(&cup.path(private).metadata().unwrap());
        assert_eq!(mode & 0o077, 0, "{private}");
    }
}

#[test]
fn the_table_has_every_route() {
    let source = std::fs::read_to_string("../reports/src/live/route.rs").unwrap();
    let patterns: Vec<&str> =
        source.split("write!(f, \"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(patterns.len() >= 19, "{patterns:?}");
    for pattern in patterns {
        let fits = |path: &str| {
            let parts = || pattern.split('/').zip(path.split('/'));
            pattern.matches('/').count() == path.matches('/').count()
                && parts().all(|(own, part)| own == part || own.starts_with('{'))
        };
        assert!(ROUTES.iter().any(|(_, path, _)| fits(path)), "{pattern} is not in the table");
    }
}

#[test]
fn a_form_needs_its_own_pages_token_and_the_api_takes_no_cookie() {
    let cup = Cup::served();
    cup.write("mine.c", FAST);
    let sign_in = |id: &str| {
        let got = cup.curl(&[&cup.links()[id]["link"]]);
        assert!(got.is(303, &[]).header("set-cookie").contains("HttpOnly; SameSite=Lax"));
        format!("Cookie: other=1; {}", got.header("set-cookie").split(';').next().unwrap())
    };
    let [ada, bob, organiser] = ["ada", "bob", "organiser"].map(sign_in);
    let field = |cookie: &str| format!("form_token={}", cup.curl(&["-H", cookie, &cup.url("/me")]).form_token());
    let post = |cookie: &str, path: &str, args: &[&str]| {
        cup.curl(&[&["-H", cookie, "-F", "file=@mine.c", &cup.url(path)], args].concat())
    };

    post(&ada, "/submissions", &[]).is(403, &["out of date"]);
    post(&ada, "/submissions", &["-F", &field(&bob)]).is(403, &["out of date"]);
    for header in ["Origin: http://elsewhere.example", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"] {
        post(&ada, "/submissions", &["-F", &field(&ada), "-H", header]).is(403, &["another site"]);
    }
    post(&ada, "/api/submissions", &["-F", &field(&ada)]).is(401, &["Bearer"]);
    let tokens = cup.links();
    for path in ["/organiser/links/ada", "/organiser/join", "/sign-out"] {
        post(&organiser, path, &[]).is(403, &[]);
    }
    assert_eq!((cup.versions().len(), cup.links()), (0, tokens));
    post(&ada, "/submissions", &["-F", &field(&ada), "-H", "Origin: null"]).is(303, &[]);

    // Another site leads Ada to Bob's link.
    let led = cup.curl(&["-H", &ada, "-H", "Sec-Fetch-Site: cross-site", &cup.links()["bob"]["link"]]);
    led.is(200, &["signs you in as Bob Stone"]).lacks(&["set-cookie"]);
    let agreed = cup.curl(&["-H", &ada, "-F", &field(&ada), &cup.links()["bob"]["link"]]);
    assert!(agreed.header("set-cookie").contains(&cup.token("bob")));
}

#[test]
fn an_entrants_text_stays_text_and_a_link_in_the_kit_leads_nowhere() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    let mut cup = Cup::new();
    std::os::unix::fs::symlink("../contest.toml", cup.path("cup/kit/settings.txt")).unwrap();
    cup.add("[grading]\ntiers = []");
    cup.serve(&[]);
    cup.curl(&["--form-string", &format!("name==1+1 {MARKUP}"), &cup.links()["join"]["link"]]).is(303, &[]);
    let (id, row) = cup.links().into_iter().find(|(id, _)| id.starts_with("guest-")).unwrap();
    assert!(row["name"].starts_with("'=1+1"), "{row:?}");
    cup.write("source", format!("#error {MARKUP}\n"));
    cup.ask(&id, "/api/submissions", &["-F", &format!("file=@source;filename=\"../../{MARKUP}.c\"")]).is(202, &[]);
    assert!(cup.versions()[0]["path"].as_str().unwrap().starts_with(&format!("{id}/1-")));
    cup.resume();
    assert_eq!(cup.result(0)["status"], "build-failed");
    for path in ["/submissions/0", "/organiser", "/organiser/leaderboard", &format!("/organiser/entrants/{id}")] {
        cup.ask("organiser", path, &[]).is(200, &["img src=x"]).lacks(&["<img"]);
    }
    cup.ask(&id, "/submissions/0", &[]).is(200, &["error: #error"]);
    for path in ["/", "/leaderboard.csv"] {
        cup.curl(&[&cup.url(path)]).is(200, &["build-failed"]).lacks(&["img src=x", &id]);
    }
    let file = cup.ask(&id, "/submissions/0/files/0", &[]);
    assert_eq!(file.is(200, &[MARKUP]).header("content-type"), "application/octet-stream");
    assert!(file.header("content-disposition").starts_with("attachment"));
    cup.ask(&id, "/kit.zip", &[]).is(200, &["kit/STATEMENT.md"]).lacks(&["settings.txt", "solutions/"]);
}

#[test]
fn an_entry_sees_neither_the_contests_files_nor_the_final_boards() {
    let mut cup = Cup::new();
    cup.ok(&["generate", "--count", "300", "--seed", "564738291056473829", "--out", "final.txt"]);
    cup.set("# dataset = \"boards.txt\"", "dataset = \"../final.txt\"");
    cup.add("[grading]\ntiers = []");
    cup.enrol(super::ROSTER);
    cup.serve(&[]);
    cup.write("cup/Other.java", "public class SomeoneElses { static void validateBoards() {} }");
    let files = ["cup/contest.toml", "cup/links.csv", "cup/handins/index.json", "final.txt"]
        .map(|name| cup.path(name).display().to_string());
    let prints =
        cup.upload("ada", "prints.sh", &format!("#!/bin/sh\ncat {} >&2\nhead -5 >&2\nexit 1\n", files.join(" ")));
    // The judge itself reads the file that `main` names, to find its class.
    cup.write(
        "uploads/entry.toml",
        format!("language = \"java\"\nmain = \"{}\"\n", cup.path("cup/Other.java").display()),
    );
    cup.write("uploads/Mine.java", cup.read("cup/kit/starters/starter-java.java"));
    cup.ask("bob", "/api/submissions", &["-F", "file=@uploads/entry.toml", "-F", "file=@uploads/Mine.java"])
        .is(202, &[]);
    cup.resume();

    assert_eq!(cup.result(prints)["status"], "crashed");
    let page = cup.ask("ada", &format!("/submissions/{prints}"), &[]);
    page.is(200, &["What it printed", "No such file"]).lacks(&[SEED, &cup.token("bob"), "Stone"]);
    let printed = page.body.split("What it printed</h2>").nth(1).unwrap().split("</pre>").next().unwrap();
    let boards: Vec<&str> = printed.lines().filter(|line| line.len() == 64 && !line.contains(' ')).collect();
    assert!(!boards.is_empty() && boards.iter().all(|board| !cup.read("final.txt").contains(board)), "{printed}");
    cup.result(prints + 1);
    cup.ask("bob", &format!("/submissions/{}", prints + 1), &[]).is(200, &[]).lacks(&["SomeoneElses"]);
}

#[test]
fn it_never_runs_without_the_sandbox() {
    let cup = Cup::new();
    let ran = crate::scratch::Ran::of(cup.command(&["serve", "cup", "--listen", "0"]).env("PATH", cup.path("nothing")));
    assert!(ran.code == Some(2) && ran.stderr.contains("never runs without the sandbox"), "{ran:?}");
    cup.refused(&["serve", "cup", "--no-sandbox"], &["--no-sandbox"]);
    assert!(!cup.path("cup/links.csv").exists());
}
