//! Functions and classes.

use oddsmith::Result;
use ruff_python_ast::{self as ast, Decorator, Expr, Parameters, Stmt};

use super::variables::{Scope, Variable};
use super::{Compiler, Function, Op, Operand, Register, Signature};
use crate::source::names::Bindings;
use crate::value::{Kind, Value};

impl Signature {
    /// The number of parameters, with `*args` and `**kwargs`.
    pub fn len(&self) -> usize {
        self.names.len() + usize::from(self.has_rest) + usize::from(self.has_keywords)
    }

    /// The register in which an `__init__` keeps its instance.
    pub(super) fn instance(&self) -> Register {
        self.len() as Register
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn function_definition(&mut self, function: &'a ast::StmtFunctionDef) -> Result<()> {
        let decorators = self.decorators(&function.decorator_list)?;
        let value = match function.is_async {
            true => self.unsupported("`async`"),
            false => self.closure(
                &function.name,
                Some(&function.parameters),
                &function.body,
                None,
            )?,
        };
        self.define(&function.name, value, decorators);
        Ok(())
    }

    pub(super) fn lambda(&mut self, lambda: &'a ast::ExprLambda) -> Result<Operand> {
        self.closure(
            "<lambda>",
            lambda.parameters.as_deref(),
            &[],
            Some(&lambda.body),
        )
    }

    fn decorators(&mut self, decorators: &'a [Decorator]) -> Result<Vec<Operand>> {
        self.expressions(decorators.iter().map(|decorator| &decorator.expression))
    }

    fn define(&mut self, name: &'a str, value: Operand, decorators: Vec<Operand>) {
        let decorate = |value, decorator| self.compute(Op::Call([].into()), &[decorator, value]);
        let value = decorators.into_iter().rev().fold(value, decorate);
        self.store(name, value);
    }

    /// The function that runs `body` and then returns `value`.
    fn closure(
        &mut self,
        name: &str,
        parameters: Option<&'a Parameters>,
        body: &'a [Stmt],
        value: Option<&'a Expr>,
    ) -> Result<Operand> {
        let mut function = Function::default();
        function.code.name = name.into();
        function.class = self.function().scopes.last().and_then(|scope| scope.class);
        let mut names = Vec::new();
        let mut items = Vec::new();
        if let Some(parameters) = parameters {
            let signature = &mut function.code.signature;
            for parameter in parameters.iter_non_variadic_params() {
                names.push(parameter.name().as_str());
                signature.names.push(self.pool.name(parameter.name()));
                signature
                    .defaults
                    .push(parameter.default().map(|_| items.len()));
                items.extend(self.expressions(parameter.default())?);
            }
            let variadic = parameters.vararg.iter().chain(&parameters.kwarg);
            names.extend(variadic.map(|parameter| parameter.name.as_str()));
            signature.positional = parameters.posonlyargs.len() + parameters.args.len();
            signature.has_rest = parameters.vararg.is_some();
            signature.has_keywords = parameters.kwarg.is_some();
        }
        for name in &names {
            function.register(Some(self.pool.name(name)));
        }
        let instance = function.register(None);
        function.scopes.push(Scope::default());
        self.functions.push(function);
        if name == "__init__" {
            self.copy(Operand::Register(0), instance);
        }
        self.survey(body, value);
        let bindings = Bindings::of(body, value);
        for (name, register) in names.iter().zip(0..) {
            self.declare(name, Some(register));
        }
        for name in bindings.locals().filter(|name| !names.contains(name)) {
            self.declare(name, None);
        }
        let globals = bindings
            .globals
            .iter()
            .map(|&name| (name, Variable::Global));
        self.function().scopes[0].variables.extend(globals);
        self.body(body)?;
        value.map_or(Ok(()), |value| self.return_value(Some(value)))?;
        let (code, cells) = self.finish_function()?;
        items.extend(cells);
        Ok(self.compute(Op::Build(Kind::Function(code)), &items))
    }

    /// The body runs in a scope of the enclosing function, whose variables then make the class.
    pub(super) fn class_definition(&mut self, class: &'a ast::StmtClassDef) -> Result<()> {
        let decorators = self.decorators(&class.decorator_list)?;
        if !class.keywords().is_empty() {
            self.unsupported("a metaclass");
        }
        let bases = self.sequence(Kind::Tuple, class.bases())?;
        self.function().scopes.push(Scope {
            class: Some(&class.name),
            ..Scope::default()
        });
        let members = Vec::from_iter(Bindings::of(&class.body, None).locals());
        members.iter().for_each(|name| self.declare(name, None));
        self.body(&class.body)?;
        let names = Vec::from_iter(members.iter().map(|name| Value::Str(self.attribute(name))));
        let scope = self.function().scopes.pop().expect("it was opened above");
        let fields = self.fields(class);
        let mut operands = vec![self.string(&class.name), bases];
        operands.extend([self.string("__fields__"), fields]);
        for (member, name) in members.into_iter().zip(names) {
            if let Variable::Local(register) = scope.variables[member] {
                operands.extend([Operand::Constant(name), Operand::Register(register)]);
            }
        }
        let value = self.builtin("_class", &operands);
        self.define(&class.name, value, decorators);
        Ok(())
    }

    /// The tuple of a class's annotated names, for a dataclass or a named tuple.
    fn fields(&mut self, class: &'a ast::StmtClassDef) -> Operand {
        let text = &self.source.text;
        let annotated = class.body.iter().filter_map(Stmt::as_ann_assign_stmt);
        let own = annotated.filter(|field| {
            !text[ruff_text_size::Ranged::range(&*field.annotation)].contains("ClassVar")
        });
        let names = own.filter_map(|field| field.target.as_name_expr());
        let names = Vec::from_iter(names.map(|name| self.string(&name.id)));
        self.compute(Op::Build(Kind::Tuple), &names)
    }
}
