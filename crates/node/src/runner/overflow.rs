//! Chooses the copy of a zone for each player who comes to it.

use truetick_sim::{EntityId, MAX_COPIES, MapId, VecMap, ZoneId, ZoneKind};
use truetick_store::{Result, Store};
use truetick_zone::{Link, Zone};

/// What the store knows of the copies, by their numbers.
pub(crate) struct Crowding {
    populations: VecMap<u32, usize>,
    /// For each player, the first that has others of its party.
    party_copies: VecMap<EntityId, u32>,
}

fn copy_number(zone: &ZoneId) -> Option<u32> {
    match zone.kind()? {
        ZoneKind::Declared => Some(1),
        ZoneKind::Copy(number) => Some(number),
        _ => None,
    }
}

impl Crowding {
    pub(crate) fn read(store: &mut dyn Store, map: &MapId, players: &[EntityId]) -> Result<Self> {
        let populations = store.populations(map)?.into_iter();
        let mut party_copies = VecMap::new();
        for (player, zone) in store.party_zones(map, players)? {
            let Some(number) = copy_number(&zone) else { continue };
            let first = party_copies.entry(player).or_insert(number);
            *first = number.min(*first);
        }
        Ok(Self {
            populations: populations
                .filter_map(|(zone, count)| Some((copy_number(&zone)?, count)))
                .collect(),
            party_copies,
        })
    }
}

/// Long enough for one who was sent on to arrive.
const EXPECTED_FOR_MS: u64 = 1_000;

/// How full each copy will be once those who were sent there have arrived, and since when.
pub(super) type Expected = VecMap<u32, (usize, u64)>;

/// Seats one batch of newcomers.
pub(super) struct Overflow<'a> {
    expected: &'a mut Expected,
    now_ms: u64,
    crowding: Crowding,
    own_number: u32,
    limit: usize,
    occupants: usize,
    /// The copy of each party that is here, or has just been sent on.
    parties: VecMap<u64, u32>,
}

impl<'a> Overflow<'a> {
    /// Before any of the batch is loaded. `None` where nobody is sent on.
    pub(super) fn of<L: Link>(
        zone: &Zone<L>,
        mut crowding: Crowding,
        expected: &'a mut Expected,
        now_ms: u64,
    ) -> Option<Self> {
        expected.retain(|_, (_, since_ms)| now_ms < *since_ms + EXPECTED_FOR_MS);
        for (number, (count, _)) in &*expected {
            let population = crowding.populations.entry(*number).or_default();
            *population = (*population).max(*count);
        }
        let (own_number, limit) =
            (copy_number(&zone.world().head().zone)?, zone.world().map().instancing.overflow?);
        let parties = zone.occupants().flatten().map(|party| (party, own_number)).collect();
        Some(Self {
            expected,
            now_ms,
            crowding,
            own_number,
            limit: limit as usize,
            occupants: zone.occupants().count(),
            parties,
        })
    }

    /// A party stays together, however full its copy is. Anyone else who finds no room goes on to a
    /// later copy, and so never round in a circle.
    pub(super) fn seat<L: Link>(
        &mut self,
        zone: &mut Zone<L>,
        player: EntityId,
        party: Option<u64>,
    ) {
        let Crowding { populations, party_copies } = &mut self.crowding;
        let stored = || party_copies.get(&player).copied();
        let with_party = party.and_then(|it| self.parties.get(&it).copied()).or_else(stored);
        let has_room = |number: &u32| match number {
            own if *own == self.own_number => self.occupants < self.limit,
            other => populations.get(other).is_none_or(|count| *count < self.limit),
        };
        let number = with_party
            .or_else(|| (self.own_number..=MAX_COPIES).find(has_room))
            .unwrap_or(self.own_number);
        if number == self.own_number {
            self.occupants += 1;
        } else if zone.divert(player, ZoneId::copy(&zone.world().head().map, number)) {
            let population = populations.entry(number).or_default();
            *population += 1;
            self.expected.insert(number, (*population, self.now_ms));
        }
        self.parties.extend(party.map(|party| (party, number)));
    }
}
