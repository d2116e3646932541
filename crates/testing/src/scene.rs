//! One test's world and players, and the passing of its time.

use crate::client::Client;
use crate::local_node::LocalNode;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use truetick_content::{Files, WorldPack};
use truetick_node::{Event, Query, Reply, Target};
use truetick_sim::{EntityId, Secret, Tenths, World, ZoneId};
use truetick_store::ZoneStore;
use truetick_store::accounts::{Credential, LoginRules, Now};
use truetick_zone::{Handoff, Login, Options, Pipe};

/// For anything but `advance`.
const MAX_WAIT_MS: u64 = 3_600_000;
const MAX_OUTPUT_LINES: usize = 1_000;

pub(crate) struct Scene {
    pub node: LocalNode,
    pub clients: BTreeMap<EntityId, Client>,
    pub folder: PathBuf,
    /// What the next patch reads in place of the folder's own files.
    pub edits: Files,
    /// The test asks the zone of this player, or else the last one that it asked.
    pub followed: Option<EntityId>,
    pub calls_made: u64,
    zone: ZoneId,
    secret: Secret,
    output: Rc<RefCell<Vec<String>>>,
}

impl Scene {
    pub(crate) fn new(
        folder: &Path,
        pack: Arc<WorldPack>,
        output: Rc<RefCell<Vec<String>>>,
    ) -> Result<Self, String> {
        let (secret, zone) =
            (Secret::from_seed(pack.content.seed), pack.content.start_zone.clone());
        let node = LocalNode::start(pack, secret)?;
        let (clients, edits) = Default::default();
        let mut scene = Self {
            node,
            clients,
            folder: folder.into(),
            edits,
            followed: None,
            calls_made: 0,
            zone,
            secret,
            output,
        };
        scene.wake_zone()?;
        Ok(scene)
    }

    pub(crate) fn note(&self, line: String) {
        let mut output = self.output.borrow_mut();
        if output.len() == MAX_OUTPUT_LINES {
            output.remove(0);
        }
        output.push(line);
    }

    /// An error in any of the world's scripts fails the test.
    pub(crate) fn tick(&mut self) -> Result<(), String> {
        self.node.tick()?;
        for line in std::mem::take(&mut self.node.log) {
            if line.is_error {
                return Err(line.text);
            }
            self.note(line.text);
        }
        self.clients.values_mut().try_for_each(Client::read)
    }

    pub(crate) fn pass_ms(&mut self, ms: u64) -> Result<(), String> {
        let end_ms = self.node.now_ms + ms;
        while self.node.now_ms < end_ms {
            self.tick()?;
        }
        Ok(())
    }

    /// At least one tick passes.
    pub(crate) fn tick_until<T>(
        &mut self,
        mut found: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, String> {
        let end_ms = self.node.now_ms + MAX_WAIT_MS;
        while self.node.now_ms < end_ms {
            self.tick()?;
            if let Some(found) = found(self) {
                return Ok(found);
            }
        }
        Err("this did not end within an hour of the world's time".into())
    }

    /// Hands the node an event, and waits for its reply.
    pub(crate) fn request<T: Send + 'static>(
        &mut self,
        event: impl FnOnce(Reply<T>) -> Event<Pipe>,
    ) -> Result<T, String> {
        let (sender, replies) = mpsc::channel();
        self.node.handle(event(Box::new(move |reply| drop(sender.send(reply)))));
        self.tick_until(|_| replies.try_recv().ok())
    }

    pub(crate) fn client(&mut self, player: EntityId) -> Result<&mut Client, String> {
        self.clients
            .get_mut(&player)
            .ok_or_else(|| format!("{player} is no player that `join` gave"))
    }

    pub(crate) fn world_of(&self, player: EntityId) -> Option<&World> {
        self.node.worlds().find(|world| world.entity(player).is_some())
    }

