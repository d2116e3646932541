//! `truetick token`.

use super::auth::JwtArgs;
use anyhow::Context;
use clap::builder::NonEmptyStringValueParser;
use serde_json::json;
use std::io::Write;
use truetick_server::sign_jwt;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The `sub` claim: the same one is always the same character
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    subject: String,
    /// A new character's name [default: the subject]
    #[arg(long)]
    name: Option<String>,
    /// How long it lasts
    #[arg(long, default_value_t = 86_400)]
    seconds: u32,
    #[command(flatten)]
    jwt: JwtArgs,
}

pub(super) fn run(Args { subject, name, seconds, jwt }: Args) -> anyhow::Result<()> {
    let settings = jwt.settings(None);
    let secret = settings.secret.context("set TRUETICK_JWT_SECRET to the server's secret")?;
    let now = std::time::UNIX_EPOCH.elapsed()?.as_secs();
    let name = name.as_ref().unwrap_or(&subject);
    let mut claims = json!({ "sub": subject, "iat": now, "exp": now + u64::from(seconds) });
    if !settings.name_claim.is_empty() && claims.get(&settings.name_claim).is_none() {
        claims[&settings.name_claim] = json!(name);
    }
    for (claim, values) in [("iss", settings.issuers), ("aud", settings.audiences)] {
        if let Some(first) = values.into_iter().next() {
            claims[claim] = first.into();
        }
    }
    let token = sign_jwt(&claims, &secret)?;
    Ok(writeln!(std::io::stdout(), "{token}")?)
}
