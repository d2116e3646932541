//! A script's error, in plain words and with the calls that led to it.

use super::captures::WORKAROUND;
use super::compile::Compiled;
use super::signatures::usage;
use rhai::EvalAltResult;

pub(super) struct Failure {
    /// Where it happened: the script that was called, or one that it imports.
    pub path: String,
    pub line: Option<usize>,
    pub cause: String,
    /// The innermost first.
    calls: Vec<String>,
}

impl Failure {
    pub(super) fn new(path: &str, line: Option<usize>, cause: String) -> Self {
        Self { path: path.into(), line, cause, calls: Vec::new() }
    }

    /// Of the function with this name, in the file at `path`.
    pub(super) fn of(
        mut error: EvalAltResult,
        script: &Compiled,
        path: &str,
        function: &str,
    ) -> Self {
        let line = error.take_position().line();
        match error {
            EvalAltResult::ErrorInFunctionCall(name, source, inner, _) => {
                let mut failure =
                    Self::of(*inner, script, if source.is_empty() { path } else { &source }, &name);
                if failure.line.is_none() {
                    (failure.path, failure.line) = (path.into(), line);
                } else if let Some(line) = line {
                    // A closure's name is a hash.
                    let name = if name.contains('$') { "a closure" } else { &name };
                    failure.calls.push(format!("in {name}, called at {path}:{line}"));
                }
                failure
            }
            EvalAltResult::ErrorDataRace(complaint, _) => {
                let definition = script.body.iter_fn_def().find(|it| it.name == function);
                let first_line = definition.and_then(|it| it.body.start_position().line());
                let found = script.captured_calls.line(&complaint, first_line.unwrap_or(0));
                Self::new(path, line.or(found), WORKAROUND.into())
            }
            other => Self::new(path, line, explain(other)),
        }
    }

    /// Such as `scripts/a.rhai:4`.
    pub(super) fn place(&self) -> String {
        self.line.map_or_else(|| self.path.clone(), |line| format!("{}:{line}", self.path))
    }

    pub(super) fn cause_and_calls(&self) -> String {
        let Self { cause, calls, .. } = self;
        if calls.is_empty() { cause.clone() } else { format!("{cause} ({})", calls.join("; ")) }
    }
}

fn in_words(type_name: &str) -> &str {
    match type_name {
        "()" => "nothing",
        "i64" => "a whole number",
        "decimal" => "a fraction",
        "bool" => "true or false",
        "array" => "a list",
        "map" => "a map",
        "Entity" => "an entity",
        "Item" => "an item",
        "Container" => "a container",
        "Table" => "a table",
        "Fn" => "a function",
        text if text == "string" || text.contains("str") => "text",
        other => other,
    }
}

fn explain(error: EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
        EvalAltResult::ErrorFunctionNotFound(signature, _) => not_found(&signature),
        EvalAltResult::ErrorMismatchDataType(wanted, given, _) => {
            format!("{} is needed here, and this is {}", in_words(&wanted), in_words(&given))
        }
        EvalAltResult::ErrorDotExpr(complaint, _) => {
            let quoted: Vec<_> = complaint.split('\'').skip(1).step_by(2).collect();
            match quoted[..] {
                [property, owner, ..] if complaint.contains("setter") => {
                    format!(
                        "`{property}` of {} cannot be assigned: use `set`, or a function such as `heal`",
                        in_words(owner)
                    )
                }
                [property, owner] => format!("{} has no property `{property}`", in_words(owner)),
                _ => complaint,
            }
        }
        other => other.to_string(),
    }
}

/// From Rhai's `give (Entity, i64)`.
fn not_found(signature: &str) -> String {
    let (name, types) = signature.split_once(" (").unwrap_or((signature, ")"));
    let types: Vec<_> = types
        .strip_suffix(')')
        .unwrap_or(types)
        .split(", ")
        .filter(|it| !it.is_empty())
        .map(in_words)
        .collect();
    let help = match usage(name) {
        Some(usage) if types.contains(&"a fraction") => {
            format!("{usage}. `.to_int()` makes a whole number of a fraction")
        }
        Some(usage) => usage,
        None if types.contains(&"nothing") => {
            "is a variable not set? `get(owner, name, 0)` gives a default".into()
        }
        None if name.starts_with(char::is_alphabetic) => {
            "there is no such function, or it takes something else".into()
        }
        None => "the two do not go together".into(),
    };
    format!("`{name}` cannot take ({}): {help}", types.join(", "))
}
