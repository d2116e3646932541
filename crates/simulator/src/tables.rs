//! What the in-memory store holds, and the writes that change it. Each write is all or nothing.

use std::collections::BTreeMap;
use truetick_sim::{EntityId, Good, RULES_VERSION, Tick, ZoneId};
use truetick_store::*;

#[derive(Clone)]
pub(crate) enum Write {
    Claim {
        zone: ZoneId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    },
    Commit(Vec<Commit>),
    Checkpoint(Checkpoint),
    DropHistory(CheckpointInfo, Vec<Balance>),
    Admit {
        admissions: Vec<Admission>,
        now: u64,
        expires_at: u64,
    },
    /// As if an earlier version had written everything so far.
    AgeRules,
    Damage(CheckpointInfo),
}

pub(crate) type CheckpointKey = (ZoneNumber, Tick, u32);

pub(crate) fn key(info: CheckpointInfo) -> CheckpointKey {
    (info.zone, info.tick, info.chain)
}

#[derive(Default)]
pub(crate) struct Tables {
    /// By number.
    pub zones: Vec<ZoneRow>,
    pub ticks: BTreeMap<(ZoneNumber, Tick), TickRow>,
    /// In the order of their commits.
    pub eras: Vec<(ZoneNumber, Tick)>,
    /// Each with the bytes of its history.
    pub checkpoints: BTreeMap<CheckpointKey, (Checkpoint, u64)>,
    pub damaged: Vec<CheckpointKey>,
    pub balances: BTreeMap<(ZoneNumber, Account, Good), i64>,
    pub characters: BTreeMap<EntityId, Whereabouts>,
    /// Whom each admits, and until when.
    tokens: BTreeMap<[u8; 32], (Admitted, u64)>,
}

impl Tables {
    /// Only an admission has an answer.
    pub(crate) fn apply(&mut self, write: &Write) -> Result<Vec<Option<Admitted>>> {
        match write {
            Write::Claim { zone, seen_epoch, owner } => self.claim(zone, *seen_epoch, *owner),
            Write::Commit(commits) => self.commit(commits)?,
            Write::Checkpoint(checkpoint) => {
                self.fence(checkpoint.info.zone, checkpoint.epoch)?;
                self.save(checkpoint)
            }
            Write::DropHistory(keep, add) => self.drop_history(*keep, add),
            Write::Admit { admissions, now, expires_at } => {
                return Ok(admissions.iter().map(|it| self.admit(it, *now, *expires_at)).collect());
            }
            Write::AgeRules => {
                self.ticks.values_mut().for_each(|row| row.rules = 0);
                self.checkpoints.values_mut().for_each(|(it, _)| it.info.rules = 0);
            }
            Write::Damage(info) => {
                if let Some((checkpoint, _)) = self.checkpoints.get_mut(&key(*info)) {
                    let middle = checkpoint.state.len() / 2;
                    checkpoint.state[middle] = checkpoint.state[middle].wrapping_add(1);
                    self.damaged.push(key(*info));
                }
            }
        }
        Ok(Vec::new())
    }

    pub(crate) fn rows(
        &self,
        zone: ZoneNumber,
        first: Tick,
    ) -> impl DoubleEndedIterator<Item = &TickRow> {
        self.ticks.range((zone, first)..=(zone, Tick(u64::MAX))).map(|(_, row)| row)
    }

    pub(crate) fn last_tick(&self, zone: ZoneNumber) -> Tick {
        let checkpointed = self.checkpoints.keys().rfind(|key| key.0 == zone).map(|key| key.1);
        self.rows(zone, Tick(0))
            .next_back()
            .map(|row| row.tick)
            .max(checkpointed)
            .unwrap_or_default()
    }

    pub(crate) fn is_newest_checkpoint_usable(&self) -> bool {
        let newest = self.checkpoints.last_key_value();
        newest.is_some_and(|(key, (it, _))| {
            it.info.rules == RULES_VERSION && !self.damaged.contains(key)
        })
    }

    pub(crate) fn zone(&self, id: &ZoneId) -> Option<&ZoneRow> {
        self.zones.iter().find(|row| row.id == *id)
    }

