//! `/api/admin/transit`: the messages and webhooks that wait in the store.

use super::names::item_name;
use super::params::{NoQuery, unavailable};
use crate::http::app::App;
use crate::http::failure::Failure;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{ItemId, MessageKind};
use truetick_store::{MessageStore, WaitingMessage};

const MAX_LISTED: usize = 200;

#[derive(Serialize, JsonSchema)]
pub(super) struct Transit {
    /// The 200 fullest, by their receivers.
    inboxes: Vec<Queue>,
    /// The 200 oldest messages with goods in them.
    parcels: Vec<Parcel>,
    /// By their names.
    webhooks: Vec<Queue>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Queue {
    id: String,
    count: usize,
    /// When the oldest was sent, in milliseconds since 1970.
    oldest_ms: u64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Parcel {
    number: u64,
    sent_at_ms: u64,
    name: String,
    from: Option<String>,
    to: String,
    /// Why it is on its way back, if it is.
    reason: Option<String>,
    goods: Vec<ParcelGoods>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ParcelGoods {
    /// The stack's. Null for gold.
    item_id: Option<String>,
    name: String,
    quantity: u64,
}

pub(super) async fn list(app: Arc<App>, _: NoQuery) -> Result<Transit, Failure> {
    let read = app.db.run(|store| {
        Ok((
            store.inboxes(MAX_LISTED)?,
            store.messages_with_goods(0, MAX_LISTED)?,
            store.webhook_queues()?,
        ))
    });
    let ((inboxes, parcels, webhooks), content) = (read.await.map_err(unavailable)?, app.content());
    let inboxes = inboxes.iter().map(|it| Queue {
        id: it.receiver.to_string(),
        count: it.count,
        oldest_ms: it.oldest_ms,
    });
    Ok(Transit {
        inboxes: inboxes.collect(),
        parcels: parcels.into_iter().map(|it| parcel(&content, it)).collect(),
        webhooks: webhooks
            .into_iter()
            .map(|(id, count, oldest_ms)| Queue { id, count, oldest_ms })
            .collect(),
    })
}

fn parcel(
    content: &Content,
    WaitingMessage { number, sent_at_ms, message }: WaitingMessage,
) -> Parcel {
    let goods = |item_id, item: &ItemId, quantity| ParcelGoods {
        item_id,
        name: item_name(content, item),
        quantity,
    };
    let gold =
        Some(goods(None, &content.rules.currency, message.goods.gold)).filter(|it| it.quantity > 0);
    let stacks = message
        .goods
        .stacks
        .values()
        .map(|it| goods(Some(it.id.to_string()), &it.item, it.quantity.into()));
    Parcel {
        number,
        sent_at_ms,
        goods: gold.into_iter().chain(stacks).collect(),
        name: message.name,
        from: message.from.map(|it| it.to_string()),
        to: message.to.to_string(),
        reason: if let MessageKind::Returned { reason } = message.kind {
            Some(reason)
        } else {
            None
        },
    }
}
