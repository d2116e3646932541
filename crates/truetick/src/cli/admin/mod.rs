//! `truetick admin`.

mod wording;

use anyhow::{Context, anyhow, bail};
use clap::Subcommand;
use serde_json::{Value, json};
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::TlsConfig;

/// A reload checks every character.
const PATIENCE: Duration = Duration::from_secs(120);
const UNITS: [(char, u32); 4] = [('d', 86_400), ('h', 3_600), ('m', 60), ('s', 1)];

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
    /// Why, for the audit log. A kicked or banned player is told it too
    #[arg(long, global = true, value_name = "TEXT")]
    reason: Option<String>,
    /// Your name, for the audit log
    #[arg(long, global = true, env = "TRUETICK_MODERATOR", value_name = "NAME")]
    moderator: Option<String>,
    /// Print the server's answer as it is
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Find players, online or not
    Players {
        /// An id (player-3), or a part of a name
        search: Option<String>,
        /// The most to list, up to 1000
        #[arg(long, value_name = "COUNT")]
        limit: Option<usize>,
    },
    /// Close a player's connection
    Kick(Player),
    /// Close a player's connection, and refuse new ones
    Ban(Sanction),
    /// Lift a ban
    Unban(Player),
    /// Refuse a player's chat
    Mute(Sanction),
    /// Lift a mute
    Unmute(Player),
    /// Tell every player something
    Announce { message: String },
    /// Move a character, online or not
    Teleport {
        #[command(flatten)]
        player: Player,
        /// Where to [default: the zone that it is in]
        #[arg(long, value_name = "ID")]
        zone: Option<String>,
        /// Where in the zone, in tiles [default: its start]
        #[arg(long, value_name = "X,Y", value_parser = position)]
        to: Option<(f64, f64)>,
    },
    /// Create items or gold for a character, online or not
    Give(Goods),
    /// Destroy a character's items or gold, online or not
    Take(Goods),
    /// Patch the world from the server's world folder
    Reload,
    /// Show what moderators did, the newest first
    Log {
        /// Only what was done to this player
        #[arg(long, value_name = "ID")]
        player: Option<String>,
        /// Only entries with a lower number
        #[arg(long, value_name = "NUMBER")]
        before: Option<u64>,
        /// The most to list, up to 1000
        #[arg(long, value_name = "COUNT")]
        limit: Option<usize>,
    },
}

#[derive(clap::Args)]
struct Player {
    /// An id, such as player-3
    #[arg(value_name = "PLAYER")]
    id: String,
}

#[derive(clap::Args)]
struct Sanction {
    #[command(flatten)]
    player: Player,
    /// 90s, 30m, 12h, 7d, or forever
    #[arg(value_name = "DURATION", value_parser = duration)]
    seconds: Seconds,
}

/// `None` is for ever.
#[derive(Clone)]
struct Seconds(Option<u32>);

#[derive(clap::Args)]
struct Goods {
    #[command(flatten)]
    player: Player,
    /// An item's id. Gold goes by the id of the world's currency
    item: String,
    /// How many
    #[arg(default_value_t = 1)]
    quantity: u64,
}

fn duration(text: &str) -> Result<Seconds, &'static str> {
    let in_unit =
        |(unit, seconds)| text.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(seconds);
    match UNITS.into_iter().find_map(in_unit) {
        None if text == "forever" => Ok(Seconds(None)),
        None | Some(0) => Err("give a time such as 90s, 30m, 12h or 7d, or `forever`"),
        seconds => Ok(Seconds(seconds)),
    }
}

fn position(text: &str) -> Result<(f64, f64), &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let both = text.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
    both.ok_or("give two numbers, such as 12.5,40")
}

impl Command {
    /// The route, and its query or body.
    fn request(&self) -> (&'static str, Value) {
        let sanction = |it: &Sanction| json!({ "playerId": it.player.id, "seconds": it.seconds.0 });
        let goods = |it: &Goods| json!({ "playerId": it.player.id, "itemId": it.item, "quantity": it.quantity });
        match self {
            Self::Players { search, limit } => {
                ("players", json!({ "search": search, "limit": limit }))
            }
            Self::Kick(player) => ("kick", json!({ "playerId": player.id })),
            Self::Ban(it) => ("ban", sanction(it)),
            Self::Unban(player) => ("unban", json!({ "playerId": player.id })),
            Self::Mute(it) => ("mute", sanction(it)),
            Self::Unmute(player) => ("unmute", json!({ "playerId": player.id })),
            Self::Announce { message } => ("announce", json!({ "message": message })),
            Self::Teleport { player, zone, to } => {
                let position = to.map(|(x, y)| json!({ "x": x, "y": y }));
                ("teleport", json!({ "playerId": player.id, "zoneId": zone, "position": position }))
            }
            Self::Give(it) => ("give", goods(it)),
            Self::Take(it) => ("take", goods(it)),
            Self::Reload => ("reload", json!({})),
            Self::Log { player, before, limit } => {
                ("log", json!({ "playerId": player, "before": before, "limit": limit }))
            }
        }
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let answer = call(&args)?;
    let lines =
        if args.json { vec![answer.to_string()] } else { wording::lines(&args.command, &answer) };
    let mut out = std::io::stdout().lock();
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

fn call(args: &Args) -> anyhow::Result<Value> {
    let token = args.admin_token.as_deref().filter(|token| !token.is_empty());
    let bearer =
        format!("Bearer {}", token.context("set TRUETICK_ADMIN_TOKEN, or give --admin-token")?);
    let base = args.url.trim_end_matches('/');
    if !base.starts_with("http://") && !base.starts_with("https://") {
        bail!("--url must begin with http:// or https://");
    }
    #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build();
    let config = ureq::Agent::config_builder().tls_config(tls).timeout_global(Some(PATIENCE));
    // The token goes to the server that was named, and to no proxy from the environment.
    let agent = config.http_status_as_error(false).max_redirects(0).proxy(None).build().new_agent();

    let (route, mut fields) = args.command.request();
    let url = format!("{base}/api/admin/{route}");
    let response = if matches!(args.command, Command::Players { .. } | Command::Log { .. }) {
        let given = fields.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null());
        let query = given.map(|(name, value)| (name, wording::text(value)));
        agent.get(&url).header("Authorization", &bearer).query_pairs(query).call()
    } else {
        (fields["reason"], fields["moderator"]) = (json!(args.reason), json!(args.moderator));
        agent.post(&url).header("Authorization", &bearer).send_json(&fields)
    };
    let mut response = response.with_context(|| format!("no answer from {base}"))?;
    let status = response.status();
    let foreign = || anyhow!("{url} answered {status}, and not as Truetick does");
    let answer: Value = response.body_mut().read_json().map_err(|_| foreign())?;
    match answer["error"]["message"].as_str() {
        None if status.is_success() => Ok(answer),
        None => Err(foreign()),
        Some(_) if status == 401 => bail!("{base} has another admin token"),
        Some(_) if status == 403 => bail!("{base} was started without an admin token"),
        Some(message) => bail!("{message}"),
    }
}
