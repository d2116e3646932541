//! Spectators on the Life stream.

use crate::harness::{PATIENCE, Server, Signal, act, eventually};
use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::net::TcpStream;
use truetick_client::Options;
use truetick_client::protocol::life::*;
use truetick_client::protocol::{Action, Deal, Event, Interact, InteractionType, Move, close};
use tungstenite::{Message, WebSocket};

/// A day is twelve seconds and a life a few days, so people die and buildings close within a test.
pub(crate) const HURRIED_TOWN: &str = r#"
[clock]
day_seconds = 12
[life]
speed = 20
days_per_year = 1
lifespan_years = [1, 3]
council_hours = 2
[needs.hunger]
decay_per_hour = 8
threshold = 50
[buildings.canteen]
weight = 2.5
visits_per_day = 1000
satisfies = [{ need = "hunger", amount = 60, hours = 0.5 }]
[zones.town]
generate = { width = 40, height = 40, wall_percent = 5 }
[zones.town.town]
population = 60
generate = { building_percent = 15, district_size = 20 }
"#;

const BAKERY: &str = r#"
[player]
kit = [{ item = "gold", quantity = 100 }]
[items.bread]
value = 1
[shops.bakery]
restock_seconds = 0
offers = [{ item = "bread", price = 5, stock = 10 }]
[buildings.bakery]
business = { shop = "bakery", keeper = "Baker" }
[zones.town]
generate = { width = 12, height = 12 }
[zones.town.town]
population = 1
buildings = [{ building = "bakery", x = 3, y = 4 }]
"#;

fn serve(world: &str, flags: &[&str]) -> Server {
    Server::world(world).flags(&["--life-listen", "127.0.0.1:0"]).flags(flags).start()
}

pub(crate) struct Spectator(WebSocket<TcpStream>);

