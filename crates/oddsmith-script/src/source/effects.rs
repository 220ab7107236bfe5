//! What running some statements may do by themselves, as far as names tell.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::names::{Mentions, Names, bound_by};

#[derive(Clone, Default)]
pub struct Effects<'a> {
    /// The functions, classes and methods that it may call.
    pub calls: Names<'a>,
    pub binds: Names<'a>,
    /// The names whose objects it may change.
    pub changes: Names<'a>,
    /// Each name that it hands to a function or method, with that one's name.
    pub hands: Vec<(&'a str, &'a str)>,
    /// Each name that it binds, with one whose object that may share.
    pub aliases: Vec<(&'a str, &'a str)>,
    pub has_loop: bool,
}

/// The name that `grid` is to `grid[0].cells`.
pub fn root(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(ast::ExprAttribute { value, .. })
        | Expr::Subscript(ast::ExprSubscript { value, .. })
        | Expr::Starred(ast::ExprStarred { value, .. }) => root(value),
        _ => None,
    }
}

/// The last name in `module.function`.
pub fn callee(call: &ast::ExprCall) -> Option<&str> {
    match &*call.func {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(method) => Some(&method.attr),
        _ => None,
    }
}

impl<'a> Effects<'a> {
    fn alias(&mut self, target: &'a Expr, value: &'a Expr) {
        let sources = Mentions::of_expression(value).names;
        for name in bound_by(target).into_iter().chain(root(target)) {
            self.aliases
                .extend(sources.iter().map(|&source| (name, source)));
        }
    }
}

impl<'a> Visitor<'a> for Effects<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                (function.decorator_list.iter())
                    .for_each(|decorator| self.visit_decorator(decorator));
                return self.visit_parameters(&function.parameters);
            }
            Stmt::Assign(assignment) => {
                (assignment.targets.iter())
                    .for_each(|target| self.alias(target, &assignment.value));
            }
            Stmt::AnnAssign(ast::StmtAnnAssign {
                target,
                value: Some(value),
                ..
            }) => self.alias(target, value),
            Stmt::AugAssign(update) => self.changes.extend(root(&update.target)),
            Stmt::For(repeat) => self.alias(&repeat.target, &repeat.iter),
            _ => {}
        }
        self.has_loop |= matches!(statement, Stmt::For(_) | Stmt::While(_));
        walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Attribute(ast::ExprAttribute { ctx, .. })
            | Expr::Subscript(ast::ExprSubscript { ctx, .. })
                if !ctx.is_load() =>
            {
                self.changes.extend(root(expression));
            }
            Expr::Call(call) if let Some(callee) = callee(call) => {
                self.calls.insert(callee);
                let owner = call.func.as_attribute_expr().map(|method| &*method.value);
                let named = call.arguments.keywords.iter().map(|keyword| &keyword.value);
                let given = owner.into_iter().chain(&call.arguments.args).chain(named);
                self.hands
                    .extend(given.filter_map(root).map(|name| (name, callee)));
            }
            _ => {}
        }
        walk_expr(self, expression);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
