//! Simple statements, and the way to the others.

use oddsmith::Result;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};

use super::{Ceiling, Compiler, Op, Operand, int};
use crate::source::SCRIPT;
use crate::value::Value;

impl<'a> Compiler<'a> {
    pub(super) fn body(&mut self, body: &'a [Stmt]) -> Result<()> {
        body.iter().try_for_each(|inner| self.statement(inner))
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) -> Result<()> {
        self.at(statement, |this| this.execute(statement))
    }

    fn execute(&mut self, statement: &'a Stmt) -> Result<()> {
        match statement {
            Stmt::Expr(line) => match &*line.value {
                Expr::YieldFrom(many) => self.yield_from(&many.value)?,
                value => _ = self.expression(value)?,
            },
            Stmt::Assign(assignment) => self.assignment(&assignment.targets, &assignment.value)?,
            Stmt::AnnAssign(assignment) => {
                if let Some(value) = &assignment.value {
                    self.assignment(std::slice::from_ref(&assignment.target), value)?;
                }
            }
            Stmt::AugAssign(update) => self.update(update)?,
            Stmt::Delete(deletion) => {
                let mut targets = deletion.targets.iter();
                targets.try_for_each(|target| self.deletion(target))?
            }
            Stmt::If(choice) => self.if_statement(choice)?,
            Stmt::While(repeat) => self.while_loop(repeat)?,
            Stmt::For(repeat) => self.for_loop(repeat)?,
            Stmt::Break(_) => self.leave_loop(true)?,
            Stmt::Continue(_) => self.leave_loop(false)?,
            Stmt::Return(_) if self.functions.len() == 1 => {
                return Err(self.error("`return` stands outside a function"));
            }
            Stmt::Return(end) => self.return_value(end.value.as_deref())?,
            Stmt::Try(attempt) if attempt.is_star => _ = self.unsupported("`except*`"),
            Stmt::Try(attempt) => self.try_statement(attempt)?,
            Stmt::Raise(raise) => self.raise(raise.exc.as_deref())?,
            Stmt::Assert(assertion) => self.assertion(assertion)?,
            Stmt::Match(choice) => self.match_statement(choice)?,
            Stmt::FunctionDef(function) => self.function_definition(function)?,
            Stmt::ClassDef(class) => self.class_definition(class)?,
            Stmt::Import(import) => import.names.iter().for_each(|name| self.import(name)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::With(_) => _ = self.unsupported("`with`"),
            Stmt::IpyEscapeCommand(_) => _ = self.unsupported("a notebook's command"),
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::TypeAlias(_) => {}
        }
        Ok(())
    }

    fn assignment(&mut self, targets: &'a [Expr], value: &'a Expr) -> Result<()> {
        // `a, b = b, a` needs no tuple.
        if let ([Expr::Tuple(targets)], Expr::Tuple(values)) = (targets, value)
            && targets.len() == values.len()
            && !targets.iter().chain(values).any(Expr::is_starred_expr)
        {
            let mut copies = Vec::new();
            for value in values {
                let value = self.expression(value)?;
                copies.push(self.compute(Op::Move, &[value]));
            }
            let mut pairs = targets.iter().zip(copies);
            return pairs.try_for_each(|(target, value)| self.assign(target, value));
        }
        let value = self.expression(value)?;
        if let [target] = targets {
            return self.assign_last(target, value);
        }
        let value = self.compute(Op::Move, &[value]);
        (targets.iter()).try_for_each(|target| self.assign(target, value))
    }

    /// Assigns a value that nothing else reads.
    pub(super) fn assign_last(&mut self, target: &'a Expr, value: Operand) -> Result<()> {
        match target {
            Expr::Name(name) => self.store_last(&name.id, value),
            _ => self.assign(target, value)?,
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Operand) -> Result<()> {
        self.at(target, |this| {
            match target {
                Expr::Name(name) => this.store(&name.id, value),
                Expr::Attribute(attribute) => {
                    let owner = this.expression(&attribute.value)?;
                    let name = this.attribute(&attribute.attr);
                    this.emit(Op::SetAttribute(name), &[owner, value], None);
                }
                Expr::Subscript(item) => {
                    let parts = this.expressions([&*item.value, &item.slice])?;
                    this.emit(Op::SetItem, &[parts[0], parts[1], value], None);
                }
                Expr::Starred(rest) => this.assign(&rest.value, value)?,
                Expr::Tuple(ast::ExprTuple { elts, .. })
                | Expr::List(ast::ExprList { elts, .. }) => {
                    let star = elts.iter().position(Expr::is_starred_expr);
                    for (target, item) in elts.iter().zip(this.unpack(value, elts.len(), star)) {
                        this.assign(target, item)?;
                    }
                }
                _ => return Err(this.error("nothing can be assigned to this")),
            }
            Ok(())
        })
    }

    /// The `count` items of `value`, of which the one at `star` is a list of any number.
    pub(super) fn unpack(
        &mut self,
        value: Operand,
        count: usize,
        star: Option<usize>,
    ) -> Vec<Operand> {
        let star = Operand::Constant(star.map_or(Value::None, Value::count));
        let items = self.builtin("_unpack", &[value, int(count as i64), star]);
        let item = |index| self.compute(Op::GetItem, &[items, int(index)]);
        (0..count as i64).map(item).collect()
    }

    fn update(&mut self, update: &'a ast::StmtAugAssign) -> Result<()> {
        let updated = |this: &mut Self, old| -> Result<Operand> {
            let change = this.expression(&update.value)?;
            Ok(this.compute(Op::InPlace(update.op), &[old, change]))
        };
        match &*update.target {
            Expr::Name(name) => {
                let old = self.expression(&update.target)?;
                let new = updated(self, old)?;
                self.store_last(&name.id, new);
                self.check_ceiling(&name.id);
            }
            Expr::Attribute(attribute) => {
                let owner = self.expression(&attribute.value)?;
                let name = self.attribute(&attribute.attr);
                let old = self.compute(Op::GetAttribute(name), &[owner]);
                let new = updated(self, old)?;
                self.emit(Op::SetAttribute(name), &[owner, new], None);
            }
            Expr::Subscript(item) => {
                let parts = self.expressions([&*item.value, &item.slice])?;
                let old = self.compute(Op::GetItem, &parts);
                let new = updated(self, old)?;
                self.emit(Op::SetItem, &[parts[0], parts[1], new], None);
            }
            _ => return Err(self.error("nothing can be assigned to this")),
        }
        Ok(())
    }

    fn check_ceiling(&mut self, name: &'a str) {
        let Some(Ceiling {
            function,
            variable,
            most,
        }) = self.ceiling.clone()
        else {
            return;
        };
        if self.source.id == SCRIPT && function.contains_range(self.range) && name == variable {
            let operands = [self.load(name), Operand::Constant(self.pool.float(most))];
            let is_past = self.compute(Op::Compare(CmpOp::Gt), &operands);
            let end = self.label();
            self.branch(is_past, false, end);
            let beyond = Value::Infinity { is_negative: false };
            self.emit(Op::Return, &[Operand::Constant(beyond)], None);
            self.place(end);
        }
    }

    fn deletion(&mut self, target: &'a Expr) -> Result<()> {
        match target {
            Expr::Name(name) => {
                self.expression(target)?;
                self.delete(&name.id);
            }
            Expr::Subscript(item) => {
                let parts = self.expressions([&*item.value, &item.slice])?;
                self.builtin("_delete_item", &parts);
            }
            _ => _ = self.unsupported("this `del`"),
        }
        Ok(())
    }

    fn assertion(&mut self, assertion: &'a ast::StmtAssert) -> Result<()> {
        let end = self.label();
        self.test(&assertion.test, true, end)?;
        let message = self.maybe(|this| this.expressions(assertion.msg.as_deref()))?;
        let error = self.builtin("AssertionError", &message);
        self.emit(Op::Raise, &[error], None);
        self.place(end);
        Ok(())
    }

    fn module(&mut self, name: &str) -> Operand {
        self.imports.push(name.into());
        let name = self.string(name);
        self.builtin("_import", &[name])
    }

    fn import(&mut self, import: &'a ast::Alias) {
        let path = import.name.as_str();
        self.imports.push(path.into());
        let root = path.split('.').next().unwrap_or(path);
        let (name, path) = (import.asname.as_ref()).map_or((root, root), |name| (name, path));
        let module = self.module(path);
        self.store(name, module);
    }

    fn import_from(&mut self, import: &'a ast::StmtImportFrom) {
        let path = import.module.as_ref().map_or("", |path| path.as_str());
        let module = self.module(&(".".repeat(import.level as usize) + path));
        for item in &import.names {
            if item.name.as_str() == "*" {
                self.builtin("_import_all", &[module, int(self.module.into())]);
            } else {
                let name = self.pool.name(&item.name);
                let value = self.compute(Op::GetAttribute(name), &[module]);
                self.store(item.asname.as_ref().unwrap_or(&item.name), value);
            }
        }
    }
}
