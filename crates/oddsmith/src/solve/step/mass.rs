//! The parts that the whole chance falls into.

/// A share of the whole chance at some turn.
#[derive(Clone, Copy)]
pub(crate) enum Mass {
    /// Reached the goal on this very turn.
    Arrived,
    /// Reached the goal by now.
    Finished,
    /// Can no longer reach it.
    Lost,
    /// Still on a live state.
    Alive,
}
