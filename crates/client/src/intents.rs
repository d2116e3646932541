//! Intents that wait for an answer, and the answers that came.

use crate::error::Error;
use std::collections::VecDeque;
use truetick_protocol::{Action, Confirmation, Fault, Intent};

/// As many as the server remembers: one more might run twice when it is sent again.
const MAX_UNANSWERED: usize = 64;
const MAX_ANSWERS: usize = 256;

#[derive(Default)]
pub(crate) struct Intents {
    made: u64,
    unanswered: VecDeque<Intent>,
    answers: VecDeque<(String, Result<Confirmation, Fault>)>,
}

fn is_move(intent: &Intent) -> bool {
    matches!(intent.payload, Action::Move(_))
}

impl Intents {
    /// A counter in base 36: an id comes back in every confirmation, so it is kept short.
    pub(crate) fn next_id(&mut self) -> String {
        self.made += 1;
        let places = (0..=self.made.ilog(36)).rev();
        let digits = places.map(|place| (self.made / 36_u64.pow(place) % 36) as u32);
        digits.filter_map(|digit| char::from_digit(digit, 36)).collect()
    }

    pub(crate) fn ensure_room(&self, intent: &Intent) -> Result<(), Error> {
        let remembered = || self.unanswered.iter().filter(|it| !is_move(it)).count();
        if is_move(intent) || remembered() < MAX_UNANSWERED { Ok(()) } else { Err(Error::Backlog) }
    }

    pub(crate) fn note_sent(&mut self, intent: Intent) {
        let id = &intent.client_intent_id;
        self.answers.retain(|(answered, _)| Some(answered) != id.as_ref());
        // A move replaces the one before it, so only the newest is worth sending again.
        let is_replaced = |old: &Intent| is_move(old) && is_move(&intent);
        self.unanswered.retain(|old| old.client_intent_id != *id && !is_replaced(old));
        self.unanswered.push_back(intent);
    }

    pub(crate) fn note_answer(&mut self, id: String, answer: Result<Confirmation, Fault>) {
        self.unanswered.retain(|intent| intent.client_intent_id.as_ref() != Some(&id));
        if self.answers.len() == MAX_ANSWERS {
            self.answers.pop_front();
        }
        self.answers.push_back((id, answer));
    }

    pub(crate) fn answer(&self, id: &str) -> Option<&Result<Confirmation, Fault>> {
        self.answers.iter().rev().find(|(answered, _)| answered == id).map(|(_, answer)| answer)
    }

    pub(crate) fn unanswered(&self) -> impl Iterator<Item = &Intent> {
        self.unanswered.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_count_in_base_36() {
        let mut intents = Intents::default();
        let ids: Vec<_> = (0..1296).map(|_| intents.next_id()).collect();
        assert_eq!(
            [&ids[0], &ids[9], &ids[34], &ids[35], &ids[1295]],
            ["1", "a", "z", "10", "100"]
        );
    }
}
