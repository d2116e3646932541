//! The world as a running script sees it. Rhai's functions cannot borrow, so for the length of a
//! call the world is moved here, where they find it.

use super::entry::Entry;
use super::value::Value;
use crate::keys::Dice;
use crate::refusal::Reason;
use crate::world::World;
use rhai::{Dynamic, EvalAltResult, Position};
use std::cell::{Cell, RefCell};

/// About two milliseconds.
const MAX_OPERATIONS: u32 = 25_000;
/// What a call into the world counts as.
const CALL_OPERATIONS: u32 = 20;
const MAX_PRINTS: usize = 8;

pub(super) type Answer<T> = Result<T, Box<EvalAltResult>>;

pub(super) struct Session {
    pub world: World,
    pub dice: Dice,
    pub refused: Option<Reason>,
    printed: Vec<String>,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
    /// Takes the world's place meanwhile.
    static STAND_IN: Cell<Option<World>> = const { Cell::new(None) };
    static OPERATIONS: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn is_spent(operations: u32) -> bool {
    OPERATIONS.set(OPERATIONS.get().saturating_add(operations));
    OPERATIONS.get() > MAX_OPERATIONS
}

pub(super) fn stop<T>() -> Answer<T> {
    // An ordinary error, since those keep their line.
    Err(EvalAltResult::ErrorRuntime(Dynamic::UNIT, Position::NONE).into())
}

pub(super) fn with<T>(work: impl FnOnce(&mut Session) -> Result<T, String>) -> Answer<T> {
    let done = SESSION.with_borrow_mut(|it| work(it.as_mut().ok_or("no hook is running")?))?;
    // Afterwards, since the work may have counted more.
    if is_spent(CALL_OPERATIONS) { stop() } else { Ok(done) }
}

pub(super) fn with_world<T>(work: impl FnOnce(&mut World) -> Result<T, String>) -> Answer<T> {
    with(|session| work(&mut session.world))
}

pub(super) fn print(text: &str) {
    SESSION.with_borrow_mut(|session| {
        if let Some(session) = session.as_mut().filter(|it| it.printed.len() < MAX_PRINTS) {
            session.printed.push(text.to_owned());
        }
    });
}

pub(super) enum Stopped {
    Refused(Reason),
    Failed { line: Option<usize>, cause: String },
}

/// Returns how it ended, and what it printed. The caller undoes what a stopped call did.
pub(super) fn call(
    world: &mut World,
    entry: &Entry,
    arguments: &[Value],
    dice: Dice,
) -> (Result<(), Stopped>, Vec<String>) {
    let stand_in = STAND_IN.take().unwrap_or_else(World::stand_in);
    SESSION.set(Some(Session {
        world: std::mem::replace(world, stand_in),
        dice,
        refused: None,
        printed: Vec::new(),
    }));
    OPERATIONS.set(0);
    let result = entry.call(arguments);
    let Session { world: borrowed, refused, printed, .. } =
        SESSION.take().expect("it was set just above");
    STAND_IN.set(Some(std::mem::replace(world, borrowed)));

    // Looked at whatever the result, since Rhai swallows errors while it turns a value into text.
    let ended = match (refused, result) {
        (Some(reason), _) => Err(Stopped::Refused(reason)),
        (None, result) if is_spent(0) => {
            let cause = format!("it was stopped after {MAX_OPERATIONS} operations");
            Err(Stopped::Failed { line: result.err().and_then(|error| locate(*error).0), cause })
        }
        (None, Err(error)) => {
            let (line, cause) = locate(*error);
            Err(Stopped::Failed { line, cause })
        }
        (None, Ok(_)) => Ok(()),
    };
    (ended, printed)
}

/// The innermost line and cause.
fn locate(mut error: EvalAltResult) -> (Option<usize>, String) {
    let line = error.take_position().line();
    match error {
        EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => {
            let (inner_line, cause) = locate(*inner);
            (inner_line.or(line), cause)
        }
        EvalAltResult::ErrorRuntime(thrown, _) => (line, thrown.to_string()),
        other => (line, other.to_string()),
    }
}
