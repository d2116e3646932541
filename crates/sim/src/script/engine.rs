//! The Rhai engine: what scripts may call, and every limit on them.

use super::{api, comparisons, library, ordering, session};
use crate::hook_table::HOOKS;
use crate::sorted::VecSet;
use rhai::packages::*;
use rhai::{Dynamic, Engine, EvalAltResult, FnPtr, Map};

thread_local! {
    /// One for each thread. Rhai's `sync` feature would share one, but sleeps on a lock that is held.
    pub(super) static ENGINE: Engine = {
        let mut engine = reading_engine();
        api::register_actions(&mut engine);
        engine
    };
}

/// The language, and all that only asks.
pub(super) fn reading_engine() -> Engine {
    // Raw, so that nothing is there but what is named here: no clock and no files.
    let mut engine = Engine::new_raw();
    LanguageCorePackage::new().register_into_engine(&mut engine);
    ArithmeticPackage::new().register_into_engine(&mut engine);
    LogicPackage::new().register_into_engine(&mut engine);
    BasicStringPackage::new().register_into_engine(&mut engine);
    MoreStringPackage::new().register_into_engine(&mut engine);
    BasicIteratorPackage::new().register_into_engine(&mut engine);
    BasicArrayPackage::new().register_into_engine(&mut engine);
    BasicMapPackage::new().register_into_engine(&mut engine);
    BasicMathPackage::new().register_into_engine(&mut engine);
    ordering::register(&mut engine);
    comparisons::register(&mut engine);
    engine.set_module_resolver(library::Resolver);

    let forbidden = |what: &str| -> Result<(), Box<EvalAltResult>> { Err(what.into()) };
    engine.register_fn("sleep", move |_: i64| forbidden("there is no sleep: use `after`"));
    // Its order follows a hash that differs from process to process.
    let (list, no_list) = ("get_fn_metadata_list", "scripts cannot list functions");
    engine.register_fn(list, move || forbidden(no_list));
    engine.register_fn(list, move |_: &str| forbidden(no_list));
    engine.register_fn(list, move |_: &str, _: i64| forbidden(no_list));
    engine.register_fn("parse_json", move |_: &str| forbidden("scripts cannot parse JSON"));
    // These would show a closure's name, which is a hash that differs from build to build.
    engine.register_fn("to_json", move |_: &mut Map| forbidden("scripts cannot write JSON"));
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |_: &mut FnPtr| "function");
    }
    // No size limit sees what `curry` holds. `try` catches a limit that a callback has passed,
    // and keeps the oversized value. With either, a short loop doubles its way through all memory.
    engine.disable_symbol("eval").disable_symbol("curry").disable_symbol("try");

    // All are set, since some defaults differ between debug and release builds.
    engine
        .set_strict_variables(true)
        .set_max_call_levels(12)
        .set_max_expr_depths(48, 48)
        .set_max_string_size(8_192)
        .set_max_array_size(1_024)
        .set_max_map_size(256)
        .set_max_variables(256)
        .set_max_modules(256)
        .set_max_functions(1_024);
    // Rhai's own count starts anew in each callback of `map` or `sort`, so the session counts.
    engine.on_progress(|_| session::spend(1).then_some(Dynamic::UNIT));
    engine.on_print(session::print);
    engine.on_debug(|text, _, _| session::print(text));
    api::register_queries(&mut engine);
    engine
}

/// Each with its number of parameters. A property's name starts with `get$`.
pub(super) fn functions_of(engine: &Engine) -> Vec<(String, usize)> {
    engine.collect_fn_metadata(
        None,
        |it| Some((it.metadata.name.to_string(), it.metadata.num_params)),
        true,
    )
}

/// Every hook, function and property that is not Rhai's own, for the documentation's sake.
pub fn script_vocabulary() -> VecSet<String> {
    let mut engine = Engine::new_raw();
    api::register_queries(&mut engine);
    api::register_actions(&mut engine);
    let functions = functions_of(&engine);
    let functions = functions.iter().map(|(name, _)| name.trim_start_matches("get$"));
    functions.chain(HOOKS.iter().map(|(hook, _)| *hook)).map(String::from).collect()
}
