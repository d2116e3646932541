//! What can go wrong for a client.

use truetick_protocol::Fault;

/// Why a call failed. A refused intent is no error: it has a confirmation with a reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address, an option or an argument cannot be used, such as a message over 16 KiB.
    #[error("{0}")]
    Invalid(String),
    /// The callback of [`Options::token_from`](crate::Options::token_from) failed, for this reason.
    #[error("there is no token: {0}")]
    NoToken(String),
    /// The server could not be reached.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// An HTTP request, or the upgrade to a WebSocket, was answered with this status.
    #[error("the server answered with HTTP {0}")]
    Http(u16),
    /// The connection ended with this close code: 1006 when it broke without one.
    #[error("the connection closed with code {0}")]
    Closed(u16),
    /// The server sent something that does not follow the protocol.
    #[error("the server's answer cannot be read: {0}")]
    Unreadable(String),
    /// An intent never reached a tick, or a request about a party or a guild was turned down.
    #[error("the server rejected it: {}", .0.message)]
    Rejected(Fault),
    /// Nothing was sent, because too much is still unsent or unanswered.
    #[error("too many messages are waiting for the server")]
    Backlog,
    /// What was waited for did not happen in time.
    #[error("timed out")]
    TimedOut,
}

impl Error {
    pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(cause.to_string())
    }
}
