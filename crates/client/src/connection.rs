//! One WebSocket and its codec.

use crate::address::{Address, escape};
use crate::error::Error;
use crate::options::Options;
use crate::stream::Stream;
use std::io::{self, ErrorKind};
use std::time::Duration;
use truetick_protocol::{
    BinaryDecoder, ClientMessage, Codec, MAX_MESSAGE_BYTES, NEWEST_PROTOCOL_VERSION, ServerMessage,
    SyncMode, Tally, Verbosity,
};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::{CloseFrame, WebSocketConfig, frame::coding::CloseCode};
use tungstenite::{HandshakeError, Message, WebSocket};

/// The default of 128 KiB is zeroed for every read, which thousands of clients cannot afford.
const READ_BUFFER_BYTES: usize = 8 * 1024;
const MAX_UNSENT_BYTES: usize = 256 * 1024;
/// A JSON snapshot of a large crowd is one frame.
const MAX_RECEIVED_BYTES: usize = 64 << 20;

const CLOSED_NORMALLY: u16 = 1000;
const CLOSED_WITHOUT_CODE: u16 = 1005;
const BROKEN: u16 = 1006;

pub(crate) struct Connection {
    socket: WebSocket<Stream>,
    codec: Codec,
    decoder: BinaryDecoder,
    /// Of what is only counted.
    pub tally: Tally,
    close_code: Option<u16>,
}

fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

fn query(options: &Options) -> String {
    let mut query = format!("v={NEWEST_PROTOCOL_VERSION}");
    if options.codec == Codec::Binary {
        query += "&codec=binary";
    }
    if options.codec == Codec::Binary && options.verbosity == Verbosity::Full {
        query += "&verbosity=full";
    }
    if options.sync == SyncMode::Relay {
        query += "&sync=relay";
    }
    for (key, value) in [("name", &options.name), ("client", &options.client_id)] {
        query.extend(value.iter().map(|value| format!("&{key}={}", escape(value))));
    }
    query
}

impl Connection {
    pub(crate) fn open(server: &Address, options: &Options) -> Result<Self, Error> {
        let url = server.socket_url(&query(options));
        let mut request =
            url.into_client_request().map_err(|error| Error::Invalid(error.to_string()))?;
        if let Some(token) = options.fresh_token()? {
            let offer = format!("truetick, token.{token}").parse();
            let offer = offer.map_err(|_| Error::Invalid("the token is not plain text".into()))?;
            request.headers_mut().insert("Sec-WebSocket-Protocol", offer);
        }
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_write_buffer_size(MAX_UNSENT_BYTES)
            .max_frame_size(Some(MAX_RECEIVED_BYTES))
            .max_message_size(Some(MAX_RECEIVED_BYTES));
        let stream = server.connect(options.timeout)?;
        let (socket, _) = tungstenite::client::client_with_config(request, stream, Some(config))
            .map_err(|error| match error {
                HandshakeError::Interrupted(_) => Error::TimedOut,
                HandshakeError::Failure(tungstenite::Error::Io(error)) => Error::Io(error),
                HandshakeError::Failure(tungstenite::Error::Http(answer)) => {
                    Error::Http(answer.status().as_u16())
                }
                HandshakeError::Failure(other) => Error::unreadable(other),
            })?;
        socket.get_ref().counted.socket.set_nonblocking(true)?;
        let (codec, decoder) = (options.codec, BinaryDecoder::default());
        Ok(Self { socket, codec, decoder, tally: Tally::default(), close_code: None })
    }

    pub(crate) fn close_code(&self) -> Option<u16> {
        self.close_code
    }

    /// Since the last call, with framing.
    pub(crate) fn take_bytes_read(&mut self) -> u64 {
        std::mem::take(&mut self.socket.get_mut().counted.bytes_read)
    }

    fn ensure_open(&self) -> Result<(), Error> {
        self.close_code.map_or(Ok(()), |code| Err(Error::Closed(code)))
    }

    pub(crate) fn send(&mut self, message: &ClientMessage) -> Result<(), Error> {
        self.ensure_open()?;
        let frame = match self.codec {
            Codec::Json => Message::text(message.to_json()),
            Codec::Binary => Message::binary(message.to_binary()),
        };
        // The server would end the connection, with a code that is final.
        if frame.len() > MAX_MESSAGE_BYTES {
            let why =
                format!("a message has at most {MAX_MESSAGE_BYTES} bytes, not {}", frame.len());
            return Err(Error::Invalid(why));
        }
        match self.socket.send(frame) {
            Err(tungstenite::Error::WriteBufferFull(_)) => Err(Error::Backlog),
            // A full socket keeps the frame queued. A broken one is left for `receive` to find,
            // since the close code may still be unread.
            _ => Ok(()),
        }
    }

    /// The next text or binary message, if it has come. Never blocks.
    pub(crate) fn receive(&mut self) -> Result<Option<Message>, Error> {
        loop {
            self.ensure_open()?;
            match self.socket.read() {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => return Ok(Some(message)),
                Ok(Message::Close(frame)) => {
                    let code = frame.map_or(CLOSED_WITHOUT_CODE, |frame| frame.code.into());
                    self.close_code = Some(code);
                    self.flush();
                }
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if is_pause(&error) => {
                    self.flush();
                    return Ok(None);
                }
                Err(_) => self.close_code = Some(BROKEN),
            }
        }
    }

    fn flush(&mut self) {
        // As in `send`, failures show when reading.
        let _ = self.socket.flush();
    }

    /// Sleeps until there is something to read, for `longest` at most.
    pub(crate) fn wait_for_bytes(&mut self, longest: Duration) -> Result<(), Error> {
        let socket = &self.socket.get_ref().counted.socket;
        socket.set_read_timeout(Some(longest))?;
        socket.set_nonblocking(false)?;
        // Whether bytes came, the time ran out or the socket broke, `receive` is next.
        let _ = socket.peek(&mut [0]);
        Ok(socket.set_nonblocking(true)?)
    }

    /// The codec is stateful, so a message that cannot be read ends the connection.
    pub(crate) fn decode(&mut self, message: &Message) -> Result<Vec<ServerMessage>, Error> {
        let decoded = match message {
            Message::Binary(bytes) => self.decoder.decode(bytes).map_err(Error::unreadable),
            Message::Text(text) => ServerMessage::from_json(text.as_bytes())
                .map(|message| vec![message])
                .map_err(Error::unreadable),
            _ => Ok(Vec::new()),
        };
        decoded.inspect_err(|_| self.close(CloseCode::Protocol.into()))
    }

    /// How many snapshots a message completes, at a fraction of the cost of decoding it.
    pub(crate) fn count_snapshots(&mut self, message: &Message) -> u64 {
        let before = self.tally.snapshots;
        match message {
            Message::Text(text) => return text.starts_with(r#"{"type":"snapshot""#).into(),
            // What cannot be read shows as snapshots that are missing.
            Message::Binary(bytes) => _ = self.decoder.count(bytes, &mut self.tally),
            _ => {}
        }
        self.tally.snapshots - before
    }

    pub(crate) fn close_normally(&mut self) {
        self.close(CLOSED_NORMALLY);
    }

    fn close(&mut self, code: u16) {
        if self.close_code.is_none() {
            self.close_code = Some(code);
            // A courtesy: the server also copes with a socket that just ends.
            let _ = self.socket.close(Some(CloseFrame { code: code.into(), reason: "".into() }));
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close_normally();
    }
}
