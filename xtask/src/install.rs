//! `cargo xtask install`.

use std::path::{Path, PathBuf};

/// How the installed libraries are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Profile {
    /// Fully optimised
    Release,
    /// With assertions on, and quick to rebuild
    Checked,
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder to install into
    #[arg(long)]
    prefix: PathBuf,
    /// How to compile
    #[arg(long, value_enum, default_value_t = Profile::Release)]
    profile: Profile,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    install(&args.prefix, args.profile)
}

/// Builds Flint and installs it under `prefix`.
pub fn install(_prefix: &Path, _profile: Profile) -> anyhow::Result<()> {
    anyhow::bail!("this task is not written yet")
}
