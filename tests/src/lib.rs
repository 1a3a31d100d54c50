//! Tests that run real processes against an installed Flint.
