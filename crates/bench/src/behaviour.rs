//! What a bot is asked ten times a second, and what it can answer.

use crate::random::Random;
use truetick_client::Client;
use truetick_protocol::Action;

pub(crate) enum Wish {
    Act(Action),
    Say(&'static str),
}

/// What one bot does.
pub(crate) trait Behaviour {
    /// The view is current only for the few bots that decode what they get.
    fn wish(&mut self, client: &Client, random: &mut Random, wishes: &mut Vec<Wish>);
}

pub(crate) struct Idler;

impl Behaviour for Idler {
    fn wish(&mut self, _: &Client, _: &mut Random, _: &mut Vec<Wish>) {}
}
