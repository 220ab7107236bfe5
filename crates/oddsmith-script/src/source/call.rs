//! The call that plays one game, and the settings that change it or the script.

use oddsmith::{Error, Result, excerpt};
use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::definitions::{Definitions, callee};
use super::names::{Bindings, Mentions, Names};
use super::{Location, Source};

/// All that a user has written for one game.
#[derive(Debug)]
pub struct Sources {
    pub script: Source,
    pub call: Source,
    /// Each assigns a global.
    pub settings: Vec<(String, Source)>,
}

impl Sources {
    pub fn new(name: &str, text: &str, call: Option<&str>, settings: &[String]) -> Result<Self> {
        let script = Source::new(0, name, text)?;
        let call = call.map_or_else(|| only_game(&script), |call| Ok(call.trim().into()))?;
        let mut sources = Self {
            call: parse_call(&script, &call)?,
            script,
            settings: Vec::new(),
        };
        settings
            .iter()
            .try_for_each(|setting| sources.set(setting))?;
        Ok(sources)
    }

    pub fn expression(&self) -> &Expr {
        &self.call.body()[0]
            .as_expr_stmt()
            .expect("it was checked")
            .value
    }

    /// The comparison with which the call ends, if that is with a written number.
    pub fn comparison(&self) -> Option<(&Expr, CmpOp, &Expr)> {
        let comparison = self.expression().as_compare_expr()?;
        let (&[op], [bound]) = (&*comparison.ops, &*comparison.comparators) else {
            return None;
        };
        let size = bound
            .as_unary_op_expr()
            .map_or(bound, |signed| &signed.operand);
        let is_order = !matches!(op, CmpOp::In | CmpOp::NotIn | CmpOp::Is | CmpOp::IsNot);
        (is_order && size.is_number_literal_expr()).then_some((&comparison.left, op, bound))
    }

    pub fn get(&self, location: Location) -> &Source {
        match location.source {
            0 => &self.script,
            1 => &self.call,
            setting => &self.settings[setting - 2].1,
        }
    }

    pub fn locate(&self, error: Error, location: Option<Location>) -> Error {
        match location.filter(|_| error.spans().is_empty()) {
            Some(location) => self.get(location).locate(error, location.range),
            None => error,
        }
    }

    /// Applies `NAME=VALUE` to a parameter of the call, or else to a global.
    fn set(&mut self, setting: &str) -> Result<()> {
        let Some((name, value)) = setting.split_once('=') else {
            return Err(Error::input(format!(
                "the setting `{}` lacks its `=VALUE`",
                excerpt(setting)
            )));
        };
        let (name, value) = (name.trim(), self.setting_value(value.trim()));
        let mut known = Names::default();
        for call in Calls::of(self.expression()) {
            let Some(parameters) = parameters_of(self.script.body(), call) else {
                continue;
            };
            known.extend(&parameters);
            if let Some(index) = parameters.iter().position(|&known| known == name) {
                let mut text = self.call.text.clone();
                let (range, prefix) = argument(&text, call, name, index);
                text.replace_range(
                    std::ops::Range::<usize>::from(range),
                    &format!("{prefix}{value}"),
                );
                self.call = parse_call(&self.script, &text)?;
                return Ok(());
            }
        }
        let definitions = Definitions::of(self.script.body());
        let mut globals = Bindings::of(self.script.body(), None).bound;
        let declared = functions(self.script.body())
            .flat_map(|function| Bindings::of(&function.body, None).globals);
        globals.extend(declared);
        if !globals.contains(name) {
            known.extend(
                globals
                    .into_iter()
                    .filter(|name| !definitions.is_defined(name)),
            );
            let message = format!(
                "`{}` is neither a global nor a parameter of the call",
                excerpt(name)
            );
            return Err(Error::input(message).suggest(name, known));
        }
        let source = Source::new(
            self.settings.len() + 2,
            "the setting",
            &format!("{name} = {value}"),
        )?;
        if source.body().len() != 1 {
            return Err(Error::input(format!(
                "the value of `{name}` must be one expression"
            )));
        }
        self.settings.push((name.into(), source));
        Ok(())
    }

    /// A shell has taken the quotes off a word, and a sweep may write a percentage.
    fn setting_value(&self, value: &str) -> String {
        let is_word =
            value.starts_with(char::is_alphabetic) && value.chars().all(char::is_alphanumeric);
        let is_known = matches!(value, "True" | "False" | "None" | "min" | "max")
            || Bindings::of(self.script.body(), None).bound.contains(value);
        match value.strip_suffix('%') {
            Some(percent) => format!("{percent} / 100"),
            None if is_word && !is_known => format!("{value:?}"),
            None => value.into(),
        }
    }
}

