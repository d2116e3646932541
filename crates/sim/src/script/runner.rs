//! Runs the hooks that were triggered, each whole or not at all.

use super::budget;
use super::call::{self, Access, Called, Stopped};
use crate::content::Handled;
use crate::hook_table::{Entry, HOOKS, Hook};
use crate::ids::EntityId;
use crate::mechanics::vetoes;
use crate::refusal::Refusal;
use crate::value::Value;
use crate::world::World;
use std::collections::VecDeque;

/// Hooks that hooks set off, from one cause.
const MAX_FOLLOWING: usize = 256;

pub(crate) fn run_triggered(world: &mut World) {
    run_triggered_by(world, None);
}

/// They count toward the actor's budget. Without one, a step into a region is the walker's.
pub(crate) fn run_triggered_by(world: &mut World, actor: Option<EntityId>) {
    let payer = |(hook, arguments): &(Hook, Vec<Value>)| match (hook, &arguments[..]) {
        (Hook::EnterRegion, [Value::Entity(walker), ..]) => actor.or(Some(*walker)),
        _ => actor,
    };
    let payers: Vec<_> = world.scripts.triggered.iter().map(payer).collect();
    // Each hook carries the number of its first cause, so that no cause uses up another's share.
    let mut queue: VecDeque<_> = world.scripts.triggered.drain(..).enumerate().collect();
    let mut following = vec![0; queue.len()];
    while let Some((cause, (hook, arguments))) = queue.pop_front() {
        let function = HOOKS[hook as usize].0;
        if let (Hook::Migrate, [Value::Entity(player), ..]) = (hook, &arguments[..]) {
            migrate(world, *player, &arguments);
            queue.extend(world.scripts.triggered.drain(..).map(|next| (cause, next)));
            continue;
        }
        for entry in world.scripts.listeners(hook).to_vec() {
            // It has been undone and, if it was an error, logged. Nobody waits for an answer.
            let _ = run(world, &entry, payers[cause], &arguments);
            for next in std::mem::take(&mut world.scripts.triggered) {
                following[cause] += 1;
                if following[cause] <= MAX_FOLLOWING {
                    queue.push_back((cause, next));
                } else if following[cause] == MAX_FOLLOWING + 1 {
                    let why = format!("hooks set off over {MAX_FOLLOWING} more");
                    let text =
                        format!("{}: what follows {function} is skipped: {why}", entry.script.path);
                    world.log_script(true, &text);
                }
            }
        }
    }
}

/// All scripts or none, so that the next try finds the variables as the old version left them.
fn migrate(world: &mut World, id: EntityId, arguments: &[Value]) {
    let (savepoint, version) = (world.savepoint(), world.content.scripting.version);
    let entries = world.scripts.listeners(Hook::Migrate).to_vec();
    let has_worked = entries
        .iter()
        .all(|entry| call_and_log(world, entry, None, arguments, Access::Write).is_ok());
    world.player_mut(id).into_iter().for_each(|player| player.version = version);
    world.finish(savepoint, has_worked);
}

pub(super) fn run(
    world: &mut World,
    entry: &Entry,
    payer: Option<EntityId>,
    arguments: &[Value],
) -> Result<Value, Refusal> {
    let access = if entry.function.starts_with(Handled::Call.prefix()) {
        Access::Call
    } else {
        Access::Write
    };
    let savepoint = world.savepoint();
    let ended = call_and_log(world, entry, payer, arguments, access);
    world.finish(savepoint, ended.is_ok());
    ended
}

/// A [`Consult`](crate::world::Consult). It cannot write, so it needs no savepoint.
pub(crate) fn consult(
    world: &mut World,
    entry: &Entry,
    payer: Option<EntityId>,
    arguments: &[Value],
) -> Result<Value, Refusal> {
    let access = if entry.function.starts_with("before_") { Access::Veto } else { Access::Formula };
    call_and_log(world, entry, payer, arguments, access)
}

fn call_and_log(
    world: &mut World,
    entry: &Entry,
    payer: Option<EntityId>,
    arguments: &[Value],
    access: Access,
) -> Result<Value, Refusal> {
    let (path, function) = (&entry.script.path, &entry.function);
    world.outcome.script_calls += 1;
    let Called { ended, remarks, operations } = call::call(world, entry, arguments, access);
    budget::charge(world, payer, operations);
    remarks.printed.iter().for_each(|text| world.log_script(false, &format!("{path}: {text}")));
    if let Some((line, operator)) = remarks.unset_comparison {
        let remark = "compares something that is not set, which gives false: `get(owner, name, 0)` gives a default";
        world.log_script(false, &format!("{path}:{line}: in {function}, `{operator}` {remark}"));
    }
    ended.map_err(|stopped| match stopped {
        Stopped::Refused(refusal) => refusal,
        Stopped::Failed(failure) => {
            let (place, cause) = (failure.place(), failure.cause_and_calls());
            let text = format!("{place}: {function} failed and changed nothing: {cause}");
            world.log_script(true, &text);
            Refusal::ScriptFailed
        }
    })
}

impl World {
    /// Chat is no input, so this is asked between ticks, and leaves nothing but lines in the log.
    /// Adds the operations that it took to `spent`.
    pub fn may_chat(
        &mut self,
        player: EntityId,
        channel: &str,
        text: &str,
        spent: &mut u64,
    ) -> Result<(), Refusal> {
        let before = (self.outcome.script_calls, self.outcome.script_operations);
        let arguments =
            |_: &World| vec![Value::Entity(player), Value::text(channel), Value::text(text)];
        let verdict = vetoes::ask(self, Hook::BeforeChat, None, arguments);
        *spent += self.outcome.script_operations - before.1;
        (self.outcome.script_calls, self.outcome.script_operations) = before;
        verdict
    }

    pub fn judges_chat(&self) -> bool {
        self.scripts.is_heard(Hook::BeforeChat)
    }
}
