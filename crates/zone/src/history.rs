//! The recent committed past, for clients that resume: hashes and news.

use crate::published::chunk;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use truetick_protocol::{Hash, Resume, ResumeStatus, Summary, SummaryEvent};
use truetick_sim::{EntityId, Hasher, News, NewsKind, Tick, ZoneId, sort_by_key};

/// An hour of ticks, at ten a second.
pub const HASHES_KEPT: usize = 36_000;
const NEWS_KEPT_PER_TIER: usize = 4_096;
const MAJOR_NEWS: u16 = 500;
const SUMMARY_EVENTS: usize = 64;

/// The hashes of the newest committed ticks. Clones share them, so HTTP can read them too.
#[derive(Clone, Default)]
pub struct Hashes(Arc<Mutex<Chain>>);

#[derive(Default)]
struct Chain {
    newest: Tick,
    hashes: VecDeque<u64>,
}

impl Hashes {
    fn lock(&self) -> MutexGuard<'_, Chain> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn newest_tick(&self) -> Tick {
        self.lock().newest
    }

    /// At most `count` ticks in a row, from `first` or else from the oldest kept.
    pub fn from(&self, first: Tick, count: usize) -> Vec<(Tick, u64)> {
        let Chain { newest, hashes } = &*self.lock();
        let oldest = Tick(newest.0 + 1 - hashes.len() as u64);
        let skipped = first.since(oldest).min(hashes.len() as u64);
        let ticks = (oldest.0 + skipped..).map(Tick);
        ticks.zip(hashes.range(skipped as usize..).copied()).take(count).collect()
    }

    fn push(&self, tick: Tick, hash: u64) {
        let mut chain = self.lock();
        if std::mem::replace(&mut chain.newest, tick).after(1) != tick {
            chain.hashes.clear();
        }
        push_bounded(&mut chain.hashes, hash, HASHES_KEPT);
    }
}

#[derive(Default)]
pub struct RecentHistory {
    hashes: Hashes,
    /// Minor and major news apart, so that a flood of the first pushes out none of the second.
    news: [VecDeque<News>; 2],
}

impl RecentHistory {
    pub fn hashes(&self) -> &Hashes {
        &self.hashes
    }

    /// Ticks come in order.
    pub fn push(&mut self, tick: Tick, hash: u64, news: &[News]) {
        self.hashes.push(tick, hash);
        for item in news {
            let tier = &mut self.news[usize::from(item.significance >= MAJOR_NEWS)];
            push_bounded(tier, item.clone(), NEWS_KEPT_PER_TIER);
        }
    }

    pub(crate) fn compare(&self, resume: &Resume) -> ResumeStatus {
        let is_given = |hash: Hash| {
            resume.state_hash.parse().is_ok_and(|it| [hash, hash.short()].contains(&it))
        };
        match self.hashes.from(Tick(resume.tick_id), 1)[..] {
            [(tick, hash)] if tick.0 == resume.tick_id && is_given(Hash(hash)) => {
                ResumeStatus::Matched
            }
            [(tick, _)] if tick.0 == resume.tick_id => ResumeStatus::Diverged,
            _ => ResumeStatus::Unknown,
        }
    }

    /// What `player` may know of the ticks after `since`.
    pub(crate) fn summarise(&self, zone: &ZoneId, player: EntityId, since: Tick) -> Summary {
        let missed =
            self.news.iter().flat_map(|tier| tier.iter().rev().take_while(|it| it.tick > since));
        let mut news: Vec<_> =
            missed.filter(|it| it.private_to.is_none_or(|to| to == player)).collect();
        if news.len() > SUMMARY_EVENTS {
            news.select_nth_unstable_by_key(SUMMARY_EVENTS, |it| {
                Reverse((it.significance, it.number))
            });
            news.truncate(SUMMARY_EVENTS);
        }
        sort_by_key(&mut news, |it| (it.tick, Reverse(it.significance), it.number));
        let hashes: Vec<_> = news.iter().map(|it| it.hash).collect();
        Summary {
            event_count: news.len(),
            first_tick: news.first().map(|it| it.tick.0),
            last_tick: news.last().map(|it| it.tick.0),
            events: news.iter().map(|it| summary_event(zone, it)).collect(),
            summary_hash: Hash(Hasher::default().hash(0, &hashes)),
            side_channel_only: true,
        }
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, bound: usize) {
    if queue.len() == bound {
        queue.pop_front();
    }
    queue.push_back(item);
}

fn summary_event(zone: &ZoneId, news: &News) -> SummaryEvent {
    let mut event = SummaryEvent::default();
    // Padded, so that ids sort as text the way that they do as numbers.
    event.event_id = format!("evt-{:012}", news.number);
    event.kind = String::from(match news.kind {
        NewsKind::ResourceDepleted => "resource_depleted",
        NewsKind::MarketPriceChanged => "market_price_changed",
        NewsKind::NpcActivityChanged => "npc_activity_changed",
        NewsKind::QuestCompleted => "quest_completed",
        NewsKind::CombatResult => "combat_result",
        NewsKind::GovernanceAction => "governance_action",
        NewsKind::LegendRecorded => "legend_recorded",
    });
    (event.tick, event.significance_per_mille) = (news.tick.0, news.significance);
    event.region_id = news.region.as_ref().map_or(zone.as_str(), |region| region.as_str()).into();
    event.chunk_key = format!("{}:{}", chunk(news.position.x), chunk(news.position.y));
    (event.payload_hash, event.event_hash) = (Hash(news.payload_hash), Hash(news.hash));
    event.text.clone_from(&news.text);
    event
}
