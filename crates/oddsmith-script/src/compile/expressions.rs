//! Expressions.

use oddsmith::{Fraction, IBig, Result};
use ruff_python_ast::{self as ast, BoolOp, ConversionFlag, Expr, Number, Operator, UnaryOp};

use super::comprehensions::Gathering;
use super::{Compiler, Label, NONE, Op, Operand};
use crate::value::{Kind, Value};

impl<'a> Compiler<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Result<Operand> {
        self.at(expression, |this| this.evaluate(expression))
    }

    pub(super) fn expressions(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Vec<Operand>> {
        let expressions = expressions.into_iter();
        expressions.map(|inner| self.expression(inner)).collect()
    }

    pub(super) fn optional(&mut self, expression: Option<&'a Expr>) -> Result<Operand> {
        expression.map_or(Ok(NONE), |inner| self.expression(inner))
    }

    fn apply<const N: usize>(&mut self, op: Op, operands: [&'a Expr; N]) -> Result<Operand> {
        let operands = self.expressions(operands)?;
        Ok(self.compute(op, &operands))
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Result<Operand> {
        Ok(match expression {
            Expr::Name(name) => self.load(&name.id),
            Expr::NumberLiteral(number) => self.number(&number.value)?,
            Expr::StringLiteral(string) => self.string(string.value.to_str()),
            Expr::BooleanLiteral(truth) => Operand::Constant(Value::Bool(truth.value)),
            Expr::NoneLiteral(_) | Expr::EllipsisLiteral(_) => NONE,
            Expr::FString(string) => self.f_string(string)?,
            Expr::BinOp(sum) => self.apply(Op::Binary(sum.op), [&sum.left, &sum.right])?,
            Expr::UnaryOp(unary) => match (unary.op, self.expression(&unary.operand)?) {
                (UnaryOp::USub, Operand::Constant(Value::Int(word @ 0..))) => super::int(-word),
                (op, operand) => self.compute(Op::Unary(op), &[operand]),
            },
            Expr::BoolOp(chain) => self.short_circuit(chain)?,
            Expr::Compare(chain) => self.comparison(chain)?,
            Expr::If(choice) => self.conditional(choice)?,
            Expr::Named(named) => {
                let value = self.expression(&named.value)?;
                self.assign(&named.target, value)?;
                value
            }
            Expr::Attribute(attribute) => {
                let name = self.attribute(&attribute.attr);
                self.apply(Op::GetAttribute(name), [&attribute.value])?
            }
            Expr::Subscript(item) => self.apply(Op::GetItem, [&item.value, &item.slice])?,
            Expr::Slice(slice) => {
                let parts = [&slice.lower, &slice.upper, &slice.step];
                let parts = parts.map(|part| self.optional(part.as_deref()));
                let parts: Vec<_> = parts.into_iter().collect::<Result<_>>()?;
                self.compute(Op::Build(Kind::Slice), &parts)
            }
            Expr::List(list) => self.sequence(Kind::List, &list.elts)?,
            Expr::Tuple(tuple) => self.sequence(Kind::Tuple, &tuple.elts)?,
            Expr::Set(set) => {
                let items = self.sequence(Kind::Tuple, &set.elts)?;
                self.builtin("set", &[items])
            }
            Expr::Dict(dict) => self.dict(dict)?,
            Expr::ListComp(list) => self.gather(Gathering::List, &list.elt, &list.generators)?,
            Expr::SetComp(set) => self.gather(Gathering::Set, &set.elt, &set.generators)?,
            Expr::DictComp(dict) => match &dict.key {
                Some(key) => self.gather(Gathering::Dict(key), &dict.value, &dict.generators)?,
                None => self.unsupported("`**` in a comprehension"),
            },
            Expr::Generator(generator) => self.generator(generator)?,
            Expr::Call(call) => self.call(call)?,
            Expr::Lambda(lambda) => self.lambda(lambda)?,
            Expr::Yield(pause) => {
                let value = self.optional(pause.value.as_deref())?;
                self.yield_value(value)?;
                NONE
            }
            Expr::YieldFrom(_) => self.unsupported("the value of `yield from`"),
            Expr::Starred(_) => return Err(self.error("`*` cannot stand here")),
            Expr::Await(_) => self.unsupported("`await`"),
            Expr::BytesLiteral(_) => self.unsupported("`bytes`"),
            Expr::TString(_) => self.unsupported("a template string"),
            Expr::IpyEscapeCommand(_) => self.unsupported("a notebook's command"),
        })
    }

    /// A number is read from its text, since a decimal means what is written.
    fn number(&mut self, number: &Number) -> Result<Operand> {
        let text = self.source.text[self.range].replace('_', "").to_lowercase();
        Ok(Operand::Constant(match number {
            Number::Int(_) => {
                let whole = IBig::from_str_with_radix_prefix(&text);
                let (whole, _) = whole.map_err(|_| self.error("this is not a number"))?;
                self.pool.int(whole)
            }
            Number::Float(_) => {
                let value = text.parse::<Fraction>();
                let value = value.map_err(|error| self.error(error.message()))?;
                self.pool.float(value)
            }
            Number::Complex { .. } => return Ok(self.unsupported("a complex number")),
        }))
    }

    /// Jumps to `to` if the truth of `test` is `when`, and finds that truth only once.
    pub(super) fn test(&mut self, test: &'a Expr, when: bool, to: Label) -> Result<()> {
        match test {
            Expr::UnaryOp(not) if not.op == UnaryOp::Not => self.test(&not.operand, !when, to),
            Expr::BoolOp(chain) => {
                let decisive = chain.op == BoolOp::Or;
                let end = self.label();
                let (last, others) = chain.values.split_last().expect("it has two");
                let decided = if decisive == when { to } else { end };
                self.test(&others[0], decisive, decided)?;
                self.maybe(|this| {
                    for other in &others[1..] {
                        this.test(other, decisive, decided)?;
                    }
                    this.test(last, when, to)
                })?;
                self.place(end);
                Ok(())
            }
            _ => {
                match self.expression(test)? {
                    Operand::Constant(Value::Bool(truth)) if truth != when => {}
                    value => self.at(test, |this| this.branch(value, when, to)),
                }
                Ok(())
            }
        }
    }

    fn short_circuit(&mut self, chain: &'a ast::ExprBoolOp) -> Result<Operand> {
        let result = self.temporary();
        let end = self.label();
        self.maybe(|this| {
            for (index, value) in chain.values.iter().enumerate() {
                if index > 0 {
                    this.branch(Operand::Register(result), chain.op == BoolOp::Or, end);
                }
                let value = this.expression(value)?;
                this.copy(value, result);
            }
            this.place(end);
            Ok(Operand::Register(result))
        })
    }

    fn comparison(&mut self, chain: &'a ast::ExprCompare) -> Result<Operand> {
        let mut left = self.expression(&chain.left)?;
        let result = self.temporary();
        let end = self.label();
        self.maybe(|this| {
            for (index, (&op, right)) in chain.ops.iter().zip(&chain.comparators).enumerate() {
                if index > 0 {
                    this.branch(Operand::Register(result), false, end);
                }
                let right = this.expression(right)?;
                this.emit(Op::Compare(op), &[left, right], Some(result));
                left = right;
            }
            this.place(end);
            Ok(Operand::Register(result))
        })
    }

    fn conditional(&mut self, choice: &'a ast::ExprIf) -> Result<Operand> {
        let result = self.temporary();
        let otherwise = self.label();
        let end = self.label();
        self.test(&choice.test, false, otherwise)?;
        let value = self.maybe(|this| this.expression(&choice.body))?;
        self.copy(value, result);
        self.jump(end);
        self.place(otherwise);
        let value = self.maybe(|this| this.expression(&choice.orelse))?;
        self.copy(value, result);
        self.place(end);
        Ok(Operand::Register(result))
    }

    /// A list or a tuple.
    pub(super) fn sequence(&mut self, kind: Kind, items: &'a [Expr]) -> Result<Operand> {
        if items.iter().any(Expr::is_starred_expr) {
            let list = self.compute(Op::Build(Kind::List), &[]);
            for item in items {
                let (method, item) = match item {
                    Expr::Starred(many) => ("extend", &*many.value),
                    _ => ("append", item),
                };
                let item = self.expression(item)?;
                self.method(method, &[list, item]);
            }
            return Ok(match kind {
                Kind::Tuple => self.builtin("tuple", &[list]),
                _ => list,
            });
        }
        let items = self.expressions(items)?;
        let constant = |item: &Operand| match *item {
            Operand::Constant(value) => Some(value),
            _ => None,
        };
        Ok(
            match items.iter().map(constant).collect::<Option<Vec<_>>>() {
                Some(items) if kind == Kind::Tuple => {
                    Operand::Constant(Value::Tuple(self.pool.tuple(&items)))
                }
                _ => self.compute(Op::Build(kind), &items),
            },
        )
    }

    fn dict(&mut self, items: &'a ast::ExprDict) -> Result<Operand> {
        let dict = self.compute(Op::Build(Kind::Dict), &[]);
        for item in &items.items {
            let key = item.key.as_ref().map(|key| self.expression(key));
            let key = key.transpose()?;
            let value = self.expression(&item.value)?;
            match key {
                Some(key) => self.emit(Op::SetItem, &[dict, key, value], None),
                None => _ = self.method("update", &[dict, value]),
            }
        }
        Ok(dict)
    }

    fn f_string(&mut self, string: &'a ast::ExprFString) -> Result<Operand> {
        let mut text = self.string("");
        for part in string.value.iter() {
            let part = match part {
                ast::FStringPart::Literal(literal) => self.string(&literal.value),
                ast::FStringPart::FString(inner) => self.interpolated(&inner.elements)?,
            };
            text = self.compute(Op::Binary(Operator::Add), &[text, part]);
        }
        Ok(text)
    }

    fn interpolated(&mut self, parts: &'a ast::InterpolatedStringElements) -> Result<Operand> {
        let mut text = self.string("");
        for part in parts.iter() {
            let part = match part {
                ast::InterpolatedStringElement::Literal(literal) => self.string(&literal.value),
                ast::InterpolatedStringElement::Interpolation(field) => self.field(field)?,
            };
            text = self.compute(Op::Binary(Operator::Add), &[text, part]);
        }
        Ok(text)
    }

    fn field(&mut self, field: &'a ast::InterpolatedElement) -> Result<Operand> {
        let value = self.expression(&field.expression)?;
        let shows_name = field.debug_text.is_some();
        let value = match field.conversion {
            ConversionFlag::None if !shows_name || field.format_spec.is_some() => value,
            ConversionFlag::Str => self.builtin("str", &[value]),
            _ => self.builtin("repr", &[value]),
        };
        let spec = match &field.format_spec {
            Some(spec) => self.interpolated(&spec.elements)?,
            None => self.string(""),
        };
        let text = self.builtin("format", &[value, spec]);
        let Some(name) = &field.debug_text else {
            return Ok(text);
        };
        let name = self.string(name.as_str());
        Ok(self.compute(Op::Binary(Operator::Add), &[name, text]))
    }
}
