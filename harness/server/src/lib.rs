//! Serves HTTP/1.1 under limits, with hyper. It knows nothing of contests.
//!
//! [`serve`] shows a [`Site`] each [`Request`] before any of its body is read. The site gives a [`Response`], or asks for
//! the body as a [`Form`]. So only those whom the site lets in can make the server keep anything. All that is `async` stays
//! in this crate: a site is ordinary blocking code.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

mod connections;
mod exchange;
mod form;
mod message;

pub use bytes::Bytes;
pub use connections::serve;
pub use form::{Form, FormError, MOST_FILES, MOST_TEXT_BYTES};
pub use message::{Method, Reply, Request, Response};

pub trait Site: Send + Sync + 'static {
    /// Runs on one of a few threads, so it must not wait for long.
    fn begin(&self, request: Request) -> Step;
}

/// What a site makes of a request.
pub enum Step {
    Respond(Response),
    /// Reads a body of up to so many bytes. The function gets it, and may pass the reply on to another thread.
    ReadForm(u64, FormHandler),
}

pub type FormHandler = Box<dyn FnOnce(Result<Form, FormError>, Reply) + Send>;
