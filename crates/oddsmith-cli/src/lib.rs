//! The `oddsmith` command as a function, which the binary and the Python package both call.

mod allocator;
mod arguments;
mod commands;
mod export;
mod flags;
mod output;
mod pictures;
mod progress;
mod save;
mod signals;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use clap::Parser;

pub use self::allocator::Allocator;
use self::output::{Failure, tell};

/// Runs a command line, whose first word is the program. Returns the exit status: 0 for an answer,
/// 1 for bad input or a limit, and 2 for a wrong command line.
///
/// In a program that uses [`Allocator`], running out of memory may exit with status 1 at once.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments::Line { command, memory } = match Parser::try_parse_from(words) {
        Ok(line) => line,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    allocator::guard(memory);
    let progress = progress::Progress::new();
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let outcome = commands::execute(command, &progress, &mut out).and_then(|()| Ok(out.flush()?));
    progress.clear();
    match outcome {
        Ok(()) => return 0,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Err(Failure::Output(error)) => {
            tell("error", format_args!("cannot write the answer: {error}"))
        }
        Err(Failure::Refused(error)) => tell(
            "error",
            oddsmith_report::write::error(&error, flags::wording),
        ),
    }
    1
}
