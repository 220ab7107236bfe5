//! Branches, loops, exceptions, and the ways out of them.

use oddsmith::Result;
use ruff_python_ast::{self as ast, CmpOp, ExceptHandler, Expr, Operator, Stmt};

use super::{Compiler, Label, Op, Operand, Register};

/// What a statement may stand in.
#[derive(Clone, Copy)]
pub(super) enum Block<'a> {
    Loop {
        again: Label,
        end: Label,
    },
    /// A `try`, with its `finally` and the handler outside it.
    Guarded(&'a [Stmt], Option<(Label, Register)>),
    /// An `except`, with its exception.
    Handling(Operand),
}

impl<'a> Compiler<'a> {
    fn within(&mut self, block: Block<'a>, body: &'a [Stmt]) -> Result<()> {
        self.function().blocks.push(block);
        self.maybe(|this| this.body(body))?;
        self.function().blocks.pop();
        Ok(())
    }

    pub(super) fn if_statement(&mut self, choice: &'a ast::StmtIf) -> Result<()> {
        let end = self.label();
        let others = choice.elif_else_clauses.iter();
        let others = others.map(|clause| (clause.test.as_ref(), &clause.body));
        self.maybe(|this| {
            for (test, body) in [(Some(&*choice.test), &choice.body)]
                .into_iter()
                .chain(others)
            {
                let next = this.label();
                test.map_or(Ok(()), |test| this.test(test, false, next))?;
                this.maybe(|this| this.body(body))?;
                this.jump(end);
                this.place(next);
            }
            this.place(end);
            Ok(())
        })
    }

    pub(super) fn while_loop(&mut self, repeat: &'a ast::StmtWhile) -> Result<()> {
        let again = self.label();
        let done = self.label();
        self.place(again);
        self.test(&repeat.test, false, done)?;
        let end = self.label();
        self.within(Block::Loop { again, end }, &repeat.body)?;
        self.close_loop(again, done, &repeat.orelse, end)
    }

    pub(super) fn for_loop(&mut self, repeat: &'a ast::StmtFor) -> Result<()> {
        let iterable = self.expression(&repeat.iter)?;
        let (item, again, done) = self.at(&*repeat.iter, |this| this.begin_loop(iterable));
        let assigned = self.function().assigned.len();
        self.assign_last(&repeat.target, item)?;
        let end = self.label();
        self.within(Block::Loop { again, end }, &repeat.body)?;
        self.function().assigned.truncate(assigned);
        self.close_loop(again, done, &repeat.orelse, end)
    }

    /// The next item, the label that fetches it, and the one for when there is none.
    pub(super) fn begin_loop(&mut self, iterable: Operand) -> (Operand, Label, Label) {
        let iterator = self.compute(Op::Iterate, &[iterable]);
        let again = self.label();
        let done = self.label();
        self.place(again);
        (self.compute(Op::Next(done), &[iterator]), again, done)
    }

    fn close_loop(
        &mut self,
        again: Label,
        done: Label,
        otherwise: &'a [Stmt],
        end: Label,
    ) -> Result<()> {
        self.jump(again);
        self.place(done);
        self.maybe(|this| this.body(otherwise))?;
        self.place(end);
        Ok(())
    }

    /// Runs the `finally` of each block from `first` on, and then leaves by `exit`.
    fn leave(&mut self, first: usize, exit: impl FnOnce(&mut Self)) -> Result<()> {
        let blocks = self.function().blocks.clone();
        let handler = self.function().handler;
        for (index, block) in blocks.iter().enumerate().skip(first).rev() {
            if let Block::Guarded(finally, outside) = *block {
                self.function().blocks.truncate(index);
                self.function().handler = outside;
                self.maybe(|this| this.body(finally))?;
            }
        }
        exit(self);
        self.function().blocks = blocks;
        self.function().handler = handler;
        Ok(())
    }

    pub(super) fn leave_loop(&mut self, is_break: bool) -> Result<()> {
        let mut blocks = self.function().blocks.iter().enumerate().rev();
        let innermost = blocks.find_map(|(index, block)| match *block {
            Block::Loop { again, end } => Some((index, if is_break { end } else { again })),
            _ => None,
        });
        let (index, to) = innermost.ok_or_else(|| self.error("this stands outside a loop"))?;
        self.leave(index, |this| this.jump(to))
    }

