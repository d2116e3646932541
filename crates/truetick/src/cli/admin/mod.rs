//! `truetick admin`.

mod command;
mod reports;
mod values;
mod wording;

use anyhow::{Context, anyhow, bail};
use command::Command;
use serde_json::{Value, json};
use std::io::Write;
use std::time::Duration;
use truetick_server::{client_tls, random_bytes};
use ureq::Body;
use ureq::http::Response;
use ureq::tls::RootCerts;

/// A reload checks every character.
const TIMEOUT: Duration = Duration::from_secs(120);
/// Before each further try of an action whose outcome is unknown.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
    /// The server, or any node of its cluster
    #[arg(long, global = true, env = "TRUETICK_URL", default_value = "http://127.0.0.1:3000")]
    url: String,
    /// The server's admin token
    #[arg(long, global = true, env = "TRUETICK_ADMIN_TOKEN", hide_env_values = true)]
    #[arg(value_name = "TOKEN")]
    admin_token: Option<String>,
    /// Why, for the audit log. A kicked, banned or muted player is told it too
    #[arg(long, global = true, value_name = "TEXT")]
    reason: Option<String>,
    /// Your name, for the audit log
    #[arg(long, global = true, env = "TRUETICK_MODERATOR", value_name = "NAME")]
    moderator: Option<String>,
    /// Actions with the same key take effect once [default: a random one]
    #[arg(long, global = true, value_name = "KEY")]
    idempotency_key: Option<String>,
    /// Print the server's answer as it is
    #[arg(long, global = true)]
    json: bool,
}

pub(super) fn run(mut args: Args) -> anyhow::Result<()> {
    if let Command::Replay { player, zone: None, .. } = &args.command {
        let sheet = call(&args, &Command::Sheet(player.clone()))?;
        if let Command::Replay { zone, .. } = &mut args.command {
            *zone = sheet["zoneId"].as_str().map(String::from);
        }
    }
    let answer = call(&args, &args.command)?;
    if let Command::Trace { subject, .. } = &args.command
        && answer["about"].is_null()
    {
        bail!("no item, stack or player is known as {subject:?}");
    }
    let lines =
        if args.json { vec![answer.to_string()] } else { wording::lines(&args.command, &answer) };
    let mut out = std::io::stdout().lock();
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

fn call(args: &Args, command: &Command) -> anyhow::Result<Value> {
    let token = args.admin_token.as_deref().filter(|token| !token.is_empty());
    let bearer =
        format!("Bearer {}", token.context("set TRUETICK_ADMIN_TOKEN, or give --admin-token")?);
    let base = args.url.trim_end_matches('/');
    if !base.starts_with("http://") && !base.starts_with("https://") {
        bail!("--url must begin with http:// or https://");
    }
    let tls = client_tls(RootCerts::WebPki);
    let config = ureq::Agent::config_builder().tls_config(tls).timeout_global(Some(TIMEOUT));
    // The token goes to the server that was named, and to no proxy from the environment.
    let agent = config.http_status_as_error(false).max_redirects(0).proxy(None).build().new_agent();

    let (route, mut fields) = command.request();
    let url = format!("{base}/api/admin/{route}");
    if command.only_reads() {
        let given = fields.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null());
        let query = given.map(|(name, value)| (name, values::text(value)));
        let response = agent.get(&url).header("Authorization", &bearer).query_pairs(query).call();
        return read(response, base, &url).map_err(|(Failed::Finally(it) | Failed::ForNow(it))| it);
    }
    (fields["reason"], fields["moderator"]) = (json!(args.reason), json!(args.moderator));
    let key = args.idempotency_key.clone().map_or_else(random_key, Ok)?;
    let mut pauses = PAUSES.into_iter();
    loop {
        let request = agent.post(&url).header("Authorization", &bearer);
        match (
            read(request.header("Idempotency-Key", &key).send_json(&fields), base, &url),
            pauses.next(),
        ) {
            (Ok(answer), _) => return Ok(answer),
            (Err(Failed::Finally(error)), _) => return Err(error),
            (Err(Failed::ForNow(_)), Some(pause)) => std::thread::sleep(pause),
            (Err(Failed::ForNow(error)), None) => {
                bail!(
                    "{error:#}. To repeat it and have it done only once, add --idempotency-key {key}"
                )
            }
        }
    }
}

fn random_key() -> anyhow::Result<String> {
    Ok(format!("{:032x}", u128::from_le_bytes(random_bytes()?)))
}

enum Failed {
    Finally(anyhow::Error),
    /// It may have been done, and another try may tell.
    ForNow(anyhow::Error),
}

fn read(
    response: Result<Response<Body>, ureq::Error>,
    base: &str,
    url: &str,
) -> Result<Value, Failed> {
    let unanswered =
        |error| Failed::ForNow(anyhow::Error::new(error).context(format!("no answer from {base}")));
    let mut response = response.map_err(unanswered)?;
    let status = response.status();
    let answer: Option<Value> = response.body_mut().read_json().ok();
    let error = match answer.as_ref().map(|it| (it, it["error"]["message"].as_str())) {
        Some((answer, None)) if status.is_success() => return Ok(answer.clone()),
        None | Some((_, None)) => anyhow!("{url} answered {status}, and not as Truetick does"),
        Some(_) if status == 401 => anyhow!("{base} has another admin token"),
        Some(_) if status == 403 => anyhow!("{base} was started without an admin token"),
        Some((_, Some(message))) => anyhow!("{message}"),
    };
    // A success that cannot be read was cut off on its way.
    let is_final = !status.is_server_error() && !status.is_success();
    Err(if is_final { Failed::Finally(error) } else { Failed::ForNow(error) })
}
