//! One request to the hub, and what its answer means.

use std::sync::Arc;
use std::time::Duration;

use ureq::http::{Method, Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::Hub;
use super::retry::{Outcome, Transient};

pub(super) const COMMIT: &str = "x-repo-commit";
const MOST_REDIRECTS: usize = 8;

/// Follows redirects itself, to guard the token, and since the hub describes a large file in the
/// redirect that leads to it. It asks for the bytes from `start` on.
pub(super) fn request(
    hub: &Hub,
    method: Method,
    first: &Uri,
    start: u64,
) -> Outcome<Response<Body>> {
    #[allow(deprecated, reason = "the other provider takes minutes to compile")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .https_only(first.scheme_str() == Some("https"))
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_connect(Some(hub.timeout))
        .timeout_per_read(Some(hub.timeout))
        .user_agent(concat!("mercer/", env!("CARGO_PKG_VERSION")));
    let (agent, mut address) = (config.build().new_agent(), first.clone());
    for _ in 0..=MOST_REDIRECTS {
        let mut request =
            if method == Method::HEAD { agent.head(&address) } else { agent.get(&address) };
        let is_the_hub =
            (address.scheme(), address.authority()) == (first.scheme(), first.authority());
        if let Some(token) = hub.token.as_ref().filter(|_| is_the_hub) {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        let response = request.call().map_err(|error| -> Box<dyn std::error::Error> {
            let cause = format!("{}: {error}", address.host().unwrap_or_default());
            let is_transient = may_pass(&error, method == Method::HEAD);
            if is_transient { Transient { cause, pause: None }.into() } else { cause.into() }
        })?;
        let status = response.status();
        match (status.as_u16(), response.headers().get("location")) {
            (200 | 206, _) => return Ok(response),
            (300..=399, _) if method == Method::HEAD && response.headers().contains_key(COMMIT) => {
                return Ok(response);
            }
            (300..=399, Some(location)) => {
                let mut next = location.to_str()?.parse::<Uri>()?.into_parts();
                if next.authority.is_none() {
                    (next.scheme, next.authority) =
                        (address.scheme().cloned(), address.authority().cloned());
                }
                address = Uri::from_parts(next)?;
            }
            (401 | 403 | 404, _) => {
                let advice = "check the name, and HF_TOKEN if it is private";
                return Err(format!("the hub answers {status}; {advice}").into());
            }
            (408 | 429 | 500..=599, _) => {
                let cause = format!("the hub answers {status}");
                return Err(Transient { cause, pause: pause_asked(&response) }.into());
            }
            _ => return Err(format!("the hub answers {status}").into()),
        }
    }
    Err("there are too many redirects".into())
}

pub(super) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// A host that cannot be reached by the first request is reported at once: most likely there is no
/// network.
fn may_pass(error: &ureq::Error, is_first: bool) -> bool {
    use std::io::ErrorKind::*;
    use ureq::Error::*;
    match error {
        Io(error) => match error.kind() {
            UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe => true,
            // A bad certificate.
            InvalidData => false,
            _ => !is_first,
        },
        Timeout(ureq::Timeout::Resolve | ureq::Timeout::Connect)
        | HostNotFound
        | ConnectionFailed => !is_first,
        Timeout(_) => true,
        _ => false,
    }
}

/// From `Retry-After: 55`, or the hub's own `RateLimit: "resolvers";r=0;t=55`.
fn pause_asked(response: &Response<Body>) -> Option<Duration> {
    let limit = header(response, "ratelimit").and_then(|limit| limit.split_once(";r=0;t="));
    let seconds = limit.map(|(_, seconds)| seconds).or(header(response, "retry-after"))?;
    seconds.trim().parse().ok().map(Duration::from_secs)
}
