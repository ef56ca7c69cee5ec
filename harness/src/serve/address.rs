//! Where the server listens, and the address under which people reach it.

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::str::FromStr;

use anyhow::{Context, Result};
use boardjudge_base::terminal;
use boardjudge_reports::live::Route;

/// The value of `--listen`.
#[derive(Clone)]
pub(crate) struct Listen(SocketAddr);

impl Listen {
    pub(crate) const USUAL: &str = "127.0.0.1:8080";

    pub(super) fn bind(&self) -> Result<TcpListener> {
        TcpListener::bind(self.0).with_context(|| format!("cannot listen on {}; choose another --listen", self.0))
    }
}

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let full = if text.parse::<u16>().is_ok() { format!("127.0.0.1:{text}") } else { text.to_owned() };
        let found = full.to_socket_addrs().into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
        found.map(Self).ok_or("give an address and a port, as in 127.0.0.1:8080")
    }
}

/// The value of `--url`.
#[derive(Clone)]
pub(crate) struct Url {
    /// The scheme, the host and any port.
    origin: String,
    /// The path, with no slash at its end.
    root: String,
}

impl FromStr for Url {
    type Err = &'static str;

    /// It goes into pages, headers and a shell command, so only plain characters are taken.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const REMEDY: &str =
            "give the address that people open, as in https://judge.example.org or https://example.org/cup";
        let (scheme, rest) = text.split_once("://").ok_or(REMEDY)?;
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let is_of = |text: &str, others: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c));
        let scheme = scheme.to_lowercase();
        let is_plain = !host.is_empty() && is_of(host, ".-:[]") && is_of(path, "/._~-") && !path.contains("//");
        if !is_plain || !["http", "https"].contains(&scheme.as_str()) {
            return Err(REMEDY);
        }
        let host = host.strip_suffix(if scheme == "https" { ":443" } else { ":80" }).unwrap_or(host);
        Ok(Self { origin: format!("{scheme}://{}", host.to_lowercase()), root: path.trim_end_matches('/').to_owned() })
    }
}

#[derive(Clone)]
pub(super) struct Address {
    /// Where it listens, as a URL.
    pub(super) local: String,
    pub(super) origin: String,
    pub(super) root: String,
}

impl Address {
    pub(super) fn new(bound: SocketAddr, url: Option<Url>) -> Self {
        let local = format!("http://{bound}");
        let Url { origin, root } = url.unwrap_or_else(|| {
            let machine =
                || format!("http://{}:{}", rustix::system::uname().nodename().to_string_lossy(), bound.port());
            Url { origin: if bound.ip().is_unspecified() { machine() } else { local.clone() }, root: String::new() }
        });
        let address = Self { local, origin, root };
        if !bound.ip().is_loopback() && !address.is_encrypted() {
            terminal::warn(
                "links and uploads cross the network unencrypted; outside a trusted one, use a proxy with TLS",
            );
        }
        address
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub(super) fn path(&self, route: &Route) -> String {
        format!("{}{route}", self.root)
    }

    pub(super) fn url(&self, route: &Route) -> String {
        format!("{}{}", self.origin, self.path(route))
    }

    pub(super) fn link(&self, token: &str) -> String {
        self.url(&Route::Link(token.to_owned()))
    }

    /// A proxy may pass the root on, or take it off.
    pub(super) fn route(&self, path: &str) -> Option<Route> {
        let inside = path.strip_prefix(&self.root).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        inside.and_then(Route::parse).or_else(|| Route::parse(path))
    }
}
