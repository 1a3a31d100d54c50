//! `cargo xtask demo`: what a user does with Flint, from the build to a checked result.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::install::{Profile, install};
use crate::workspace::{self, root, target};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> Result<()> {
    let target = target();
    let target = target.strip_prefix(root()).unwrap_or(&target);
    let (prefix, heat) = (target.join("flint"), target.join("heat"));
    println!("$ cargo xtask install --prefix {}", prefix.display());
    install(&root().join(&prefix), Profile::Release)?;

    let heat = &heat.to_string_lossy();
    show_and_run(&prefix.join("bin/mpicc"), &["-O2", "examples/heat.c", "-o", heat, "-lm"])?;
    show_and_run(&prefix.join("bin/mpiexec"), &["-n", "4", heat])
}

fn show_and_run(program: &Path, arguments: &[&str]) -> Result<()> {
    println!("$ {} {}", program.display(), arguments.join(" "));
    workspace::run(Command::new(root().join(program)).args(arguments).current_dir(root()))
}
