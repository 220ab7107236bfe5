//! Calling. Each `enter` gives the result at once, or else pushes a frame and gives `None`.

use smallvec::SmallVec;

use super::{Machine, Outcome, fault, unsupported, within_limit};
use crate::compile::Signature;
use crate::limits;
use crate::natives::{self, Native};
use crate::value::{Id, Kind, Value};

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub values: &'a [Value],
    /// Those of the last values.
    pub names: &'a [Id],
}

pub type Values = SmallVec<[Value; 8]>;

/// `given`, and then as many unbound values as make `length`.
#[inline]
fn padded(given: &[Value], length: usize) -> Values {
    let mut values = Values::from_elem(Value::Unbound, length);
    values
        .iter_mut()
        .zip(given)
        .for_each(|(value, &given)| *value = given);
    values
}

impl<'a> Arguments<'a> {
    pub fn positional(values: &'a [Value]) -> Self {
        Self { values, names: &[] }
    }

    /// Those without a name, and those with one.
    fn split(self) -> (&'a [Value], impl Iterator<Item = (Id, Value)>) {
        let (positional, named) = self.values.split_at(self.values.len() - self.names.len());
        (
            positional,
            self.names.iter().copied().zip(named.iter().copied()),
        )
    }
}

impl Machine {
    /// Calls `function` as a callback.
    pub fn call(&mut self, function: Value, values: &[Value]) -> Outcome {
        let entered = self.enter(function, Arguments::positional(values))?;
        self.complete(entered)
    }

    pub fn complete(&mut self, entered: Option<Value>) -> Outcome {
        match entered {
            Some(value) => Ok(value),
            None => Ok(self.run_callback()?.unwrap_or(Value::None)),
        }
    }

    pub fn enter(&mut self, function: Value, arguments: Arguments) -> Outcome<Option<Value>> {
        let (id, kind) = match self.look(function)? {
            Value::Native(id) => return self.enter_native(id, arguments),
            Value::Object(id) => (id, self.heap.kind(id)),
            other => return self.not_callable(other),
        };
        match kind {
            Kind::Function(code) => match self.summarised(id, code, arguments)? {
                None => self.enter_function(id, code, arguments),
                result => Ok(result),
            },
            Kind::Method => {
                let [function, first] = self.heap.fields(id);
                self.enter_after(function, first, arguments)
            }
            Kind::Class | Kind::Instance => match self.special(Value::Object(id), "__call__") {
                Some(method) => self.enter_after(method, Value::Object(id), arguments),
                None if kind == Kind::Class => self.instantiate(id, arguments),
                None => self.not_callable(function),
            },
            Kind::Foreign => self.use_foreign(id).map(Some),
            _ => self.not_callable(function),
        }
    }

    fn not_callable<T>(&self, value: Value) -> Outcome<T> {
        fault(
            "TypeError",
            format!("'{}' object is not callable", self.type_name(value)),
        )
    }

    /// With `first` before the `arguments`.
    pub(super) fn enter_after(
        &mut self,
        function: Value,
        first: Value,
        arguments: Arguments,
    ) -> Outcome<Option<Value>> {
        let mut values = Values::from_slice(&[first]);
        values.extend_from_slice(arguments.values);
        let values = &values;
        self.nested(|this| {
            this.enter(
                function,
                Arguments {
                    values,
                    ..arguments
                },
            )
        })
    }

    pub(super) fn enter_spread(
        &mut self,
        function: Value,
        list: Value,
        dict: Value,
    ) -> Outcome<Option<Value>> {
        let mut values = self.collect(list)?;
        let mut names = Vec::new();
        for &[name, value] in self
            .heap
            .items(dict.object().expect("it is a dict"))
            .as_chunks()
            .0
        {
            let Value::Str(name) = name else {
                return fault("TypeError", "keywords must be strings");
            };
            names.push(name);
            values.push(value);
        }
        let (values, names) = (&values, &names);
        self.enter(function, Arguments { values, names })
    }

    fn instantiate(&mut self, class: Id, arguments: Arguments) -> Outcome<Option<Value>> {
        let instance = self.heap.object(Kind::Instance, &[Value::Object(class)]);
        let initializer = self.special(instance, "__init__");
        if let Some(base) = self.builtin_base(class) {
            let contents = initializer.map_or(arguments, |_| Arguments::positional(&[]));
            self.fill(instance, base, contents)?;
        } else if initializer.is_none() && !arguments.values.is_empty() {
            return fault(
                "TypeError",
                format!("{}() takes no arguments", self.type_name(instance)),
            );
        }
        match initializer.map(|function| (function, self.heap.find(function))) {
            None => Ok(Some(instance)),
            Some((function, Some((_, Kind::Function(code)))))
                if self.program.codes[code as usize].name == "__init__" =>
            {
                self.enter_after(function, instance, arguments)
            }
            Some(_) => unsupported("an `__init__` that is decorated or has another name"),
        }
    }

