//! Finding out what a value is.

use std::rc::Rc;

use oddsmith::Fraction;
use ruff_python_ast::CmpOp;

use super::{Machine, Outcome, Stop, fault, unsupported};
use crate::state::CONTINUOUS;
use crate::value::{Id, Kind, Rank, Value};

impl Machine {
    /// The value in full. What is hidden is drawn, and what is forgotten is asked for.
    #[inline]
    pub fn look(&mut self, value: Value) -> Outcome {
        match self.reveal(value)? {
            Value::Counter(id) => Err(Stop::Needs(self.counter_place(id))),
            Value::Untold(place) => Err(Stop::Needs(place)),
            Value::Uniform(_) => Err(Stop::Needs(CONTINUOUS)),
            Value::Object(id) if let Kind::Unread(place) = self.heap.kind(id) => {
                Err(Stop::Needs(place))
            }
            value => Ok(value),
        }
    }

    /// The same, but an instance of a builtin type's subclass gives its contents.
    #[inline]
    pub fn plain(&mut self, value: Value) -> Outcome {
        let value = self.look(value)?;
        match self.heap.find(value) {
            Some((id, Kind::Instance)) => self
                .contents(id)
                .map_or(Ok(value), |contents| self.look(contents)),
            Some((id, Kind::Foreign)) => self.refuse_foreign(id),
            _ => Ok(value),
        }
    }

    pub fn wrong_type<T>(&self, wanted: &str, value: Value) -> Outcome<T> {
        fault(
            "TypeError",
            format!("{wanted} is needed, not '{}'", self.type_name(value)),
        )
    }

    #[inline]
    pub fn word(&mut self, value: Value) -> Outcome<i64> {
        match self.plain(value)? {
            Value::Int(word) => Ok(word),
            Value::Bool(truth) => Ok(truth.into()),
            Value::Big(_) => unsupported("an index or a size past 2**63"),
            other => self.wrong_type("an integer", other),
        }
    }

    pub fn number(&mut self, value: Value) -> Outcome<(Rank, Fraction)> {
        let value = self.plain(value)?;
        match value.rank() {
            Some(rank) => Ok((rank, self.pool.fraction(value).into_owned())),
            None if matches!(value, Value::Infinity { .. }) => unsupported("this use of infinity"),
            None => self.wrong_type("a number", value),
        }
    }

    pub fn name(&mut self, value: Value) -> Outcome<Id> {
        match self.plain(value)? {
            Value::Str(id) => Ok(id),
            other => self.wrong_type("a string", other),
        }
    }

    pub fn text(&mut self, value: Value) -> Outcome<Rc<str>> {
        let id = self.name(value)?;
        self.spend(self.pool.text(id).len() / 8)?;
        Ok(self.pool.text(id).clone())
    }

    pub fn object_of(&mut self, value: Value, kind: Kind) -> Outcome<Id> {
        let value = self.plain(value)?;
        let id = self.heap.as_kind(value, kind);
        id.map_or_else(
            || self.wrong_type(&format!("a {kind:?}").to_lowercase(), value),
            Ok,
        )
    }

    /// The items of a list or a tuple that has been looked at.
    #[inline]
    pub fn sequence(&self, value: Value) -> Option<&[Value]> {
        match value {
            Value::Tuple(id) => Some(self.pool.items(id)),
            Value::Object(id) if matches!(self.heap.kind(id), Kind::List | Kind::Tuple) => {
                Some(self.heap.items(id))
            }
            _ => None,
        }
    }

    pub fn tuple(&mut self, items: &[Value]) -> Value {
        match items.iter().all(|&item| self.heap.is_constant(item)) {
            true => Value::Tuple(self.pool.tuple(items)),
            false => self.heap.object(Kind::Tuple, items),
        }
    }

    pub fn list(&mut self, items: &[Value]) -> Value {
        self.heap.object(Kind::List, items)
    }

    pub fn string(&mut self, text: &str) -> Outcome {
        self.spend(text.len())?;
        Ok(self.pool.string(text))
    }

    #[inline]
    pub fn truth(&mut self, value: Value) -> Outcome<bool> {
        match value {
            Value::Bool(truth) => Ok(truth),
            Value::Int(word) => Ok(word != 0),
            _ => self.rare_truth(value),
        }
    }

    fn rare_truth(&mut self, value: Value) -> Outcome<bool> {
        let value = self.reveal(value)?;
        if let Some(truth) = self.call_special("__bool__", &[value])? {
            return self.truth(truth);
        }
        let size = match self.try_len(value)? {
            Some(size) => size,
            None if matches!(value, Value::Uniform(_)) => value,
            None => match self.plain(value)? {
                Value::None => return Ok(false),
                number if number.rank().is_some() => number,
                _ => return Ok(true),
            },
        };
        Ok(self.compare(CmpOp::NotEq, size, Value::Int(0))? == Value::Bool(true))
    }

    /// The name of its type, if that is builtin.
    pub fn builtin_type(&self, value: Value) -> &'static str {
        match value {
            Value::None | Value::Unbound => "NoneType",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::Big(_) => "int",
            Value::Float(_) | Value::Infinity { .. } | Value::Uniform(_) => "float",
            Value::Fraction(_) => "Fraction",
            Value::Str(_) | Value::Untold(_) => "str",
            Value::Tuple(_) => "tuple",
            Value::Range(_) => "range",
            Value::Native(_) => "function",
            Value::Counter(id) => self.builtin_type(self.heap.items(id)[0]),
            Value::Object(id) | Value::Hidden(id) => match self.heap.kind(id) {
                Kind::List | Kind::Unread(_) => "list",
                Kind::Tuple => "tuple",
                Kind::Set => "set",
                Kind::FrozenSet => "frozenset",
                Kind::Dict => "dict",
                Kind::View => "view",
                Kind::Slice => "slice",
                Kind::Class => "type",
                Kind::Property => "property",
                Kind::Function(_) | Kind::Method => "function",
                Kind::Module(_) => "module",
                Kind::Generator(_) | Kind::Spent | Kind::Cursor | Kind::Count | Kind::Zip => {
                    "iterator"
                }
                _ => "object",
            },
        }
    }

    pub fn type_name(&self, value: Value) -> Rc<str> {
        let class = self.heap.as_kind(value, Kind::Instance);
        let class = class.and_then(|instance| self.heap.items(instance)[0].object());
        match class.map(|class| self.heap.items(class)[0]) {
            Some(Value::Str(name)) => self.pool.text(name).clone(),
            _ => self.builtin_type(value).into(),
        }
    }
}