    pub(super) fn return_value(&mut self, value: Option<&'a Expr>) -> Result<()> {
        // Each branch returns by itself, so that a call in it is a tail call.
        if let Some(Expr::If(choice)) = value {
            let otherwise = self.label();
            self.test(&choice.test, false, otherwise)?;
            self.maybe(|this| this.return_value(Some(&choice.body)))?;
            self.place(otherwise);
            return self.return_value(Some(&choice.orelse));
        }
        let mut value = self.optional(value)?;
        let function = self.function();
        // A class is called by calling its `__init__`, which therefore gives the instance.
        if function.code.name == "__init__" {
            value = Operand::Register(function.code.signature.instance());
        }
        if function.handler.is_some() {
            value = self.compute(Op::Move, &[value]);
        }
        self.leave(0, |this| this.emit(Op::Return, &[value], None))
    }

    /// Returns the truth of a comparison, or the difference if its left side is a counter.
    pub(super) fn return_comparison(
        &mut self,
        (left, op, right): (&'a Expr, CmpOp, &'a Expr),
    ) -> Result<()> {
        let operands = self.expressions([left, right])?;
        let is_counter = self.builtin("_is_counter", &operands[..1]);
        let is_known = self.label();
        self.branch(is_counter, false, is_known);
        let difference = self.compute(Op::Binary(Operator::Sub), &operands);
        self.emit(Op::Return, &[difference], None);
        self.place(is_known);
        let truth = self.compute(Op::Compare(op), &operands);
        self.emit(Op::Return, &[truth], None);
        Ok(())
    }

    pub(super) fn yield_value(&mut self, value: Operand) -> Result<()> {
        if self.functions.len() == 1 {
            return Err(self.error("`yield` stands outside a function"));
        }
        self.function().code.is_generator = true;
        self.emit(Op::Yield, &[value], None);
        Ok(())
    }

    pub(super) fn yield_from(&mut self, iterable: &'a Expr) -> Result<()> {
        let iterable = self.expression(iterable)?;
        let (item, again, done) = self.begin_loop(iterable);
        self.yield_value(item)?;
        self.jump(again);
        self.place(done);
        Ok(())
    }

    pub(super) fn raise(&mut self, exception: Option<&'a Expr>) -> Result<()> {
        let mut blocks = self.function().blocks.iter().rev();
        let handled = blocks.find_map(|block| match *block {
            Block::Handling(exception) => Some(exception),
            _ => None,
        });
        let exception = match (exception, handled) {
            (Some(exception), _) => self.expression(exception)?,
            (None, Some(handled)) => handled,
            (None, None) => self.unsupported("a bare `raise` outside `except`"),
        };
        self.emit(Op::Raise, &[exception], None);
        Ok(())
    }

    /// Compiles `guarded`, after which comes `then`. An exception in the first goes to the code
    /// that follows, and is returned.
    fn guard(
        &mut self,
        finally: &'a [Stmt],
        guarded: impl FnOnce(&mut Self) -> Result<()>,
        then: &'a [Stmt],
        end: Label,
    ) -> Result<Operand> {
        let handler = self.label();
        let exception = self.temporary();
        let outside = self.function().handler.replace((handler, exception));
        self.function()
            .blocks
            .push(Block::Guarded(finally, outside));
        self.maybe(guarded)?;
        self.function().blocks.pop();
        self.function().handler = outside;
        self.maybe(|this| this.body(then))?;
        self.jump(end);
        self.place(handler);
        Ok(Operand::Register(exception))
    }

    pub(super) fn try_statement(&mut self, attempt: &'a ast::StmtTry) -> Result<()> {
        let finally = &attempt.finalbody;
        if finally.is_empty() {
            return self.try_except(attempt);
        }
        let end = self.label();
        let exception = self.guard(finally, |this| this.try_except(attempt), finally, end)?;
        self.maybe(|this| this.body(finally))?;
        self.emit(Op::Raise, &[exception], None);
        self.place(end);
        Ok(())
    }

    fn try_except(&mut self, attempt: &'a ast::StmtTry) -> Result<()> {
        let end = self.label();
        let exception = self.guard(&[], |this| this.body(&attempt.body), &attempt.orelse, end)?;
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let next = self.label();
            self.maybe(|this| {
                if let Some(class) = &handler.type_ {
                    let class = this.expression(class)?;
                    let matches = this.builtin("isinstance", &[exception, class]);
                    this.branch(matches, false, next);
                }
                (handler.name.iter()).for_each(|name| this.store(name, exception));
                this.within(Block::Handling(exception), &handler.body)
            })?;
            handler.name.iter().for_each(|name| self.delete(name));
            self.jump(end);
            self.place(next);
        }
        self.emit(Op::Raise, &[exception], None);
        self.place(end);
        Ok(())
    }
}
