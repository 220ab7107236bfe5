//! The chains of a race: of one player, and of several.

mod course;
mod joint;
mod players;
mod worth;

pub use course::{Course, Landings};
pub use players::Players;
