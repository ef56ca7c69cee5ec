//! Takes one request to the site, and its response back.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::{Body, Incoming};
use hyper::header::{CONTENT_TYPE, EXPECT, HeaderValue};
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::message::Content;
use crate::{FormError, Reply, Request, Response, Site, Step, form};

const BODY_TIME: Duration = Duration::from_secs(120);
/// For so long, the rest of a refused body is read and thrown away. A browser shows the refusal only once it has sent all.
const DISCARD_TIME: Duration = Duration::from_secs(10);

/// Every response has these, unless the site has set them.
const USUAL_HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub(crate) async fn answer(
    site: Arc<dyn Site>,
    request: hyper::Request<Incoming>,
) -> Result<hyper::Response<Content>, Infallible> {
    let (head, mut body) = request.into_parts();
    let content_type =
        head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned();
    // Such a client sends no body until it is read.
    let mut is_held_back = head.headers.contains_key(EXPECT);
    let response = match spawn_blocking(move || site.begin(Request(head))).await {
        Err(_) => None,
        Ok(Step::Respond(response)) => Some(response),
        Ok(Step::ReadForm(most_bytes, handler)) => {
            let form = if body.size_hint().lower() > most_bytes {
                Err(FormError::TooLarge)
            } else {
                is_held_back = false;
                let reading = form::read(&mut body, &content_type, most_bytes);
                timeout(BODY_TIME, reading).await.unwrap_or(Err(FormError::TooSlow))
            };
            let (reply, response) = oneshot::channel();
            spawn_blocking(move || handler(form, Reply(reply)));
            response.await.ok()
        }
    };
    if !is_held_back && !body.is_end_stream() {
        tokio::spawn(timeout(DISCARD_TIME, discard(body)));
    }
    let failure = || Response::new(500, "text/plain", "The server failed. Tell the organiser.\n");
    let Response(mut response) = response.unwrap_or_else(failure);
    for (name, value) in USUAL_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    Ok(response)
}

async fn discard(mut body: Incoming) {
    while let Some(Ok(_)) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {}
}
