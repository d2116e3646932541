//! What tungstenite takes for a socket. It only reads through it: the owner does all the writing.

use crate::encryption::Encryption;
use std::io::{self, Read, Write};

pub(crate) struct Transport<Tcp> {
    pub tcp: Tcp,
    pub encryption: Option<Encryption>,
    /// Pongs and close frames, which the owner sends between two of its own frames.
    pub control: Vec<u8>,
}

impl<Tcp: Read> Read for Transport<Tcp> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.encryption {
            Some(encryption) => encryption.read(&mut self.tcp, buffer),
            None => self.tcp.read(buffer),
        }
    }
}

impl<Tcp> Write for Transport<Tcp> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
