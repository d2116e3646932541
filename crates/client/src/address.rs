//! Where a server is, and plain HTTP to it.

use crate::error::Error;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;
use tungstenite::http::Uri;

const MAX_HEAD_BYTES: u64 = 64 * 1024;
/// The largest map that a server loads, in base64.
const MAX_BODY_BYTES: u64 = 384 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Address {
    /// `host:port`.
    authority: String,
    /// What comes before the server's own paths, behind a proxy.
    prefix: String,
}

impl Address {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let invalid = || Error::Invalid("a server's address looks like ws://HOST:PORT".into());
        let uri: Uri = text.parse().map_err(|_| invalid())?;
        match uri.scheme_str() {
            Some("wss" | "https") => return Err(Error::Invalid("TLS is not supported".into())),
            None | Some("ws" | "http") if uri.query().is_none() => {}
            _ => return Err(invalid()),
        }
        let (host, port) = (uri.host().ok_or_else(invalid)?, uri.port_u16().unwrap_or(80));
        let path = uri.path().trim_end_matches('/');
        let prefix = path.strip_suffix("/ws").unwrap_or(path).to_owned();
        Ok(Self { authority: format!("{host}:{port}"), prefix })
    }

    pub(crate) fn socket_url(&self, query: &str) -> String {
        format!("ws://{}{}/ws?{query}", self.authority, self.prefix)
    }

    pub(crate) fn connect(&self, timeout: Duration) -> io::Result<TcpStream> {
        let mut outcome = Err(io::Error::new(io::ErrorKind::NotFound, "the host has no address"));
        for address in self.authority.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        let stream = outcome?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(stream)
    }

    /// The body. HTTP/1.0 has no chunks, so it simply ends with the connection.
    pub(crate) fn get(&self, path: &str, timeout: Duration) -> Result<impl Read + use<>, Error> {
        let Self { authority, prefix } = self;
        let mut stream = self.connect(timeout)?;
        let request = format!("GET {prefix}{path} HTTP/1.0\r\nHost: {authority}\r\n\r\n");
        stream.write_all(request.as_bytes())?;
        let mut answer = BufReader::new(stream).take(MAX_HEAD_BYTES);
        let mut line = String::new();
        answer.read_line(&mut line)?;
        match line.split_whitespace().nth(1).and_then(|status| status.parse().ok()) {
            Some(200) => {}
            Some(status) => return Err(Error::Http(status)),
            None => return Err(Error::unreadable("it is not HTTP")),
        }
        while !line.trim_end().is_empty() {
            line.clear();
            answer.read_line(&mut line)?;
        }
        answer.set_limit(MAX_BODY_BYTES);
        Ok(answer)
    }
}

/// For a path segment or a query's value.
pub(crate) fn escape(text: &str) -> String {
    let escape_byte = |byte: u8| {
        let is_plain = byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if is_plain { char::from(byte).to_string() } else { format!("%{byte:02X}") }
    };
    text.bytes().map(escape_byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_of_an_address_agree() {
        let url = |text| Address::parse(text).unwrap().socket_url("v=1");
        for text in ["game:3000", "ws://game:3000", "http://game:3000/", "ws://game:3000/ws"] {
            assert_eq!(url(text), "ws://game:3000/ws?v=1", "{text}");
        }
        assert_eq!(url("ws://[::1]/vale/"), "ws://[::1]:80/vale/ws?v=1");
        for text in ["", "wss://game", "ftp://game", "ws://game/ws?name=Ada", "/ws"] {
            assert!(matches!(Address::parse(text), Err(Error::Invalid(_))), "{text}");
        }
    }
}
