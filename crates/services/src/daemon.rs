//! A server process with a folder and a port, which cannot outlive the test.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;
/// Below those that the system gives out, so that a port stays free while its server is stopped.
const PORTS: Range<u64> = 15_000..32_000;
const PORTS_TRIED: usize = 5;
const PATIENCE: Duration = Duration::from_secs(60);

/// Becomes the server, beside a watcher that sends it the signal that it reads. If the pipe closes
/// first, the test has died, and the watcher cleans up.
const WATCHED: &str = r#"
    exec 3<&0
    if read -r signal <&3; then kill -s "$signal" $$
    else kill -s "$LAST_SIGNAL" $$; sleep 1; rm -rf "$FOLDER"; fi &
    exec "$@" </dev/null 3<&-"#;

/// On `PATH`, or else in the first of these folders that has it.
pub(crate) fn program(name: &str, elsewhere: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path).chain(elsewhere).map(|it| it.join(name));
    let found = candidates.find(|it| it.is_file());
    found.unwrap_or_else(|| panic!("{name} is not installed: ./test installs it"))
}

pub(crate) fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

fn free_port() -> u16 {
    let random = |n: u32| PORTS.start + RandomState::new().hash_one(n) % (PORTS.end - PORTS.start);
    let mut ports = (0..1_000).map(|n| random(n) as u16);
    ports.find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok()).expect("a free port")
}

pub(crate) struct Daemon {
    pub port: u16,
    /// The program and its arguments, which the port follows.
    pub arguments: Vec<String>,
    /// What its log says once it takes connections.
    ready: &'static str,
    /// Ends it at once, with its children.
    last_signal: &'static str,
    child: Option<Child>,
    is_root: bool,
    folder: TempDir,
}

impl Daemon {
    pub(crate) fn new(ready: &'static str, last_signal: &'static str) -> Self {
        let folder = TempDir::with_prefix("truetick-service-").expect("a temporary folder");
        let is_root = folder.path().metadata().expect("it was just made").uid() == 0;
        if is_root {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).expect("root may give a folder away");
        }
        Self { port: 0, arguments: Vec::new(), ready, last_signal, child: None, is_root, folder }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// In its folder, as its user.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.folder()).env_clear().env("LC_ALL", "C");
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Since its last start.
    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder().join("log")).unwrap_or_default()).into()
    }

    pub(crate) fn start_on_a_free_port(&mut self) {
        let has_started = (0..PORTS_TRIED).any(|_| {
            self.port = free_port();
            self.try_start()
        });
        assert!(has_started, "{:?} did not start:\n{}", self.arguments, self.log());
    }

    pub(crate) fn start_again(&mut self) {
        assert!(self.try_start(), "{:?} did not start again:\n{}", self.arguments, self.log());
    }

    fn try_start(&mut self) -> bool {
        let log = File::create(self.folder().join("log")).expect("a log file");
        let mut command = self.command("/bin/sh");
        command.args(["-c", WATCHED, "sh"]).args(&self.arguments).arg(self.port.to_string());
        command.env("LAST_SIGNAL", self.last_signal).env("FOLDER", self.folder());
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log);
        self.child = Some(command.spawn().expect("a shell"));
        let began = Instant::now();
        while !self.log().contains(self.ready) {
            let has_ended =
                self.child.as_mut().is_some_and(|it| !matches!(it.try_wait(), Ok(None)));
            if has_ended || began.elapsed() > PATIENCE {
                // Signal 0 does nothing, to whatever has its id by now.
                self.stop(if has_ended { "0" } else { self.last_signal });
                return false;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        true
    }

    /// Does nothing if it is stopped.
    pub(crate) fn stop(&mut self, signal: &str) {
        let Some(mut child) = self.child.take() else { return };
        if child.stdin.take().is_none_or(|mut watcher| writeln!(watcher, "{signal}").is_err()) {
            drop(child.kill());
        }
        drop(child.wait());
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop(self.last_signal);
    }
}
