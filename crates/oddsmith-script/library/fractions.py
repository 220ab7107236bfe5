"""`Fraction` is in Rust."""
