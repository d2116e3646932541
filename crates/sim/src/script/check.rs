//! Reads a script without running it: what makes it unusable, and all that it names.

use super::compile::{call_in, is_helper};
use super::engine::{ENGINE, functions_of};
use super::signatures::{forms, usage};
use crate::content::Handled;
use crate::hook_table::HOOKS;
use crate::mechanics::damage::HIT_MEMBERS;
use crate::mechanics::vetoes::ACTION_MEMBERS;
use crate::sorted::sort_by;
use crate::sorted::{VecMap, VecSet};
use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, Stmt};

/// The kinds of id that scripts name, as parameters are called. A `template` is of any kind.
const ID_KINDS: [&str; 17] = [
    "item",
    "creature",
    "effect",
    "quest",
    "zone",
    "region",
    "skill",
    "stat",
    "object",
    "tile",
    "container",
    "panel",
    "event",
    "template",
    "message",
    "receiver",
    "webhook",
];
/// Of the maps that hooks are handed: a parameter, a member, and the kind of id that it is.
const ID_MEMBERS: [(&str, &str, &str); 5] = [
    ("action", "type", "action type"),
    ("action", "name", "intent"),
    ("action", "skill", "skill"),
    ("action", "item", "item"),
    ("hit", "skill", "skill"),
];
/// Version 0.1 refused a world in which one of these names an id that does not exist.
const STRICT_FUNCTIONS: [&str; 10] = [
    "give",
    "take",
    "count",
    "has_room",
    "drop_loot",
    "spawn_creature",
    "apply_effect",
    "has_effect",
    "start_quest",
    "quest_status",
];
/// Rhai's parser handles them, so no package lists them.
const KEYWORD_FUNCTIONS: [&str; 8] =
    ["print", "debug", "type_of", "Fn", "call", "is_shared", "is_def_var", "is_def_fn"];
/// Of the maps that the server passes, besides a hit's and an action's.
const OTHER_MEMBERS: [&str; 6] = ["victim", "player", "power", "armour", "crit_percent", "speed"];

