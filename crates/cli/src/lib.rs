//! What mpiexec, the compiler wrappers and the flint command share.

#![forbid(unsafe_code)]

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// Flint's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The installation's root: the directory above the one that really holds this program.
pub fn prefix() -> Result<PathBuf> {
    let program = std::env::current_exe().context("cannot find this program's own path")?;
    Ok(program.ancestors().nth(2).unwrap_or("/".as_ref()).to_owned())
}

/// Writes `text` to standard output. A reader that has left is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}