    pub fn enter_function(
        &mut self,
        function: Id,
        code: Id,
        arguments: Arguments,
    ) -> Outcome<Option<Value>> {
        within_limit(self.frames.len() + 1, limits::CALLS, "nested calls")?;
        let code_id = code;
        let code = self.program.codes[code_id as usize].clone();
        let mut parameters = self.bind(&code.signature, &code.name, arguments)?;
        let defaults = self.heap.items(function);
        let signature = &code.signature;
        for ((value, default), &name) in parameters
            .iter_mut()
            .zip(&signature.defaults)
            .zip(&signature.names)
        {
            match (*value, default) {
                (Value::Unbound, Some(default)) => *value = defaults[*default],
                (Value::Unbound, None) => {
                    let name = self.pool.text(name);
                    return fault(
                        "TypeError",
                        format!("{}() needs the argument `{name}`", code.name),
                    );
                }
                _ => {}
            }
        }
        let generator = match code.is_generator {
            true => self.heap.object(Kind::Generator(code_id), &[]),
            false => Value::None,
        };
        let base = self.push_frame(code_id, 0, generator);
        self.registers[base..][..parameters.len()].copy_from_slice(&parameters);
        let cells = self.heap.items(function).iter().rev();
        for (&register, &cell) in code.captures.iter().rev().zip(cells) {
            self.registers[base + register as usize] = cell;
        }
        if code.is_generator {
            self.suspend(0);
        }
        Ok(code.is_generator.then_some(generator))
    }

    /// A value for each parameter, which is unbound if none was given.
    fn bind(
        &mut self,
        signature: &Signature,
        function: &str,
        arguments: Arguments,
    ) -> Outcome<Values> {
        let (positional, named) = arguments.split();
        let (given, rest) = positional.split_at(positional.len().min(signature.positional));
        let mut values = padded(given, signature.names.len());
        if signature.has_rest {
            values.push(self.tuple(rest));
        } else if !rest.is_empty() {
            let (most, given) = (signature.positional, positional.len());
            return fault(
                "TypeError",
                format!("{function}() takes {most} arguments, not {given}"),
            );
        }
        let mut keywords = Vec::new();
        for (name, value) in named {
            match signature.names.iter().position(|&known| known == name) {
                Some(index) if values[index] == Value::Unbound => values[index] = value,
                None if signature.has_keywords => keywords.extend([Value::Str(name), value]),
                _ => {
                    let name = self.pool.text(name);
                    return fault(
                        "TypeError",
                        format!("{function}() cannot take `{name}` here"),
                    );
                }
            }
        }
        if signature.has_keywords {
            values.push(self.heap.object(Kind::Dict, &keywords));
        }
        Ok(values)
    }

    fn enter_native(&mut self, id: Id, arguments: Arguments) -> Outcome<Option<Value>> {
        let native = natives::get(id);
        let (positional, _) = arguments.split();
        if let Some((index, streaming)) = native.streams
            && positional
                .get(index)
                .is_some_and(|&source| self.is_stream(source))
        {
            // A generator may draw again and again, so its loop must be the machine's own.
            return self.enter_after(self.builtin(streaming), Value::Native(id), arguments);
        }
        if arguments.names.is_empty() && positional.len() == native.plain_arity {
            return (native.run)(self, positional).map(Some);
        }
        if native.name == "dict" && !arguments.names.is_empty() {
            return self.enter(self.builtin("_dict_of"), arguments);
        }
        let values = self.bind_native(native, arguments)?;
        (native.run)(self, &values).map(Some)
    }

    /// A value for each of its parameters, and then any further ones.
    fn bind_native(&self, native: &Native, arguments: Arguments) -> Outcome<Values> {
        let name = native.name;
        let (positional, named) = arguments.split();
        let (given, rest) = positional.split_at(positional.len().min(native.positional));
        let mut values = padded(given, native.parameters.len());
        rest.iter().for_each(|&value| values.push(value));
        for (keyword, value) in named {
            let keyword = &**self.pool.text(keyword);
            match native.parameters.iter().position(|&known| known == keyword) {
                Some(index) if values[index] == Value::Unbound => values[index] = value,
                _ => return unsupported(format!("the argument `{keyword}` of `{name}`")),
            }
        }
        if values[..native.required].contains(&Value::Unbound)
            || !(rest.is_empty() || native.has_rest)
        {
            let given = arguments.values.len();
            return fault(
                "TypeError",
                format!("{name}() does not take {given} arguments"),
            );
        }
        Ok(values)
    }
}
