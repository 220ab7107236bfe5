//! What a user may say about a file.

/// How a table holds its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A row for each transition: from, to, probability.
    Edges,
    /// A row and a column for each state.
    Matrix,
}

/// What settles an ambiguous file. By default such a file is refused, with the flag to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The layout of a table that could be either (`--layout`).
    pub layout: Option<Layout>,
    /// A column holds a state's chances, and not a row (`--by-column`).
    pub by_column: bool,
    /// The chances of a transition that is given twice add up (`--sum-repeats`).
    pub sum_repeats: bool,
    /// Rows hold counts or weights, and each is divided by its sum (`--normalize`).
    pub normalize: bool,
    /// The sheet of a workbook that has several (`--sheet`).
    pub sheet: Option<String>,
}