impl Spectator {
    fn open(server: &Server, path: &str) -> Option<Self> {
        let address = format!("127.0.0.1:{}", server.get("/client-config.json").json()["lifePort"]);
        let stream = TcpStream::connect(&address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        tungstenite::client(format!("ws://{address}{path}"), stream)
            .ok()
            .map(|(socket, _)| Self(socket))
    }

    pub(crate) fn join(server: &Server) -> (Self, Town) {
        let mut spectator = Self::open(server, "/").unwrap();
        let town = Town::from(spectator.read::<FullState>(FULL_STATE));
        (spectator, town)
    }

    pub(crate) fn read<T: DeserializeOwned + serde::Serialize>(&mut self, kind: u8) -> T {
        let Message::Binary(frame) = self.0.read().unwrap() else { panic!("not a binary frame") };
        assert_eq!(frame[0], kind);
        let mut bytes = Vec::new();
        std::io::copy(&mut GzDecoder::new(&frame[1..]), &mut bytes).unwrap();
        let state = rmp_serde::from_slice(&bytes).unwrap();
        // The server writes it piece by piece, and not through these types.
        assert!(rmp_serde::to_vec(&state).unwrap() == bytes);
        state
    }

    pub(crate) fn ready(&mut self) {
        self.0.send(Message::text("READY")).unwrap();
    }

    fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.0.read().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Town {
    pub(crate) hours: f32,
    pub(crate) people: BTreeMap<String, Npc>,
    cells: BTreeMap<Point, Cell>,
    districts: Vec<District>,
}

impl From<FullState> for Town {
    fn from(full: FullState) -> Self {
        Self {
            hours: full.current_time,
            people: full.npcs.into_iter().map(|npc| (npc.id.clone(), npc)).collect(),
            cells: full.world_state.cells.into_iter().map(|cell| (cell.position, cell)).collect(),
            districts: full.districts,
        }
    }
}

impl Town {
    pub(crate) fn fold(&mut self, delta: DeltaState) {
        assert!(delta.current_time > self.hours);
        self.hours = delta.current_time;
        self.people.extend(delta.npc_updates.into_iter().map(|npc| (npc.id.clone(), npc)));
        for id in delta.npc_removals {
            self.people.remove(&id).expect("only those who were shown are removed");
        }
        for cell in delta.cell_updates {
            assert_ne!(self.cells.insert(cell.position, cell.clone()), Some(cell));
        }
    }
}

fn tick(server: &Server) -> u64 {
    server.get("/health").json()["tickId"].as_u64().unwrap()
}

fn wait_ticks(server: &Server, count: u64) {
    let until = tick(server) + count;
    eventually("ticks to pass", || (tick(server) >= until).then_some(()));
}

#[test]
fn a_full_state_shows_the_people_the_ground_and_the_districts() {
    let server = serve(HURRIED_TOWN, &[]);
    let _player = server.join(Options::new().name("Not a townsperson"));
    let (_, town) = Spectator::join(&server);
    assert_eq!((town.cells.len(), town.districts.len()), (40 * 40, 4));
    assert!((40..=60).contains(&town.people.len()), "{}", town.people.len());
    let satisfaction =
        Satisfaction { need_name: "Hunger".into(), amount: 60.0, time_cost_in_hours: 0.5 };
    let canteen =
        Building { name: "Canteen".into(), weight: 2.5, satisfactions: Some(vec![satisfaction]) };
    assert!(town.districts.iter().all(|district| district.buildings == [canteen.clone()]));
    assert!(town.cells.values().any(|cell| cell.building.as_ref() == Some(&canteen)));
    for npc in town.people.values() {
        assert_eq!(npc.id.split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
        assert_ne!(npc.name, "Not a townsperson");
        let [Need { name, decay_rate, threshold, amount }] = &npc.needs[..] else {
            panic!("{npc:?}")
        };
        assert_eq!((name.as_str(), *decay_rate, *threshold), ("Hunger", 8.0, 50.0));
        assert!((0.0..=100.0).contains(amount) && town.cells.contains_key(&npc.position));
    }
}

#[test]
fn whatever_the_delay_before_ready_the_folded_state_equals_a_fresh_one() {
    let server = serve(HURRIED_TOWN, &[]);
    let mut waiting = Vec::new();
    for ticks in [40, 23, 11, 0] {
        waiting.push(Spectator::join(&server));
        wait_ticks(&server, ticks);
    }
    let (mut removals, mut cells) = (0, 0);
    waiting.iter_mut().for_each(|(spectator, _)| spectator.ready());
    wait_ticks(&server, 10);
    let (_, fresh) = Spectator::join(&server);
    for (mut spectator, mut town) in waiting {
        while town.hours < fresh.hours {
            let delta: DeltaState = spectator.read(DELTA_STATE);
            // Five ticks are an hour here, so this also shows that none is missed.
            assert!(delta.current_time - town.hours < 1.9, "a gap after {}", town.hours);
            (removals, cells) =
                (removals + delta.npc_removals.len(), cells + delta.cell_updates.len());
            town.fold(delta);
        }
        assert_eq!(town, fresh);
    }
    assert!(removals > 0 && cells > 0, "{removals} removals and {cells} cells");
}

#[test]
fn nothing_follows_the_full_state_until_ready() {
    let server = serve(HURRIED_TOWN, &[]);
    let (mut spectator, _) = Spectator::join(&server);
    spectator.0.send(Message::text("nearly")).unwrap();
    wait_ticks(&server, 15);
    spectator.0.send(Message::Ping("first".into())).unwrap();
    assert_eq!(spectator.0.read().unwrap(), Message::Pong("first".into()));
}

#[test]
fn the_baker_that_a_spectator_watches_is_the_baker_that_a_player_buys_from() {
    let server = serve(BAKERY, &[]);
    let (_, town) = Spectator::join(&server);
    let watched = town.people.values().next().unwrap();
    assert!(watched.name.ends_with(" the Baker"), "{}", watched.name);

    let mut player = server.join(Options::new());
    let baker = player
        .view()
        .entities()
        .find(|it| it.traits.guid.as_ref() == Some(&watched.id))
        .unwrap()
        .clone();
    assert_eq!((&baker.traits.name, baker.position.x.0 / 100), (&watched.name, watched.position.x));
    act(&mut player, Action::Move(Move { position: baker.position, ..Move::default() }));
    player.wait_until(PATIENCE, |it| it.me().unwrap().position == baker.position).unwrap();
    let buy = Some(Deal { item_id: "bread".into(), quantity: Some(2), ..Deal::default() });
    let trade = Interact {
        target_id: baker.id,
        interaction_type: InteractionType::Trade,
        buy,
        ..Interact::default()
    };
    assert!(act(&mut player, Action::Interact(trade)).success);
    let has_eight_left =
        |event: &Event| matches!(event, Event::Shop { offers, .. } if offers[0].stock == Some(8));
    player.wait_until(PATIENCE, |it| it.events().any(has_eight_left)).unwrap();
    assert_eq!(player.view().own().gold, 90);
}

#[test]
fn a_token_guards_the_stream_and_an_unknown_zone_is_refused() {
    let server = serve(BAKERY, &["--life-token", "sesame"]);
    for path in ["/", "/?token=", "/?token=sesam", "/zones/town"] {
        let first = Spectator::open(&server, path).unwrap().0.read().unwrap();
        assert!(
            matches!(&first, Message::Close(Some(frame)) if frame.code == close::BAD_TOKEN.into()),
            "{first:?}"
        );
    }
    for path in ["/?token=sesame", "/zones/town?token=sesame"] {
        assert_eq!(
            Spectator::open(&server, path).unwrap().read::<FullState>(FULL_STATE).npcs.len(),
            1
        );
    }
    assert!(Spectator::open(&server, "/zones/elsewhere?token=sesame").is_none());
    assert!(!server.log().contains("sesam"));
}

#[test]
fn babblers_are_closed_and_a_rush_of_joins_leaves_no_gap_for_the_others() {
    let mut server = serve(HURRIED_TOWN, &[]);
    let (mut honest, mut town) = Spectator::join(&server);
    honest.ready();

    let (mut babbler, _) = Spectator::join(&server);
    (0..5_000).for_each(|_| babbler.0.write(Message::text("READY")).unwrap());
    babbler.0.flush().unwrap();
    assert_eq!(babbler.close_code(), close::FLOODING);
    let (mut shouter, _) = Spectator::join(&server);
    shouter.0.send(Message::text("READY".repeat(1_000))).unwrap();
    assert_eq!(shouter.close_code(), close::TOO_LARGE);
    let _never_reading: Vec<_> = (0..200).map(|_| Spectator::open(&server, "/").unwrap()).collect();

    let (_, fresh) = Spectator::join(&server);
    while town.hours < fresh.hours {
        town.fold(honest.read(DELTA_STATE));
    }
    assert_eq!(town, fresh);
    assert!(server.stop(Signal::TERM).success());
    assert_eq!(honest.close_code(), close::RESTARTING);
}

#[test]
fn a_spectator_that_stays_silent_for_a_minute_is_closed() {
    let server = serve(BAKERY, &[]);
    let (mut silent, _) = Spectator::join(&server);
    let joined_at = tick(&server);
    silent.0.get_ref().set_read_timeout(Some(3 * PATIENCE)).unwrap();
    assert_eq!(silent.close_code(), close::TOO_SLOW);
    assert!(tick(&server) >= joined_at + 580);
}

#[test]
fn only_so_many_refused_spectators_are_kept_waiting() {
    let server = serve(BAKERY, &["--life-token", "sesame"]);
    let mut lingering: Vec<_> = (0..160).map(|_| Spectator::open(&server, "/").unwrap()).collect();
    let told = lingering.iter_mut().filter_map(|it| it.0.read().ok()).count();
    assert_eq!(told, 128);
    Spectator::open(&server, "/?token=sesame").unwrap().read::<FullState>(FULL_STATE);
}

#[test]
fn the_stream_is_on_the_main_port_too_behind_the_same_token() {
    let server = serve(BAKERY, &["--life-token", "sesame"]);
    assert_eq!(server.get("/client-config.json").json()["lifePath"], "/life");
    let open = |path: &str| {
        Spectator(tungstenite::client(server.url() + path, server.connect_tcp()).unwrap().0)
    };
    for path in ["/life?token=sesame", "/life/?token=sesame", "/life/zones/town?token=sesame"] {
        assert_eq!(open(path).read::<FullState>(FULL_STATE).npcs.len(), 1);
    }
    assert_eq!(open("/life").close_code(), close::BAD_TOKEN);
    assert_eq!(server.get("/life/zones/nowhere").status, 404);
    assert_eq!(Server::world(BAKERY).start().get("/life").status, 404, "the stream is off");
}

#[test]
fn a_port_that_was_asked_for_and_is_taken_stops_the_server() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let server =
        Server::world(BAKERY).flags(&["--life-listen", &taken.local_addr().unwrap().to_string()]);
    let ran = crate::harness::run(&mut server.serve_command());
    assert!(!ran.succeeded && ran.stderr.contains("--life-listen"), "{ran:?}");
}

#[test]
fn a_patch_has_spectators_start_over() {
    let server = serve(BAKERY, &["--admin-token", "sesame"]);
    let (mut spectator, town) = Spectator::join(&server);
    spectator.ready();
    server.write_world_file("world.toml", BAKERY.replace("width = 12", "width = 14"));
    let answer = server.request("POST", "/api/admin/reload", &["Authorization: Bearer sesame"]);
    assert_eq!(answer.json()["changed"], true);
    assert_eq!(spectator.close_code(), close::RESTARTING);
    assert_eq!((town.cells.len(), Spectator::join(&server).1.cells.len()), (12 * 12, 14 * 12));
}
