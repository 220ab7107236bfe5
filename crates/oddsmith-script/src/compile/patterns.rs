//! `match`, as the tests and assignments that it stands for.

use oddsmith::Result;
use ruff_python_ast::{self as ast, CmpOp, Pattern, Singleton};

use super::{Compiler, Label, Op, Operand, int};
use crate::value::{Kind, Value};

/// The names that a pattern binds once all of it has matched, with their values.
type Captures<'a> = Vec<(&'a str, Operand)>;

impl<'a> Compiler<'a> {
    pub(super) fn match_statement(&mut self, choice: &'a ast::StmtMatch) -> Result<()> {
        let subject = self.expression(&choice.subject)?;
        let subject = self.compute(Op::Move, &[subject]);
        let end = self.label();
        for case in &choice.cases {
            let next = self.label();
            self.maybe(|this| {
                for (name, value) in this.pattern(&case.pattern, subject, next)? {
                    this.store(name, value);
                }
                (case.guard.iter()).try_for_each(|guard| this.test(guard, false, next))?;
                this.body(&case.body)
            })?;
            self.jump(end);
            self.place(next);
        }
        self.place(end);
        Ok(())
    }

    fn require(&mut self, op: CmpOp, operands: [Operand; 2], fail: Label) {
        let holds = self.compute(Op::Compare(op), &operands);
        self.branch(holds, false, fail);
    }

    fn require_call(&mut self, builtin: &str, arguments: &[Operand], fail: Label) {
        let holds = self.builtin(builtin, arguments);
        self.branch(holds, false, fail);
    }

    /// Jumps to `fail` unless `subject` matches.
    fn pattern(
        &mut self,
        pattern: &'a Pattern,
        subject: Operand,
        fail: Label,
    ) -> Result<Captures<'a>> {
        let mut captures = Captures::new();
        let named =
            |name: &'a Option<ast::Identifier>, value| Some((name.as_ref()?.as_str(), value));
        match pattern {
            Pattern::MatchValue(value) => {
                let value = self.expression(&value.value)?;
                self.require(CmpOp::Eq, [subject, value], fail);
            }
            Pattern::MatchSingleton(singleton) => {
                let value = match singleton.value {
                    Singleton::None => Value::None,
                    truth => Value::Bool(truth == Singleton::True),
                };
                self.require(CmpOp::Is, [subject, Operand::Constant(value)], fail);
            }
            Pattern::MatchStar(star) => captures.extend(named(&star.name, subject)),
            Pattern::MatchAs(capture) => {
                if let Some(inner) = &capture.pattern {
                    captures = self.pattern(inner, subject, fail)?;
                }
                captures.extend(named(&capture.name, subject));
            }
            Pattern::MatchOr(choices) => captures = self.alternatives(choices, subject, fail)?,
            Pattern::MatchSequence(sequence) => {
                let count = sequence.patterns.len();
                let star = sequence.patterns.iter().position(Pattern::is_match_star);
                let shape = [subject, int(count as i64), int(star.is_some().into())];
                self.require_call("_is_sequence", &shape, fail);
                let items = self.unpack(subject, count, star);
                for (inner, item) in sequence.patterns.iter().zip(items) {
                    captures.extend(self.pattern(inner, item, fail)?);
                }
            }
            Pattern::MatchMapping(mapping) => {
                let keys = self.expressions(&mapping.keys)?;
                let all = self.compute(Op::Build(Kind::Tuple), &keys);
                self.require_call("_has_keys", &[subject, all], fail);
                for (key, inner) in keys.into_iter().zip(&mapping.patterns) {
                    let value = self.compute(Op::GetItem, &[subject, key]);
                    captures.extend(self.pattern(inner, value, fail)?);
                }
                if let Some(rest) = &mapping.rest {
                    captures.push((rest, self.builtin("_without_keys", &[subject, all])));
                }
            }
            Pattern::MatchClass(instance) => {
                let class = self.expression(&instance.cls)?;
                self.require_call("isinstance", &[subject, class], fail);
                for (inner, index) in instance.arguments.patterns.iter().zip(0..) {
                    let value = self.builtin("_matched", &[subject, class, int(index)]);
                    captures.extend(self.pattern(inner, value, fail)?);
                }
                for keyword in &instance.arguments.keywords {
                    let operands = [subject, self.string(&keyword.attr)];
                    self.require_call("hasattr", &operands, fail);
                    let value = self.builtin("getattr", &operands);
                    captures.extend(self.pattern(&keyword.pattern, value, fail)?);
                }
            }
        }
        Ok(captures)
    }

    fn alternatives(
        &mut self,
        choices: &'a ast::PatternMatchOr,
        subject: Operand,
        fail: Label,
    ) -> Result<Captures<'a>> {
        let mut registers = Vec::new();
        let matched = self.label();
        for choice in &choices.patterns {
            let next = self.label();
            for (name, value) in self.pattern(choice, subject, next)? {
                let known = registers.iter().find(|&&(known, _)| known == name).copied();
                let (_, register) = known.unwrap_or_else(|| (name, self.temporary()));
                registers.extend(known.is_none().then_some((name, register)));
                self.copy(value, register);
            }
            self.jump(matched);
            self.place(next);
        }
        self.jump(fail);
        self.place(matched);
        let capture = |(name, register)| (name, Operand::Register(register));
        Ok(registers.into_iter().map(capture).collect())
    }
}
