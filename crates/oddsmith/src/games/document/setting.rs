//! Lays a `KEY=VALUE` over the tree.

use super::{Content, Location, Member, Node, same_key, syntax, whole};
use crate::{Result, excerpt, limits};

/// The parts of a path between its dots. Two dots together belong to a range.
fn keys(path: &str) -> impl Iterator<Item = &str> {
    let is_lone = |&dot: &usize| !path[..dot].ends_with('.') && !path[dot + 1..].starts_with('.');
    let ends = path
        .match_indices('.')
        .map(|(dot, _)| dot)
        .filter(is_lone)
        .chain([path.len()]);
    ends.scan(0, |start, end| {
        Some(&path[std::mem::replace(start, end + 1)..end])
    })
}

impl<'a> Node<'a> {
    pub(super) fn set(&mut self, setting: &'a str) -> Result<()> {
        let at = |written: &'a str| Location {
            source: setting,
            written: written.trim(),
            is_setting: true,
        };
        let malformed = || {
            at(setting)
                .error("a setting has no `=`")
                .help("write it like roll=2d6 or \"squares.3=to 22\"")
        };
        let (path, value) = setting.split_once('=').ok_or_else(malformed)?;
        let keys: Vec<_> = keys(path).map(at).collect();
        limits::check(keys.len() as u64, 8, "levels in a key")
            .map_err(|error| at(path).mark(error))?;
        let new = (!value.trim().is_empty()).then(|| syntax::value(at(value)));
        let is_square = matches!(keys[..], [table, _] if same_key(table.written, "squares"));
        let removed = || Node {
            value: Content::Removed { had_entry: false },
            place: keys[1],
        };
        self.put(keys[0], &keys[1..], new.or_else(|| is_square.then(removed)))
    }

    /// Puts `new` under the key at `place` and then those of `rest`, or else removes what is there.
    fn put(
        &mut self,
        place: Location<'a>,
        rest: &[Location<'a>],
        mut new: Option<Self>,
    ) -> Result<()> {
        let key = place.written.trim_matches('"');
        match &mut self.value {
            Content::Table(entries) => {
                let found = entries.iter().position(|entry| same_key(&entry.key, key));
                let entry = |node| Member {
                    key: key.into(),
                    place,
                    node,
                };
                if let [next, rest @ ..] = rest {
                    let index = found.unwrap_or_else(|| {
                        entries.push(entry(Node {
                            value: Content::Table(Vec::new()),
                            place,
                        }));
                        entries.len() - 1
                    });
                    return entries[index].node.put(*next, rest, new);
                }
                if found.map(|index| entries.remove(index)).is_none() && new.is_none() {
                    let error = place.error(format!("there is no `{}` to remove", excerpt(key)));
                    return Err(error.suggest(key, entries.iter().map(|entry| &entry.key)));
                }
                if let Some(Node {
                    value: Content::Removed { had_entry },
                    ..
                }) = &mut new
                {
                    *had_entry = found.is_some();
                }
                // It goes last, so that it wins over any list or range that holds the same square.
                entries.extend(new.map(entry));
            }
            Content::List(items) if !items.is_empty() => {
                let index = whole(key, "a place in this list", 0..=items.len() as u64 - 1);
                let index = index.map_err(|error| place.mark(error))? as usize;
                match rest {
                    [] => _ = items.splice(index..=index, new),
                    [next, rest @ ..] => items[index].put(*next, rest, new)?,
                }
            }
            _ => {
                return Err(place.error(format!(
                    "`{}` cannot be set, as what comes before it has no parts",
                    excerpt(key)
                )));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::games::document::parse;

    #[test]
    fn a_list_is_set_by_place() {
        for (setting, expected) in [
            ("prizes.0=5", "5 2 3"),
            ("prizes.2=1/2", "1 2 1/2"),
            ("prizes.1=", "1 3"),
        ] {
            let settings = [setting.to_owned()];
            let file = parse("prizes = [1, 2, 3]", &settings).unwrap();
            let prizes = file.entries().unwrap()[0].node.list().unwrap();
            assert_eq!(
                Vec::from_iter(prizes.iter().map(|prize| prize.text().unwrap())).join(" "),
                expected
            );
        }
    }
}
