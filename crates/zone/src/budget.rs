//! How much a player may send. It belongs to the player, so reconnecting refills nothing.

use serde::{Deserialize, Serialize};
use truetick_sim::content::Limits;

const RESUMES_PER_SECOND: u32 = 1;
const OTHER_FRAMES_PER_SECOND: u32 = 20;
/// A second is far over a limit when more than this many seconds' worth was refused in it.
const FLOOD_EXCESS: u64 = 2;
const FLOOD_SECONDS: u32 = 5;
const WHOLE: u64 = 1000;

#[derive(Clone, Copy)]
pub(crate) enum Expense {
    Intent,
    Chat,
    Resume,
    Other,
}

/// Token buckets that hold one second's worth, in thousandths of a message.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Budget {
    per_second: [u64; 4],
    tokens: [u64; 4],
    filled_at_ms: u64,
    second_began_ms: u64,
    refused: [u64; 4],
    flooded_seconds: u32,
}

impl Budget {
    pub(crate) fn new(limits: &Limits, now_ms: u64) -> Self {
        let rates = [
            limits.intents_per_second,
            limits.chats_per_second,
            RESUMES_PER_SECOND,
            OTHER_FRAMES_PER_SECOND,
        ];
        let per_second = rates.map(u64::from);
        Self {
            per_second,
            tokens: per_second.map(|rate| rate * WHOLE),
            filled_at_ms: now_ms,
            second_began_ms: now_ms,
            refused: [0; 4],
            flooded_seconds: 0,
        }
    }

    /// Takes on other limits, and refills nothing.
    pub(crate) fn follow(&mut self, limits: &Limits) {
        self.per_second = Self::new(limits, self.filled_at_ms).per_second;
    }

    /// Takes on what the player has spent in another zone, whose clock may be another.
    pub(crate) fn carry_on(&mut self, other: &Self) {
        self.tokens = std::array::from_fn(|it| self.tokens[it].min(other.tokens[it]));
        self.refused = std::array::from_fn(|it| self.refused[it].max(other.refused[it]));
        self.flooded_seconds = self.flooded_seconds.max(other.flooded_seconds);
    }

    pub(crate) fn advance(&mut self, now_ms: u64) {
        let elapsed_ms = now_ms - std::mem::replace(&mut self.filled_at_ms, now_ms);
        for (tokens, rate) in self.tokens.iter_mut().zip(self.per_second) {
            *tokens = (*tokens + elapsed_ms.min(1000) * rate).min(rate * WHOLE);
        }
        if now_ms - self.second_began_ms >= 1000 {
            let mut refused = std::mem::take(&mut self.refused).into_iter().zip(self.per_second);
            let was_flood = refused.any(|(count, rate)| count > FLOOD_EXCESS * rate);
            self.flooded_seconds = if was_flood { self.flooded_seconds + 1 } else { 0 };
            self.second_began_ms = now_ms;
        }
    }

    pub(crate) fn spend(&mut self, expense: Expense) -> bool {
        let left = self.tokens[expense as usize].checked_sub(WHOLE);
        match left {
            Some(left) => self.tokens[expense as usize] = left,
            None => self.refused[expense as usize] += 1,
        }
        left.is_some()
    }

    pub(crate) fn intent_burst(&self) -> usize {
        self.per_second[Expense::Intent as usize] as usize
    }

    pub(crate) fn is_flooding(&self) -> bool {
        self.flooded_seconds >= FLOOD_SECONDS
    }
}
