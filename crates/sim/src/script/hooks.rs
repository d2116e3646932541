//! When scripts run. Mechanics only trigger hooks; they run once the mechanic is done, so that no
//! script ever sees, or changes, a world halfway through one.

use super::engine::ENGINE;
use super::entry::Entry;
use super::session::{self, Stopped};
use super::value::Value;
use crate::content::Scripting;
use crate::geometry::Pos;
use crate::ids::EntityId;
use crate::keys::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::world::World;
use std::collections::VecDeque;
use std::sync::Arc;

/// Hooks that hooks set off, from one cause.
const MAX_FOLLOWING: usize = 256;
/// Of prints, and of errors, so that the one never hides the other.
const MAX_LINES_PER_TICK: usize = 32;
const MAX_LINE_CHARS: usize = 400;

macro_rules! hooks {
    ($($hook:ident $function:ident($($parameter:ident),*),)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Hook { $($hook,)* }

        /// Each hook's function and its parameters.
        pub(super) const HOOKS: &[(&str, &[&str])] = &[$((stringify!($function), &[$(stringify!($parameter)),*]),)*];
    };
}

hooks! {
    Load on_load(),
    Join on_join(player, is_new),
    Interact on_interact(player, target, kind),
    Choice on_choice(player, speaker, choice),
    ItemUse on_item_use(player, item),
    SkillHit on_skill_hit(caster, target, skill),
    Death on_death(victim, killer),
    EnterRegion on_enter_region(player, region),
    QuestStart on_quest_start(player, quest),
    QuestStep on_quest_step(player, quest, objective, current, target),
    QuestComplete on_quest_complete(player, quest),
    Timer on_timer(owner, name, data),
}

/// For the server's log. It is no part of the state.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptLine {
    pub is_error: bool,
    /// It starts with the script's path.
    pub text: String,
}

/// Derived from the content, but for `triggered`, which does not outlive a tick.
#[derive(Default)]
pub(crate) struct Scripts {
    all: Vec<Arc<Entry>>,
    /// By hook: the scripts that have it.
    listening: Vec<Vec<Arc<Entry>>>,
    pub(crate) triggered: Vec<(Hook, Vec<Value>)>,
}

impl Scripts {
    pub(crate) fn compile(scripting: &Scripting) -> Self {
        let mut all = Vec::new();
        for script in &scripting.scripts {
            let ast = ENGINE.compile(&script.source).unwrap_or_default();
            all.extend(Entry::all(&script.path, &ast).map(Arc::new));
        }
        let having = |(function, _): &(&str, _)| {
            all.iter().filter(|entry| entry.function == *function).cloned().collect()
        };
        Self { listening: HOOKS.iter().map(having).collect(), all, ..Self::default() }
    }

    pub(super) fn defining(&self, function: &str) -> Option<Arc<Entry>> {
        self.all.iter().find(|entry| entry.function == function).cloned()
    }

    fn listeners(&self, hook: Hook) -> &[Arc<Entry>] {
        self.listening.get(hook as usize).map_or(&[], Vec::as_slice)
    }
}

/// Costs nothing in a world whose scripts do not have the hook.
pub(crate) fn trigger(world: &mut World, hook: Hook, arguments: impl FnOnce() -> Vec<Value>) {
    if !world.scripts.listeners(hook).is_empty() {
        world.scripts.triggered.push((hook, arguments()));
    }
}

/// Without `from`, the player came out of nowhere.
pub(crate) fn trigger_regions(world: &mut World, player: EntityId, from: Option<Pos>, to: Pos) {
    if world.scripts.listeners(Hook::EnterRegion).is_empty() {
        return;
    }
    let map = world.map.clone();
    let was_in = |id: &crate::RegionId| {
        from.is_some_and(|from| map.regions.iter().any(|it| it.id == *id && it.area.contains(from)))
    };
    let entered =
        map.regions.iter().filter(|it| it.area.contains(to) && !was_in(&it.id)).map(|it| &it.id);
    for region in entered.collect::<std::collections::BTreeSet<_>>() {
        trigger(world, Hook::EnterRegion, || vec![Value::Entity(player), Value::text(region)]);
    }
}

pub(crate) fn run_triggered(world: &mut World) {
    // Each hook carries the number of its first cause, so that no cause uses up another's share.
    let mut queue: VecDeque<_> = world.scripts.triggered.drain(..).enumerate().collect();
    let mut following = vec![0; queue.len()];
    while let Some((cause, (hook, arguments))) = queue.pop_front() {
        let function = HOOKS[hook as usize].0;
        let scripts = world.scripts.listeners(hook).to_vec();
        for script in scripts {
            // It has been undone and, if it was an error, logged. Nobody waits for an answer.
            let _ = run(world, &script, &arguments);
            for next in std::mem::take(&mut world.scripts.triggered) {
                following[cause] += 1;
                if following[cause] <= MAX_FOLLOWING {
                    queue.push_back((cause, next));
                } else if following[cause] == MAX_FOLLOWING + 1 {
                    let why = format!("hooks set off over {MAX_FOLLOWING} more");
                    let text =
                        format!("{}: what follows {function} is skipped: {why}", script.path);
                    log(world, true, text);
                }
            }
        }
    }
}

pub(super) fn run(world: &mut World, script: &Entry, arguments: &[Value]) -> Result<(), Refusal> {
    world.outcome.script_calls += 1;
    let dice = world.dice(EntityId::NOBODY, Purpose::Script, world.outcome.script_calls);
    let savepoint = world.savepoint();
    let (ended, printed) = session::call(world, script, arguments, dice);
    world.finish(savepoint, ended.is_ok());
    printed.into_iter().for_each(|text| log(world, false, format!("{}: {text}", script.path)));
    ended.map_err(|stopped| match stopped {
        Stopped::Refused(reason) => Refusal::Scripted(reason),
        Stopped::Failed { line, cause } => {
            let function = &script.function;
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            log(
                world,
                true,
                format!("{}{line}: {function} failed and changed nothing: {cause}", script.path),
            );
            Refusal::ScriptFailed
        }
    })
}

/// Players' text may be in it, so it is kept to one short line.
fn log(world: &mut World, is_error: bool, text: String) {
    let alike = world.outcome.script_log.iter().filter(|line| line.is_error == is_error);
    if alike.count() < MAX_LINES_PER_TICK {
        let text = text
            .chars()
            .map(|it| if it.is_control() { ' ' } else { it })
            .take(MAX_LINE_CHARS)
            .collect();
        world.outcome.script_log.push(ScriptLine { is_error, text });
    }
}

pub(super) fn reason(text: &str) -> Result<Reason, String> {
    Reason::new(text)
        .ok_or_else(|| "a reason has 1 to 32 lower-case letters, digits and `_`".into())
}
