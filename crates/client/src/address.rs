//! Where a server is, and HTTP to it.

use crate::error::Error;
use crate::stream::Stream;
use crate::trust::Trust;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use std::io::{self, BufReader, Read};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;
use ureq::http::{StatusCode, Uri, Version};

const MAX_HEAD_BYTES: usize = 64 * 1024;
/// The largest map that a server loads, in base64.
const MAX_BODY_BYTES: u64 = 384 << 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub(crate) struct Address {
    host: String,
    /// `host:port`.
    authority: String,
    /// `None` without TLS.
    trust: Option<Trust>,
    /// What comes before the server's own paths, behind a proxy.
    prefix: String,
}

impl Address {
    /// Without `trust`, that of the system holds.
    pub(crate) fn parse(text: &str, trust: Option<&Trust>) -> Result<Self, Error> {
        let invalid = || Error::Invalid("a server's address looks like ws://HOST:PORT".into());
        let uri: Uri = text.parse().map_err(|_| invalid())?;
        let (trust, usual_port) = match (uri.scheme_str(), uri.query()) {
            (Some("wss" | "https"), None) => {
                (Some(trust.cloned().unwrap_or_else(Trust::of_the_system)), 443)
            }
            (None | Some("ws" | "http"), None) => (None, 80),
            _ => return Err(invalid()),
        };
        let (host, port) = (uri.host().ok_or_else(invalid)?, uri.port_u16().unwrap_or(usual_port));
        let path = uri.path().trim_end_matches('/');
        let prefix = path.strip_suffix("/ws").unwrap_or(path).to_owned();
        Ok(Self { host: host.into(), authority: format!("{host}:{port}"), trust, prefix })
    }

    pub(crate) fn socket_url(&self, query: &str) -> String {
        self.url("ws", &format!("/ws?{query}"))
    }

    fn url(&self, scheme: &str, path: &str) -> String {
        let secure = if self.trust.is_some() { "s" } else { "" };
        format!("{scheme}{secure}://{}{}{path}", self.authority, self.prefix)
    }

    pub(crate) fn connect(&self, timeout: Duration) -> Result<Stream, Error> {
        let tls = self.trust.as_ref().map(|it| it.connection_to(&self.host)).transpose()?;
        let mut outcome = Err(io::Error::new(io::ErrorKind::NotFound, "the host has no address"));
        for address in self.authority.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        let stream = outcome?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(Stream::new(stream, tls))
    }

    /// The body. `timeout` is for each step, so a large map may take longer while it keeps coming.
    pub(crate) fn get(&self, path: &str, timeout: Duration) -> Result<impl Read + use<>, Error> {
        let answer = ureq::get(self.url("http", path))
            .version(Version::HTTP_10)
            .config()
            .tls_config(self.trust.as_ref().map(|it| it.http.clone()).unwrap_or_default())
            // The map must come from where the socket goes.
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .max_response_header_size(MAX_HEAD_BYTES)
            .timeout_connect(Some(timeout))
            .timeout_per_read(Some(timeout))
            .timeout_per_write(Some(timeout))
            .build()
            .call()
            .map_err(request_error)?;
        if answer.status() != StatusCode::OK {
            return Err(Error::Http(answer.status().as_u16()));
        }
        Ok(BufReader::new(answer.into_body().into_reader().take(MAX_BODY_BYTES)))
    }
}

fn request_error(error: ureq::Error) -> Error {
    let not_http = || Error::unreadable("it is not HTTP");
    match error {
        ureq::Error::Protocol(_) => not_http(),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => not_http(),
        ureq::Error::LargeResponseHeader(..) => Error::unreadable(error),
        ureq::Error::Timeout(_) => io::Error::new(io::ErrorKind::TimedOut, error).into(),
        other => other.into_io().into(),
    }
}

/// For a path segment or a query's value.
pub(crate) fn escape(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, ESCAPED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_of_an_address_agree() {
        let url = |text| Address::parse(text, None).unwrap().socket_url("v=1");
        for text in ["game:3000", "ws://game:3000", "http://game:3000/", "ws://game:3000/ws"] {
            assert_eq!(url(text), "ws://game:3000/ws?v=1", "{text}");
        }
        assert_eq!(url("ws://[::1]/vale/"), "ws://[::1]:80/vale/ws?v=1");
        assert_eq!(url("https://game"), "wss://game:443/ws?v=1");
        for text in ["", "ftp://game", "ws://game/ws?name=Ada", "/ws"] {
            assert!(matches!(Address::parse(text, None), Err(Error::Invalid(_))), "{text}");
        }
    }
}
