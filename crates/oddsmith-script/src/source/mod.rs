//! A script as text and syntax: what its names stand for, which call plays a game, and which of its
//! top-level statements that call depends on.

mod call;
mod ceiling;
mod definitions;
mod effects;
mod game;
pub mod names;
mod setup;

use oddsmith::{Error, Result};
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_pattern, walk_stmt};
use ruff_python_ast::{Expr, Pattern, PySourceType, Stmt};
use ruff_text_size::{Ranged, TextRange};

pub use self::call::Sources;
pub use self::ceiling::growing_result;
pub use self::setup::{Setup, Statement};
use crate::limits;

/// Which of a run's texts: the library's, the script, the call, and then the settings.
pub type SourceId = usize;

pub const SCRIPT: SourceId = 0;
const LIBRARY: SourceId = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub source: SourceId,
    pub range: TextRange,
}

/// A text and its syntax.
#[derive(Debug)]
pub struct Source {
    pub id: SourceId,
    pub name: String,
    pub text: String,
    body: Vec<Stmt>,
}

impl Source {
    pub fn new(id: SourceId, name: &str, text: &str) -> Result<Self> {
        let mut source = Self {
            id,
            name: name.into(),
            text: text.into(),
            body: Vec::new(),
        };
        oddsmith::limits::check(
            text.len() as u64,
            limits::TEXT_BYTES as u64,
            "bytes of a script",
        )?;
        // A notebook's lines, such as `%matplotlib inline`, are then statements that can be skipped.
        let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Ipynb);
        let mut depth = Depth::default();
        depth.visit_body(&parsed.syntax().body);
        if let Some(range) = depth.too_deep {
            // Dropping it would recurse as deep as it is.
            std::mem::forget(parsed);
            let message = format!(
                "this is nested past the limit of {} levels",
                limits::NESTING
            );
            return Err(source.locate(Error::limit(message), range));
        }
        if let Some(fault) = parsed.errors().first() {
            let error = Error::input(format!("this is not valid Python 3: {}", fault.error));
            return Err(source.locate(error, fault.location));
        }
        source.body = parsed.into_syntax().body.into_iter().collect();
        Ok(source)
    }

    pub fn library(name: &str, text: &str) -> Result<Self> {
        Self::new(LIBRARY, name, text)
    }

    pub fn is_library(&self) -> bool {
        self.id == LIBRARY
    }

    pub fn body(&self) -> &[Stmt] {
        &self.body
    }

    pub fn locate(&self, error: Error, range: TextRange) -> Error {
        error.at(&self.text, range.into()).in_file(&self.name)
    }

    pub fn line(&self, range: TextRange) -> usize {
        self.text[..range.start().into()].matches('\n').count() + 1
    }
}

/// Finds syntax that is too deep for anything else to walk.
#[derive(Default)]
struct Depth {
    levels: usize,
    too_deep: Option<TextRange>,
}

impl Depth {
    fn within(&mut self, range: TextRange, walk: impl FnOnce(&mut Self)) {
        if self.levels == limits::NESTING {
            self.too_deep = Some(range);
            return;
        }
        self.levels += 1;
        walk(self);
        self.levels -= 1;
    }
}

impl Visitor<'_> for Depth {
    fn visit_stmt(&mut self, statement: &Stmt) {
        self.within(statement.range(), |this| walk_stmt(this, statement));
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.within(expression.range(), |this| walk_expr(this, expression));
    }

    fn visit_pattern(&mut self, pattern: &Pattern) {
        self.within(pattern.range(), |this| walk_pattern(this, pattern));
    }
}
