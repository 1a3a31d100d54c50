//! Runs the real programs from shell scripts, with shell commands and a small PMI client as ranks.

mod failures;
mod identity;
mod launch;
mod rank;
mod shell;
mod signals;
mod streams;
mod wrappers;
