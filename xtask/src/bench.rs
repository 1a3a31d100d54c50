//! `cargo xtask bench`: runs `bench/` on Flint and its peers, by the method in
//! `docs/performance.md`.

#![forbid(unsafe_code)]

mod collectives;
mod concurrent;
mod distance;
mod files;
mod job;
mod library;
mod machine;
mod measure;
mod network;
mod plot;
mod process;
mod report;
mod results;
mod rows;
mod rust;
mod statistics;
mod targets;
mod windows;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use self::library::{Library, Programs};
use self::results::Results;
use crate::workspace;

#[derive(clap::Args)]
pub struct Args {
    /// A row's whole name (`pingpong/8`) or a part of several (`halo`) [default: all rows]
    filter: Vec<String>,
    /// How often each library is started afresh
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The libraries to run, with commas between: flint, mpich, openmpi, intel [default: all]
    #[arg(long, value_name = "LIBRARIES", value_delimiter = ',', value_parser = Library::parse)]
    only: Vec<Library>,
    /// Time the Flint that is installed here, instead of building one; Rust rows time the checkout
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// Print the names of the rows, and run nothing
    #[arg(long)]
    list: bool,
    /// Put the results in docs/performance.md and docs/performance.svg
    #[arg(long, conflicts_with_all = ["filter", "only"])]
    write: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let rows = rows::select(&args.filter)?;
    if args.list {
        rows.iter().for_each(|row| println!("{}", row.name));
        return Ok(());
    }
    let chosen = |library: &Library| {
        args.only.is_empty() || args.only.contains(library) || *library == Library::Bare
    };
    let libraries: Vec<_> = Library::ALL.into_iter().filter(chosen).collect();
    let programs = Programs::build(&libraries, &rows, args.prefix.as_deref())?;
    let samples = measure::run(&programs, &libraries, &rows, args.rounds)?;
    let results = Results::new(&rows, &samples);
    let report = report::render(&results, &libraries, &machine::describe()?, args.rounds);
    print!("{report}");

    if args.write {
        let docs = workspace::root().join("docs");
        let page = docs.join("performance.md");
        fs::write(&page, report::insert(&fs::read_to_string(&page)?, &report)?)?;
        plot::draw(&results, &docs.join("performance.svg"))?;
    }
    Ok(())
}
