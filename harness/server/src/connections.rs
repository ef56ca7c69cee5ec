//! Accepts connections, and bounds their number and their lives.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv6Addr};
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use crate::{Site, exchange};

const MOST_CONNECTIONS: usize = 1000;
/// A class may share one address. Loopback has no limit of its own, because a proxy comes from there.
const MOST_FROM_ONE_ADDRESS: usize = 250;
/// Each connection may have a file open too.
const OPEN_FILES: u64 = 4096;
const MOST_HEAD_BYTES: usize = 1 << 16;
/// For a request's headers. It also ends an idle connection.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// A connection takes new requests for so long, and then has so long to finish its last.
const LIFE: Duration = Duration::from_secs(60);
const LAST_REQUEST_TIME: Duration = Duration::from_secs(240);
const SITE_THREADS: usize = 4;

const BUSY: &str = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: text/plain\r\nretry-after: 5\r\nconnection: close\r\n\r\n\
                    The server has too many connections. Try again in a few seconds.\n";

/// The number of open connections from each address.
#[derive(Default)]
struct Open(Mutex<HashMap<IpAddr, usize>>);

/// One connection's place among the open ones.
struct Place(Arc<Open>, IpAddr);

/// Serves on the calling thread, and returns only if it cannot start.
pub fn serve(listener: std::net::TcpListener, site: Arc<dyn Site>) -> io::Result<Infallible> {
    allow_open_files();
    // The standard library lets only 128 connections wait to be accepted.
    socket2::SockRef::from(&listener).listen(MOST_CONNECTIONS as i32)?;
    listener.set_nonblocking(true)?;
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_io().enable_time().max_blocking_threads(SITE_THREADS).build()?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let open = Arc::new(Open::default());
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                // The machine is short of something, or the client has gone already.
                sleep(Duration::from_millis(20)).await;
                continue;
            };
            match Place::take(&open, peer.ip()) {
                Some(place) => drop(tokio::spawn(converse(stream, site.clone(), place))),
                None => turn_away(stream),
            }
        }
    })
}

fn allow_open_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|current| current < OPEN_FILES) {
        let current = Some(maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES)));
        // With fewer files, connections wait to be accepted.
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

async fn converse(stream: TcpStream, site: Arc<dyn Site>, _place: Place) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(move |request| exchange::answer(site.clone(), request));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(MOST_HEAD_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    // A connection's errors are the client's, and are not logged: its request may hold a token.
    if timeout(LIFE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LAST_REQUEST_TIME, connection).await;
    }
}

/// Nothing here waits. What has arrived is read, since closing on unread bytes would discard the answer.
fn turn_away(stream: TcpStream) {
    if let Ok(mut stream) = stream.into_std() {
        let _ = stream.read(&mut [0; 4096]);
        let _ = stream.write_all(BUSY.as_bytes());
    }
}

impl Place {
    fn take(open: &Arc<Open>, peer: IpAddr) -> Option<Self> {
        let address = match peer.to_canonical() {
            // One machine usually has a whole /64.
            IpAddr::V6(own) if !own.is_loopback() => Ipv6Addr::from_bits(own.to_bits() >> 64 << 64).into(),
            other => other,
        };
        let mut counts = open.0.lock().expect("no holder of the lock panics");
        let from_there = counts.get(&address).copied().unwrap_or(0);
        let has_its_share = !address.is_loopback() && from_there >= MOST_FROM_ONE_ADDRESS;
        if has_its_share || counts.values().sum::<usize>() >= MOST_CONNECTIONS {
            return None;
        }
        counts.insert(address, from_there + 1);
        Some(Self(open.clone(), address))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut counts = self.0.0.lock().expect("no holder of the lock panics");
        if let Some(count @ 2..) = counts.remove(&self.1) {
            counts.insert(self.1, count - 1);
        }
    }
}