    /// The claim must be one that wins.
    fn claim(&mut self, id: &ZoneId, seen_epoch: u64, owner: Option<NodeId>) {
        let number = self.zone(id).map_or(self.zones.len() as ZoneNumber, |row| row.number);
        let row = ZoneRow { number, id: id.clone(), owner, epoch: seen_epoch + 1 };
        match self.zones.get_mut(usize::from(number)) {
            Some(stored) => *stored = row,
            None => self.zones.push(row),
        }
    }

    fn fence(&self, zone: ZoneNumber, epoch: u64) -> Result<()> {
        let row = self.zones.get(usize::from(zone)).filter(|row| row.epoch == epoch);
        row.map(drop).ok_or(Error::Deposed(zone))
    }

    fn commit(&mut self, commits: &[Commit]) -> Result<()> {
        commits.iter().try_for_each(|commit| self.fence(commit.zone, commit.epoch))?;
        let (characters, mut appended) = (self.characters.clone(), Vec::new());
        let result = commits.iter().try_for_each(|commit| self.append(commit, &mut appended));
        if result.is_err() {
            self.characters = characters;
            self.ticks.retain(|key, _| !appended.contains(key));
            self.eras.retain(|key| !appended.contains(key));
        }
        result
    }

    fn append(&mut self, commit: &Commit, appended: &mut Vec<(ZoneNumber, Tick)>) -> Result<()> {
        let Commit { zone, row, arrivals, departures, .. } = commit;
        if row.tick != self.last_tick(*zone).after(1) {
            let is_stored =
                self.ticks.get(&(*zone, row.tick)).is_some_and(|it| it.hash == row.hash);
            return if is_stored { Ok(()) } else { Err(Error::Conflict(row.tick)) };
        }
        self.ticks.insert((*zone, row.tick), row.clone());
        appended.push((*zone, row.tick));
        self.eras.extend((!arrivals.is_empty()).then_some((*zone, row.tick)));
        for id in arrivals {
            let place =
                self.characters.get_mut(id).filter(|it| !matches!(it, Whereabouts::InZone(_)));
            *place.ok_or(Error::NotOffline(*id))? = Whereabouts::InZone(*zone);
        }
        for (id, state) in departures {
            let place = self.characters.get_mut(id).filter(|it| **it == Whereabouts::InZone(*zone));
            *place.ok_or(Error::Conflict(row.tick))? = Whereabouts::Offline(state.clone());
        }
        Ok(())
    }

    fn save(&mut self, checkpoint: &Checkpoint) {
        let info = checkpoint.info;
        let previous = self.checkpoints.range((info.zone, Tick(0), 0)..key(info)).next_back();
        let first = previous.map_or(Tick(0), |(key, _)| key.1).after(1);
        let rows = self.rows(info.zone, first).take_while(|row| row.tick <= info.tick);
        let history: usize = rows
            .map(|row| row.news.len() + row.transfers.len() + row.images.len() + row.inputs.len())
            .sum();
        let bytes = (history + checkpoint.state.len()) as u64;
        self.checkpoints.insert(key(info), (checkpoint.clone(), bytes));
        self.damaged.retain(|damaged| *damaged != key(info));
    }

    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) {
        let is_kept = |it: &CheckpointKey| it.0 != keep.zone || *it >= key(keep);
        if self.checkpoints.keys().all(is_kept) {
            return;
        }
        self.checkpoints.retain(|key, _| is_kept(key));
        self.damaged.retain(is_kept);
        self.ticks.retain(|&(zone, tick), _| zone != keep.zone || tick > keep.tick);
        for Balance { account, good, amount } in add {
            *self.balances.entry((keep.zone, *account, good.clone())).or_default() += amount;
        }
        self.balances.retain(|_, amount| *amount != 0);
    }

    fn admit(&mut self, admission: &Admission, now: u64, expires_at: u64) -> Option<Admitted> {
        match admission {
            Admission::NewGuest { token_hash, name } => {
                let player = EntityId::player(self.characters.len() as u64 + 1);
                let admitted = Admitted { player, name: name.clone() };
                self.characters.insert(player, Whereabouts::New);
                self.tokens.insert(*token_hash, (admitted.clone(), expires_at));
                Some(admitted)
            }
            Admission::Returning { token_hash } => {
                let (admitted, until) = self.tokens.get_mut(token_hash).filter(|it| it.1 > now)?;
                *until = expires_at;
                Some(admitted.clone())
            }
        }
    }
}