/// A function's bare name stands for calling it.
fn parse_call(script: &Source, text: &str) -> Result<Source> {
    let is_function = functions(script.body()).any(|function| function.name.as_str() == text);
    let call = Source::new(
        1,
        "the call",
        &format!("{text}{}", if is_function { "()" } else { "" }),
    )?;
    match call.body() {
        [Stmt::Expr(_)] => Ok(call),
        _ => Err(Error::input(
            "the call must be one expression, such as `play(100)`",
        )),
    }
}

fn functions(body: &[Stmt]) -> impl DoubleEndedIterator<Item = &ast::StmtFunctionDef> {
    body.iter().filter_map(Stmt::as_function_def_stmt)
}

/// `game`, or else the only function that draws, needs no argument and is called by no other.
fn only_game(script: &Source) -> Result<String> {
    let body = script.body();
    let definitions = Definitions::of(body);
    let needed = |function: &ast::StmtFunctionDef| {
        let parameters = function.parameters.iter_non_variadic_params();
        Vec::from_iter(
            parameters
                .filter(|parameter| parameter.default.is_none())
                .map(|parameter| parameter.name().to_string()),
        )
    };
    let is_called = |name: &str| {
        let others = body.iter().filter(|statement| match statement {
            Stmt::FunctionDef(other) => other.name.as_str() != name,
            other => other.is_class_def_stmt(),
        });
        others
            .into_iter()
            .any(|other| Mentions::of_statement(other).names.contains(name))
    };
    let drawing = Vec::from_iter(functions(body).filter(|function| {
        function.name.as_str() == "game"
            || definitions.draws(&Names::from_iter([function.name.as_str()]))
    }));
    let ready = drawing
        .iter()
        .filter(|function| needed(function).is_empty());
    let ready = Names::from_iter(ready.map(|function| function.name.as_str()));
    let outermost = Vec::from_iter(ready.iter().filter(|name| !is_called(name)));
    match outermost[..] {
        _ if ready.contains("game") => return Ok("game()".into()),
        [only] => return Ok(format!("{only}()")),
        _ => {}
    }
    let call = |function: &&ast::StmtFunctionDef| {
        format!("`{}({})`", function.name, needed(function).join(", "))
    };
    let error = Error::input("it is unclear which call plays one game").in_file(&script.name);
    Err(error.help(
        match Vec::from_iter(drawing.iter().take(12).map(call)).join(", ") {
            none if none.is_empty() => {
                "no function draws anything; put one game in a function that returns its result"
                    .into()
            }
            calls => format!("give one after the file; these draw: {calls}"),
        },
    ))
}

/// The calls in an expression, the outermost first.
struct Calls<'a>(Vec<&'a ast::ExprCall>);

impl<'a> Calls<'a> {
    fn of(expression: &'a Expr) -> Vec<&'a ast::ExprCall> {
        let mut calls = Self(Vec::new());
        calls.visit_expr(expression);
        calls.0
    }
}

impl<'a> Visitor<'a> for Calls<'a> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.0.extend(expression.as_call_expr());
        walk_expr(self, expression);
    }
}

/// Those of the function, method or class that is called, without `self`.
fn parameters_of<'a>(body: &'a [Stmt], call: &ast::ExprCall) -> Option<Vec<&'a str>> {
    let name = callee(call)?;
    let named = |body: &'a [Stmt], name: &str| {
        functions(body).rfind(|function| function.name.as_str() == name)
    };
    let mut classes = body.iter().filter_map(Stmt::as_class_def_stmt);
    let method = |class: &'a ast::StmtClassDef| {
        named(
            &class.body,
            if class.name.as_str() == name {
                "__init__"
            } else {
                name
            },
        )
    };
    let function = named(body, name).map(|function| (function, 0));
    let (function, skipped) = function.or_else(|| Some((classes.find_map(method)?, 1)))?;
    let parameters = function.parameters.iter_non_variadic_params().skip(skipped);
    Some(
        parameters
            .map(|parameter| parameter.name().as_str())
            .collect(),
    )
}

/// Where the value of a parameter stands in a call or is to go, and what must come before it.
fn argument(text: &str, call: &ast::ExprCall, name: &str, index: usize) -> (TextRange, String) {
    if let Some(value) = call.arguments.find_argument_value(name, index) {
        return (value.range(), String::new());
    }
    let end = call.end() - ruff_text_size::TextSize::new(1);
    let is_first = text[..end.into()].trim_end().ends_with(['(', ',']);
    (
        TextRange::empty(end),
        format!("{}{name}=", if is_first { "" } else { ", " }),
    )
}
