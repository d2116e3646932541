//! A socket, with or without TLS, that counts what it receives.

use rustls::ClientConnection;
use std::io::{self, Read, Write};
use std::net::TcpStream;

pub(crate) struct Stream {
    pub counted: CountedSocket,
    tls: Option<Box<ClientConnection>>,
}

pub(crate) struct CountedSocket {
    pub socket: TcpStream,
    pub bytes_read: u64,
}

impl Stream {
    pub(crate) fn new(socket: TcpStream, tls: Option<ClientConnection>) -> Self {
        Self { counted: CountedSocket { socket, bytes_read: 0 }, tls: tls.map(Box::new) }
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut dyn Duplex) -> T) -> T {
        match &mut self.tls {
            Some(tls) => work(&mut rustls::Stream::new(&mut **tls, &mut self.counted)),
            None => work(&mut self.counted),
        }
    }
}

trait Duplex: Read + Write {}

impl<T: Read + Write> Duplex for T {}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|stream| stream.read(buffer))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|stream| stream.flush())
    }
}

impl Read for CountedSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.socket.read(buffer).inspect(|&count| self.bytes_read += count as u64)
    }
}

impl Write for CountedSocket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
