//! Follows `docs/tutorial.md` to the letter against one live server, and plays each section.
//!
//! A block's language says what to do with it. `sh` is run, and `text` is part of what that printed.
//! `js` holds an intent. `diff` edits the file that the words before it end on, and any other block
//! is that file.

use crate::bot::Bot;
use crate::harness::{PATIENCE, Ran, Server, act, run};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::fs;
use truetick_client::protocol::*;
use truetick_client::{Client, Options};

const PAGE: &str = include_str!("../../../../docs/tutorial.md");

struct Reader {
    server: Server,
    sections: VecDeque<String>,
    /// The folder that is served.
    world: String,
    intent: Value,
}

impl Reader {
    fn new() -> Self {
        let sections = PAGE.replace('\r', "").split("\n## ").skip(1).map(String::from).collect();
        Self { server: Server::starter(), sections, world: String::new(), intent: Value::Null }
    }

    /// Sections come in the page's order, so none can be left out.
    fn follow(&mut self, heading: &str) {
        let section = self.sections.pop_front().unwrap();
        assert_eq!(section.lines().next(), Some(heading));
        let parts: Vec<_> = section.split("```").collect();
        let mut unexplained_failure: Option<Ran> = None;
        for [words, block] in parts.as_chunks().0 {
            let (language, body) = block.split_once('\n').unwrap();
            let file = || words.trim_end().strip_suffix("`:").unwrap().rsplit('`').next().unwrap();
            match language {
                "sh" => {
                    for line in body.lines() {
                        assert!(unexplained_failure.is_none(), "{unexplained_failure:?}");
                        unexplained_failure = self.run(line).filter(|ran| !ran.succeeded);
                    }
                }
                "text" => {
                    let ran = unexplained_failure.take().expect("the command should have failed");
                    assert!(ran.stderr.contains(body), "{ran:?}");
                }
                "js" => {
                    let argument = body.split_once(".act(").unwrap().1.rsplit_once(')').unwrap().0;
                    self.intent = serde_json::from_str(argument).unwrap();
                }
                "diff" => self.edit(file(), body),
                _ => self.write(file(), body),
            }
        }
        assert!(unexplained_failure.is_none(), "{unexplained_failure:?}");
    }

    fn run(&mut self, line: &str) -> Option<Ran> {
        let words: Vec<_> = line.strip_prefix("truetick ").unwrap().split(' ').collect();
        let ["serve", flags @ ..] = &words[..] else {
            return Some(run(&mut self.server.command(&words)));
        };
        self.world = flags[0].into();
        self.server = std::mem::replace(&mut self.server, Server::starter()).flags(flags).start();
        None
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.server.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Blank lines part the hunks.
    fn edit(&self, file: &str, diff: &str) {
        let mut text = fs::read_to_string(self.server.path(file)).unwrap();
        for hunk in diff.split("\n\n") {
            let without = |mark: char| -> String {
                let kept = hunk.lines().filter(|line| !line.starts_with(mark));
                kept.map(|line| format!("{}\n", &line[1..])).collect()
            };
            assert_eq!(text.matches(&without('+')).count(), 1, "{file} does not fit:\n{hunk}");
            text = text.replace(&without('+'), &without('-'));
        }
        self.write(file, &text);
    }

    /// Follows a section, and waits until the player is in the world that it describes.
    fn patch(&mut self, heading: &str, client: &mut Client) {
        self.follow(heading);
        let pack = truetick_content::load_dir(&self.server.path(&self.world)).unwrap();
        assert_eq!(pack.warnings, [""; 0]);
        let has_it = |it: &Client| it.view().content_hash() == Hash(pack.content.hash);
        client.wait_until(PATIENCE, has_it).unwrap();
    }

    fn cast(&self) -> Custom {
        assert_eq!(self.intent["action"], "custom");
        serde_json::from_value(self.intent["data"].clone()).unwrap()
    }
}

fn held(client: &Client, item: &str) -> u32 {
    let bag = client.view().own().inventory.iter();
    bag.filter(|it| it.template_id == item).map(|it| it.quantity).sum()
}

fn fish_caught(client: &Client) -> Option<&Value> {
    client.me()?.traits.fields.as_ref()?.get("fish_caught")
}

fn refusal(client: &mut Client, cast: Custom) -> String {
    act(client, Action::Custom(cast)).reason.unwrap()
}

impl Bot {
    fn harpoon_a_crab_and_loot_it(&mut self) {
        let crab = self.nearest("crab");
        let target_id = Some(crab.clone());
        let harpoon = UseSkill { skill_id: "harpoon".into(), target_id, ..UseSkill::default() };
        self.insist(&crab, Action::UseSkill(harpoon.clone()));
        let hit = &self.client.view().entity(&crab).unwrap().traits;
        assert!(matches!(hit.health, Some(5..=8)), "{hit:?}");
        assert_eq!(hit.effects, Some(vec!["pinned".into()]));
        self.insist(&crab, Action::UseSkill(harpoon));
        let pile = self.client.view().entities().find(|it| it.traits.kind == "loot").unwrap();
        self.interact(&pile.id.clone(), InteractionType::Pickup);
    }

