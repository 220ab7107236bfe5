//! Where the rules of [`games`](crate::games) meet the solvers: each game's chains, and what only
//! that kind of game can be asked.

pub mod judge;
pub(crate) mod pegs;
pub(crate) mod race;
