//! Compiles scripts. What Rhai compiles cannot leave its thread, and a zone moves between threads,
//! so a zone holds only [`Entry`]s, and each thread compiles what it meets.

use super::captures::CapturedCalls;
use super::engine::ENGINE;
use super::library::is_in_library;
use crate::content::{Content, Handled, Script};
use crate::hook_table::{Entry, HOOKS, Hook, Scripts};
use crate::ids::MapId;
use crate::sorted::VecMap;
use rhai::{AST, ASTNode, Expr, FnCallExpr, ImmutableString, Stmt};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// The body of a function that the server calls. It is run as a script of its own, since an error
/// from a limit loses its line whenever it leaves a function.
pub(super) struct Compiled {
    pub parameters: Vec<ImmutableString>,
    pub body: AST,
    /// Of the whole script.
    pub captured_calls: Rc<CapturedCalls>,
}

pub(super) type ByFunction = VecMap<String, Rc<Compiled>>;

thread_local! {
    static COMPILED: RefCell<Vec<(Weak<Script>, ByFunction)>> = const { RefCell::new(Vec::new()) };
}

/// Every zone of a world asks for the same scripts, and at a patch all ask at once. So the last
/// result is kept.
pub(crate) fn compile(content: &Content, map: &MapId) -> Scripts {
    static LAST: Mutex<(Vec<Script>, Vec<Arc<Entry>>)> = Mutex::new((Vec::new(), Vec::new()));
    let scripts = &content.scripting.scripts;
    if scripts.is_empty() {
        return Scripts::new(Vec::new());
    }
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.0 != *scripts {
        let mut all = Vec::new();
        let shared: Vec<_> = scripts.iter().cloned().map(Arc::new).collect();
        let library: Arc<[_]> =
            shared.iter().filter(|it| is_in_library(&it.path)).cloned().collect();
        for script in shared {
            let functions: Vec<_> = with_compiled(&script, |it| it.keys().cloned().collect());
            let entry = |function| {
                Arc::new(Entry { script: script.clone(), library: library.clone(), function })
            };
            all.extend(functions.into_iter().map(entry));
        }
        *last = (scripts.clone(), all);
    }
    // A service runs its own script alone, but what it gives away is made as anywhere else.
    let runs = |entry: &&Arc<Entry>| {
        content.services.get(map).is_none_or(|own| *own == entry.script.path)
            || entry.function == HOOKS[Hook::FormulaNewItem as usize].0
    };
    Scripts::new(last.1.iter().filter(runs).cloned().collect())
}

pub(super) fn compiled(entry: &Entry) -> Rc<Compiled> {
    with_compiled(&entry.script, |functions| functions[&entry.function].clone())
}

fn with_compiled<T>(script: &Arc<Script>, read: impl FnOnce(&ByFunction) -> T) -> T {
    COMPILED.with_borrow_mut(|known| {
        let index = known.iter().position(|(other, _)| other.as_ptr() == Arc::as_ptr(script));
        let index = index.unwrap_or_else(|| {
            known.retain(|(other, _)| other.strong_count() > 0);
            known.push((Arc::downgrade(script), entry_functions(&script.source)));
            known.len() - 1
        });
        read(&known[index].1)
    })
}

pub(super) fn call_in<'a>(node: &ASTNode<'a>) -> Option<&'a FnCallExpr> {
    match *node {
        ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _))
        | ASTNode::Stmt(Stmt::FnCall(call, _)) => Some(call),
        _ => None,
    }
}

/// Whether the script calls its function with this name, or names it for a later call.
pub(super) fn is_helper(script: &AST, name: &str) -> bool {
    !script.walk(&mut |path| {
        let names_it = |it: &Expr| matches!(it, Expr::StringConstant(text, _) if text == name);
        !path.last().and_then(call_in).is_some_and(|call| {
            call.name == name || call.name == "Fn" && call.args.iter().any(names_it)
        })
    })
}

/// Whether the server calls it. A script from before there were such hooks may have a helper that
/// is named like a `before_` or `formula_` one.
fn is_entry(script: &AST, name: &str, parameters: usize) -> bool {
    let is_hook = HOOKS.iter().any(|(hook, wanted)| *hook == name && wanted.len() == parameters);
    ["on_", "intent_", "test_"].iter().any(|prefix| name.starts_with(prefix))
        || Handled::by(name).is_some_and(|it| it.parameters().len() == parameters)
        || is_hook && !is_helper(script, name)
}

pub(super) fn entry_functions(source: &str) -> ByFunction {
    let script = ENGINE.with(|engine| engine.compile(source)).unwrap_or_default();
    let (mut functions, captured_calls) = (ByFunction::new(), Rc::new(CapturedCalls::of(&script)));
    for function in script.iter_fn_def().filter(|it| is_entry(&script, &it.name, it.params.len())) {
        let mut alone = script.clone();
        alone.retain_functions(|_, _, name, _| name == function.name);
        // The imports come first, and then the function's own.
        let mut statements = Vec::new();
        alone.walk(&mut |nodes| {
            if let [ASTNode::Stmt(statement)] = nodes {
                statements.push((*statement).clone());
            }
            true
        });
        let body = AST::new(statements, script.shared_lib().clone());
        let (parameters, captured_calls) = (function.params.to_vec(), captured_calls.clone());
        let compiled = Compiled { parameters, body, captured_calls };
        functions.insert(function.name.to_string(), Rc::new(compiled));
    }
    functions
}
