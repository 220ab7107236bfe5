//! Modules. Those of the library are Python too, and are compiled when a script imports them.

use oddsmith::{Error, Options, Result};

use super::{Machine, Outcome, Stop};
use crate::compile::{Compiler, Module};
use crate::natives;
use crate::source::Source;
use crate::value::{Id, Kind, Value};

macro_rules! library {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../library/", $name, ".py")))),*]
    };
}

const LIBRARY: &[(&str, &str)] = library!(
    "abc",
    "builtins",
    "collections",
    "copy",
    "dataclasses",
    "enum",
    "fractions",
    "functools",
    "heapq",
    "bisect",
    "itertools",
    "math",
    "numpy",
    "numpy.random",
    "operator",
    "random",
    "secrets",
    "statistics",
    "string",
    "tqdm",
    "typing"
);

/// The module that is loaded first.
const BUILTINS: Id = 0;

/// What only prints, draws, waits or annotates. Calling it does nothing, and gives it again.
const SILENT: &[&str] = &[
    "logging",
    "matplotlib",
    "seaborn",
    "pprint",
    "warnings",
    "typing",
    "colorama",
    "termcolor",
    "time",
    "sys.stdout",
    "sys.stderr",
    "sys.setrecursionlimit",
    "__future__",
];

/// Builtins of CPython that scripts lack.
const MISSING: &[&str] = &[
    "input",
    "open",
    "eval",
    "exec",
    "compile",
    "globals",
    "locals",
    "vars",
    "dir",
    "id",
    "hash",
    "bytes",
    "bytearray",
    "complex",
    "memoryview",
    "breakpoint",
    "help",
    "exit",
    "quit",
    "delattr",
    "__import__",
    "ascii",
    "oct",
    "__file__",
];

impl Machine {
    /// A machine that has the builtins.
    pub fn new(options: &Options) -> Result<Self> {
        let mut machine = Self {
            options: options.clone(),
            ..Self::default()
        };
        let natives = natives::names().zip(0..);
        machine.program.builtins = natives
            .map(|(name, id)| (name.into(), Value::Native(id)))
            .collect();
        machine.load("builtins")?;
        for (name, &cell) in &machine.program.modules[BUILTINS as usize].globals {
            // `list__copy` is the method `list.copy`.
            let name = match name.split_once("__") {
                Some((kind, method)) if !kind.is_empty() => format!("{kind}.{method}"),
                _ => name.clone(),
            };
            let value = machine.heap.items(cell)[0].given();
            machine
                .program
                .builtins
                .extend(value.map(|value| (name, value)));
        }
        Ok(machine)
    }

    pub fn builtin(&self, name: &str) -> Value {
        self.program.builtins[name]
    }

    pub fn add_module(&mut self, name: &str) -> Id {
        let module = self.program.modules.len() as Id;
        self.program.modules.push(Module {
            name: name.into(),
            value: self.heap.object(Kind::Module(module), &[]),
            globals: Default::default(),
        });
        module
    }

    /// NumPy's truths are Python's here, so where the two differ, a truth could be either.
    pub(super) fn check_truths(&self, what: &str) -> Outcome<()> {
        match self.module_named("numpy").is_some()
            && self
                .frames
                .last()
                .is_some_and(|frame| !frame.code.is_library)
        {
            true => Err(Error::unsupported(format!(
                "{what} means one thing in NumPy and another in Python"
            ))
            .help("use `int(...)`, `or` or `not`")
            .into()),
            false => Ok(()),
        }
    }

    fn module_named(&self, name: &str) -> Option<Id> {
        let mut modules = self.program.modules.iter();
        Some(modules.position(|module| module.name == name)? as Id)
    }

    pub fn compiler<'a>(&'a mut self, module: Id, source: &'a Source) -> Compiler<'a> {
        Compiler::new(
            (&mut self.pool, &mut self.heap, &mut self.program),
            module,
            source,
        )
    }

    /// Runs a module of the library, unless it has run already or there is none.
    pub fn load(&mut self, name: &str) -> Result<()> {
        let Some((_, text)) = LIBRARY.iter().find(|known| known.0 == name) else {
            return Ok(());
        };
        if self.module_named(name).is_some() {
            return Ok(());
        }
        let source = Source::library(name, text)?;
        let module = self.add_module(name);
        let mut compiler = self.compiler(module, &source);
        let code = compiler.top_level(
            source.body().iter().map(|statement| (&source, statement)),
            None,
        )?;
        for import in compiler.imports {
            self.load(&import)?;
        }
        self.allow(crate::limits::OPERATIONS);
        self.push_frame(code, 0, Value::None);
        match self.run() {
            Ok(_) => Ok(()),
            Err(Stop::Refused(error)) => Err(error),
            Err(stop) => unreachable!("the library's `{name}` stopped with {stop:?}"),
        }
    }

    pub fn import(&mut self, name: &str) -> Value {
        match self.module_named(name) {
            Some(module) => self.program.modules[module as usize].value,
            None => {
                let name = self.pool.string(name);
                self.heap.object(Kind::Foreign, &[name])
            }
        }
    }

    /// An attribute of a module. What it lacks is refused only when it is used.
    #[inline]
    pub(super) fn exported(&mut self, module: Id, name: Id) -> Value {
        if let Some(&value) = self.exports.get(&(module, name)) {
            return value;
        }
        let value = self.find_export(module, name);
        if self.heap.is_constant(value) {
            self.exports.insert((module, name), value);
        }
        value
    }

