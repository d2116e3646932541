//! What the server asks of the operating system: ports, threads, signals, limits, chance and time.

use anyhow::{Context, anyhow};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::thread::JoinHandle;
use std::time::SystemTime;

/// As much as the main thread has: a script's most deeply nested values need over 2 MiB.
pub(crate) const STACK_BYTES: usize = 8 << 20;
/// A whole server's players may come back at once after a restart.
const LISTEN_BACKLOG: i32 = 4_096;
/// For the store, the listeners and HTTP requests.
const SPARE_FILES: u64 = 256;
#[cfg(target_os = "linux")]
const BACKGROUND_NICENESS: i32 = 12;

pub fn listen(address: &str, flag: &str) -> anyhow::Result<(TcpListener, SocketAddr)> {
    let bind = || {
        let address =
            address.to_socket_addrs()?.next().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
        let socket = socket2::Socket::new(
            socket2::Domain::for_address(address),
            socket2::Type::STREAM,
            None,
        )?;
        // On Windows the same option would let two servers share a port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&address.into())?;
        socket.listen(LISTEN_BACKLOG)?;
        socket.set_nonblocking(true)?;
        let listener = TcpListener::from(socket);
        listener.local_addr().map(|bound| (listener, bound))
    };
    bind()
        .with_context(|| format!("cannot listen on {address} (choose another address with {flag})"))
}

pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(work)
}

/// For work that can wait: where it shares a core with the tick, the tick goes first.
pub fn spawn_background<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    spawn(name, || {
        // Only on Linux does this set one thread's priority, not the process's.
        #[cfg(target_os = "linux")]
        if let Err(error) = rustix::process::nice(BACKGROUND_NICENESS) {
            tracing::debug!("cannot lower a thread's priority: {error}");
        }
        work()
    })
}

#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // A file-size limit must make writes fail, like a full disk, and not end the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Once its console is closed, Windows gives a process five seconds.
#[cfg(windows)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut break_key) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = break_key.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// Windows ends a wait only every 15.6 ms unless asked, which is nearly a whole tick at 60 Hz.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no such call")]
pub(crate) fn ask_for_fine_timers() {
    #[link(name = "winmm")]
    unsafe extern "system" {
        fn timeBeginPeriod(period_ms: u32) -> u32;
    }
    // SAFETY: it takes any number, and touches no memory of the caller's.
    unsafe { timeBeginPeriod(1) };
}

/// `None` if the process is told to stop before the work is done, which then still runs.
pub fn unless_stopped<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<Option<T>> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (told_to_stop, (done, result)) = (stop_signal()?, tokio::sync::oneshot::channel());
        spawn("work", move || drop(done.send(work())))?;
        tokio::select! {
            result = result => Ok(Some(result?)),
            () = told_to_stop => Ok(None),
        }
    })
}

/// Returns how many sockets the limit leaves room for.
pub fn raise_file_limit(max_players: u32) -> u64 {
    let limit = rlimit::increase_nofile_limit(u64::MAX).unwrap_or_else(|error| {
        tracing::warn!("cannot raise the open-file limit: {error}");
        u64::MAX
    });
    let sockets = limit - SPARE_FILES.min(limit / 2);
    if sockets < max_players.into() {
        tracing::warn!(
            "the open-file limit, {limit}, is too low for this world's {max_players} players, and \
             only {sockets} can connect: raise it with `ulimit -Hn` or LimitNOFILE"
        );
    }
    sockets
}

pub fn random_bytes<const N: usize>() -> anyhow::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    Ok(bytes)
}

pub fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}