#[derive(Debug, PartialEq)]
pub struct ScriptProblem {
    pub line: usize,
    pub cause: String,
    pub help: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedId {
    pub line: usize,
    /// Such as `item`.
    pub kind: &'static str,
    pub id: String,
    /// Whether it is an error, and no mere warning, if there is none.
    pub is_strict: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedCall {
    pub line: usize,
    /// Of `module::name`, or empty.
    pub module: String,
    pub name: String,
    /// Without what stands before a method's dot.
    pub arguments: usize,
    pub is_method: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct ScriptOutline {
    /// Each with its line and its number of parameters.
    pub functions: Vec<(usize, String, usize)>,
    /// Each with its line, and the name that it gets.
    pub imports: Vec<(usize, String, String)>,
    pub ids: VecSet<NamedId>,
    pub calls: VecSet<NamedCall>,
    /// Those that it reads, with their lines.
    pub properties: VecSet<(usize, String)>,
    /// Whatever it could have put into a map: keys, assigned properties and texts.
    pub members: VecSet<String>,
    pub warnings: Vec<ScriptProblem>,
}

/// What every script can use.
#[derive(Default)]
pub struct BuiltIns {
    /// With their numbers of parameters. None is listed for one that takes any.
    pub functions: VecMap<String, VecSet<usize>>,
    pub properties: VecSet<String>,
}

impl BuiltIns {
    pub fn of_scripts() -> Self {
        let mut built_ins = Self::default();
        for (name, parameters) in ENGINE.with(functions_of) {
            match name.strip_prefix("get$") {
                Some(property) => _ = built_ins.properties.insert(property.into()),
                None => _ = built_ins.functions.entry(name).or_default().insert(parameters),
            }
        }
        built_ins.functions.extend(KEYWORD_FUNCTIONS.map(|name| (name.into(), VecSet::new())));
        let members = [&HIT_MEMBERS[..], &ACTION_MEMBERS, &OTHER_MEMBERS].concat();
        built_ins.properties.extend(members.into_iter().map(String::from));
        built_ins
    }

    /// How to call one of the world's functions.
    pub fn usage(function: &str) -> Option<String> {
        usage(function)
    }
}

fn problem(line: usize, cause: impl ToString, help: impl ToString) -> ScriptProblem {
    ScriptProblem { line, cause: cause.to_string(), help: help.to_string() }
}

fn line(at: Position) -> usize {
    at.line().unwrap_or(1)
}

pub fn check_script(source: &str) -> Result<ScriptOutline, ScriptProblem> {
    let ast = ENGINE.with(|engine| engine.compile(source)).map_err(|error| {
        problem(line(error.position()), error.err_type(), "see docs/scripting.md for the language")
    })?;
    if let Some(statement) =
        ast.statements().iter().find(|it| !matches!(it, Stmt::Noop(_) | Stmt::Import(..)))
    {
        let help = "move it into a function; keep what must last with `set`";
        return Err(problem(
            line(statement.position()),
            "a script holds only functions and imports",
            help,
        ));
    }
    let functions = ast
        .iter_fn_def()
        .map(|it| (line(it.body.start_position()), it.name.to_string(), it.params.len()));
    let mut outline = ScriptOutline { functions: functions.collect(), ..ScriptOutline::default() };
    sort_by(&mut outline.functions, Ord::cmp);
    for (line, name, parameters) in &outline.functions {
        outline.warnings.extend(check_function(&ast, *line, name, *parameters)?);
    }
    let (id_variables, mut misplaced_import) = (id_variables(&ast), None);
    ast.walk(&mut |path| {
        if let [_, .., ASTNode::Stmt(Stmt::Import(_, at))] = path {
            misplaced_import = Some(*at);
        }
        outline.note(path, &id_variables);
        true
    });
    let top_imports = ast.statements().iter().filter(|it| matches!(it, Stmt::Import(..))).count();
    match outline.imports.get(top_imports).map(|it| it.0).or(misplaced_import.map(line)) {
        Some(line) => Err(problem(
            line,
            "an import stands at the top of a script",
            "write `import \"lib/NAME\" as NAME;` there",
        )),
        None => Ok(outline),
    }
}

/// An error, or perhaps a warning.
fn check_function(
    ast: &AST,
    line: usize,
    name: &str,
    count: usize,
) -> Result<Option<ScriptProblem>, ScriptProblem> {
    let hooks = || HOOKS.iter().map(|(hook, _)| *hook);
    let bare = |name: &str| name.to_lowercase().replace('_', "");
    let no_hook = |help: String| problem(line, format!("`{name}` is no hook"), help);
    let parameters = match HOOKS.iter().find(|(hook, _)| *hook == name) {
        Some((_, parameters)) => *parameters,
        None if name.starts_with("intent_") => Handled::Intent.parameters(),
        None if name.starts_with("on_") => {
            let listed: Vec<_> = hooks().filter(|it| it.starts_with("on_")).collect();
            return Err(no_hook(format!("the hooks are {}", listed.join(", "))));
        }
        None if is_helper(ast, name) => return Ok(None),
        None if let Some(handled) = Handled::by(name) => handled.parameters(),
        None => {
            let prefix = ["before_", "formula_"].into_iter().find(|it| name.starts_with(it));
            let alike = prefix
                .map(|prefix| hooks().filter(|it| it.starts_with(prefix)).collect::<Vec<_>>());
            let meant = hooks()
                .find(|hook| strsim::osa_distance(&bare(hook), &bare(name)) <= 1)
                .map(|it| format!("did you mean `{it}`?"));
            return Ok(meant
                .or(alike.map(|it| format!("there are {}", it.join(", "))))
                .map(no_hook));
        }
    };
    let is_strict = name.starts_with("on_") || name.starts_with("intent_");
    if count != parameters.len() {
        let wrong = problem(
            line,
            format!("`{name}` has {count} parameters"),
            format!("write `fn {name}({})`", parameters.join(", ")),
        );
        return if is_strict { Err(wrong) } else { Ok(Some(wrong)) };
    }
    let cause = format!("the server does not call `{name}`, since this script does");
    Ok((!is_strict && is_helper(ast, name)).then(|| {
        problem(line, cause, "rename it if it is a helper, or else move what is shared into one")
    }))
}

fn id_kind(parameter: &str) -> Option<&'static str> {
    ID_KINDS.into_iter().find(|kind| *kind == parameter)
}

/// The kinds of id that the script's hooks get, by `parameter` or `parameter.member`. The
/// `template` of a map that the script has made itself is none.
type IdVariables = VecMap<String, Option<&'static str>>;

fn id_variables(ast: &AST) -> IdVariables {
    let mut variables = IdVariables::new();
    for function in ast.iter_fn_def() {
        let meanings =
            HOOKS.iter().filter(|(hook, _)| *hook == function.name).flat_map(|(_, it)| *it);
        for (name, meaning) in function.params.iter().zip(meanings) {
            variables.extend(id_kind(meaning).map(|kind| (name.to_string(), Some(kind))));
            let members = ID_MEMBERS.iter().filter(|(parameter, ..)| parameter == meaning);
            variables
                .extend(members.map(|(_, member, kind)| (format!("{name}.{member}"), Some(*kind))));
        }
    }
    ast.walk(&mut |path| {
        if let [.., ASTNode::Stmt(Stmt::Var(variable, ..))] = path
            && let (name, Expr::Map(..), _) = &**variable
        {
            variables.insert(format!("{}.template", name.name), None);
        }
        true
    });
    variables
}

/// `a` or `a.b`.
fn variable_path(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Variable(variable, ..) => Some(variable.1.to_string()),
        Expr::Property(property, _) => Some(property.2.to_string()),
        Expr::Dot(link, ..) => {
            Some(format!("{}.{}", variable_path(&link.lhs)?, variable_path(&link.rhs)?))
        }
        _ => None,
    }
}

fn last_link(expression: &Expr) -> &Expr {
    match expression {
        Expr::Dot(link, ..) => last_link(&link.rhs),
        other => other,
    }
}

impl ScriptOutline {
    fn note(&mut self, path: &[ASTNode<'_>], id_variables: &IdVariables) {
        match path.last() {
            Some(ASTNode::Stmt(Stmt::Import(import, at))) => {
                let name =
                    if let Expr::StringConstant(name, _) = &import.0 { name.as_str() } else { "" };
                self.imports.push((line(*at), name.into(), import.1.name.to_string()));
            }
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                if let Expr::Property(property, _) = last_link(&assignment.1.lhs) {
                    self.members.insert(property.2.to_string());
                }
            }
            Some(ASTNode::Expr(Expr::Property(property, at))) => {
                _ = self.properties.insert((line(*at), property.2.to_string()))
            }
            Some(ASTNode::Expr(Expr::Map(map, _))) => {
                self.members.extend(map.0.iter().map(|(key, _)| key.name.to_string()))
            }
            Some(ASTNode::Expr(Expr::StringConstant(text, _))) => {
                _ = self.members.insert(text.to_string())
            }
            _ => {}
        }
        let Some((node, call)) = path.last().and_then(|node| Some((node, call_in(node)?))) else {
            return;
        };
        if call.name == "==" || call.name == "!=" {
            self.note_comparison(call, id_variables);
        } else if call.op_token.is_none()
// Rhai itself writes this one, for a closure that uses a variable.
&& call.name != "curry"
            && call.name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        {
            let is_method = matches!(node, ASTNode::Expr(Expr::MethodCall(..)));
            self.note_call(call, is_method, line(node.position()));
        }
    }

