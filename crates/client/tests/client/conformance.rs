//! The recorded streams that every SDK must read alike.

use data_encoding::BASE64;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use truetick_client::protocol::*;
use truetick_client::{View, Walls};

#[derive(Deserialize)]
struct Case {
    sync: SyncMode,
    maps: BTreeMap<String, Value>,
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
struct Frame {
    bytes: String,
    messages: Vec<ServerMessage>,
    view: Option<Expected>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Expected {
    tick_id: u64,
    state_hash: Hash,
    zone_id: String,
    entities: BTreeMap<String, Entity>,
    #[serde(rename = "self")]
    own: Own,
    world: Surroundings,
}

fn held(view: &View) -> Expected {
    Expected {
        tick_id: view.tick(),
        state_hash: view.state_hash(),
        zone_id: view.zone_id().into(),
        entities: view.entities().map(|it| (it.id.clone(), it.clone())).collect(),
        own: view.own().clone(),
        world: view.world().clone(),
    }
}

/// Returns how many views were compared.
fn play(name: &str, Case { sync, maps, frames }: Case) -> usize {
    let (mut decoder, mut view, mut compared) = (BinaryDecoder::default(), View::new(), 0);
    for (number, frame) in frames.into_iter().enumerate() {
        let messages = decoder.decode(&BASE64.decode(frame.bytes.as_bytes()).unwrap()).unwrap();
        assert_eq!(messages, frame.messages, "{name}, frame {number}");
        for message in messages {
            let ServerMessage::Snapshot(snapshot) = message else { continue };
            if let Some(zone) = snapshot.zone_id.as_ref().filter(|_| sync == SyncMode::Relay) {
                let walls = Walls::from_map_json(maps[zone].to_string().as_bytes()).unwrap();
                view = View::relay(Arc::new(walls));
            }
            view.fold(&snapshot).unwrap_or_else(|it| panic!("{name}, frame {number}: {it}"));
        }
        if let Some(expected) = frame.view {
            assert_eq!(held(&view), expected, "{name}, frame {number}");
            compared += 1;
        }
    }
    compared
}

#[test]
fn every_recorded_stream_gives_its_messages_and_views() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sdks/conformance");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|it| it.extension().is_some_and(|it| it == "gz")).collect();
    assert!(!cases.is_empty());
    for path in cases {
        let text = std::io::read_to_string(GzDecoder::new(std::fs::File::open(&path).unwrap()));
        let name = path.display().to_string();
        assert!(play(&name, serde_json::from_str(&text.unwrap()).unwrap()) > 0, "{name}");
    }
}
