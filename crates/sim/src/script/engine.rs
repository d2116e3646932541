//! The one Rhai engine: what scripts may call, and every limit on them.

use super::{actions, queries, session};
use rhai::packages::*;
use rhai::{Dynamic, Engine, EvalAltResult, OptimizationLevel};
use std::sync::LazyLock;

pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    // Raw, so that nothing is there but what is named here: no clock, files or modules.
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
    BasicFnPackage::new().register_into_engine(&mut engine);

    let forbidden = |what: &str| -> Result<(), Box<EvalAltResult>> { Err(what.into()) };
    engine.register_fn("sleep", move |_: i64| forbidden("there is no sleep: use `after`"));
    // Its order follows a hash that differs from process to process.
    let (list, no_list) = ("get_fn_metadata_list", "scripts cannot list functions");
    engine.register_fn(list, move || forbidden(no_list));
    engine.register_fn(list, move |_: &str| forbidden(no_list));
    engine.register_fn(list, move |_: &str, _: i64| forbidden(no_list));
    engine.register_fn("parse_json", move |_: &str| forbidden("scripts cannot parse JSON"));
    engine.disable_symbol("eval");

    // All are set, since some defaults differ between debug and release builds.
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_strict_variables(true)
        .set_max_call_levels(12)
        .set_max_expr_depths(48, 48)
        .set_max_string_size(8_192)
        .set_max_array_size(1_024)
        .set_max_map_size(256)
        .set_max_variables(256)
        .set_max_functions(1_024);
    // Rhai's own count starts anew in each callback of `map` or `sort`, so the session counts.
    engine.on_progress(|_| session::is_spent(1).then_some(Dynamic::UNIT));
    engine.on_print(session::print);
    engine.on_debug(|text, _, _| session::print(text));
    queries::register(&mut engine);
    actions::register(&mut engine);
    engine
});
