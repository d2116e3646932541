//! Intents that wait for an answer, and the answers that came.

use crate::error::Error;
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use truetick_protocol::{Action, Confirmation, Fault, Intent};

/// As many as the server remembers: one more might run twice when it is sent again.
const MAX_UNANSWERED: usize = 64;
const MAX_ANSWERS: usize = 256;
const RATE_LIMIT_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Intents {
    made: u64,
    unanswered: VecDeque<Intent>,
    /// Those of the unanswered that have been sent more than once, with when each is due again.
    repeated: Vec<(String, Option<Instant>)>,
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
        self.repeated.retain(|(repeated, _)| *repeated != id);
        if self.answers.len() == MAX_ANSWERS {
            self.answers.pop_front();
        }
        self.answers.push_back((id, answer));
    }

    pub(crate) fn answer(&self, id: &str) -> Option<&Result<Confirmation, Fault>> {
        self.answers.iter().rev().find(|(answered, _)| answered == id).map(|(_, answer)| answer)
    }

    /// What a new connection sends first.
    pub(crate) fn repeat_all(&mut self) -> impl Iterator<Item = &Intent> {
        let remembered = self.unanswered.iter().filter(|it| !is_move(it));
        self.repeated =
            remembered.filter_map(|it| Some((it.client_intent_id.clone()?, None))).collect();
        self.unanswered.iter()
    }

    /// A limit says nothing of an earlier sending, so such an intent is kept. False for any other.
    pub(crate) fn postpone(&mut self, id: &str) -> bool {
        let found = self.repeated.iter_mut().find(|(repeated, _)| repeated == id);
        found.map(|(_, due)| *due = Some(Instant::now() + RATE_LIMIT_PAUSE)).is_some()
    }

    /// One that was postponed, once its time has come.
    pub(crate) fn take_due(&mut self) -> Option<Intent> {
        let is_due = |at: &mut Instant| *at <= Instant::now();
        let id =
            self.repeated.iter_mut().find_map(|(id, due)| due.take_if(is_due).map(|_| &*id))?;
        self.unanswered.iter().find(|it| it.client_intent_id.as_ref() == Some(id)).cloned()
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
