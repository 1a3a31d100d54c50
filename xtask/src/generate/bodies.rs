//! Finds the functions that are written, by reading `crates/capi/src/calls`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::files_in;
use super::function::Function;
use super::table::Table;

/// The Rust path of each body, by name.
pub struct Bodies(HashMap<String, String>);

impl Bodies {
    /// Every `pub fn` at the top level of a file in `folder`, or in a folder of it, is a body.
    pub fn find(folder: &Path, table: &Table) -> Result<Self> {
        let mut bodies = HashMap::new();
        let mut files = files_in(folder)?;
        for chapter in files.clone().iter().map(|file| file.with_extension("")) {
            if chapter.is_dir() {
                files.extend(files_in(&chapter)?);
            }
        }
        for file in files {
            let module = file.strip_prefix(folder)?.with_extension("");
            let module = module.to_string_lossy().replace('/', "::");
            for line in fs::read_to_string(&file)?.lines() {
                let rest = line.strip_prefix("pub fn ").or(line.strip_prefix("pub unsafe fn "));
                let Some(rest) = rest else { continue };
                let (name, signature) = rest.split_at(rest.find(['<', '(']).unwrap_or(0));
                let known = table.functions().any(|function| function.body == name);
                ensure!(known, "`{module}::{name}` is public, but is no MPI function's body");
                let abi = if signature.starts_with("<A: Abi>") { "::<A>" } else { "" };
                let earlier = bodies.insert(name.into(), format!("{module}::{name}{abi}"));
                ensure!(earlier.is_none(), "`{name}` has two bodies");
            }
        }
        Ok(Self(bodies))
    }

    pub fn of(&self, function: &Function) -> Option<&str> {
        self.0.get(&function.body).map(String::as_str)
    }
}
