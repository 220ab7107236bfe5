//! A result that only grows. A game in which it is past some value need not be followed further, so
//! the chance of staying below is known even if the states are endless.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, Operator, Stmt};
use ruff_text_size::TextRange;

use super::Sources;
use super::names::{Bindings, Mentions};

/// Checks that a variable is only ever increased by a written number, and is all that is returned.
struct Growth<'a> {
    variable: &'a str,
    holds: bool,
}

impl<'a> Visitor<'a> for Growth<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let is_it = |expression: &Expr| {
            expression
                .as_name_expr()
                .is_some_and(|name| name.id == self.variable)
        };
        match statement {
            Stmt::AugAssign(update) if is_it(&update.target) => {
                self.holds &= update.op == Operator::Add && update.value.is_number_literal_expr();
            }
            Stmt::Return(end) => self.holds &= end.value.as_deref().is_some_and(is_it),
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) | Stmt::Try(_) | Stmt::Match(_) => {
                self.holds = false
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) => self.holds &= name.ctx.is_load() || name.id != self.variable,
            Expr::Yield(_) | Expr::YieldFrom(_) => self.holds = false,
            _ => walk_expr(self, expression),
        }
    }
}

/// The function that is called and its variable, if the result is such a variable.
pub fn growing_result(sources: &Sources) -> Option<(TextRange, &str)> {
    let name = sources
        .expression()
        .as_call_expr()?
        .func
        .as_name_expr()?
        .id
        .as_str();
    let body = sources.script.body();
    let mut functions = body.iter().filter_map(Stmt::as_function_def_stmt);
    let function = functions.rfind(|function| function.name.as_str() == name)?;
    let variable = function
        .body
        .last()?
        .as_return_stmt()?
        .value
        .as_ref()?
        .as_name_expr()?
        .id
        .as_str();
    let mut growth = Growth {
        variable,
        holds: function.decorator_list.is_empty(),
    };
    // Before the first statement that is no plain assignment, it may be set to anything.
    let first = function
        .body
        .iter()
        .take_while(|statement| matches!(statement, Stmt::Assign(_) | Stmt::Expr(_)))
        .count();
    growth.visit_body(&function.body[first..]);
    let is_local = Bindings::of(&function.body, None)
        .locals()
        .any(|local| local == variable);
    let definitions = body
        .iter()
        .filter(|statement| matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_)));
    let is_called_within = definitions
        .into_iter()
        .any(|other| Mentions::of_statement(other).names.contains(name));
    let is_called_twice = sources.call.text.matches(name).count() > 1;
    (growth.holds && is_local && !is_called_within && !is_called_twice)
        .then_some((function.range, variable))
}
