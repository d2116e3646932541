//! One call of a script, and how it ended.

use super::compile::compiled;
use super::convert::Destination;
use super::engine::ENGINE;
use super::failure::Failure;
use super::library;
use super::session::{self, MAX_OPERATIONS, Remarks};
use crate::hook_table::Entry;
use crate::refusal::Refusal;
use crate::value::Value;
use crate::world::World;
use rhai::Scope;
use std::cell::Cell;

thread_local! {
    /// Empty, and kept for its buffers.
    static SPARE_SCOPE: Cell<Scope<'static>> = Cell::default();
}

pub(super) enum Stopped {
    Refused(Refusal),
    Failed(Failure),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// What it gives is ignored.
    Write,
    /// It writes, and what it gives is kept.
    Call,
    /// What it gives is ignored.
    Veto,
    /// What it gives is used.
    Formula,
}

pub(super) struct Called {
    pub ended: Result<Value, Stopped>,
    pub remarks: Remarks,
    pub operations: u32,
}

/// The caller undoes what a stopped call did.
pub(super) fn call(
    world: &mut World,
    entry: &Entry,
    arguments: &[Value],
    access: Access,
) -> Called {
    let (function, mut scope) = (compiled(entry), SPARE_SCOPE.take());
    for (name, value) in function.parameters.iter().zip(arguments) {
        scope.push_dynamic(name.clone(), value.to_script());
    }
    let evaluate = || ENGINE.with(|engine| engine.eval_ast_with_scope(&mut scope, &function.body));
    let run = || {
        session::lend(world, matches!(access, Access::Write | Access::Call), || {
            library::with(&entry.library, evaluate)
        })
    };
    let ((result, remarks), operations) = session::count_apart(MAX_OPERATIONS, run);
    scope.clear();
    SPARE_SCOPE.set(scope);
    // So that a hook pays for the formulas that it sets off.
    session::spend(operations);

    let path = &entry.script.path;
    let locate = |error: Box<_>| Failure::of(*error, &function, path, &entry.function);
    // Looked at whatever the result, since Rhai swallows errors while it turns a value into text.
    let ended = match (remarks.refused, result) {
        (Some(refusal), _) => Err(Stopped::Refused(refusal)),
        (None, result) if operations > MAX_OPERATIONS => {
            let mut failure =
                result.err().map_or_else(|| Failure::new(path, None, String::new()), locate);
            failure.cause = format!("it was stopped after {MAX_OPERATIONS} operations");
            Err(Stopped::Failed(failure))
        }
        (None, Err(error)) => Err(Stopped::Failed(locate(error))),
        (None, Ok(given)) if matches!(access, Access::Formula | Access::Call) => {
            Value::from_script(&given, Destination::Server)
                .map_err(|cause| Stopped::Failed(Failure::new(path, None, cause)))
        }
        (None, Ok(_)) => Ok(Value::Nothing),
    };
    Called { ended, remarks, operations }
}
