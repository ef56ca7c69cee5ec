//! Drives headless Chromium over its DevTools pipe. `CHROMIUM` names the program, if it is not `chromium`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-back-forward-cache",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub(crate) struct Browser {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// What the page has done since it was opened.
    events: Vec<Value>,
}

impl Browser {
    pub(crate) fn start(profile: &Path) -> Self {
        // Chromium talks on descriptors 3 and 4. The time limit turns a hang into a failure.
        let mut child = Command::new("bash")
            .args(["-c", r#"exec timeout 900 "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null &>/dev/null"#, "-"])
            .args(FLAGS)
            .arg(format!("--user-data-dir={}", profile.display()))
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let mut browser = Self { child, input, output, session: None, calls: 0, events: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.send(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    /// Whether the expression is true. It is not while one page gives way to the next.
    pub(crate) fn finds(&mut self, expression: &str) -> bool {
        self.send("Runtime.evaluate", json!({ "expression": expression }))["result"]["result"]["value"] == true
    }

    fn send(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.input.write_all(format!("{message}\0").as_bytes()).expect("Chromium should be installed and running");
        loop {
            let reply = self.receive();
            if reply["id"] == self.calls {
                return reply;
            }
            self.events.push(reply);
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.output.read_until(0, &mut bytes).unwrap();
        assert!(bytes.pop().is_some(), "Chromium is missing or has ended; install chromium, or set CHROMIUM");
        serde_json::from_slice(&bytes).unwrap()
    }

    pub(super) fn open(&mut self, page: &Path) {
        assert!(page.is_file(), "{} was not written", page.display());
        self.events.clear();
        self.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        self.wait_for_load();
    }

    /// As the Back button does when the earlier page must be loaded again.
    pub(super) fn go_back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let earlier = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.events.clear();
        self.call("Page.navigateToHistoryEntry", json!({ "entryId": earlier["id"] }));
        self.wait_for_load();
    }

    fn wait_for_load(&mut self) {
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub(crate) fn evaluate(&mut self, script: &str) -> Value {
        let mut outcome =
            self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true, "awaitPromise": true }));
        assert!(outcome["exceptionDetails"].is_null(), "{script}: {outcome}");
        outcome["result"]["value"].take()
    }

    /// Sets the window's width, the medium (`screen` or `print`) and the colour scheme, and lets the page react.
    pub(crate) fn show(&mut self, width: u32, media: &str, scheme: &str) {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "media": media, "features": features }));
        let screen = json!({ "width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.evaluate("new Promise(requestAnimationFrame)");
    }

    /// The text that a reader sees in each visible element that the selector matches.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let visible = format!("[...document.querySelectorAll({selector:?})].filter(one => one.checkVisibility())");
        serde_json::from_value(self.evaluate(&format!("{visible}.map(one => one.innerText ?? one.textContent)")))
            .unwrap()
    }

    /// Every console message, exception, and request for anything but the open page itself.
    pub(super) fn complaints(&mut self) -> Vec<Value> {
        let page = self.evaluate("location.href.split('#')[0]");
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Network.requestWillBeSent" => event["params"]["request"]["url"] != page,
            method => ["Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"].contains(&method),
        };
        self.events.iter().filter(is_complaint).cloned().collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // If it has gone already, there is nothing to close.
        let _ = self.input.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0");
        let _ = self.child.wait();
    }
}
