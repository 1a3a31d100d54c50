//! What `flint info` says of collectives and reductions.

use std::fmt::Write;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flint_core::{Collective, ThreadLevel, components};
use flint_op::Selection;
use flint_plan::Layout;

/// A question about the choice of algorithms.
#[derive(clap::Args)]
pub struct Query {
    /// Show only the algorithm that this collective gets on ranks that share a cache
    #[arg(long, value_parser = collective_parser())]
    collective: Option<Collective>,
    /// The size of the communicator
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    ranks: u32,
    /// The size of one rank's block
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u64).range(..=1 << 38))]
    bytes: u64,
    /// Show only the algorithms that FLINT_COLLECTIVES can force
    #[arg(long, conflicts_with = "collective")]
    algorithms: bool,
}

fn collective_parser() -> impl TypedValueParser<Value = Collective> {
    let all = || Collective::ALL.iter().copied();
    PossibleValuesParser::new(all().map(Collective::name))
        .map(move |name| all().find(|it| it.name() == name).expect("clap has checked the name"))
}

impl Query {
    /// The answer, if this asks for more than the overview.
    pub fn answer(&self) -> Result<Option<String>> {
        let components = || components::configure(ThreadLevel::Single);
        let mut text = String::new();
        if let Some(collective) = self.collective {
            let algorithm = components()?.choice(collective, self.ranks, self.bytes as usize);
            let algorithm = algorithm.context("no component offers an algorithm")?;
            writeln!(text, "{}: {}", algorithm.name, algorithm.about)?;
        } else if self.algorithms {
            for collective in Collective::ALL {
                writeln!(text, "{}:", collective.name())?;
                for it in
                    components()?.algorithms().filter(|it| it.collectives.contains(collective))
                {
                    writeln!(text, "  {:<18} {}", it.name, it.about)?;
                }
            }
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    /// The components in the order in which they are asked, or what is wrong with their settings.
    pub fn overview(&self) -> Result<String> {
        let components = match components::configure(ThreadLevel::Single) {
            Ok(components) => components,
            Err(error) => return Ok(format!("No program can start: {error}\n")),
        };
        let layout = Layout { size: self.ranks, is_on_one_host: true, ..Layout::default() };
        let mut text =
            format!("Collective components for {} ranks, with priorities:\n", self.ranks);
        for (name, priority) in components.priorities(&layout) {
            writeln!(text, "  {name:<10}{priority:>3}")?;
        }
        writeln!(text, "Reduction components, with priorities:")?;
        match flint_core::describe_gpu_reductions() {
            Ok(gpu) => {
                let remark = if gpu.available { "" } else { ", with FLINT_GPU_KERNELS=1" };
                writeln!(
                    text,
                    "  {:<10}{:>3} (for device buffers{remark})",
                    gpu.name, gpu.priority
                )?;
            }
            Err(error) => writeln!(text, "  none for device buffers: {error}")?,
        }
        for candidate in Selection::current().candidates().iter().rev() {
            let it = &candidate.description;
            let remark = match (it.available, candidate.enabled) {
                (false, _) => " (not on this CPU)",
                (true, false) => " (switched off)",
                (true, true) => "",
            };
            writeln!(text, "  {:<10}{:>3}{remark}", it.name, it.priority)?;
        }
        Ok(text)
    }
}