    /// A name that has joined before is the same character.
    pub(crate) fn join(&mut self, name: &str) -> Result<EntityId, String> {
        let token = *blake3::hash(name.as_bytes()).as_bytes();
        let is_known = self.clients.values().any(|client| client.name == name);
        let credential = if is_known {
            Credential::Token(token)
        } else {
            Credential::NewGuest { token, name: name.into() }
        };
        let now = Now { wall: self.node.now_ms / 1_000, running: self.node.now_ms / 1_000 };
        let rules = LoginRules { guest_seconds: u32::MAX.into(), has_unique_names: false };
        let mut logins =
            self.node.store.log_in(&[credential], now, rules).map_err(|it| it.to_string())?;
        let admitted = logins.pop().flatten().ok_or_else(|| format!("{name} cannot log in"))?;

        let (player, pipe) = (admitted.player, Pipe::default());
        // Another client each time, so that no intent's id is one that the character remembers.
        let options = Options {
            version: Some(1),
            client: self.node.now_ms.to_string(),
            ..Options::default()
        };
        let login = Login {
            player,
            number: admitted.number,
            name: admitted.name,
            session_token: String::new(),
            options,
        };
        let handoff = Handoff::new(login, pipe.clone(), self.node.now_ms);
        self.node.handle(Event::Enter(Box::new(handoff)));
        self.clients
            .insert(player, Client { name: name.into(), pipe: Some(pipe), ..Client::default() });
        self.tick_until(|scene| scene.clients[&player].is_playing.then_some(()))?;
        self.followed = Some(player);
        // Its party and its guild come a tick later.
        self.pass_ms(Tenths::MS).map(|()| player)
    }

    pub(crate) fn leave(&mut self, player: EntityId) -> Result<(), String> {
        if let Some(pipe) = self.client(player)?.pipe.take() {
            pipe.ends().has_client_left = true;
        }
        self.tick_until(|scene| scene.world_of(player).is_none().then_some(()))
    }

    /// Whoever was connected comes back.
    pub(crate) fn restart(&mut self, downtime_ms: u64) -> Result<(), String> {
        let followed = self.followed;
        let connected =
            self.clients.values_mut().filter_map(|it| it.pipe.take().map(|_| it.name.clone()));
        let names: Vec<_> = connected.collect();
        self.node.restart(downtime_ms)?;
        names.iter().try_for_each(|name| self.join(name).map(drop))?;
        self.followed = followed;
        self.wake_zone()
    }

    pub(crate) fn look_at(&mut self, zone: &str) -> Result<(), String> {
        if self.node.pack().content.map_of(&zone.into()).is_none() {
            return Err(format!("there is no zone {zone:?}"));
        }
        (self.zone, self.followed) = (zone.into(), None);
        Ok(())
    }

    /// In place of an instance that has retired, the start zone.
    fn wake_zone(&mut self) -> Result<(), String> {
        if self.zone.is_instance() && matches!(self.node.store.zone_with_id(&self.zone), Ok(None)) {
            self.zone = self.node.pack().content.start_zone.clone();
        }
        let zone = Target::Zone(self.zone.clone());
        self.request(|reply| Event::Ask(zone, Query::Progress, reply)).map(drop)
    }

    /// Of the zone that the test asks, once nobody is between zones.
    pub(crate) fn copy_of_world(&mut self) -> Result<World, String> {
        let has_everyone = |scene: &mut Self| {
            let mut connected = scene.clients.iter().filter(|(_, client)| client.pipe.is_some());
            connected.all(|(id, _)| scene.world_of(*id).is_some()).then_some(())
        };
        has_everyone(self).map_or_else(|| self.tick_until(has_everyone), Ok)?;
        if let Some(world) = self.followed.and_then(|player| self.world_of(player)) {
            self.zone = world.head().zone.clone();
        }
        if self.node.worlds().all(|world| world.head().zone != self.zone) {
            self.wake_zone()?;
        }
        let world = self.node.worlds().find(|world| world.head().zone == self.zone);
        let world = world.ok_or_else(|| format!("the zone {} is gone", self.zone))?;
        World::restore(world.save(), world.content().clone(), self.secret)
            .map_err(|it| it.to_string())
    }
}
