//! Sends what scripts have queued, signed as Standard Webhooks has it, until it is taken.

use crate::outbound::agent_for;
use crate::settings::WebhookSettings;
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::hmac;
use serde_json::json;
use std::time::{Duration, SystemTime};
use truetick_host::DbPool;
use truetick_host::system::spawn_background;
use truetick_sim::content::Content;
use truetick_store::Webhook;
use truetick_zone::value_as_json;
use ureq::http::Uri;

const TIMEOUT: Duration = Duration::from_secs(10);
/// For how long no other node takes a webhook that this one is sending.
const LEASE_MS: u64 = 15_000;
const AT_A_TIME: usize = 16;
const LOOK_EVERY: Duration = Duration::from_millis(250);
const FIRST_PAUSE_MS: u64 = 1_000;
const LONGEST_PAUSE_MS: u64 = 3_600_000;
/// About three days.
const MAX_TRIES: u32 = 84;
const LEAST_SECRET_BYTES: usize = 24;

pub(crate) struct Endpoint {
    name: String,
    /// It may hold a secret, and is never logged.
    url: Uri,
    agent: ureq::Agent,
    key: hmac::Key,
}

pub(crate) fn endpoints(settings: &WebhookSettings, content: &Content) -> Result<Vec<Endpoint>> {
    let declared = &content.scripting.webhooks;
    for name in declared.iter().filter(|name| !settings.urls.contains_key(*name)) {
        tracing::warn!("the webhook `{name}` is queued and not sent: give `--webhook {name}=URL`");
    }
    let endpoint = |(name, url): (&String, &String)| {
        if !declared.contains(name) {
            tracing::warn!("--webhook names `{name}`, and the world has no `[webhooks.{name}]`");
        }
        let url =
            url.parse().ok().filter(|it: &Uri| matches!(it.scheme_str(), Some("http" | "https")));
        let url =
            url.with_context(|| format!("--webhook {name} needs an http:// or https:// URL"))?;
        let agent = agent_for(&url, TIMEOUT);
        Ok(Endpoint { name: name.clone(), url, agent, key: key(settings.secret.as_deref())? })
    };
    settings.urls.iter().map(endpoint).collect()
}

fn key(secret: Option<&str>) -> Result<hmac::Key> {
    let bytes =
        secret.and_then(|it| BASE64_STANDARD.decode(it.trim().trim_start_matches("whsec_")).ok());
    let bytes = bytes.filter(|it| it.len() >= LEAST_SECRET_BYTES).with_context(|| {
        format!(
            "--webhook needs a --webhook-secret of at least {LEAST_SECRET_BYTES} bytes in Base64: \
             `openssl rand -base64 32` makes one"
        )
    })?;
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &bytes))
}

impl Endpoint {
    pub(crate) fn start(self, db: DbPool) -> Result<()> {
        let runtime = tokio::runtime::Handle::current();
        spawn_background("webhook", move || {
            let mut is_failing = false;
            loop {
                let name = self.name.clone();
                let taking = db.run(move |store| store.take_webhooks(&name, AT_A_TIME, LEASE_MS));
                // A store that fails is reported by the commits.
                let due = runtime.block_on(taking).unwrap_or_default();
                if due.is_empty() {
                    std::thread::sleep(LOOK_EVERY);
                    continue;
                }
                let endings = self.send_all(&due, &mut is_failing);
                // If this fails, they are sent again when their lease ends.
                drop(runtime.block_on(db.run(move |store| store.settle_webhooks(&endings))));
            }
        })?;
        Ok(())
    }

    /// Gives each one's number, and the pause before it is tried again.
    fn send_all(&self, due: &[Webhook], is_failing: &mut bool) -> Vec<(u64, Option<u64>)> {
        let results: Vec<_> = std::thread::scope(|scope| {
            let sending: Vec<_> = due.iter().map(|it| scope.spawn(|| self.send(it))).collect();
            sending.into_iter().map(|it| it.join().ok().context("it panicked")?).collect()
        });
        let (name, failure) =
            (&self.name, results.iter().find_map(|it: &Result<()>| it.as_ref().err()));
        match (std::mem::replace(is_failing, failure.is_some()), failure) {
            (false, Some(error)) => {
                tracing::warn!("the webhook `{name}` fails, and is tried again: {error:#}")
            }
            (true, None) => tracing::info!("the webhook `{name}` works again"),
            _ => {}
        }
        let ending = |(&Webhook { number, tries, .. }, result): (&Webhook, &Result<()>)| {
            let pause_ms = FIRST_PAUSE_MS
                .saturating_mul(2_u64.saturating_pow(tries - 1))
                .min(LONGEST_PAUSE_MS);
            if result.is_err() && tries >= MAX_TRIES {
                tracing::error!(
                    "number {number} of the webhook `{name}` is dropped after {tries} tries"
                );
            }
            (number, Some(pause_ms).filter(|_| result.is_err() && tries < MAX_TRIES))
        };
        due.iter().zip(&results).map(ending).collect()
    }

    fn send(&self, Webhook { number, made_at_ms, data, .. }: &Webhook) -> Result<()> {
        let data = value_as_json(data.as_ref().map_err(Clone::clone)?);
        let body = json!({ "type": self.name, "atMs": made_at_ms, "data": data }).to_string();
        // With its time, since a store that was restored from a backup gives out numbers again.
        let id = format!("msg_{number}_{made_at_ms}");
        let timestamp = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
        let signature = hmac::sign(&self.key, format!("{id}.{timestamp}.{body}").as_bytes());
        let request = self
            .agent
            .post(&self.url)
            .content_type("application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(signature)));
        let status = request.send(body)?.status();
        ensure!(status.is_success(), "it answered {status}");
        Ok(())
    }
}
