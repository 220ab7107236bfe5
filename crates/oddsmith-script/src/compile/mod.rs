//! Turns Python's syntax into [`Code`].

mod calls;
mod code;
mod comprehensions;
mod definitions;
mod expressions;
mod flow;
mod liveness;
mod patterns;
mod statements;
mod variables;

use foldhash::HashSet;
use oddsmith::{Error, Fraction, Result};
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

pub use self::code::{Code, Instruction, Module, Op, Operand, Program, Register, Signature};
use self::flow::Block;
use self::variables::Scope;
use crate::source::{Location, Source, Sources, names};
use crate::value::{Heap, Id, Pool, Value};

/// Compiles the code of one module.
pub struct Compiler<'a> {
    pool: &'a mut Pool,
    heap: &'a mut Heap,
    program: &'a mut Program,
    module: Id,
    /// The names that the module binds anywhere, which therefore may not be builtins.
    shadowed: HashSet<&'a str>,
    /// The modules that the code so far may import.
    pub imports: Vec<String>,
    pub ceiling: Option<Ceiling<'a>>,
    source: &'a Source,
    range: TextRange,
    /// The function in hand, after those that enclose it.
    functions: Vec<Function<'a>>,
}

/// A variable that only grows, and the value past which the game is given up.
#[derive(Clone)]
pub struct Ceiling<'a> {
    /// Its function, in the script.
    pub function: TextRange,
    pub variable: &'a str,
    pub most: Fraction,
}

/// A function that is being compiled.
#[derive(Default)]
struct Function<'a> {
    code: Code,
    /// The innermost last.
    scopes: Vec<Scope<'a>>,
    /// The names that functions within it mention.
    shared: HashSet<&'a str>,
    /// The names that it binds in the middle of an expression.
    unsteady: HashSet<&'a str>,
    /// For each of `code.captures`, its name and its register in the enclosing function.
    captured: Vec<(&'a str, Register)>,
    /// The variables that surely have a value here.
    assigned: Vec<Register>,
    blocks: Vec<Block<'a>>,
    handler: Option<(Label, Register)>,
    /// The instruction of each label.
    labels: Vec<u32>,
    /// The class of which it is a method.
    class: Option<&'a str>,
}

/// Stands for an instruction in jumps, until the function is finished.
type Label = u32;

impl<'a> Compiler<'a> {
    pub fn new(
        (pool, heap, program): (&'a mut Pool, &'a mut Heap, &'a mut Program),
        module: Id,
        source: &'a Source,
    ) -> Self {
        Self {
            pool,
            heap,
            program,
            module,
            shadowed: names::bound_anywhere(source.body()),
            imports: Vec::new(),
            ceiling: None,
            source,
            range: TextRange::default(),
            functions: Vec::new(),
        }
    }

    /// Code that runs some top-level `statements`, and returns the result of any `game`.
    pub fn top_level(
        &mut self,
        statements: impl IntoIterator<Item = (&'a Source, &'a Stmt)>,
        game: Option<&'a Sources>,
    ) -> Result<Id> {
        self.functions.push(Function::default());
        for (source, statement) in statements {
            self.source = source;
            self.survey(std::slice::from_ref(statement), None);
            self.statement(statement)?;
        }
        if let Some(sources) = game {
            self.source = &sources.call;
            self.range = sources.expression().range();
            self.survey(&[], Some(sources.expression()));
            match sources.comparison() {
                Some(comparison) => self.return_comparison(comparison)?,
                None => self.return_value(Some(sources.expression()))?,
            }
        }
        Ok(self.finish_function()?.0)
    }

    /// Its code, and the registers of the enclosing function whose cells it needs.
    fn finish_function(&mut self) -> Result<(Id, Vec<Operand>)> {
        self.return_value(None)?;
        let mut function = self.functions.pop().expect("one is in hand");
        for instruction in &mut function.code.instructions {
            if let Op::Jump(to) | Op::Branch(_, to) | Op::Next(to) = &mut instruction.op {
                *to = function.labels[*to as usize];
            }
            if let Some((to, _)) = &mut instruction.handler {
                *to = function.labels[*to as usize];
            }
        }
        function.code.is_library = self.source.is_library();
        self.program.codes.push(function.code.into());
        let cells = function.captured.iter();
        let cells = cells.map(|&(_, register)| Operand::Register(register));
        Ok((self.program.codes.len() as Id - 1, cells.collect()))
    }

    fn function(&mut self) -> &mut Function<'a> {
        self.functions.last_mut().expect("one is in hand")
    }

