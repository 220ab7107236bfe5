//! Where each name lives: in a register, in a cell that functions share, or among the globals.

use foldhash::HashMap;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Expr, Stmt};

use super::{Compiler, Op, Operand, Register, UNBOUND};
use crate::source::names;
use crate::value::{Kind, Value};

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Local(Register),
    /// The register holds its cell.
    Shared(Register),
    Global,
}

/// The variables of a function, a comprehension or a class's body.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub variables: HashMap<&'a str, Variable>,
    /// The name of the class whose body it is.
    pub class: Option<&'a str>,
}

/// Finds the names of a function that need care.
struct Survey<'c, 'a>(&'c mut Compiler<'a>);

impl<'a> Visitor<'a> for Survey<'_, 'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_)) {
            let mentioned = names::Mentions::of_statement(statement).names;
            self.0.function().shared.extend(mentioned);
        }
        // `super()` finds the class by its name.
        if let Stmt::ClassDef(class) = statement {
            self.0.function().shared.insert(&class.name);
        }
        walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Call(call) if let Some((_, inner)) = self.0.consumed_at_once(call) => {
                let loops = inner.generators.iter();
                loops.for_each(|clause| self.visit_comprehension(clause));
                let keywords = call.arguments.keywords.iter();
                keywords.for_each(|keyword| self.visit_keyword(keyword));
                return self.visit_expr(&inner.elt);
            }
            Expr::Lambda(_) | Expr::Generator(_) => {
                let mentioned = names::Mentions::of_expression(expression).names;
                self.0.function().shared.extend(mentioned);
            }
            Expr::Named(named) if let Expr::Name(name) = &*named.target => {
                self.0.function().unsteady.insert(&name.id);
            }
            _ => {}
        }
        walk_expr(self, expression);
    }
}

impl<'a> Compiler<'a> {
    /// Looks over what the function in hand consists of, before any of it is compiled.
    pub(super) fn survey(&mut self, body: &'a [Stmt], value: Option<&'a Expr>) {
        let mut survey = Survey(self);
        survey.visit_body(body);
        value.inspect(|value| survey.visit_expr(value));
    }

    /// Adds a variable to the innermost scope. A parameter has its `register` already.
    pub(super) fn declare(&mut self, name: &'a str, register: Option<Register>) {
        let id = self.pool.name(name);
        let function = self.function();
        let value = register.map_or(UNBOUND, Operand::Register);
        let register = register.unwrap_or_else(|| function.register(Some(id)));
        let scope = function.scopes.last_mut().expect("one is open");
        if function.shared.contains(name) && scope.class.is_none() {
            scope.variables.insert(name, Variable::Shared(register));
            self.emit(Op::Build(Kind::Cell), &[value], Some(register));
        } else {
            scope.variables.insert(name, Variable::Local(register));
            function
                .assigned
                .extend((value != UNBOUND).then_some(register));
        }
    }

    fn resolve(&mut self, name: &'a str) -> Variable {
        self.resolve_in(self.functions.len() - 1, name)
    }

    fn resolve_in(&mut self, level: usize, name: &'a str) -> Variable {
        let is_in_hand = level + 1 == self.functions.len();
        let function = &self.functions[level];
        let scopes = function.scopes.iter().rev();
        let mut scopes = scopes.filter(|scope| is_in_hand || scope.class.is_none());
        if let Some(&variable) = scopes.find_map(|scope| scope.variables.get(name)) {
            return variable;
        }
        if let Some(index) = function.captured.iter().position(|known| known.0 == name) {
            return Variable::Shared(function.code.captures[index]);
        }
        let outer = level.checked_sub(1);
        let Some(Variable::Shared(outer)) = outer.map(|outer| self.resolve_in(outer, name)) else {
            return Variable::Global;
        };
        let function = &mut self.functions[level];
        let register = function.register(Some(self.pool.name(name)));
        function.captured.push((name, outer));
        function.code.captures.push(register);
        Variable::Shared(register)
    }

    fn global_cell(&mut self, name: &str) -> Operand {
        let cell = self.program.global(self.module, name, self.heap);
        Operand::Constant(Value::Object(cell))
    }

    pub(super) fn load_global(&mut self, name: &str) -> Operand {
        let cell = self.global_cell(name);
        let name = self.pool.name(name);
        self.compute(Op::Load(name), &[cell])
    }

    pub(super) fn load(&mut self, name: &'a str) -> Operand {
        let id = self.pool.name(name);
        let register = match self.resolve(name) {
            Variable::Global => return self.load_global(name),
            Variable::Shared(cell) => {
                return self.compute(Op::Load(id), &[Operand::Register(cell)]);
            }
            Variable::Local(register) => register,
        };
        let value = Operand::Register(register);
        let function = self.function();
        if !function.assigned.contains(&register) {
            // In `SIDES = SIDES`, a class's body reads the global.
            let scope = function.scopes.last();
            if scope
                .is_some_and(|scope| scope.class.is_some() && scope.variables.contains_key(name))
            {
                let cell = self.global_cell(name);
                return self.builtin("_bound_or_global", &[value, cell]);
            }
            function.assigned.push(register);
            self.emit(Op::Check(id), &[value], None);
        }
        match self.function().unsteady.contains(name) {
            true => self.compute(Op::Move, &[value]),
            false => value,
        }
    }

    pub(super) fn store(&mut self, name: &'a str, value: Operand) {
        let cell = match self.resolve(name) {
            Variable::Global => self.global_cell(name),
            Variable::Shared(cell) => Operand::Register(cell),
            Variable::Local(register) => {
                self.function().assigned.push(register);
                return self.copy(value, register);
            }
        };
        self.emit(Op::Store, &[cell, value], None);
    }

    /// The same for a value that nothing else reads. Its instruction then writes the variable.
    pub(super) fn store_last(&mut self, name: &'a str, value: Operand) {
        if let (Variable::Local(register), Operand::Register(temporary)) =
            (self.resolve(name), value)
            && let function = self.function()
            && function.code.variables[temporary as usize].is_none()
            && !(function.labels).contains(&(function.code.instructions.len() as u32))
            && let Some(last) = function.code.instructions.last_mut()
            && last.result == Some(temporary)
        {
            last.result = Some(register);
            function.assigned.push(register);
        } else {
            self.store(name, value);
        }
    }

    pub(super) fn delete(&mut self, name: &'a str) {
        self.store(name, UNBOUND);
        if let Variable::Local(register) = self.resolve(name) {
            // Others count the entries, so none is taken out.
            let assigned = self.function().assigned.iter_mut();
            let stale = assigned.filter(|known| **known == register);
            stale.for_each(|known| *known = Register::MAX);
        }
    }
}
