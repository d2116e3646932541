//! Runs `truetick` as a process of its own, and ends it whatever becomes of the test.

use rustix::process::{Pid, kill_process};
use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use truetick_client::protocol::{Action, Confirmation};
use truetick_client::{Client, Options};

pub(crate) use rustix::process::Signal;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_truetick");
/// Only a test that fails waits this long, so it can suit the slowest machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);
/// A world in which nothing happens by itself.
pub(crate) const FIELD: &str = "
[zones.field]
generate = { width = 64, height = 64 }
start = { x = 30.5, y = 30.5 }
";

/// Asks again and again until there is an answer.
#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Sends an intent, and waits for its confirmation.
#[track_caller]
pub(crate) fn act(client: &mut Client, action: Action) -> Confirmation {
    let id = client.send(action).unwrap();
    client.wait_for_confirmation(&id, PATIENCE).unwrap()
}

/// The binary, without any settings from the environment that the tests run in.
pub(crate) fn truetick() -> Command {
    launch(&[BINARY.into()])
}

fn launch(launcher: &[String]) -> Command {
    let mut command = Command::new(&launcher[0]);
    command.args(&launcher[1..]);
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.to_string_lossy().starts_with("TRUETICK_")) {
        command.env_remove(name);
    }
    command.stdin(Stdio::null());
    command
}

/// What a command left behind.
#[derive(Debug)]
pub(crate) struct Ran {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        succeeded: output.status.success(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

#[derive(Debug)]
pub(crate) struct Response {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// A world, its data folder, and at most one process that serves them.
pub(crate) struct Server {
    folder: TempDir,
    /// The words of a command line that come before truetick's own.
    pub launcher: Vec<String>,
    flags: Vec<String>,
    env: Vec<(String, String)>,
    child: Option<Child>,
    /// `127.0.0.1:PORT`. The port changes with every start.
    pub address: String,
}

impl Server {
    /// The starter world, not yet started.
    pub(crate) fn starter() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let launcher = vec![BINARY.into()];
        Self {
            folder,
            launcher,
            flags: Vec::new(),
            env: Vec::new(),
            child: None,
            address: String::new(),
        }
    }

    /// The world of this `world.toml`, not yet started.
    pub(crate) fn world(toml: &str) -> Self {
        let server = Self::starter();
        server.write_world_file("world.toml", toml);
        server
    }

    pub(crate) fn flags(mut self, flags: &[&str]) -> Self {
        self.flags.extend(flags.iter().map(|flag| flag.to_string()));
        self
    }

    pub(crate) fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub(crate) fn start(mut self) -> Self {
        self.restart();
        self
    }

    /// A path in the temporary folder, which holds `data` and, unless it is the starter, `world`.
    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The server reads it when it next starts.
    pub(crate) fn write_world_file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path("world").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Any command, with this server's data folder as its default.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = launch(&self.launcher);
        command.current_dir(self.folder.path()).env("TRUETICK_DATA", self.path("data"));
        command.args(arguments);
        command
    }

    pub(crate) fn serve_command(&self) -> Command {
        let mut command = self.command(&["serve"]);
        command.args(Some(self.path("world")).filter(|world| world.exists()));
        // As variables, so that flags override them.
        command.env("TRUETICK_LISTEN", "127.0.0.1:0").env("TRUETICK_LIFE_LISTEN", "off");
        command.env("TRUETICK_SEED", "1").envs(self.env.clone()).args(&self.flags);
        command
    }

    /// Starts on the same data folder. A process that still runs is killed first.
    pub(crate) fn restart(&mut self) {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        self.restart_logging_to(log.into());
    }

    pub(crate) fn restart_logging_to(&mut self, log: Stdio) {
        self.restart_as(self.serve_command(), log);
    }

    pub(crate) fn restart_as(&mut self, mut command: Command, log: Stdio) {
        if self.child.is_some() {
            self.stop(Signal::KILL);
        }
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        self.child = Some(child);
        let (found, address) = mpsc::channel();
        // Reads to the end, so that the server never writes to a closed pipe.
        std::thread::spawn(move || {
            for line in stdout.lines().map_while(Result::ok) {
                let url = line.split_whitespace().find(|word| word.starts_with("http"));
                let _ = url.map(|url| found.send(url.to_owned()));
            }
        });
        let url: String = address.recv_timeout(PATIENCE).expect("the server did not start");
        self.address = url.split_once("://").unwrap().1.into();
        if !url.starts_with("https") {
            eventually("a healthy server", || (self.get("/health").status == 200).then_some(()));
        }
    }

    pub(crate) fn pid(&self) -> Pid {
        Pid::from_child(self.child.as_ref().expect("the server is not running"))
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn resident_kib(&self) -> usize {
        let pid = self.pid().as_raw_nonzero();
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Sends a signal, and waits for the process to end.
    pub(crate) fn stop(&mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        let status = eventually("the server to end", || self.child.as_mut()?.try_wait().unwrap());
        self.child = None;
        status
    }

    /// Standard error, of all starts so far.
    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("log")).unwrap_or_default()).into_owned()
    }

    /// The whole log, once it holds this text.
    #[track_caller]
    pub(crate) fn wait_for_log(&self, text: &str) -> String {
        eventually(text, || Some(self.log()).filter(|log| log.contains(text)))
    }

    pub(crate) fn url(&self) -> String {
        format!("ws://{}", self.address)
    }

    #[track_caller]
    pub(crate) fn join(&self, options: Options) -> Client {
        Client::connect(&self.url(), options.timeout(PATIENCE)).unwrap()
    }

    pub(crate) fn connect_tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    pub(crate) fn get(&self, path: &str) -> Response {
        self.request("GET", path, &[])
    }

    /// The path goes out exactly as it is given. A header is `Name: value`.
    pub(crate) fn request(&self, method: &str, path: &str, headers: &[&str]) -> Response {
        self.request_with(method, path, headers, "")
    }

    pub(crate) fn post(&self, path: &str, headers: &[&str], body: &Value) -> Response {
        let headers = [headers, &["Content-Type: application/json"]].concat();
        self.request_with("POST", path, &headers, &body.to_string())
    }

    pub(crate) fn request_with(
        &self,
        method: &str,
        path: &str,
        headers: &[&str],
        body: &str,
    ) -> Response {
        let length = format!("Content-Length: {}", body.len());
        let headers: String =
            headers.iter().chain([&&*length]).map(|header| format!("{header}\r\n")).collect();
        let request = format!(
            "{method} {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n{headers}\r\n{body}"
        );
        let (mut stream, mut bytes) = (self.connect_tcp(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut bytes).unwrap();
        let head_bytes = bytes.windows(4).position(|it| it == b"\r\n\r\n").expect("no HTTP answer");
        let body = bytes.split_off(head_bytes + 4);
        let head = String::from_utf8(bytes).unwrap();
        Response { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}
