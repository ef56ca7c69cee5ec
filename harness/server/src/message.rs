//! Requests and responses, as a site sees them.

use std::fs::File;
use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::body::{Body, Frame, SizeHint};
use hyper::header::{COOKIE, HeaderValue};
use hyper::http::request::Parts;
use tokio::sync::oneshot;

/// A file is sent in pieces of this size.
const PIECE_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// `GET` or `HEAD`.
    Get,
    Post,
    Other,
}

/// A request without its body.
pub struct Request(pub(crate) Parts);

impl Request {
    pub fn method(&self) -> Method {
        match self.0.method {
            hyper::Method::GET | hyper::Method::HEAD => Method::Get,
            hyper::Method::POST => Method::Post,
            _ => Method::Other,
        }
    }

    /// As it was sent, with no escape undone.
    pub fn path(&self) -> &str {
        self.0.uri.path()
    }

    pub fn query(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.0.uri.query()?.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    /// A header that is not plain text reads as empty.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.0.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        // Another site on this host may have set a cookie that is not text.
        let headers = self.0.headers.get_all(COOKIE).into_iter();
        let pairs = headers.flat_map(|header| header.as_bytes().split(|&byte| byte == b';'));
        pairs
            .filter_map(|pair| str::from_utf8(pair).ok())
            .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
    }
}

pub struct Response(pub(crate) hyper::Response<Content>);

pub(crate) enum Content {
    Bytes(Bytes),
    File(io::Take<File>),
}

impl Response {
    pub fn new(status: u16, content_type: &str, bytes: impl Into<Bytes>) -> Self {
        Self::of(status, content_type, Content::Bytes(bytes.into()))
    }

    /// The file is read as the client takes it.
    pub fn file(content_type: &str, file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self::of(200, content_type, Content::File(file.take(length))))
    }

    fn of(status: u16, content_type: &str, content: Content) -> Self {
        let mut response = hyper::Response::new(content);
        *response.status_mut() = status.try_into().expect("a site uses only real statuses");
        Self(response).with("content-type", content_type)
    }

    /// Sets a header, whose name is in lower case. A value that no header can have is left out.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.0.headers_mut().insert(name, value);
        }
        self
    }
}

/// The way back to a client that waits. If it is dropped, the client gets the status 500.
pub struct Reply(pub(crate) oneshot::Sender<Response>);

impl Reply {
    pub fn send(self, response: Response) {
        // The client may have gone.
        let _ = self.0.send(response);
    }
}

impl Body for Content {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let piece = match self.get_mut() {
            Self::Bytes(bytes) => std::mem::take(bytes),
            Self::File(file) => {
                let mut piece = Vec::new();
                file.take(PIECE_BYTES).read_to_end(&mut piece)?;
                piece.into()
            }
        };
        Poll::Ready((!piece.is_empty()).then(|| Ok(Frame::data(piece))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(file) => file.limit(),
        })
    }
}
