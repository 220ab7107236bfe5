//! Calls, of which those that print are left out.

use oddsmith::Result;
use ruff_python_ast::{self as ast, Expr};

use super::comprehensions::Gathering;
use super::{Compiler, NONE, Op, Operand};
use crate::value::{Id, Kind};

/// The builtins that only turn a value into something to print.
const PRESENTING: [&str; 8] = [
    "str", "repr", "format", "round", "len", "int", "float", "abs",
];

impl<'a> Compiler<'a> {
    /// The name of the builtin that `call` calls.
    pub(super) fn builtin_called(&self, call: &'a ast::ExprCall) -> Option<&'a str> {
        let name = call.func.as_name_expr()?.id.as_str();
        (!self.shadowed.contains(name)).then_some(name)
    }

    pub(super) fn call(&mut self, call: &'a ast::ExprCall) -> Result<Operand> {
        let arguments = &call.arguments;
        match self.builtin_called(call) {
            Some("print") => return self.effects_of_arguments(arguments).map(|()| NONE),
            Some("super") if arguments.is_empty() => return self.bare_super(),
            _ => {}
        }
        if let Some((gathering, inner)) = self.consumed_at_once(call) {
            let gathered = self.gather(gathering, &inner.elt, &inner.generators)?;
            if !matches!(gathering, Gathering::List) {
                return Ok(gathered);
            }
            let function = self.expression(&call.func)?;
            return self.call_with(Op::Call, vec![function, gathered], &arguments.keywords);
        }
        let spreads = |keyword: &ast::Keyword| keyword.arg.is_none();
        if arguments.args.iter().any(Expr::is_starred_expr)
            || arguments.keywords.iter().any(spreads)
        {
            return self.spread_call(call);
        }
        let (first, method) = match &*call.func {
            Expr::Attribute(method) => (&*method.value, Some(self.attribute(&method.attr))),
            function => (function, None),
        };
        let operands = self.expressions([first].into_iter().chain(&arguments.args))?;
        let op = |names| match method {
            Some(method) => Op::CallMethod(method, names),
            None => Op::Call(names),
        };
        self.call_with(op, operands, &arguments.keywords)
    }

    fn call_with(
        &mut self,
        op: impl FnOnce(Box<[Id]>) -> Op,
        mut operands: Vec<Operand>,
        keywords: &'a [ast::Keyword],
    ) -> Result<Operand> {
        operands.extend(self.expressions(keywords.iter().map(|keyword| &keyword.value))?);
        let names = keywords.iter().flat_map(|keyword| &keyword.arg);
        let names = names.map(|name| self.pool.name(name)).collect();
        Ok(self.compute(op(names), &operands))
    }

    fn spread_call(&mut self, call: &'a ast::ExprCall) -> Result<Operand> {
        let function = self.expression(&call.func)?;
        let positional = self.sequence(Kind::List, &call.arguments.args)?;
        let named = self.compute(Op::Build(Kind::Dict), &[]);
        for keyword in &call.arguments.keywords {
            let value = self.expression(&keyword.value)?;
            if let Some(name) = &keyword.arg {
                let name = self.string(name);
                self.emit(Op::SetItem, &[named, name, value], None);
            } else {
                self.method("update", &[named, value]);
            }
        }
        Ok(self.compute(Op::CallSpread, &[function, positional, named]))
    }

    fn bare_super(&mut self) -> Result<Operand> {
        let function = self.function();
        let first = function.code.signature.names.first().copied();
        let (Some(class), Some(first)) = (function.class, first) else {
            return Err(self.error("`super()` stands outside a method"));
        };
        let first = self.pool.text(first).clone();
        let variables = &self.function().scopes[0].variables;
        let (&first, _) = variables.get_key_value(&*first).expect("it is a parameter");
        let operands = [self.load(class), self.load(first)];
        Ok(self.builtin("super", &operands))
    }

    fn effects_of_arguments(&mut self, arguments: &'a ast::Arguments) -> Result<()> {
        let keywords = arguments.keywords.iter().map(|keyword| &keyword.value);
        let mut all = arguments.args.iter().chain(keywords);
        all.try_for_each(|argument| self.effects(argument))
    }

    /// Runs the calls and lookups in something that is printed, but none of its formatting and
    /// arithmetic. So what is only printed need not be in the state.
    fn effects(&mut self, printed: &'a Expr) -> Result<()> {
        match printed {
            Expr::Name(_) => Ok(()),
            Expr::BinOp(sum) => self
                .effects(&sum.left)
                .and_then(|()| self.effects(&sum.right)),
            Expr::UnaryOp(unary) => self.effects(&unary.operand),
            Expr::Tuple(tuple) => tuple.iter().try_for_each(|item| self.effects(item)),
            Expr::FString(string) => {
                let elements = string.value.elements();
                let mut fields = elements.filter_map(|element| element.as_interpolation());
                fields.try_for_each(|field| self.effects(&field.expression))
            }
            Expr::Call(call) if self.only_presents(call) => {
                self.effects_of_arguments(&call.arguments)
            }
            Expr::Starred(many) => {
                let many = self.expression(&many.value)?;
                self.builtin("_exhaust", &[many]);
                Ok(())
            }
            _ => self.expression(printed).map(drop),
        }
    }

    fn only_presents(&self, call: &'a ast::ExprCall) -> bool {
        match &*call.func {
            Expr::Attribute(method) => {
                method.attr.as_str() == "format" && method.value.is_string_literal_expr()
            }
            _ => (self.builtin_called(call)).is_some_and(|name| PRESENTING.contains(&name)),
        }
    }
}
