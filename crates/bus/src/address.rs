//! Reads `--nats` as NATS's own tools read their URLs. Nothing that it reports holds a password.

use anyhow::{anyhow, ensure};
use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

const UNFIT: &str = "--nats takes addresses such as nats://user:password@host:4222, parted by \
                     commas. In a password, write a comma as %2C";

/// `user:password` or a token, as it is written.
#[derive(PartialEq)]
pub(crate) struct Credentials(String);

impl Credentials {
    pub(crate) fn has_escapes(&self) -> bool {
        unescape(&self.0) != self.0
    }

    pub(crate) fn unescaped(&self, options: ConnectOptions) -> ConnectOptions {
        self.give(options, unescape)
    }

    pub(crate) fn as_written(&self, options: ConnectOptions) -> ConnectOptions {
        self.give(options, str::to_owned)
    }

    fn give(&self, options: ConnectOptions, read: fn(&str) -> String) -> ConnectOptions {
        match self.0.split_once(':') {
            Some((user, password)) => options.user_and_password(read(user), read(password)),
            None => options.token(read(&self.0)),
        }
    }
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// There is at least one address. All are given the first credentials that any has.
pub(crate) fn parse(urls: &str) -> anyhow::Result<(Vec<ServerAddr>, Option<Credentials>)> {
    let (mut addresses, mut first) = (Vec::new(), None);
    for url in urls.split(',').map(str::trim).filter(|url| !url.is_empty()) {
        let (scheme, rest) = url.split_once("://").unwrap_or(("nats", url));
        // Here and not by a URL's parser, which would escape them, or end them at a slash.
        let (credentials, host) = rest.rsplit_once('@').unwrap_or(("", rest));
        if !credentials.is_empty() {
            let credentials = Credentials(credentials.into());
            if first.as_ref().is_some_and(|first| *first != credentials) {
                tracing::warn!("--nats has several credentials, and only the first are used");
            }
            first.get_or_insert(credentials);
        }
        addresses.push(format!("{scheme}://{host}").parse().map_err(|_| anyhow!(UNFIT))?);
    }
    ensure!(!addresses.is_empty(), UNFIT);
    Ok((addresses, first))
}