    fn help_the_fisher(&mut self) {
        let fisher = self.nearest("fisher");
        self.interact(&fisher, InteractionType::Talk);
        (0..2).for_each(|_| self.harpoon_a_crab_and_loot_it());
        self.interact(&fisher, InteractionType::Talk);
        let own = self.client.view().own();
        assert_eq!((&*own.quests[0].status, own.experience), ("completed", 2 * 15 + 50));
        assert_eq!(["bait", "crab-shell"].map(|item| held(&self.client, item)), [2, 1]);
    }
}

fn catch_a_fish(client: &mut Client, cast: Custom) {
    let aimed_at = |x: i64| {
        let mut cast = cast.clone();
        cast.arguments.insert("x".into(), x.into());
        cast
    };
    assert_eq!(refusal(client, aimed_at(9)), "no_water");
    assert_eq!(refusal(client, aimed_at(24)), "invalid_arguments");
    let [first, second] = [(); 2].map(|()| client.send(Action::Custom(cast.clone())).unwrap());
    let first = client.wait_for_confirmation(&first, PATIENCE).unwrap();
    let second = client.wait_for_confirmation(&second, PATIENCE).unwrap();
    assert_eq!((first.reason, second.reason), (None, Some("already_fishing".into())));

    let bite = |client: &Client| {
        client.messages().find_map(|message| match message {
            ServerMessage::Event { tick_id, payload: Event::Custom { name, data, .. } } => {
                Some((*tick_id, name.clone(), data["fish"].as_str()?.to_owned()))
            }
            _ => None,
        })
    };
    client.wait_until(PATIENCE, |client| bite(client).is_some()).unwrap();
    let (tick, name, fish) = bite(client).unwrap();
    assert!([20, 30, 40].contains(&(tick - first.server_truth.tick_id)), "{tick}");
    assert_eq!((&*name, held(client, &fish), held(client, "bait")), ("caught", 1, 1));
    assert_eq!(fish_caught(client), Some(&json!(1)));
}

#[test]
fn the_tutorial_makes_a_game_while_a_player_stays_connected() {
    let mut reader = Reader::new();
    reader.follow("A map");
    let mut bot = Bot::join(&reader.server, Options::new().codec(Codec::Binary));
    assert_eq!(bot.client.me().unwrap().position, Position::from_units(8.5, 7.5));

    reader.patch("A monster", &mut bot.client);
    assert_eq!(bot.client.view().entities().filter(|it| it.traits.name == "Crab").count(), 3);
    reader.patch("A skill", &mut bot.client);
    assert!(bot.client.view().own().skills.contains(&"harpoon".into()));
    reader.patch("A quest", &mut bot.client);
    bot.help_the_fisher();

    reader.patch("Fishing", &mut bot.client);
    let script = fs::read_to_string(reader.server.path("my-world/scripts/fishing.rhai")).unwrap();
    assert!(script.lines().count() < 50);
    catch_a_fish(&mut bot.client, reader.cast());

    reader.patch("Changing your mind", &mut bot.client);
    assert_eq!(["bait", "worm"].map(|item| held(&bot.client, item)), [0, 1]);
    assert_eq!(bot.client.counts().mismatches, 0);

    // The last worm goes into the water, and the server is killed.
    assert!(act(&mut bot.client, Action::Custom(reader.cast())).success);
    reader.server.restart();
    let mut back = reader.server.join(Options::new().token(&bot.client.welcome().session_token));
    back.wait_until(PATIENCE, |back| fish_caught(back) == Some(&json!(2))).unwrap();
    assert_eq!(held(&back, "perch") + held(&back, "golden-carp"), 2);
    assert_eq!(refusal(&mut back, reader.cast()), "no_bait");

    reader.follow("Where next");
    assert!(reader.sections.is_empty());
    for command in ["truetick replay", "truetick audit"] {
        let ran = reader.run(command).unwrap();
        assert!(ran.succeeded, "{ran:?}");
    }
}
