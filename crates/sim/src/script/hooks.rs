//! When scripts run. Mechanics only trigger hooks; they run once the mechanic is done, so that no
//! script ever sees, or changes, a world halfway through one.

use super::engine::ENGINE;
use super::session::{self, Stopped};
use super::value::Value;
use crate::content::Scripting;
use crate::geometry::Pos;
use crate::ids::EntityId;
use crate::keys::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::world::World;
use rhai::AST;
use std::collections::VecDeque;
use std::sync::Arc;

/// Hooks that hooks set off, from one cause.
const MAX_FOLLOWING: usize = 256;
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

pub(super) struct Compiled {
    path: String,
    ast: AST,
}

/// Derived from the content, but for `triggered`, which does not outlive a tick.
#[derive(Default)]
pub(crate) struct Scripts {
    all: Vec<Arc<Compiled>>,
    /// By hook: the scripts that have it.
    listening: Vec<Vec<Arc<Compiled>>>,
    pub(crate) triggered: VecDeque<(Hook, Vec<Value>)>,
}

impl Compiled {
    fn has(&self, function: &str) -> bool {
        self.ast.iter_functions().any(|it| it.name == function)
    }
}

impl Scripts {
    pub(crate) fn compile(scripting: &Scripting) -> Self {
        let compile = |it: &crate::content::Script| {
            Some(Arc::new(Compiled {
                path: it.path.clone(),
                ast: ENGINE.compile(&it.source).ok()?,
            }))
        };
        let all: Vec<_> = scripting.scripts.iter().filter_map(compile).collect();
        let having = |(function, _): &(&str, _)| {
            all.iter().filter(|script| script.has(function)).cloned().collect()
        };
        Self { listening: HOOKS.iter().map(having).collect(), all, ..Self::default() }
    }

    pub(super) fn defining(&self, function: &str) -> Option<Arc<Compiled>> {
        self.all.iter().find(|script| script.has(function)).cloned()
    }

    fn listeners(&self, hook: Hook) -> &[Arc<Compiled>] {
        self.listening.get(hook as usize).map_or(&[], Vec::as_slice)
    }
}

/// Costs nothing in a world whose scripts do not have the hook.
pub(crate) fn trigger(world: &mut World, hook: Hook, arguments: impl FnOnce() -> Vec<Value>) {
    if !world.scripts.listeners(hook).is_empty() {
        world.scripts.triggered.push_back((hook, arguments()));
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
    let mut allowance = world.scripts.triggered.len() + MAX_FOLLOWING;
    while let Some((hook, arguments)) = world.scripts.triggered.pop_front() {
        let function = HOOKS[hook as usize].0;
        let scripts = world.scripts.listeners(hook).to_vec();
        if allowance == 0 {
            world.scripts.triggered.clear();
            let path = scripts.first().map_or("", |script| &script.path);
            return log(
                world,
                true,
                format!("{path}: {function} was skipped: hooks set off over {MAX_FOLLOWING} more"),
            );
        }
        allowance -= 1;
        for script in scripts {
            // It has been undone and, if it was an error, logged. Nobody waits for an answer.
            let _ = run(world, &script, function, &arguments);
        }
    }
}

pub(super) fn run(
    world: &mut World,
    script: &Compiled,
    function: &str,
    arguments: &[Value],
) -> Result<(), Refusal> {
    world.outcome.script_calls += 1;
    let dice = world.dice(EntityId::NOBODY, Purpose::Script, world.outcome.script_calls);
    let savepoint = world.savepoint();
    let (ended, printed) = session::call(world, &script.ast, function, arguments, dice);
    world.finish(savepoint, ended.is_ok());
    printed.into_iter().for_each(|text| log(world, false, format!("{}: {text}", script.path)));
    ended.map_err(|stopped| match stopped {
        Stopped::Refused(reason) => Refusal::Scripted(reason),
        Stopped::Failed { line, cause } => {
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
    if world.outcome.script_log.len() < MAX_LINES_PER_TICK {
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
