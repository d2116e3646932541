//! Writes a node's messages to the bus, and reads the others'. Their codec is large, so it is
//! compiled here, unoptimised: what a tick relays is already packed into bytes.

use std::sync::Arc;
use truetick_bus::{Bus, Delivery};
use truetick_host::{NodeHandle, SendToNodes};
use truetick_node::Event;

/// A single server has no bus, and nobody to tell.
pub(crate) fn sender(bus: Option<Bus>) -> SendToNodes {
    Arc::new(move |to, message| {
        if let Some(bus) = &bus {
            bus.send(to, truetick_msgpack::to_vec(message));
        }
    })
}

pub(crate) fn deliver(delivery: Delivery<'_>, node: &NodeHandle) {
    match delivery {
        Delivery::Message(from, bytes) => {
            if let Ok(message) = truetick_msgpack::from_slice(bytes) {
                node.handle(Event::Cluster(from, message));
            }
        }
        Delivery::Reconnected => node.handle(Event::BusReconnected),
    }
}
