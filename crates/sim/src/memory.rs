//! The intents that a character has run lately, so that one sent again runs once.

use crate::input::{Receipt, Stamp};
use crate::refusal::Refusal;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const INTENTS_PER_CLIENT: usize = 64;
/// A player on a few devices, or with a few tabs, keeps each one's intents apart.
const CLIENTS: usize = 4;

/// What an intent was answered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub stamp: Stamp,
    pub refusal: Option<Refusal>,
}

/// The most recently heard client comes last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IntentMemory(Vec<(u64, VecDeque<(u64, Answer)>)>);

impl IntentMemory {
    pub(crate) fn recall(&self, receipt: Receipt) -> Option<Answer> {
        let (_, answers) = self.0.iter().find(|(client, _)| *client == receipt.client)?;
        answers.iter().find(|(intent, _)| *intent == receipt.intent).map(|(_, answer)| *answer)
    }

    pub(crate) fn remember(&mut self, receipt: Receipt, answer: Answer) {
        let known = self.0.iter().position(|(client, _)| *client == receipt.client);
        let mut answers = known.map(|index| self.0.remove(index).1).unwrap_or_default();
        if answers.len() == INTENTS_PER_CLIENT {
            answers.pop_front();
        }
        answers.push_back((receipt.intent, answer));
        if self.0.len() == CLIENTS {
            self.0.remove(0);
        }
        self.0.push((receipt.client, answers));
    }
}
