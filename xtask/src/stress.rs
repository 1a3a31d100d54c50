//! `cargo xtask stress`: the suite's tour of random mixes, for as long as one likes.

use anyhow::Result;

use crate::install::{Profile, install};
use crate::workspace::{self, cargo, target};

#[derive(clap::Args)]
pub struct Args {
    /// How long to run, in all
    #[arg(long, default_value_t = 3600)]
    seconds: u32,
    /// What decides the operations, their sizes and their data
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// How to compile the libraries under test
    #[arg(long, value_enum, default_value_t = Profile::Checked)]
    profile: Profile,
}

pub fn run(args: &Args) -> Result<()> {
    let prefix = target().join("test/flint");
    install(&prefix, args.profile)?;
    let mut tour = cargo();
    tour.args(["test", "--workspace", "--test=stress", "--", "--nocapture", "stress_tour"]);
    tour.env("FLINT_TEST_PREFIX", prefix);
    tour.env("FLINT_TEST_STRESS_SECONDS", args.seconds.to_string());
    workspace::run(tour.env("FLINT_TEST_STRESS_SEED", args.seed.to_string()))
}
