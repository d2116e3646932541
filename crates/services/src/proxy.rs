use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

#[derive(Default)]
struct State {
    is_cut: bool,
    is_dropped: bool,
    /// To end their threads with.
    sockets: Vec<TcpStream>,
}

#[derive(Default)]
struct Wire {
    state: Mutex<State>,
    changed: Condvar,
}

impl Wire {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until_whole(&self) {
        drop(self.changed.wait_while(self.state(), |it| it.is_cut && !it.is_dropped));
    }

    fn join(self: Arc<Self>, client: TcpStream, port: u16) -> io::Result<()> {
        self.wait_until_whole();
        let server = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        for (from, to) in [(&client, &server), (&server, &client)] {
            let (wire, mut state) = (self.clone(), self.state());
            if !state.is_dropped {
                from.set_nodelay(true)?;
                state.sockets.push(from.try_clone()?);
                let (from, to) = (from.try_clone()?, to.try_clone()?);
                thread::spawn(move || wire.carry(from, to));
            }
        }
        Ok(())
    }

    fn carry(&self, mut from: TcpStream, mut to: TcpStream) {
        let mut buffer = [0; 16 << 10];
        loop {
            let count = from.read(&mut buffer).unwrap_or(0);
            self.wait_until_whole();
            if count == 0 || to.write_all(&buffer[..count]).is_err() {
                return drop(to.shutdown(Shutdown::Both));
            }
        }
    }
}

/// A TCP proxy to a loopback port.
pub struct Proxy {
    address: SocketAddr,
    wire: Arc<Wire>,
}

impl Proxy {
    pub fn to(port: u16) -> Self {
        Self::at(Ipv4Addr::LOCALHOST, port)
    }

    /// It listens at another address of this machine.
    pub fn at(host: Ipv4Addr, port: u16) -> Self {
        let listener = TcpListener::bind((host, 0)).expect("a free port");
        let address = listener.local_addr().expect("it is bound");
        let proxy = Self { address, wire: Arc::default() };
        let wire = proxy.wire.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !wire.state().is_dropped) {
                let wire = wire.clone();
                thread::spawn(move || wire.join(client, port));
            }
        });
        proxy
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// Nothing passes either way, not even a close, and nobody is told.
    pub fn cut(&self) {
        self.wire.state().is_cut = true;
    }

    /// What was sent meanwhile arrives late, as it does when a real network comes back.
    pub fn mend(&self) {
        self.wire.state().is_cut = false;
        self.wire.changed.notify_all();
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let mut state = self.wire.state();
        state.is_dropped = true;
        state.sockets.drain(..).for_each(|socket| drop(socket.shutdown(Shutdown::Both)));
        drop(state);
        self.wire.changed.notify_all();
        // Wakes the thread that accepts.
        drop(TcpStream::connect(self.address));
    }
}
