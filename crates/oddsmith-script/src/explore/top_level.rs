//! Runs a script's top level, which makes the constants.

use oddsmith::{Error, ErrorKind, Hint, Options, Result};
use ruff_text_size::{Ranged, TextRange};

use super::Run;
use crate::compile::Ceiling;
use crate::limits;
use crate::machine::{Machine, Stop};
use crate::source::{Setup, Sources, Statement};
use crate::value::{Id, Kind, Value};

/// The operations for all the statements together that are only tried.
const TRIED_OPERATIONS: u64 = 5_000_000;
/// Those that each of them gets in any case.
const BRIEF_OPERATIONS: u64 = 100_000;

impl<'a> Run<'a> {
    pub fn new(
        sources: &'a Sources,
        ceiling: Option<Ceiling<'a>>,
        options: &Options,
    ) -> Result<Self> {
        let setup = Setup::of(sources);
        let mut machine = Machine::new(options)?;
        let module = machine.add_module("__main__");
        let mut compiler = machine.compiler(module, &sources.script);
        compiler.ceiling = ceiling;
        let compile = |line: &Statement<'a>| compiler.top_level([(line.source, line.syntax)], None);
        let codes: Vec<Id> = setup.constant.iter().map(compile).collect::<Result<_>>()?;
        let each_game = setup
            .each_game
            .iter()
            .map(|line| (line.source, line.syntax));
        let game = compiler.top_level(each_game, Some(sources))?;
        for import in compiler.imports {
            machine.load(&import)?;
        }
        let mut run = Self {
            sources,
            machine,
            module,
            game,
            skipped: setup.skipped,
        };
        let name = run.cell("__name__");
        run.machine.heap.edit(name)[0] = run.machine.pool.string("__main__");
        for unclear in setup.unclear.iter().rev() {
            run.note_unclear(unclear.name, unclear.range);
        }
        let last_tried = run.machine.operations + TRIED_OPERATIONS;
        for (line, code) in setup.constant.iter().zip(codes) {
            run.run_statement(line, code, last_tried)?;
        }
        run.machine.pinned.clear();
        for unclear in &setup.unclear {
            let cell = run.cell(unclear.name);
            let heap = &mut run.machine.heap;
            let kind = heap.find(heap.items(cell)[0]).map(|(_, kind)| kind);
            if !unclear.is_changed_only || kind.is_some_and(is_mutable) {
                heap.edit(cell)[0] = Value::Unbound;
            }
        }
        run.machine.freeze();
        Ok(run)
    }

    fn cell(&mut self, name: &str) -> Id {
        self.machine
            .program
            .global(self.module, name, &mut self.machine.heap)
    }

    fn run_statement(&mut self, line: &Statement, code: Id, last_tried: u64) -> Result<()> {
        let setting = self
            .sources
            .settings
            .iter()
            .find(|(_, source)| source.id == line.source.id);
        let pinned = setting.map(|(name, _)| self.cell(name));
        let machine = &mut self.machine;
        machine.pinned.retain(|&cell| Some(cell) != pinned);
        machine.heap.freeze();
        machine.reset();
        machine.allow(match line.is_needed {
            true => limits::OPERATIONS,
            false => last_tried
                .saturating_sub(machine.operations)
                .max(BRIEF_OPERATIONS),
        });
        machine.push_frame(code, 0, Value::None);
        match machine.run() {
            // Nothing at the top level may undo a setting, or see another value.
            Ok(_) => machine.pinned.extend(pinned),
            Err(Stop::Refused(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(stop) if line.is_needed => return Err(self.error(stop)),
            Err(_) if setting.is_some() => machine.reset(),
            Err(_) => self.give_up(line.syntax.range()),
        }
        Ok(())
    }

    /// Undoes a statement that has failed. What it had begun to change can no longer be used.
    fn give_up(&mut self, range: TextRange) {
        let changed = Vec::from_iter(self.machine.heap.changed());
        self.machine.reset();
        self.skipped.push(range);
        let line = self.sources.script.line(range);
        let message = format!("line {line} changes this, but cannot be run to its end");
        let error =
            Error::unsupported(message).help("give what the game needs a statement of its own");
        let name = self.machine.pool.string("");
        for id in changed {
            let heap = &mut self.machine.heap;
            match heap.kind(id) {
                Kind::Cell => heap.edit(id)[0] = Value::Unbound,
                kind if is_mutable(kind) => heap.replace(id, Kind::Foreign, &[name]),
                _ => continue,
            }
            self.machine
                .unclear
                .entry(id)
                .or_insert_with(|| error.clone());
        }
    }

    fn note_unclear(&mut self, name: &str, range: TextRange) {
        let line = self.sources.script.line(range);
        let message = format!(
            "it is unclear which value `{name}` has, since line {line} may set or change it"
        );
        let error = Error::input(message)
            .hint(format!("give it one, as {name}=VALUE, with"), Hint::Setting);
        let cell = self.cell(name);
        self.machine.unclear.insert(cell, error);
    }
}

fn is_mutable(kind: Kind) -> bool {
    matches!(kind, Kind::List | Kind::Dict | Kind::Set | Kind::Instance)
}
