//! The names that some syntax binds and mentions.

use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Pattern, Stmt};

/// In the order in which they were met.
pub type Names<'a> = IndexSet<&'a str, FixedState>;

/// What one scope binds.
#[derive(Default)]
pub struct Bindings<'a> {
    pub bound: Names<'a>,
    pub globals: Names<'a>,
    nonlocals: Names<'a>,
    /// Whether the scopes within it count too.
    is_deep: bool,
}

impl<'a> Bindings<'a> {
    pub fn of(body: &'a [Stmt], value: Option<&'a Expr>) -> Self {
        let mut bindings = Self::default();
        bindings.visit_body(body);
        value.inspect(|value| bindings.visit_expr(value));
        bindings
    }

    pub fn locals(&self) -> impl Iterator<Item = &'a str> {
        let is_own = |name: &&str| !self.globals.contains(name) && !self.nonlocals.contains(name);
        self.bound.iter().copied().filter(is_own)
    }
}

/// The names in the target of an assignment.
pub fn bound_by(target: &Expr) -> Names<'_> {
    Bindings::of(&[], Some(target)).bound
}

/// The names that any scope of a module binds.
pub fn bound_anywhere(body: &[Stmt]) -> HashSet<&str> {
    let mut bindings = Bindings {
        is_deep: true,
        ..Bindings::default()
    };
    bindings.visit_body(body);
    bindings.bound.into_iter().collect()
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let names = |names: &'a [ast::Identifier]| names.iter().map(ast::Identifier::as_str);
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. })
            | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                self.bound.insert(name);
                if !self.is_deep {
                    return;
                }
            }
            Stmt::Global(global) => self.globals.extend(names(&global.names)),
            Stmt::Nonlocal(outer) => self.nonlocals.extend(names(&outer.names)),
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if !name.ctx.is_load() => _ = self.bound.insert(&name.id),
            Expr::Lambda(_) if !self.is_deep => {}
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        let target = self.is_deep.then_some(&clause.target);
        let parts = target.into_iter().chain([&clause.iter]).chain(&clause.ifs);
        parts.for_each(|part| self.visit_expr(part));
    }

    fn visit_parameter(&mut self, parameter: &'a ast::Parameter) {
        self.bound.insert(&parameter.name);
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        let name = alias.asname.as_ref().unwrap_or(&alias.name);
        self.bound.extend(name.split('.').next());
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(inner) = handler;
        self.bound.extend(inner.name.as_deref());
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        self.bound.extend(match pattern {
            Pattern::MatchAs(capture) => capture.name.as_deref(),
            Pattern::MatchStar(star) => star.name.as_deref(),
            Pattern::MatchMapping(mapping) => mapping.rest.as_deref(),
            _ => None,
        });
        visitor::walk_pattern(self, pattern);
    }
}

/// The names that some syntax uses, but does not bind in a scope of its own.
#[derive(Default)]
pub struct Mentions<'a> {
    pub names: Names<'a>,
    /// The names after a dot.
    pub attributes: Names<'a>,
}

impl<'a> Mentions<'a> {
    pub fn of_statement(statement: &'a Stmt) -> Self {
        let mut mentions = Self::default();
        mentions.visit_stmt(statement);
        mentions
    }

    pub fn of_expression(expression: &'a Expr) -> Self {
        let mut mentions = Self::default();
        mentions.visit_expr(expression);
        mentions
    }

    /// Adds what `walk` mentions, but for the names that are its `own`.
    fn scope(&mut self, own: Names, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::take(&mut self.names);
        walk(self);
        let inner = std::mem::replace(&mut self.names, outer);
        self.names
            .extend(inner.into_iter().filter(|name| !own.contains(name)));
    }

    fn function(
        &mut self,
        parameters: Option<&'a ast::Parameters>,
        body: &'a [Stmt],
        value: Option<&'a Expr>,
    ) {
        parameters.inspect(|parameters| self.visit_parameters(parameters));
        let parameters = parameters
            .into_iter()
            .flatten()
            .map(|parameter| parameter.name().as_str());
        self.scope(
            parameters
                .chain(Bindings::of(body, value).locals())
                .collect(),
            |this| {
                this.visit_body(body);
                value.inspect(|value| this.visit_expr(value));
            },
        );
    }
}

impl<'a> Visitor<'a> for Mentions<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let Stmt::FunctionDef(function) = statement else {
            return visitor::walk_stmt(self, statement);
        };
        (function.decorator_list.iter()).for_each(|decorator| self.visit_decorator(decorator));
        self.function(Some(&function.parameters), &function.body, None);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) => _ = self.names.insert(&name.id),
            Expr::Attribute(attribute) => {
                self.attributes.insert(&attribute.attr);
                self.visit_expr(&attribute.value);
            }
            Expr::Lambda(lambda) => {
                self.function(lambda.parameters.as_deref(), &[], Some(&lambda.body))
            }
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::Generator(ast::ExprGenerator { generators, .. }) => {
                self.visit_expr(&generators[0].iter);
                let own = generators
                    .iter()
                    .flat_map(|clause| bound_by(&clause.target));
                self.scope(own.collect(), |this| visitor::walk_expr(this, expression));
            }
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
