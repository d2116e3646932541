//! A function of a script that the server calls.

use super::engine::ENGINE;
use super::session::Answer;
use super::value::Value;
use rhai::{AST, ASTNode, Dynamic, ImmutableString, Scope};

/// Its body is run as a script of its own, since an error from a limit loses its line whenever it
/// leaves a function.
pub(super) struct Entry {
    pub path: String,
    pub function: String,
    parameters: Vec<ImmutableString>,
    body: AST,
}

impl Entry {
    /// The hooks and the intents' functions of one script.
    pub(super) fn all(path: &str, script: &AST) -> impl Iterator<Item = Self> {
        let is_entry = |name: &str| name.starts_with("on_") || name.starts_with("intent_");
        script.iter_fn_def().filter(move |it| is_entry(&it.name)).map(move |function| {
            let mut alone = script.clone();
            alone.retain_functions(|_, _, name, _| name == function.name);
            let mut statements = Vec::new();
            alone.walk(&mut |nodes| {
                if let [ASTNode::Stmt(statement)] = nodes {
                    statements.push((*statement).clone());
                }
                true
            });
            Self {
                path: path.into(),
                function: function.name.to_string(),
                parameters: function.params.to_vec(),
                body: AST::new(statements, script.shared_lib().clone()),
            }
        })
    }

    pub(super) fn call(&self, arguments: &[Value]) -> Answer<Dynamic> {
        let mut scope = Scope::new();
        for (name, value) in self.parameters.iter().zip(arguments) {
            scope.push_dynamic(name.clone(), value.to_script());
        }
        ENGINE.eval_ast_with_scope(&mut scope, &self.body)
    }
}
