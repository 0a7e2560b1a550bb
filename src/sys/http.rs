//! The request of an http hook.

use std::{
    io::{self, Read},
    net::IpAddr,
    sync::mpsc,
    thread,
    time::Duration,
};

use ureq::http::Uri;

use super::{
    capture::{Capture, OUTPUT_LIMIT},
    interrupt,
};
use crate::error::plain_words;

pub enum Reply {
    Answered { status: u16, body: Capture },
    TimedOut,
    Failed(String),
}

pub fn host(url: &str) -> Option<String> {
    Some(url.parse::<Uri>().ok()?.host()?.to_owned())
}

pub fn is_loopback(url: &str) -> bool {
    host(url).is_some_and(|host| {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
    })
}

fn send(
    url: &str,
    headers: &[(String, String)],
    body: &str,
    timeout: Duration,
) -> Result<Reply, ureq::Error> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but aws-lc takes minutes to build")]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only when it has been done before.
    let _ = provider.install_default();
    let mut config = ureq::Agent::config_builder()
        .timeout_global(Some(timeout))
        .max_redirects(0)
        .http_status_as_error(false);
    if is_loopback(url) {
        config = config.proxy(None);
    }
    let mut request = config.build().new_agent().post(url);
    if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
        request = request.content_type("application/json");
    }
    for (name, value) in headers {
        request = request.header(name, value);
    }
    let response = request.send(body)?;
    let (status, mut body) = (response.status().as_u16(), Capture::default());
    io::copy(&mut response.into_body().into_reader().take(OUTPUT_LIMIT as u64), &mut body)?;
    Ok(Reply::Answered { status, body })
}

/// POSTs JSON and follows no redirect. Ctrl-C ends the wait.
pub fn post(url: String, headers: Vec<(String, String)>, body: String, timeout: Duration) -> Reply {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(send(&url, &headers, &body, timeout)));
    loop {
        return match receiver.recv_timeout(Duration::from_millis(25)) {
            Ok(Ok(reply)) => reply,
            Ok(Err(ureq::Error::Timeout(_))) => Reply::TimedOut,
            Ok(Err(ureq::Error::Io(error))) => Reply::Failed(plain_words(&error)),
            Ok(Err(error)) => Reply::Failed(error.to_string()),
            Err(mpsc::RecvTimeoutError::Timeout) if !interrupt::happened() => continue,
            Err(_) => Reply::Failed("interrupted".into()),
        };
    }
}
