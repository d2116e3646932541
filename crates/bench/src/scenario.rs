//! The workloads with players. Each is an ordinary world, and what every bot does in it.

use crate::args::{Args, Workload};
use crate::battle::{self, Fighter};
use crate::behaviour::{Behaviour, Idler};
use crate::probe::PROBES;
use crate::random::Random;
use crate::shooting::{self, Shooter};
use crate::walker::{Clicker, Walker};
use std::f64::consts::PI;
use truetick_client::Client;

const VIEW_RADIUS_UNITS: f64 = 32.0;
/// In `field`, away from the map's edges.
const PLAYERS_IN_VIEW: f64 = 50.0;
const CROWD_SIDE_UNITS: f64 = 20.0;
/// Around where a bot appears in a world that is not ours, in hundredths.
const FOREIGN_WORLD_SIDE: f64 = 3200.0;
const PLAYERS_PER_LOOTER: u32 = 20;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scenario {
    Field,
    Crowd,
    Battle,
    Idle,
    Matches,
    Volleys,
}

impl Scenario {
    /// `None` for a workload that is measured in its own way.
    pub(crate) fn of(workload: Workload) -> Option<Self> {
        match workload {
            Workload::Field => Some(Self::Field),
            Workload::Crowd => Some(Self::Crowd),
            Workload::Battle => Some(Self::Battle),
            Workload::Idle => Some(Self::Idle),
            Workload::Matches => Some(Self::Matches),
            Workload::Volleys => Some(Self::Volleys),
            Workload::Town | Workload::Aim => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Crowd => "crowd",
            Self::Battle => "battle",
            Self::Idle => "idle",
            Self::Matches => "matches",
            Self::Volleys => "volleys",
        }
    }

    /// Of the square that the bots walk in, in hundredths.
    fn side(self, players: u32) -> f64 {
        let view_area = PI * (VIEW_RADIUS_UNITS * 100.0).powi(2);
        match self {
            Self::Field | Self::Battle | Self::Idle | Self::Volleys => {
                (f64::from(players) * view_area / PLAYERS_IN_VIEW).sqrt().floor()
            }
            Self::Crowd | Self::Matches => CROWD_SIDE_UNITS * 100.0,
        }
    }

    pub(crate) fn world_toml(self, players: u32, tick_rate: u32) -> String {
        // Version 0.1 does not know the key.
        let rate = if tick_rate == 10 { String::new() } else { format!("tick_rate = {tick_rate}") };
        let (name, side) = (self.name(), self.side(players) / 100.0);
        // The square includes its far edges, so they must lie on the map.
        let cells = side as u32 + 1;
        let (view_limit, content) = match self {
            Self::Battle => (String::new(), battle::content(players)),
            Self::Matches => (String::new(), shooting::MATCHES.into()),
            Self::Volleys => (
                format!("max_projectiles = 1_000_000\nview_limit = {players}"),
                shooting::VOLLEYS.into(),
            ),
            _ => (format!("view_limit = {players}"), String::new()),
        };
        format!(
            "name = \"{name}\"\n\n\
             [limits]\n\
             max_players = {players}\n\
             view_radius = {VIEW_RADIUS_UNITS}\n\
             {view_limit}\n\n\
             [zones.{name}]\n\
             {rate}\n\
             generate = {{ width = {cells}, height = {cells} }}\n\
             start = {{ x = 0, y = 0, width = {side}, height = {side} }}\n\
             {content}"
        )
    }

    pub(crate) fn script(self) -> Option<&'static str> {
        matches!(self, Self::Battle).then_some(battle::SCRIPT)
    }

    /// Whether the bot of this number keeps a view, and checks its hash.
    pub(crate) fn decodes(self, number: u32) -> bool {
        (number as usize) < PROBES
            || matches!(self, Self::Battle) && number.is_multiple_of(PLAYERS_PER_LOOTER)
    }

    pub(crate) fn behaviour(
        self,
        args: &Args,
        number: u32,
        client: &Client,
        random: &mut Random,
    ) -> Option<Box<dyn Behaviour>> {
        let (start, side) = (client.me()?.position, self.side(args.players));
        let walker = match args.url {
            Some(_) => Walker::around(start, side.min(FOREIGN_WORLD_SIDE), random),
            None => Walker::new(start, side, random),
        };
        Some(match self {
            Self::Battle => Box::new(Fighter::new(walker, self.decodes(number), random)),
            Self::Matches | Self::Volleys => Box::new(Shooter::new(walker, random)),
            Self::Idle => Box::new(Idler),
            _ if args.clicks => Box::new(Clicker::new(walker)),
            _ => Box::new(walker),
        })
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
