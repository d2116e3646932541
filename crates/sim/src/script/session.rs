//! The world as a running script sees it. Rhai's functions cannot borrow, so for the length of a
//! call the world is moved here, where they find it. What they do may call another script.

use crate::ids::EntityId;
use crate::keys::{Purpose, Rng};
use crate::refusal::Refusal;
use crate::world::World;
use rhai::{Dynamic, EvalAltResult, Position};
use std::cell::{Cell, RefCell};

/// About two milliseconds.
pub(super) const MAX_OPERATIONS: u32 = 25_000;
/// What a call into the world counts as.
const CALL_OPERATIONS: u32 = 20;
const MAX_PRINTS: usize = 8;

pub(super) type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

pub(super) struct Session {
    pub world: World,
    pub remarks: Remarks,
    may_write: bool,
    /// Tells this call's rolls from those of the tick's other calls.
    number: u32,
    rng: Option<Rng>,
}

/// What a call leaves besides its changes.
#[derive(Default)]
pub(super) struct Remarks {
    pub refused: Option<Refusal>,
    pub printed: Vec<String>,
    /// The line and the operator of the first comparison of `()` by size.
    pub unset_comparison: Option<(usize, &'static str)>,
}

impl Session {
    pub(super) fn rng(&mut self) -> &mut Rng {
        self.rng
            .get_or_insert_with(|| self.world.rng(EntityId::NOBODY, Purpose::Script, self.number))
    }
}

thread_local! {
    static SESSION: Cell<Option<Box<Session>>> = const { Cell::new(None) };
    /// Each has an empty world, to take the place of the one that is lent.
    #[expect(clippy::vec_box, reason = "a session is large, and is passed around boxed")]
    static SPARE: RefCell<Vec<Box<Session>>> = const { RefCell::new(Vec::new()) };
    /// Used, and allowed.
    static OPERATIONS: Cell<(u32, u32)> = const { Cell::new((0, MAX_OPERATIONS)) };
}

/// Returns whether the call has now used more than it is allowed.
pub(super) fn spend(operations: u32) -> bool {
    let (used, allowed) = OPERATIONS.get();
    OPERATIONS.set((used.saturating_add(operations), allowed));
    used.saturating_add(operations) > allowed
}

pub(super) fn refund(operations: u32) {
    let (used, allowed) = OPERATIONS.get();
    OPERATIONS.set((used.saturating_sub(operations), allowed));
}

/// With a count of its own, which it returns.
pub(super) fn count_apart<T>(allowed: u32, work: impl FnOnce() -> T) -> (T, u32) {
    let outer = OPERATIONS.replace((0, allowed));
    let done = work();
    (done, OPERATIONS.replace(outer).0)
}

pub(super) fn stop<T>() -> ScriptResult<T> {
    // An ordinary error, since those keep their line.
    Err(EvalAltResult::ErrorRuntime(Dynamic::UNIT, Position::NONE).into())
}

/// It costs nothing, and gives `None` when no script runs.
pub(super) fn peek<T>(work: impl FnOnce(&mut Session) -> T) -> Option<T> {
    let mut session = SESSION.take()?;
    let done = work(&mut session);
    SESSION.set(Some(session));
    Some(done)
}

pub(super) fn with<T>(work: impl FnOnce(&mut Session) -> Result<T, String>) -> ScriptResult<T> {
    let done = peek(work).ok_or("no hook is running")??;
    // Afterwards, since the work may have counted more.
    if spend(CALL_OPERATIONS) { stop() } else { Ok(done) }
}

pub(super) fn read<T>(work: impl FnOnce(&World) -> Result<T, String>) -> ScriptResult<T> {
    with(|session| work(&session.world))
}

pub(super) fn write<T>(work: impl FnOnce(&mut World) -> Result<T, String>) -> ScriptResult<T> {
    const ONLY_READS: &str =
        "this changes the world, and a `before_`, `formula_` or `panel_` function may only read it";
    with(
        |session| if session.may_write { work(&mut session.world) } else { Err(ONLY_READS.into()) },
    )
}

/// Ends the call as `refuse` does, if the rules refused.
pub(super) fn or_refuse<T>(done: ScriptResult<Result<T, Refusal>>) -> ScriptResult<T> {
    done?.or_else(|refusal| {
        peek(|session| session.remarks.refused = Some(refusal));
        stop()
    })
}

pub(super) fn print(text: &str) {
    peek(|Session { remarks: Remarks { printed, .. }, .. }| {
        printed.extend((printed.len() < MAX_PRINTS).then(|| text.to_owned()));
    });
}

/// Lends the world to the scripts that `run` evaluates.
pub(super) fn lend<T>(world: &mut World, may_write: bool, run: impl FnOnce() -> T) -> (T, Remarks) {
    let number = world.outcome.script_calls;
    let mut session = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
        Box::new(Session {
            world: World::placeholder(),
            remarks: Remarks::default(),
            may_write,
            number,
            rng: None,
        })
    });
    (session.may_write, session.number, session.rng) = (may_write, number, None);
    std::mem::swap(world, &mut session.world);
    SESSION.set(Some(session));
    let result = run();
    let mut session = SESSION.take().expect("it was set just above");
    std::mem::swap(world, &mut session.world);
    let remarks = std::mem::take(&mut session.remarks);
    SPARE.with_borrow_mut(|spare| spare.push(session));
    (result, remarks)
}
