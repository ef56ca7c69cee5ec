//! Uploads that are too large or malformed, and too many connections.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::Cup;

fn connect(cup: &Cup) -> TcpStream {
    TcpStream::connect(&cup.url("")["http://".len()..]).unwrap()
}

/// Sends the head of an upload, and no body.
fn begin_upload(cup: &Cup, token: &str, bytes: u64) -> TcpStream {
    let mut stream = connect(cup);
    let head = format!(
        "POST /api/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nExpect: 100-continue\r\n\
         Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {bytes}\r\n\r\n"
    );
    stream.write_all(head.as_bytes()).unwrap();
    stream
}

fn status(mut stream: &TcpStream) -> String {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

#[test]
fn a_bad_upload_is_refused_with_its_remedy_and_replaces_nothing() {
    let cup = Cup::served();
    cup.write("large.c", "x".repeat(9 << 20));
    cup.write("long.txt", "x".repeat(300 << 10));
    cup.write("a.c", "1");
    cup.write("empty.c", "");
    cup.write("cut", "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.c\"\r\n\r\nint");
    let parts = "Content-Type: multipart/form-data; boundary=b";
    let many: Vec<String> = (0..51).map(|number| format!("-Ffile=@a.c;filename={number}.c")).collect();
    let cases: [(&[&str], u16, &str); 13] = [
        (&["-F", "file=@large.c"], 413, "8 MB"),
        (&["-F", "file=@large.c", "-H", "Expect:"], 413, "8 MB"),
        (&["-F", "file=@large.c", "-H", "Transfer-Encoding: chunked"], 413, "8 MB"),
        (&["-F", "code=<long.txt", "-F", "language=c"], 413, "256 KB"),
        (&many.iter().map(String::as_str).collect::<Vec<_>>(), 413, "50 files"),
        (&["-F", "file=@empty.c"], 400, "empty"),
        (&["-F", "file=a.c"], 400, "-F file=@NAME"),
        (&["-F", "file=@a.c;filename=.."], 400, "Rename"),
        (&["-F", "file=@a.c;filename=.gitignore"], 400, "Rename"),
        (&["-F", "file=@a.c", "-F", "file=@a.c;filename=old/A.c"], 400, "Two files"),
        (&["-F", "code=1", "-F", "language=cobol"], 400, "languages"),
        (&["--data-binary", "@cut", "-H", parts], 400, "cut short"),
        (&["--data-binary", "@large.c", "-H", parts, "-H", "Transfer-Encoding: chunked"], 400, "malformed"),
    ];
    for (args, status, words) in cases {
        cup.ask("ada", "/api/submissions", args).is(status, &[words]);
    }
    assert!(cup.versions().is_empty());
    cup.write("largest.c", "x".repeat((8 << 20) - 1000));
    cup.ask("ada", "/api/submissions", &["-F", "file=@largest.c"]).is(202, &[]);
    assert_eq!(cup.ask("ada", "/submissions/0/files/0", &[]).body, cup.read("largest.c"));
}

#[test]
fn nobody_can_hold_the_server_with_bodies_or_connections() {
    let cup = Cup::served();
    let token = cup.token("ada");
    assert_eq!(status(&begin_upload(&cup, "unknown", 1000)), "401");
    assert_eq!(status(&begin_upload(&cup, &token, 1 << 40)), "413");
    let stalled =
        [(); 4].map(|()| Some(begin_upload(&cup, &token, 1000)).filter(|stream| status(stream) == "100").unwrap());
    assert_eq!(status(&begin_upload(&cup, &token, 1000)), "429");
    cup.upload("bob", "b.c", "1");
    drop(stalled);
    cup.wait_for("room for an upload", || (cup.try_upload("ada", "a.c", "1").status == 202).then_some(()));

    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: files.maximum, ..files },
    )
    .unwrap();
    let mut idle: Vec<TcpStream> = (0..1000).map(|_| connect(&cup)).collect();
    assert_eq!(status(&connect(&cup)), "503");
    // The server closes a connection that says nothing.
    idle[0].read_to_end(&mut Vec::new()).unwrap();
    drop(idle);
    cup.wait_for("room for a connection", || (status(&begin_upload(&cup, "unknown", 1)) == "401").then_some(()));
}