    #[cold]
    fn find_export(&mut self, module: Id, name: Id) -> Value {
        let Module {
            name: path,
            globals,
            ..
        } = &self.program.modules[module as usize];
        let name = self.pool.text(name);
        let own = globals.get(&**name).map(|&cell| self.heap.items(cell)[0]);
        let own = own.or(self
            .program
            .builtins
            .get(&**name)
            .copied()
            .filter(|_| module == BUILTINS));
        if let Some(value) = own.filter(|&value| value != Value::Unbound) {
            return value;
        }
        let path = format!("{path}.{name}");
        let native = self.program.builtins.get(&path).copied();
        native.unwrap_or_else(|| self.import(&path))
    }

    /// Gives the globals of the module `into` whatever `from` has under their names.
    pub fn import_all(&mut self, from: Value, into: Id) {
        let Some((_, Kind::Module(from))) = self.heap.find(from) else {
            return;
        };
        for (name, cell) in self.program.modules[into as usize].globals.clone() {
            let id = self.pool.name(&name);
            let value = self.exported(from, id);
            if !name.starts_with('_') && self.heap.as_kind(value, Kind::Foreign).is_none() {
                self.heap.edit(cell)[0] = value;
            }
        }
    }

    fn foreign_name(&self, foreign: Id) -> &str {
        match self.heap.items(foreign)[0] {
            Value::Str(name) => self.pool.text(name),
            _ => unreachable!("it is made with its name"),
        }
    }

    pub(super) fn foreign_attribute(&mut self, foreign: Id, name: Id) -> Value {
        if self.is_silent(foreign) || self.unclear.contains_key(&foreign) {
            return Value::Object(foreign);
        }
        let path = format!("{}.{}", self.foreign_name(foreign), self.pool.text(name));
        self.import(&path)
    }

    fn is_silent(&self, foreign: Id) -> bool {
        let name = self.foreign_name(foreign);
        let rests = SILENT.iter().filter_map(|silent| name.strip_prefix(silent));
        rests
            .into_iter()
            .any(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn use_foreign(&self, foreign: Id) -> Outcome {
        match self.is_silent(foreign) {
            true => Ok(Value::Object(foreign)),
            false => self.refuse_foreign(foreign),
        }
    }

    pub fn refuse_foreign<T>(&self, foreign: Id) -> Outcome<T> {
        if let Some(error) = self.unclear.get(&foreign) {
            return Err(error.clone().into());
        }
        let name = self.foreign_name(foreign);
        let error = Error::unsupported(format!("`{name}` is not supported in scripts"));
        let (path, last) = name.rsplit_once('.').unwrap_or((name, ""));
        let Some(module) = self.module_named(path) else {
            let help = "a script is one file, and may import the modules that docs/script-reference.md lists";
            return Err(error.help(help).into());
        };
        let prefix = format!("{path}.");
        let natives = self
            .program
            .builtins
            .keys()
            .filter_map(|known| known.strip_prefix(&prefix));
        let globals = self.program.modules[module as usize]
            .globals
            .keys()
            .map(String::as_str);
        let is_own =
            |known: &&str| !known.starts_with('_') && !self.program.builtins.contains_key(*known);
        let mut known = Vec::from_iter(natives.chain(globals).filter(is_own));
        known.sort_unstable();
        known.dedup();
        Err(error.suggest(last, known).into())
    }

    /// Whether it is an instance of one of the library's classes, which have fewer attributes than
    /// CPython's.
    pub(super) fn is_from_library(&self, value: Value) -> bool {
        let Some(instance) = self.heap.as_kind(value, Kind::Instance) else {
            return false;
        };
        let class = self.heap.items(instance)[0];
        let modules = self
            .program
            .modules
            .iter()
            .filter(|module| module.name != "__main__");
        let mut cells = modules.flat_map(|module| module.globals.values());
        cells.any(|&cell| self.heap.items(cell)[0] == class)
    }

    /// The error for reading a global that has no value.
    pub(super) fn undefined(&self, cell: Id, name: Id) -> Error {
        let name = &**self.pool.text(name);
        if let Some(error) = self.unclear.get(&cell) {
            return error.clone();
        }
        if LIBRARY.iter().any(|module| module.0 == name) {
            return Error::input(format!("`{name}` is not defined"))
                .help(format!("add `import {name}`"));
        }
        if MISSING.contains(&name) {
            return Error::unsupported(format!("`{name}` is not supported in scripts"))
                .help("a script reads nothing from outside itself; docs/script-reference.md lists the builtins");
        }
        let variables = self
            .frames
            .last()
            .into_iter()
            .flat_map(|frame| frame.code.variables.iter().flatten());
        let modules = self
            .program
            .modules
            .iter()
            .filter(|module| module.name == "__main__");
        let others = modules
            .flat_map(|module| module.globals.keys())
            .chain(self.program.builtins.keys());
        let mut others = Vec::from_iter(others.map(String::as_str));
        others.sort_unstable();
        let known = variables
            .map(|&variable| &**self.pool.text(variable))
            .chain(others);
        let known =
            known.filter(|&known| known != name && !known.starts_with('_') && !known.contains('.'));
        Error::input(format!("`{name}` is not defined")).suggest(name, known)
    }
}
