//! Rule sets. Each is a [`Game`](crate::Game), and knows nothing of solvers.
