//! The workloads with players. Each is an ordinary world, and what every bot does in it.

use super::walker::{Random, Walker};
use std::f64::consts::PI;
use truetick_client::Client;
use truetick_protocol::Action;

const VIEW_RADIUS_UNITS: f64 = 32.0;
/// In `field`, away from the map's edges.
const PLAYERS_IN_VIEW: f64 = 50.0;
const CROWD_SIDE_UNITS: f64 = 20.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Scenario {
    Field,
    Crowd,
}

/// What one bot does.
pub(super) trait Behaviour {
    /// Asked once a tick. The view is current only for the few bots that decode what they get.
    fn next_action(&mut self, client: &Client, random: &mut Random) -> Option<Action>;
}

impl Scenario {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Crowd => "crowd",
        }
    }

    /// Of the square that the bots walk in, in hundredths.
    fn side(self, players: u32) -> f64 {
        let view_area = PI * (VIEW_RADIUS_UNITS * 100.0).powi(2);
        match self {
            Self::Field => (f64::from(players) * view_area / PLAYERS_IN_VIEW).sqrt().floor(),
            Self::Crowd => CROWD_SIDE_UNITS * 100.0,
        }
    }

    pub(super) fn world_toml(self, players: u32) -> String {
        let (name, side) = (self.name(), self.side(players) / 100.0);
        // The square includes its far edges, so they must lie on the map.
        let cells = side as u32 + 1;
        format!(
            "name = \"{name}\"\n\n\
             [zones.{name}]\n\
             generate = {{ width = {cells}, height = {cells} }}\n\
             start = {{ x = 0, y = 0, width = {side}, height = {side} }}\n\n\
             [limits]\n\
             max_players = {players}\n\
             view_radius = {VIEW_RADIUS_UNITS}\n\
             view_limit = {players}\n"
        )
    }

    pub(super) fn behaviour(
        self,
        players: u32,
        client: &Client,
        random: &mut Random,
    ) -> Option<Box<dyn Behaviour>> {
        Some(Box::new(Walker::new(client.me()?.position, self.side(players), random)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_grows_with_its_players_and_a_crowd_does_not() {
        assert_eq!([500, 1000].map(|players| Scenario::Field.side(players)), [17_935.0, 25_365.0]);
        assert_eq!(Scenario::Crowd.side(1000), 2000.0);
    }
}