    fn temporary(&mut self) -> Register {
        self.function().register(None)
    }

    fn emit(&mut self, op: Op, operands: &[Operand], result: Option<Register>) {
        let location = Location {
            source: self.source.id,
            range: self.range,
        };
        let function = self.function();
        function.code.instructions.push(Instruction {
            op,
            operands: operands.into(),
            result,
            handler: function.handler,
            location,
        });
    }

    /// Emits an instruction whose result goes to a new temporary.
    fn compute(&mut self, op: Op, operands: &[Operand]) -> Operand {
        let result = self.temporary();
        self.emit(op, operands, Some(result));
        Operand::Register(result)
    }

    fn copy(&mut self, value: Operand, to: Register) {
        self.emit(Op::Move, &[value], Some(to));
    }

    /// Calls a builtin, whatever the script has bound to its name.
    fn builtin(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        let function = match self.program.builtins.get(name) {
            Some(&function) => Operand::Constant(function),
            None => self.load_global(name),
        };
        self.compute(Op::Call([].into()), &[&[function], arguments].concat())
    }

    fn method(&mut self, name: &str, operands: &[Operand]) -> Operand {
        let name = self.pool.name(name);
        self.compute(Op::CallMethod(name, [].into()), operands)
    }

    /// An attribute's name. One such as `__health` belongs to the class that it is written in.
    fn attribute(&mut self, name: &str) -> Id {
        let scopes = self.functions.iter().flat_map(|function| &function.scopes);
        match scopes.filter_map(|scope| scope.class).next_back() {
            Some(class) if name.starts_with("__") && !name.ends_with("__") => self
                .pool
                .name(&format!("_{}{name}", class.trim_start_matches('_'))),
            _ => self.pool.name(name),
        }
    }

    fn string(&mut self, text: &str) -> Operand {
        Operand::Constant(self.pool.string(text))
    }

    fn label(&mut self) -> Label {
        let labels = &mut self.function().labels;
        labels.push(0);
        labels.len() as Label - 1
    }

    fn place(&mut self, label: Label) {
        let function = self.function();
        function.labels[label as usize] = function.code.instructions.len() as u32;
    }

    fn jump(&mut self, to: Label) {
        self.emit(Op::Jump(to), &[], None);
    }

    fn branch(&mut self, value: Operand, when: bool, to: Label) {
        self.emit(Op::Branch(when, to), &[value], None);
    }

    /// Compiles `node`, so that its instructions point at it.
    fn at<T>(&mut self, node: impl Ranged, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.range, node.range());
        let compiled = compile(self);
        self.range = outer;
        compiled
    }

    /// Compiles what may not run, so that its assignments are not counted on afterwards.
    fn maybe<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let assigned = self.function().assigned.len();
        let compiled = compile(self);
        self.function().assigned.truncate(assigned);
        compiled
    }

    /// Refuses `what` if the game ever comes to it.
    fn unsupported(&mut self, what: &str) -> Operand {
        let what = self.string(what);
        self.builtin("_unsupported", &[what])
    }

    fn error(&self, message: &str) -> Error {
        self.source.locate(Error::input(message), self.range)
    }
}

impl Function<'_> {
    fn register(&mut self, name: Option<Id>) -> Register {
        self.code.variables.push(name);
        self.code.variables.len() as Register - 1
    }
}

const NONE: Operand = Operand::Constant(Value::None);
const UNBOUND: Operand = Operand::Constant(Value::Unbound);

fn int(value: i64) -> Operand {
    Operand::Constant(Value::Int(value))
}
