//! The server under test. Dropping it ends its process and removes its folder.

use crate::args::{Args, Workload};
use crate::metrics::Metrics;
use crate::scenario::Scenario;
use crate::{aim_world, interrupt, process, town_world};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tempfile::TempDir;
use ureq::tls::TlsConfig;

/// For starting, answering and stopping.
const TIMEOUT: Duration = Duration::from_secs(120);
const MAX_ANSWER_BYTES: u64 = 16 << 20;

pub(crate) struct Server {
    child: Child,
    port: u16,
    has_tls: bool,
    admin_token: String,
    _folder: TempDir,
}

impl Server {
    pub(crate) fn start(args: &Args, scenario: Option<Scenario>) -> Result<Self> {
        let folder = scratch_folder()?;
        let world = folder.path().join("world");
        write_world(&world, args, scenario)?;
        if let Some(script) = &args.script {
            fs::copy(script, world.join("scripts/added.rhai"))
                .with_context(|| format!("cannot read {}", script.display()))?;
        }
        let data = args.keep_data.clone().unwrap_or_else(|| folder.path().join("data"));
        prepare_data_folder(&data)?;
        let random = || getrandom::u64().map_err(|error| anyhow!("no randomness: {error}"));
        let admin_token = format!("{:016x}{:016x}", random()?, random()?);

        let mut command =
            Command::new(args.server_binary.clone().map_or_else(env::current_exe, Ok)?);
        // The user's own settings could point the bots at a real world's store.
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with("TRUETICK_") {
                command.env_remove(name);
            }
        }
        command.env("TRUETICK_ADMIN_TOKEN", &admin_token);
        command.arg("serve").arg(&world).arg("--data").arg(&data);
        let life = if matches!(args.workload, Workload::Town) { "127.0.0.1:0" } else { "off" };
        command.args(["--listen", "127.0.0.1:0", "--life-listen", life, "--seed", "1"]);
        command.args(["--no-address-limits", "--max-connections", "0"]);
        // Just under the measured time, so that a checkpoint falls inside it.
        command.args(["--checkpoint-seconds", &(args.seconds - 1).clamp(1, 3600).to_string()]);
        command.envs(args.tls_cert.iter().map(|file| ("TRUETICK_TLS_CERT", file)));
        command.envs(args.tls_key.iter().map(|file| ("TRUETICK_TLS_KEY", file)));
        command.envs(args.store.iter().map(|url| ("TRUETICK_STORE", url)));
        command.envs(args.nats.iter().map(|url| ("TRUETICK_NATS", url)));
        command.envs(args.io_threads.map(|count| ("TRUETICK_IO_THREADS", count.to_string())));
        let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        let child = child.context("cannot start the server")?;
        let has_tls = args.tls_cert.is_some();
        let mut server = Self { child, port: 0, has_tls, admin_token, _folder: folder };
        server.port = server.read_port()?;
        server.wait_until_healthy()?;
        Ok(server)
    }

    fn read_port(&mut self) -> Result<u16> {
        let output = BufReader::new(self.child.stdout.take().context("the server has no output")?);
        let (sender, receiver) = mpsc::sync_channel(1);
        // It reads to the end, so that the server never waits on a full pipe.
        thread::spawn(move || {
            for port in output.lines().map_while(Result::ok).filter_map(|line| port_in(&line)) {
                let _ = sender.try_send(port);
            }
        });
        receiver.recv_timeout(TIMEOUT).map_err(|_| anyhow!("the server did not start"))
    }

    fn wait_until_healthy(&self) -> Result<()> {
        let start = Instant::now();
        while let Err(error) = self.get("/health") {
            interrupt::check()?;
            ensure!(start.elapsed() < TIMEOUT, error);
            thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }

    pub(crate) fn pid(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn url(&self) -> String {
        self.origin("ws")
    }

    fn origin(&self, scheme: &str) -> String {
        format!("{scheme}{}://127.0.0.1:{}", if self.has_tls { "s" } else { "" }, self.port)
    }

    pub(crate) fn life_port(&self) -> Result<u16> {
        let config: serde_json::Value = serde_json::from_str(&self.get("/client-config.json")?)?;
        Ok(serde_json::from_value(config["lifePort"].clone())?)
    }

    pub(crate) fn metrics(&self) -> Result<Metrics> {
        Ok(Metrics::parse(&self.get("/metrics").context("cannot read the server's metrics")?))
    }

    fn get(&self, path: &str) -> Result<String> {
        let request = ureq::get(self.origin("http") + path)
            .header("Authorization", format!("Bearer {}", self.admin_token));
        // The token goes to this server, and to no proxy from the environment.
        let config = request.config().proxy(None).max_redirects(0).http_status_as_error(false);
        #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        // It is this program's own child, and the bots do check its certificate.
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(ring)
            .disable_verification(true);
        let mut answer =
            config.tls_config(tls.build()).timeout_per_read(Some(TIMEOUT)).build().call()?;
        let status = answer.status().as_u16();
        ensure!(status == 200, "the server answered {path} with {status}");
        Ok(answer.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_string()?)
    }

    /// A clean stop, so that kept data ends with a checkpoint.
    pub(crate) fn stop(mut self) -> Result<()> {
        if let Some(status) = self.child.try_wait()? {
            bail!("the server ended during the run ({status})");
        }
        process::ask_to_stop(&self.child)?;
        let start = Instant::now();
        while start.elapsed() < TIMEOUT {
            if let Some(status) = self.child.try_wait()? {
                ensure!(status.success(), "the server did not stop cleanly ({status})");
                return Ok(());
            }
            thread::sleep(Duration::from_millis(20));
        }
        bail!("the server did not stop when asked")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Neither does anything to a process that has already been waited for.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn write_world(folder: &Path, args: &Args, scenario: Option<Scenario>) -> std::io::Result<()> {
    let Args { players, tick_rate, .. } = *args;
    let (toml, script) = match (scenario, args.workload) {
        (Some(it), _) => (it.world_toml(players, tick_rate), it.script().map(String::from)),
        (None, Workload::Aim) => {
            (aim_world::world_toml(players, tick_rate), Some(aim_world::script()))
        }
        (None, _) => (town_world::world_toml(players), None),
    };
    fs::create_dir_all(folder.join("scripts"))?;
    fs::write(folder.join("world.toml"), toml)?;
    script.map_or(Ok(()), |text| fs::write(folder.join("scripts/main.rhai"), text))
}

fn port_in(line: &str) -> Option<u16> {
    let (_, rest) = line.split_once("://127.0.0.1:")?;
    rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
}

/// Under the cache folder, since the temporary one is often in memory.
fn scratch_folder() -> Result<TempDir> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = cache.context("there is no cache folder: set XDG_CACHE_HOME")?;
    fs::create_dir_all(&cache)
        .and_then(|()| TempDir::with_prefix_in("truetick-bench-", &cache))
        .with_context(|| format!("cannot make a folder in {}", cache.display()))
}

fn prepare_data_folder(data: &Path) -> Result<()> {
    let shown = data.display();
    fs::create_dir_all(data).with_context(|| format!("cannot make the folder {shown}"))?;
    ensure!(fs::read_dir(data)?.next().is_none(), "{shown} is not empty");
    if process::is_in_memory(data) {
        eprintln!("warning: {shown} is in memory, so commits cost less than on a disk");
    }
    Ok(())
}
