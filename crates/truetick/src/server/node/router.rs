//! Takes a socket to the zone that has its character, wherever that runs.

use super::Node;
use crate::server::cluster::relay;
use crate::server::socket::Socket;
use crate::server::zone::{self, Hosted};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep, timeout};
use truetick_protocol::close;
use truetick_sim::{EntityId, ZoneId};
use truetick_store::{Error, Found, NodeId, Store, find};
use truetick_zone::{Link, Traveller, home_zone};

/// Outlasts a takeover.
const MAX_ASTRAY_MS: u64 = 20_000;
/// On a node that is cut off, where another node may do better.
const MAX_ASTRAY_IN_TROUBLE_MS: u64 = 2_000;
const LOOK_AGAIN: Duration = Duration::from_millis(100);
const CLOSING_TIME: Duration = Duration::from_secs(10);
const RESTARTING: (u16, &str) = (close::RESTARTING, "the server is restarting");

pub(in crate::server) enum Place {
    Here(Arc<Hosted>),
    There(NodeId),
}

impl Node {
    /// From any thread.
    pub(in crate::server) fn enter(self: &Arc<Self>, traveller: Traveller<Socket>) {
        let (node, held) = (self.clone(), self.status.metrics.count_traveller());
        self.runtime.spawn(async move {
            let _held = held;
            node.route(traveller).await;
        });
    }

    /// From any thread. When too many are closing, the socket is dropped after one try.
    pub(in crate::server) fn turn_away(&self, mut socket: Socket, (code, reason): (u16, &str)) {
        socket.close(code, reason);
        let Ok(permit) = self.closing.clone().try_acquire_owned() else { return };
        self.runtime.spawn(see_closed(socket, permit));
    }

    async fn route(self: Arc<Self>, mut traveller: Traveller<Socket>) {
        let passport = &mut traveller.passport;
        let (player, was_astray) = (passport.login.player, passport.astray_since_ms.is_some());
        let astray_since_ms = *passport.astray_since_ms.get_or_insert(self.status.now_ms());
        if was_astray {
            self.nudge();
            sleep(LOOK_AGAIN / 2).await;
        }
        let closing = loop {
            if self.status.is_stopping() {
                break RESTARTING;
            }
            let is_cut_off = self.bus.is_some() && self.status.trouble().is_some();
            let patience_ms = if is_cut_off { MAX_ASTRAY_IN_TROUBLE_MS } else { MAX_ASTRAY_MS };
            if self.status.now_ms() >= astray_since_ms + patience_ms {
                break (close::UNAVAILABLE, "the zone is unavailable");
            }
            let zone = match traveller.toward.take() {
                Some(zone) if self.content().zones.contains_key(&zone) => zone,
                _ => match timeout(Duration::from_secs(1), self.zone_of(player)).await {
                    Ok(Ok(zone)) => zone,
                    Ok(Err(Error::Unavailable(_))) | Err(_) => {
                        sleep(LOOK_AGAIN * 5).await;
                        continue;
                    }
                    Ok(Err(error)) => {
                        tracing::error!("cannot load {player}: {error}");
                        break (close::UNAVAILABLE, "the character could not be loaded");
                    }
                },
            };
            let parcel = Box::new(traveller);
            let returned = match self.locate(&zone).await {
                Some(Place::Here(hosted)) => {
                    match hosted.post.offer(zone::Message::Traveller(parcel)) {
                        Err(zone::Message::Traveller(parcel)) => Some(parcel),
                        _ => return,
                    }
                }
                Some(Place::There(owner)) => relay::offer(&self, &zone, owner, parcel).err(),
                None => Some(parcel),
            };
            let Some(returned) = returned else { return };
            traveller = Traveller { toward: Some(zone), ..*returned };
            sleep(Duration::from_millis(10)).await;
        };
        self.turn_away(traveller.link, closing);
    }

    /// The zone that has the character, or the one that may take it in.
    pub(in crate::server) async fn zone_of(
        &self,
        player: EntityId,
    ) -> truetick_store::Result<ZoneId> {
        let content = self.content();
        self.store(move |store| match find(store, player)? {
            Found::New => Ok(home_zone(&content, None).clone()),
            Found::Offline(character) => Ok(home_zone(&content, Some(&character)).clone()),
            Found::InZone(number) => {
                let row = store.zones()?.into_iter().find(|row| row.number == number);
                row.map(|row| row.id).ok_or(Error::NotOffline(player))
            }
        })
        .await
    }

    /// Wakes a zone that sleeps. `None` when it runs nowhere within a moment.
    pub(in crate::server) async fn locate(&self, zone: &ZoneId) -> Option<Place> {
        let mut directory = self.directory.subscribe();
        let place = directory.borrow_and_update().place(zone, self);
        if place.is_some() {
            return place;
        }
        self.want(zone);
        let found = directory.wait_for(|directory| directory.place(zone, self).is_some());
        timeout(LOOK_AGAIN, found).await.ok()?.ok()?.place(zone, self)
    }
}

async fn see_closed(mut socket: Socket, _permit: tokio::sync::OwnedSemaphorePermit) {
    let closed = async {
        let mut wait = Duration::from_millis(5);
        while !socket.poll_closed() {
            sleep(wait).await;
            wait = LOOK_AGAIN.min(wait * 2);
        }
    };
    // A peer that does not take its close frame in time is simply dropped.
    let _ = timeout(CLOSING_TIME, closed).await;
}
