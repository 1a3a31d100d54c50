//! The `flint` command.

#![forbid(unsafe_code)]

mod components;
mod network;
mod whereabouts;

use std::fmt::Write;

use anyhow::Result;
use clap::Parser;
use flint_os::cpu_list;

use self::components::Query;
use self::whereabouts::Question;

/// Tools for the Flint MPI library
#[derive(Parser)]
#[command(name = "flint", version)]
enum Command {
    /// Show the version, the installation, the allowed CPUs, the components and the settings
    Info(Query),
    /// Show what each rank of a running job is doing, with its pending and unreceived messages
    Where(Question),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Info(query) => flint_cli::print(query.answer()?.map_or_else(|| info(&query), Ok)?),
        Command::Where(question) => flint_cli::print(question.answer()?),
    }
}

fn info(query: &Query) -> Result<String> {
    let prefix = flint_cli::prefix()?;
    let mut text = format!("Flint {}\n\n", flint_cli::VERSION);
    writeln!(text, "Prefix:        {}", prefix.display())?;
    for (label, file) in [("MPICH ABI:", "libmpi.so.12"), ("Standard ABI:", "libmpi_abi.so.1")] {
        let path = prefix.join("lib").join(file);
        let remark = if path.exists() { "" } else { " (not installed)" };
        writeln!(text, "{label:<15}{}{remark}", path.display())?;
    }
    let cpus = flint_os::cpus::allowed();
    writeln!(text, "Allowed CPUs:  {} ({})", cpus.len(), cpu_list::format(&cpus))?;
    if let Some(quota) = flint_os::cpus::quota() {
        writeln!(text, "CPU quota:     {quota} CPUs")?;
    }
    writeln!(text, "\n{}\n{}\nSettings:", query.overview()?, network::overview())?;
    for setting in flint_core::settings::TABLE {
        writeln!(text, "  {}={} (default: {})", setting.name, setting.value(), setting.default)?;
        writeln!(text, "      {}", setting.description)?;
    }
    Ok(text)
}
