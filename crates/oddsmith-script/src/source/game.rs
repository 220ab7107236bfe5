//! Finds the call that plays one game, when none is given.

use oddsmith::{Error, Result};
use ruff_python_ast::helpers::ReturnStatementVisitor;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Stmt};

use super::Source;
use super::call::functions;
use super::definitions::Definitions;
use super::names::{Mentions, Names};

/// Whether it can give anything but `None`. One that cannot is a driver, or a part of a game.
fn has_result(function: &ast::StmtFunctionDef) -> bool {
    let mut returns = ReturnStatementVisitor::default();
    returns.visit_body(&function.body);
    returns.returns.iter().any(|end| end.value.is_some())
}

/// `game`, or else the only function that draws, needs no argument and is called by no other.
pub(super) fn only_game(script: &Source) -> Result<String> {
    let body = script.body();
    let definitions = Definitions::of(body);
    let could_play = |function: &&ast::StmtFunctionDef| {
        has_result(function) && definitions.draws(&Names::from_iter([function.name.as_str()]))
    };
    let is_called = |name: &str| {
        let mut others = body.iter().filter(|statement| match statement {
            Stmt::FunctionDef(other) => other.name.as_str() != name && has_result(other),
            other => other.is_class_def_stmt(),
        });
        others.any(|other| Mentions::of_statement(other).names.contains(name))
    };
    let ready = functions(body).filter(|function| needed(function, 0).is_empty());
    let ready = Vec::from_iter(ready);
    let outermost = ready
        .iter()
        .copied()
        .filter(could_play)
        .map(|function| function.name.as_str());
    let outermost = Names::from_iter(outermost.filter(|name| !is_called(name)));
    if ready
        .into_iter()
        .any(|function| function.name.as_str() == "game")
    {
        return Ok("game()".into());
    }
    let plain = functions(body)
        .filter(could_play)
        .map(|function| format!("`{}({})`", function.name, needed(function, 0)));
    let methods = body
        .iter()
        .filter_map(Stmt::as_class_def_stmt)
        .flat_map(|class| {
            let made = functions(&class.body).find(|method| method.name.as_str() == "__init__");
            let made = made.map_or(String::new(), |method| needed(method, 1));
            functions(&class.body)
                .filter(could_play)
                .map(move |method| {
                    format!(
                        "`{}({made}).{}({})`",
                        class.name,
                        method.name,
                        needed(method, 1)
                    )
                })
        });
    let calls = Vec::from_iter(plain.chain(methods).take(12)).join(", ");
    let help = match (outermost.first(), outermost.len()) {
        (Some(only), 1) => return Ok(format!("{only}()")),
        _ if calls.is_empty() => "no function both draws and returns something; put one game in a function that returns its result".into(),
        _ => format!("give one after the file; these draw: {calls}"),
    };
    Err(Error::input("it is unclear which call plays one game")
        .in_file(&script.name)
        .help(help))
}

/// Its parameters that have no default, but for the first few.
fn needed(function: &ast::StmtFunctionDef, skipped: usize) -> String {
    let parameters = function.parameters.iter_non_variadic_params().skip(skipped);
    let needed = parameters.filter(|parameter| parameter.default.is_none());
    Vec::from_iter(needed.map(|parameter| parameter.name().as_str())).join(", ")
}
