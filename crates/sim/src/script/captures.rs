//! Rhai locks a variable that a closure has captured while one of its methods runs. A closure that
//! is passed to that method fails, and Rhai does not say where. This finds the line.

use crate::sorted::VecSet;
use crate::sorted::sort_by;
use rhai::{AST, ASTNode, Expr, ImmutableString, Stmt};

pub(super) const WORKAROUND: &str = "a closure uses a variable while a method of that variable \
    runs. Call the method on a copy, as in `let keys = o.keys(); keys.map(|k| o[k])`";

/// The line and the name of each method that is called on a captured variable, in order.
pub(super) struct CapturedCalls(Vec<(usize, ImmutableString)>);

impl CapturedCalls {
    pub(super) fn of(script: &AST) -> Self {
        let (mut captured, mut calls) = (VecSet::new(), Vec::new());
        script.walk(&mut |path| {
            match path {
                [.., ASTNode::Stmt(Stmt::Share(variables))] => {
                    captured.extend(variables.iter().map(|(variable, _)| variable.name.clone()));
                }
                [outer @ .., ASTNode::Expr(Expr::MethodCall(call, at))] => {
                    let found = at.line().zip(chain_start(outer));
                    calls.extend(found.map(|(line, variable)| (line, call.name.clone(), variable)));
                }
                _ => {}
            }
            true
        });
        calls.retain(|(.., variable)| captured.contains(variable));
        sort_by(&mut calls, Ord::cmp);
        Self(calls.into_iter().map(|(line, method, _)| (line, method)).collect())
    }

    /// `complaint` is Rhai's, which quotes the method. The failed function begins at `first_line`.
    pub(super) fn line(&self, complaint: &str, first_line: usize) -> Option<usize> {
        let mut later = self.0.iter().filter(|(line, _)| *line >= first_line);
        later.find(|(_, method)| complaint.contains(&format!("'{method}'"))).map(|(line, _)| *line)
    }
}

/// The `o` of `o.a[1].b()`, from the nodes around `b()`.
fn chain_start(outer: &[ASTNode<'_>]) -> Option<ImmutableString> {
    let links = outer.iter().rev().map_while(|node| match node {
        ASTNode::Expr(Expr::Dot(link, ..) | Expr::Index(link, ..)) => Some(link),
        _ => None,
    });
    match &links.last()?.lhs {
        Expr::Variable(variable, ..) => Some(variable.1.clone()),
        _ => None,
    }
}