    fn note_id(&mut self, kind: Option<&'static str>, literal: &Expr, is_strict: bool) {
        if let (Some(kind), Expr::StringConstant(id, at)) = (kind, literal) {
            self.ids.insert(NamedId { line: line(*at), kind, id: id.to_string(), is_strict });
        }
    }

    fn note_comparison(&mut self, call: &FnCallExpr, id_variables: &IdVariables) {
        let kind = |side: &Expr| match last_link(side) {
            _ if let Some(known) = variable_path(side).and_then(|it| id_variables.get(&it)) => {
                *known
            }
            Expr::Property(property, _) if property.2 == "template" => Some("template"),
            Expr::FnCall(call, _) if call.name == "zone" || call.name == "tile" => {
                id_kind(&call.name)
            }
            _ => None,
        };
        if let [one, other] = &call.args[..] {
            self.note_id(kind(one), other, false);
            self.note_id(kind(other), one, false);
        }
    }

    fn note_call(&mut self, call: &FnCallExpr, is_method: bool, line: usize) {
        let module = if call.namespace.is_empty() { "" } else { call.namespace.root() };
        let (name, arguments) = (call.name.to_string(), call.args.len());
        if module.is_empty() && self.functions.iter().all(|(_, own, _)| *own != name) {
            let skipped = usize::from(is_method);
            for parameters in forms(&name).filter(|it| it.len() == arguments + skipped) {
                for (parameter, argument) in parameters[skipped..].iter().zip(&call.args) {
                    if let ("filter", Expr::Map(filter, _)) = (*parameter, argument) {
                        let templates = filter.0.iter().filter(|(key, _)| key.name == "template");
                        templates.for_each(|(_, id)| self.note_id(Some("template"), id, false));
                    }
                    let is_strict = STRICT_FUNCTIONS.contains(&name.as_str());
                    self.note_id(id_kind(parameter), argument, is_strict);
                }
            }
        }
        self.calls.insert(NamedCall { line, module: module.into(), name, arguments, is_method });
    }
}
