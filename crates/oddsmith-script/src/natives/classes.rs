//! Classes, attributes and modules.

use super::Definition;
use crate::machine::{Arguments, Machine, Outcome, unsupported};
use crate::value::{Id, Kind, Value};

pub const ALL: &[Definition] = &[
    ("_class(name bases ...)", class),
    ("_initialize(instance ...)", initialize),
    ("_blank(class)", |m, a| Ok(m.heap.object(Kind::Instance, a))),
    ("_members(owner)", members),
    ("_lineage(class)", |m, a| {
        Ok(m.list(&Vec::from_iter(m.lineage(a[0]))))
    }),
    ("object()", |m, _| m.call(m.builtin("_Object"), &[])),
    ("super(class instance)", |m, a| {
        Ok(m.heap.object(Kind::Super, a))
    }),
    ("property(fget fset? doc?)", |m, a| {
        Ok(m.heap.object(Kind::Property, &[a[0], a[1].or(Value::None)]))
    }),
    ("property.setter(self fset)", |m, a| {
        let property = m.object_of(a[0], Kind::Property)?;
        Ok(m.heap
            .object(Kind::Property, &[m.heap.items(property)[0], a[1]]))
    }),
    ("staticmethod(function)", |m, a| {
        Ok(m.heap.object(Kind::StaticMethod, a))
    }),
    ("classmethod(function)", |m, a| {
        Ok(m.heap.object(Kind::ClassMethod, a))
    }),
    ("isinstance(value class)", |m, a| {
        m.is_instance(a[0], a[1]).map(Value::Bool)
    }),
    ("type(value)", type_of),
    ("_types_among(items)", types_among),
    ("callable(value)", |m, a| {
        let value = m.reveal(a[0])?;
        let is_function = matches!(m.builtin_type(value), "function" | "type");
        Ok(Value::Bool(
            is_function || m.special(value, "__call__").is_some(),
        ))
    }),
    ("_is_method(value)", |m, a| {
        let kind = m.heap.find(a[0]).map(|(_, kind)| kind);
        let is_method = matches!(
            kind,
            Some(Kind::Function(_) | Kind::Property | Kind::StaticMethod | Kind::ClassMethod)
        );
        Ok(Value::Bool(is_method))
    }),
    ("hasattr(owner name)", |m, a| {
        let name = m.name(a[1])?;
        m.has_attribute(a[0], name).map(Value::Bool)
    }),
    ("getattr(owner name default?)", |m, a| {
        let name = m.name(a[1])?;
        if a[2] != Value::Unbound && !m.has_attribute(a[0], name)? {
            return Ok(a[2]);
        }
        let entered = m.enter_attribute(a[0], name)?;
        m.complete(entered)
    }),
    ("setattr(owner name value)", |m, a| {
        let name = m.name(a[1])?;
        m.set_attribute(a[0], name, a[2]).and(Ok(Value::None))
    }),
    ("_bound_or_global(value? cell?)", |m, a| {
        let cell = m.object_of(a[1], Kind::Cell)?;
        match a[0].or(m.heap.items(cell)[0]) {
            Value::Unbound => unsupported("reading a class's attribute before it is set"),
            value => Ok(value),
        }
    }),
    ("_import(name)", |m, a| {
        let name = m.text(a[0])?;
        Ok(m.import(&name))
    }),
    ("_import_all(module into)", |m, a| {
        m.import_all(a[0], a[1].word() as Id);
        Ok(Value::None)
    }),
    ("_unsupported(what)", |m, a| unsupported(m.text(a[0])?)),
];

/// Those that would change what the machine itself does.
const REFUSED: [&str; 7] = [
    "__new__",
    "__setattr__",
    "__getattribute__",
    "__get__",
    "__set__",
    "__del__",
    "__index__",
];

fn class(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let mut ancestors = Vec::new();
    for base in m.collect(arguments[1])? {
        match m.heap.find(base) {
            Some((id, Kind::Foreign)) => _ = m.use_foreign(id)?,
            _ if base == m.builtin("object") => {}
            _ if !matches!(m.builtin_type(base), "type" | "function") => {
                return m.wrong_type("a class", base);
            }
            // As in CPython, an ancestor that several bases share comes after them all.
            _ => {
                let lineage = Vec::from_iter(m.lineage(base));
                ancestors.retain(|ancestor| !lineage.contains(ancestor));
                ancestors.extend(lineage);
            }
        }
    }
    let mut items = vec![arguments[0], m.tuple(&ancestors)];
    for &[name, value] in arguments[2..].as_chunks().0 {
        let text = m.text(name)?;
        if REFUSED.contains(&&*text) {
            return unsupported(format!("`{text}`"));
        }
        items.extend(
            (value != Value::Unbound)
                .then_some([name, value])
                .into_iter()
                .flatten(),
        );
    }
    let class = m.heap.object(Kind::Class, &items);
    let hook = m.pool.name("__init_subclass__");
    let parent = m.heap.object(Kind::Super, &[class, class]);
    if let Some(hook) = m
        .enter_attribute(parent, hook)?
        .filter(|&hook| m.heap.as_kind(hook, Kind::Method).is_none())
    {
        m.call(hook, &[class])?;
    }
    Ok(class)
}

/// The `__init__` of `object` and of the builtin types.
fn initialize(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let instance = m.heap.as_kind(arguments[0], Kind::Instance);
    if let Some(base) = instance.and_then(|id| m.builtin_base(m.heap.items(id)[0].object()?)) {
        m.fill(arguments[0], base, Arguments::positional(&arguments[1..]))?;
    }
    Ok(Value::None)
}

/// A dict of the own attributes of an instance or a class, and `None` for anything else.
fn members(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let owner = m.reveal(arguments[0])?;
    let Some((id, Kind::Instance | Kind::Class)) = m.heap.find(owner) else {
        return Ok(Value::None);
    };
    let pairs = m.heap.items(id)[m.first_member(id)..].to_vec();
    Ok(m.heap.object(Kind::Dict, &pairs))
}

fn type_of(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let value = m.reveal(arguments[0])?;
    if let Some(instance) = m.heap.as_kind(value, Kind::Instance) {
        return Ok(m.heap.items(instance)[0]);
    }
    Ok(match m.builtin_type(value) {
        "Fraction" => m.builtin("fractions.Fraction"),
        name => m
            .program
            .builtins
            .get(name)
            .copied()
            .unwrap_or_else(|| m.pool.string(name)),
    })
}

/// The set of the types that some items may have. It turns no card over.
fn types_among(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let mut open = m.collect(arguments[0])?;
    let mut decks = Vec::new();
    let types = m.heap.add(Kind::Set, &[]);
    while let Some(item) = open.pop() {
        match item {
            Value::Hidden(id) => match (m.heap.kind(id), m.heap.items(id)[0]) {
                (Kind::Card, deck) if decks.contains(&deck) => {}
                (Kind::Card, deck @ Value::Object(values)) => {
                    decks.push(deck);
                    open.extend(m.heap.items(values));
                }
                (Kind::Thunk, _) => open.push(m.reveal(item)?),
                (_, value) => open.push(value),
            },
            _ => type_of(m, &[item]).and_then(|kind| m.add_to_set(types, kind))?,
        }
    }
    Ok(Value::Object(types))
}
