//! `cargo xtask generate`: writes everything that follows from the API table in `api/`.

mod bodies;
mod constants;
mod coverage;
mod entries;
mod function;
mod header;
mod meanings;
mod table;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::workspace::root;
use bodies::Bodies;
use table::Table;

/// Says, in each output, where it comes from.
const NOTICE: &str = "Written by `cargo xtask generate` from the table in api/. Do not edit.";

#[derive(clap::Args)]
pub struct Args {
    /// Change nothing, and fail if an output is stale
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<()> {
    generate(args.check)
}

/// Rewrites the stale outputs or, with `check`, fails if there are any.
pub fn generate(check: bool) -> Result<()> {
    for (path, text) in outputs()? {
        let file = root().join(&path);
        if fs::read_to_string(&file).is_ok_and(|old| old == text) {
            continue;
        }
        ensure!(!check, "{path} is stale: run `cargo xtask generate`");
        fs::create_dir_all(file.parent().expect("outputs lie in folders"))?;
        fs::write(&file, text).with_context(|| format!("cannot write {path}"))?;
    }
    Ok(())
}

/// Each output's path in the checkout, and its text.
fn outputs() -> Result<Vec<(String, String)>> {
    let table = Table::read(&root().join("api"))?;
    let bodies = Bodies::find(&root().join("crates/capi/src/calls"), &table)?;
    let mut outputs = vec![
        ("crates/capi/src/generated/constants.rs".into(), constants::write(&table)?),
        ("docs/coverage.md".into(), coverage::write(&table, &bodies)?),
    ];
    for abi in &table.abis {
        let folder = format!("crates/capi-{}/generated", abi.name);
        outputs.push((format!("{folder}/mpi.h"), header::write(&table, abi)?));
        let triggering = header::write_triggering(&table, abi)?;
        outputs.push((format!("{folder}/stream-triggering.h"), triggering));
        outputs.push((format!("{folder}/entries.rs"), entries::write(&table, abi, &bodies)?));
    }
    Ok(outputs)
}

/// The files of a folder, in order of name.
fn files_in(folder: &std::path::Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {folder:?}"))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}

/// The C name of a function or a constant. The table leaves out `MPI_`, but keeps other prefixes.
fn c_name(name: &str) -> String {
    let has_prefix = name.starts_with("MPIX_") || is_triggering(name);
    if has_prefix { name.into() } else { format!("MPI_{name}") }
}

/// Whether a function or a type belongs to `stream-triggering.h`.
fn is_triggering(name: &str) -> bool {
    name.starts_with("MPIS_")
}

/// `UNSIGNED_LONG` or `unsigned_long` as `UnsignedLong`.
fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}
