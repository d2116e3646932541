//! What the rest of the server can ask of the node, from any thread.

use crate::clock::Clock;
use crate::effects::{Host, Services};
use crate::socket::Socket;
use anyhow::anyhow;
use std::borrow::Borrow;
use std::sync::Arc;
use tokio::sync::oneshot;
use truetick_content::WorldPack;
use truetick_node::{
    Answer, Answered, Event, Figures, Node, NotPatched, Patched, Progress, Query, Reply, Survey,
    Target, Trouble, Unanswered,
};
use truetick_sim::content::Content;
use truetick_sim::{EntityId, ZoneId};
use truetick_store::moderation::Sanction;
use truetick_zone::{Handoff, Notice};

/// Its type does not name the node's, or the compiler would prove all of that `Send` for each route.
#[derive(Clone)]
pub struct NodeHandle(Arc<dyn Borrow<Arc<Host>> + Send + Sync>);

impl NodeHandle {
    pub fn start(node: Node<Socket>, services: Services) -> Self {
        let handle = Self(Arc::new(Host::new(node, services)));
        handle.handle(Event::Timer);
        handle
    }

    fn host(&self) -> &Arc<Host> {
        (*self.0).borrow()
    }

    pub fn handle(&self, event: Event<Socket>) {
        self.host().handle(event);
    }

    pub fn clock(&self) -> Clock {
        self.host().services.scheduler.clock
    }

    pub fn now_ms(&self) -> u64 {
        self.clock().now_ms()
    }

    fn read<T>(&self, read: impl FnOnce(&Node<Socket>) -> T) -> T {
        read(&self.host().state.lock().node)
    }

    pub fn pack(&self) -> Arc<WorldPack> {
        self.read(|node| node.pack().clone())
    }

    pub fn content(&self) -> Arc<Content> {
        self.read(|node| node.pack().content.clone())
    }

    pub fn is_awake(&self, zone: &ZoneId) -> bool {
        self.read(|node| node.is_awake(zone))
    }

    pub fn survey(&self) -> Survey {
        self.read(|node| node.survey().clone())
    }

    pub fn trouble(&self) -> Option<Trouble> {
        self.read(|node| node.trouble(self.now_ms()))
    }

    pub fn figures(&self) -> Figures {
        self.read(Node::figures)
    }

    pub fn enter(&self, handoff: Handoff<Socket>) {
        self.handle(Event::Enter(Box::new(handoff)));
    }

    pub fn close(&self, socket: Socket, closing: (u16, &str)) {
        self.host().close(socket, closing);
    }

    pub fn announce(&self, notice: Notice) {
        self.handle(Event::Announce(notice));
    }

    /// The receiver fails only if the server stops first.
    fn request<T: Send + 'static>(
        &self,
        event: impl FnOnce(Reply<T>) -> Event<Socket>,
    ) -> oneshot::Receiver<T> {
        let (reply, replied) = oneshot::channel();
        self.handle(event(Box::new(|answer| drop(reply.send(answer)))));
        replied
    }

    pub async fn ask(&self, target: Target, query: Query) -> Answered {
        self.request(|reply| Event::Ask(target, query, reply)).await.unwrap_or(Err(Unanswered))
    }

    /// Wakes a zone that sleeps.
    pub async fn ask_zone(&self, zone: &ZoneId, query: Query) -> Result<Answer, Unanswered> {
        self.ask(Target::Zone(zone.clone()), query).await.map(|(_, answer)| answer)
    }

    pub async fn progress(&self, zone: &ZoneId) -> Option<Progress> {
        match self.ask_zone(zone, Query::Progress).await {
            Ok(Answer::Progress(progress)) => Some(progress),
            _ => None,
        }
    }

    pub async fn impose(&self, player: EntityId, sanction: Sanction) -> truetick_store::Result<()> {
        self.change_player(|reply| Event::Sanction(player, sanction, reply)).await
    }

    /// Tells the zones of a name that the store has already.
    pub async fn spread_name(&self, player: EntityId) -> truetick_store::Result<()> {
        self.change_player(|reply| Event::Renamed(player, reply)).await
    }

    async fn change_player(
        &self,
        event: impl FnOnce(Reply<truetick_store::Result<()>>) -> Event<Socket>,
    ) -> truetick_store::Result<()> {
        let stopped = || truetick_store::Error::Unavailable("the server is stopping".into());
        self.request(event).await.map_err(|_| stopped())?
    }

    /// It blocks.
    pub fn patch(&self, pack: Arc<WorldPack>) -> Option<Result<Patched, NotPatched>> {
        self.request(|reply| Event::Patch(pack, reply)).blocking_recv().ok()
    }

    /// Checkpoints every zone, and hands it to another node if there is one.
    pub async fn stop(&self) -> anyhow::Result<()> {
        let (on_stopped, stopped) = oneshot::channel();
        self.host().state.lock().on_stopped = Some(on_stopped);
        self.handle(Event::Stop);
        stopped.await?.map_or(Ok(()), |why| Err(anyhow!(why)))
    }
}
