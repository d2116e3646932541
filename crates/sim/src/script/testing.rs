//! Runs a world's own tests. They are scripts that ask a copy of a zone, and act through a host.

use super::api;
use super::compile::entry_functions;
use super::convert::Destination;
use super::engine::{functions_of, reading_engine};
use super::failure::Failure;
use super::library::{self, Library, is_in_library};
use super::session::{self, ScriptResult};
use crate::content::Script;
use crate::value::Value;
use crate::world::World;
use rhai::{Dynamic, Engine, NativeCallContext, Scope};
use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// The items or the fields that one value of a test may hold.
const MAX_TEST_SIZE: usize = 100_000;

/// About ten seconds.
const MAX_TEST_OPERATIONS: u32 = 100_000_000;

pub trait TestHost {
    /// The functions that it adds, each with its fewest and most arguments.
    const FUNCTIONS: &[(&str, usize, usize)];

    fn call(&mut self, function: &str, arguments: Vec<Value>) -> Result<Value, String>;

    /// A copy of the zone that the test looks at now.
    fn world(&mut self) -> Result<World, String>;

    fn print(&mut self, text: &str);
}

#[derive(Debug)]
pub struct TestFailure {
    /// Such as `tests/crops.rhai:12`.
    pub place: String,
    pub cause: String,
}

pub fn run_test<H: TestHost + 'static>(
    test: &Script,
    function: &str,
    mut host: H,
) -> Result<(), TestFailure> {
    let failed = |cause| TestFailure { place: test.path.clone(), cause };
    let compiled = entry_functions(&test.source)
        .remove(function)
        .ok_or_else(|| failed(format!("there is no {function}")))?;
    let mut world = host.world().map_err(failed)?;
    let shared = world.content.scripting.scripts.iter().filter(|it| is_in_library(&it.path));
    let library: Library = shared.cloned().map(Arc::new).collect();
    let engine = engine(host);
    let evaluate = || engine.eval_ast_with_scope::<Dynamic>(&mut Scope::new(), &compiled.body);
    let run = || session::lend(&mut world, false, || library::with(&library, evaluate));
    let ((result, _), operations) = session::count_apart(MAX_TEST_OPERATIONS, run);
    result.map(drop).map_err(|error| {
        let mut failure = Failure::of(*error, &compiled, &test.path, function);
        if operations > MAX_TEST_OPERATIONS {
            failure.cause = format!("it was stopped after {MAX_TEST_OPERATIONS} operations");
        }
        TestFailure { place: failure.place(), cause: failure.cause_and_calls() }
    })
}

/// The functions with which scripts change the world, each with its number of parameters.
fn actions() -> Vec<(String, usize)> {
    let mut engine = Engine::new_raw();
    api::register_actions(&mut engine);
    functions_of(&engine)
}

fn engine<H: TestHost + 'static>(host: H) -> Engine {
    let (mut engine, host) = (reading_engine(), Rc::new(RefCell::new(host)));
    // A long fight leaves more events than a world's script could hold.
    engine
        .set_max_array_size(MAX_TEST_SIZE)
        .set_max_map_size(MAX_TEST_SIZE)
        .set_max_string_size(MAX_TEST_SIZE * 16);
    for (name, count) in actions() {
        let why = format!(
            "a test has no `{name}` with {count} arguments: it changes the world only as players and moderators do"
        );
        let refuse = move |_: NativeCallContext<'_>, _: &mut [&mut Dynamic]| {
            ScriptResult::<()>::Err(why.as_str().into())
        };
        engine.register_raw_fn(name, vec![TypeId::of::<Dynamic>(); count], refuse);
    }
    for &(name, fewest, most) in H::FUNCTIONS {
        for count in fewest..=most {
            let host = host.clone();
            engine.register_raw_fn(
                name,
                vec![TypeId::of::<Dynamic>(); count],
                move |_, arguments| {
                    session::with(|session| {
                        let arguments =
                            arguments.iter().map(|it| Value::from_script(it, Destination::Server));
                        let (arguments, mut host) =
                            (arguments.collect::<Result<_, _>>()?, host.borrow_mut());
                        // The world's own scripts run meanwhile, and are not the test's to pay for.
                        let (given, _) =
                            session::count_apart(u32::MAX, || host.call(name, arguments));
                        let given = given?;
                        session.world = host.world()?;
                        Ok(given.to_script())
                    })
                },
            );
        }
    }
    let printer = host.clone();
    engine.on_print(move |text| printer.borrow_mut().print(text));
    engine.on_debug(move |text, _, _| host.borrow_mut().print(text));
    engine.register_fn("assert", |is_so: bool| ensure(is_so, || "this is false".into()));
    engine.register_fn("assert", |is_so: bool, message: &str| ensure(is_so, || message.into()));
    for (name, wants_equal) in [("assert_eq", true), ("assert_ne", false)] {
        engine.register_fn(name, move |got: Dynamic, other: Dynamic| {
            let [got, other] = [got, other]
                .map(|it| Value::from_script(&it, Destination::Server).map(|it| it.to_string()));
            let (got, other) = (got?, other?);
            ensure((got == other) == wants_equal, || {
                if wants_equal {
                    format!("got {got}, and expected {other}")
                } else {
                    format!("both are {got}")
                }
            })
        });
    }
    engine
}

fn ensure(is_so: bool, cause: impl FnOnce() -> String) -> ScriptResult<()> {
    if is_so { Ok(()) } else { Err(cause().into()) }
}
