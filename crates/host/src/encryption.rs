//! TLS after its handshake, for sockets that are read and written without waiting.

use rustls::ServerConnection;
use std::io::{self, ErrorKind, Read, Write};
use truetick_sim::prefetch;

pub struct Encryption(Box<ServerConnection>);

impl Encryption {
    pub fn new(mut connection: ServerConnection) -> Self {
        // Whatever is written is taken out again at once, and counts as the socket's backlog.
        connection.set_buffer_limit(None);
        Self(Box::new(connection))
    }

    /// Reads from `socket` only when nothing decrypted is left.
    pub(crate) fn read(&mut self, socket: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
        prefetch(&*self.0);
        loop {
            match self.0.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                done => return done,
            }
            self.0.read_tls(socket)?;
            self.0.process_new_packets().map_err(io::Error::other)?;
        }
    }

    /// Replaces the bytes by what goes on the wire.
    pub(crate) fn encrypt(&mut self, bytes: &mut Vec<u8>) {
        prefetch(&*self.0);
        self.0.writer().write_all(bytes).expect("there is no limit");
        bytes.clear();
        while self.0.wants_write() {
            self.0.write_tls(bytes).expect("a vector takes any bytes");
        }
    }

    /// The next `encrypt` tells the peer that nothing follows.
    pub(crate) fn end(&mut self) {
        self.0.send_close_notify();
    }
}
