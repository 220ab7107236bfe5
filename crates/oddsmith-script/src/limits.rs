//! The largest scripts that oddsmith takes on.

/// Bytes of a script.
pub const TEXT_BYTES: usize = 1 << 20;
/// Levels of its syntax, and of containers inside each other.
pub const NESTING: usize = 200;
/// Calls that have not returned, as in CPython.
pub const CALLS: usize = 1000;
/// Those of them that a builtin or an operator has made, such as to a `key` or an `__eq__`.
pub const CALLBACKS: usize = 60;
/// Operations from one draw to the next, in which each item of a container counts.
pub const OPERATIONS: u64 = 200_000_000;
/// Objects, and different strings, tuples and long numbers, that those operations make.
pub const OBJECTS: usize = 5_000_000;
/// Items of a container, and characters of a string.
pub const ITEMS: usize = 10_000_000;
/// Bits of a number.
pub const BITS: usize = 1 << 20;
/// Ways in which the draws of a single operation can fall.
pub const PATHS: usize = 4_000_000;
/// Draws in a single operation.
pub const DRAWS: usize = 10_000;
/// States, unless more are allowed.
pub const STATES: u64 = 3_000_000;
/// Operations and stored bytes for each allowed state. A state costs about a hundred.
pub const WORK_PER_STATE: u64 = 400;
/// One in so many of the allowed states may wait to be stepped. More is the sign of an explosion.
pub const WAITING: u64 = 8;
/// The allowed states over the most draws that the shortest way to one may take, unless a loop over
/// a range makes them. More is the sign of a variable without a bound.
pub const DEPTH: u64 = 60;
/// The allowed states over those of a game whose result has a counter as one of its parts.
pub const PART: u64 = 10;
