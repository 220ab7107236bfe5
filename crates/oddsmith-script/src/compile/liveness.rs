//! Which registers may still be read. A state holds no others.

use super::code::{Code, Instruction, Op, Operand, Register};

/// For each instruction, in ascending order.
#[derive(Debug)]
pub struct Liveness {
    /// Before it runs.
    before: Vec<Vec<Register>>,
    /// While a call that it has made is under way.
    during: Vec<Vec<Register>>,
}

/// Where an instruction can go on, each with the register that it sets on the way.
fn successors(
    at: usize,
    instruction: &Instruction,
) -> impl Iterator<Item = (usize, Option<Register>)> {
    let (goes_on, jump) = match instruction.op {
        Op::Jump(to) => (false, Some(to)),
        Op::Branch(_, to) | Op::Next(to) => (true, Some(to)),
        Op::Return | Op::Raise => (false, None),
        _ => (true, None),
    };
    let handler = instruction.handler;
    let ways = [
        goes_on.then_some((at + 1, instruction.result)),
        jump.map(|to| (to as usize, None)),
        handler.map(|(to, exception)| (to as usize, Some(exception))),
    ];
    ways.into_iter().flatten()
}

impl Liveness {
    /// Those of a frame at an instruction, which has made a call unless the frame is on top.
    pub fn at(&self, instruction: usize, is_on_top: bool) -> &[Register] {
        &(if is_on_top {
            &self.before
        } else {
            &self.during
        })[instruction]
    }

    /// Walks back from each read of a register to where it was set.
    pub(super) fn of(code: &Code) -> Self {
        let size = code.instructions.len();
        let mut predecessors = vec![Vec::new(); size];
        let mut reads = vec![Vec::new(); code.variables.len()];
        for (at, instruction) in code.instructions.iter().enumerate() {
            for (to, set) in successors(at, instruction) {
                predecessors[to].push((at, set));
            }
            for operand in &instruction.operands {
                if let Operand::Register(register) = *operand {
                    reads[register as usize].push(at);
                }
            }
        }
        let mut before = vec![Vec::new(); size];
        let mut during = vec![Vec::new(); size];
        for (mut open, register) in reads.into_iter().zip(0..) {
            let mark = |live: &mut Vec<Register>| {
                let is_new = live.last() != Some(&register);
                live.extend(is_new.then_some(register));
                is_new
            };
            while let Some(at) = open.pop() {
                if !mark(&mut before[at]) {
                    continue;
                }
                for &(earlier, set) in &predecessors[at] {
                    if set != Some(register) {
                        mark(&mut during[earlier]);
                        open.push(earlier);
                    }
                }
            }
        }
        Self { before, during }
    }
}
